"""What `run.table` costs beside the games that fill it, on one core."""

import statistics
import time
from collections.abc import Iterator

import gameworks as gw
from benchmarks.timing import Figure, on_cores

RUNS = [
    ("tic_tac_toe", 1_000_000),
    ("tic_tac_toe", 10_000_000),
    ("kuhn_poker", 10_000_000),
    ("leduc_poker", 3_000_000),
    ("snakes_and_ladders", 3_000_000),
    ("gigantomaskmarade", 3_000_000),
]
"""The games whose rows come quickest, and one with wide rows."""


def figures() -> Iterator[Figure]:
    for game, games in RUNS:
        gw.simulate(game, "random", 10, 1).table  # noqa: B018 (it compiles, and loads pandas)
        with on_cores(1):
            rounds = [_seconds(game, games) for _ in range(3)]
        part = statistics.median(table / play for play, table in rounds)
        play, table = map(statistics.median, zip(*rounds, strict=True))
        work = f"The table of {games:,} games of `{game}`, against playing them"
        yield Figure(work, part, "×", None, 0.25, f"{table:.2f} and {play:.2f} s")


def _seconds(game: str, games: int) -> tuple[float, float]:
    start = time.perf_counter()
    run = gw.simulate(game, "random", games, 1, workers=1)
    played = time.perf_counter()
    assert len(run.table) == games
    return played - start, time.perf_counter() - played
