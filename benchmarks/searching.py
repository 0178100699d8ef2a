"""How strong and how quick `mcts` is, and what `exploit` finds where the answer is known."""

import itertools
import math
from collections.abc import Iterator

import pyspiel

import gameworks as gw
from benchmarks import exact
from benchmarks.learning.measures import losses_to_perfect_play, share
from benchmarks.timing import Figure, Work, on_cores, race

BUDGET = 4096
BUDGETS = (16, 64, 256, 1024)


def figures() -> Iterator[Figure]:
    squares = gw.game("tic_tac_toe")
    lost = losses_to_perfect_play(squares, f"mcts:budget={BUDGET}", 4000).value
    yield Figure("`mcts` with 4,096 playouts: losses as second player at tic-tac-toe", lost, "%")
    with on_cores(1):
        ours, theirs = race(our_playouts(60), open_spiels_playouts(10))
    source = f"{ours} and {theirs} playouts/s"
    yield Figure(
        "Its playouts a second on one core, relative to OpenSpiel's",
        ours.over(theirs),
        "×",
        source=source,
    )

    letters = gw.game("love_letter", 2)
    shares = [share(letters, f"mcts:budget={budget}", "sensible", 1000).value for budget in BUDGETS]
    least = min(more - less for less, more in itertools.pairwise(shares))
    source = ", ".join(
        f"{won:.1f}% at {budget:,}" for budget, won in zip(BUDGETS, shares, strict=True)
    )
    work = "Love Letter against `sensible`: the smallest gain from four times the playouts"
    yield Figure(work, least, "points", source=f"{source}, each ± {error(50, 1000)}")

    chicks = gw.game("gigantomaskmarade", 4)
    won = share(chicks, "mcts:budget=256,guide=learned", "learned", 6000).value
    work = "Gigantomaskmarade: `mcts` with 256 playouts and a guide, among three of that guide"
    yield Figure(work, won, "%", source=f"± {error(won, 6000)}")

    for rival, policy in (("`hold:at=20`", "hold:at=20"), ("optimal play", exact.optimal_pig()[0])):
        found = gw.exploit("pig", policy, 30, seed=1, games=250_000).table.set_index("measure")
        value, low, high = 100 * found.loc["share"]
        work = f"`exploit`, 30 s: the best response to {rival} in Pig"
        yield Figure(work, value, "%", source=f"± {(high - low) / 2:.2f}")


def error(per_cent: float, games: int) -> str:
    return f"{1.96 * math.sqrt(per_cent * (100 - per_cent) / games):.1f}"


def our_playouts(games: int) -> Work:
    def work() -> float:
        run = gw.simulate("tic_tac_toe", f"mcts:budget={BUDGET}", games, 1, workers=1)
        return BUDGET * run.table["decisions"].sum()

    return work


def open_spiels_playouts(games: int) -> Work:
    """Its C++ bot, with one random playout at a leaf. Forced moves are not searched."""
    game = pyspiel.load_game("tic_tac_toe")
    evaluator = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, BUDGET, 1000, False, 1, False)

    def work() -> float:
        searches = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                first, *others = state.legal_actions()
                state.apply_action(bot.step(state) if others else first)
                searches += bool(others)
        return BUDGET * searches

    return work
