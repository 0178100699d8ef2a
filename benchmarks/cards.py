"""The impact of all 13 cards, with `greedy`, to half a point, on two cores."""

import time
from collections.abc import Iterator

import gameworks as gw
from benchmarks.timing import Figure, on_cores


def figures() -> Iterator[Figure]:
    game = gw.game("gigantomaskmarade", 4)
    gw.simulate(game, "greedy", 1)  # compiles
    with on_cores(2):
        start = time.perf_counter()
        impact = gw.card_impact(game, "greedy", seed=1, precision=0.005, workers=2)
        seconds = time.perf_counter() - start
    cards = impact.table.query("copies > 0")
    widest = 50 * (cards.lander_high - cards.lander_low).max(skipna=False)
    source = f"{impact.games:,} games, and their replays with a firing skipped"
    yield Figure(
        f"Impact of the {len(cards)} cards of `gigantomaskmarade`, two cores",
        seconds,
        "s",
        source=source,
    )
    yield Figure("Half the width of its widest interval", widest, "points")
