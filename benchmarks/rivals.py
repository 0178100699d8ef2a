"""Random play against OpenSpiel, Pgx and catanatron, each on one core."""

import math
from collections.abc import Iterator

import jax
import jax.numpy as jnp
import pgx
import pyspiel
from catanatron import Color, Game, RandomPlayer

import gameworks as gw
from benchmarks.timing import Figure, Work, on_cores, playing, race

PGX_BATCHES = [4**power for power in range(3, 10)]
PGX_GAMES = 4**9
SQUARES = 9


def figures() -> Iterator[Figure]:
    for name, games in (("pig", 500_000), ("tic_tac_toe", 4_000_000), ("connect_four", 600_000)):
        with on_cores(1):
            ours, theirs = race(
                playing(name, "random", games), open_spiel(name, games // 15), rounds=15
            )
        source = f"{ours} and {theirs} games/s"
        yield Figure(f"`{name}` against OpenSpiel", ours.over(theirs), "×", source=source)

    with on_cores(1):
        ours, theirs = race(playing("catan", "random", 3000), catanatron(30))
    source = f"{ours} and {theirs} games/s"
    yield Figure("`catan` against catanatron", ours.over(theirs), "×", source=source)

    with on_cores(1):  # JAX starts its threads here, so they are held to that core too
        ours, *batches = race(
            lambda: len(gw.simulate("tic_tac_toe", "random", 4_000_000, 1, workers=1).table),
            *map(pgx_batches, PGX_BATCHES),
        )
    best, size = max(zip(batches, PGX_BATCHES, strict=True), key=lambda each: each[0].median)
    source = f"{ours} and {best} games/s, at its best batch, {size:,}"
    yield Figure(
        "`tic_tac_toe`, with `run.table`, against Pgx", ours.over(best), "×", source=source
    )


def open_spiel(name: str, games: int) -> Work:
    """Its C++ bots, with each whole game played in one call."""
    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat + 1) for seat in range(2)]
    new_state, evaluate, check = game.new_initial_state, pyspiel.evaluate_bots, same_game(name)

    def work() -> float:
        check(sum([evaluate(new_state(), bots, seed)[0] for seed in range(games)]), games)
        return games

    return work


def catanatron(games: int) -> Work:
    """Four of its random players, who take about as many turns as ours."""

    def work() -> float:
        for seed in range(1, 1 + games):
            Game([RandomPlayer(colour) for colour in Color], seed=seed).play()
        return games

    return work


def pgx_batches(size: int) -> Work:
    """Dealing, choosing and stepping, for all batches, in one jitted call."""
    env, check = pgx.make("tic_tac_toe"), same_game("tic_tac_toe")

    def move(state, key):
        rng = jnp.where(state.legal_action_mask, jax.random.uniform(key, (size, SQUARES)), -1)
        state = jax.vmap(env.step)(state, rng.argmax(axis=1))
        return state, state.rewards

    def batch(key):
        dealing, moving = jax.random.split(key)
        state = jax.vmap(env.init)(jax.random.split(dealing, size))
        first = state.current_player
        _, rewards = jax.lax.scan(move, state, jax.random.split(moving, SQUARES))
        return rewards.sum(axis=0)[jnp.arange(size), first].sum()

    play = jax.jit(lambda keys: jax.lax.map(batch, keys).sum())
    keys = jax.random.split(jax.random.key(1), PGX_GAMES // size)

    def work() -> float:
        check(float(play(keys)), PGX_GAMES)
        return PGX_GAMES

    return work


def same_game(name: str):
    """A check that a rival's first player wins as often as ours does."""
    first, second = gw.simulate(name, "random", 2_000_000, seed=1).win_rates().share

    def check(wins_less_losses: float, games: int) -> None:
        if abs(wins_less_losses / games - (first - second)) > 5 / math.sqrt(games):
            raise SystemExit(f"The rival's {name} is another game than ours.")

    return check
