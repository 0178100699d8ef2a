"""Rules written with `await`: against `legal` and `apply`, pyminion and each other, on one core."""

import logging
from collections.abc import Iterator
from dataclasses import replace

import gameworks as gw
from benchmarks.timing import Figure, Work, on_cores, playing, race
from gameworks import kit
from gameworks.games import pig
from gameworks.games.pig import Action, Event


async def play(state):
    seat = 0
    while kit.begin_turn(state, seat):
        while True:
            action = await kit.choose(
                state, seat, options=[Action.HOLD] if has_won(state, seat) else Action
            )
            if action == Action.HOLD:
                state.score[seat] += state.total
                break
            pips = 1 + state.chance.below(6)
            kit.tell(state, Event.ROLL, seat, pips)
            if pips == 1:
                break
            state.total += pips
        state.total = 0
        if has_won(state, seat):
            kit.win(state, seat)
        seat = kit.next_seat(state, seat)


def has_won(state, seat):
    return state.score[seat] + state.total >= state.settings.goal


AWAITING_PIG = replace(pig.GAME, name="awaiting_pig", play=play, setup=None, legal=None, apply=None)


def figures() -> Iterator[Figure]:
    for policy in ("hold", "random"):
        by_hand, awaiting = (
            gw.simulate(game, policy, 1000, 1).table for game in ("pig", AWAITING_PIG)
        )
        if not by_hand.equals(awaiting):
            raise SystemExit("The two Pigs play different games.")
        ours, theirs = race(*(playing(game, policy, 500_000) for game in (AWAITING_PIG, "pig")))
        work = f"Pig with `await` against `legal` and `apply`, `{policy}`"
        yield Figure(work, ours.over(theirs), "×", source=f"{ours} and {theirs} games/s")

    table = ["smithy", "big_money_ultimate"]
    with on_cores(1):
        ours, theirs = race(playing("dominion", table, 50_000), pyminion(400))
    work = "`dominion`, `smithy` and `big_money_ultimate`, against pyminion"
    yield Figure(work, ours.over(theirs), "×", source=f"{ours} and {theirs} games/s")
    yield splendor_against_dominion()


def splendor_against_dominion() -> Figure:
    ours, theirs = race(deciding("splendor", 30_000), deciding("dominion", 15_000))
    work = "`splendor` against `dominion`, by decisions"
    return Figure(work, ours.over(theirs), "×", source=f"{ours} and {theirs} decisions/s")


def deciding(game: str, games: int) -> Work:
    play = playing(game, "random", games)
    decisions = float(gw.simulate(game, "random", games, 1).table["decisions"].mean())
    return lambda: play() * decisions


def pyminion(games: int) -> Work:
    """With its logging off. Its `BigMoneyUltimate` buys Smithies; its `BigMoney` does not."""
    from pyminion.bots.examples import BigMoney, BigMoneyUltimate
    from pyminion.expansions.base import base_set, smithy
    from pyminion.game import Game
    from pyminion.simulator import Simulator

    logging.disable(logging.CRITICAL)
    players = [BigMoneyUltimate(), BigMoney()]
    game = Game(players=players, expansions=[base_set], kingdom_cards=[smithy], log_stdout=False)

    def work() -> float:
        Simulator(game, iterations=games).run()
        return games

    return work
