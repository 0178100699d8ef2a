"""What `run.table` costs beside the games that fill it, on one core."""

import statistics
import time
from collections.abc import Iterator

import numpy as np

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
    # Some virtual machines hand idle memory back to their host, and a table then waits for it.
    _, again, later = (_seconds_to_fill(pause) for pause in (0, 0, 6))
    source = f"{again:.2f} s if it was in use a moment ago"
    yield Figure("NumPy alone: filling 500 MB of memory that was idle", later, "s", source=source)
    for game, games in RUNS:
        gw.simulate(game, "random", 10, 1).table  # noqa: B018 (it compiles, and loads pandas)
        with on_cores(1):
            rounds = [_seconds(game, games) for _ in range(3)]
        part = statistics.median(table / play for play, table in rounds)
        play, table = map(statistics.median, zip(*rounds, strict=True))
        work = f"The table of {games:,} games of `{game}`, against playing them"
        yield Figure(work, part, "×", source=f"{table:.2f} and {play:.2f} s")


def _seconds(game: str, games: int) -> tuple[float, float]:
    start = time.perf_counter()
    run = gw.simulate(game, "random", games, 1, workers=1)
    played = time.perf_counter()
    assert len(run.table) == games
    return played - start, time.perf_counter() - played


def _seconds_to_fill(pause: float) -> float:
    time.sleep(pause)
    start = time.perf_counter()
    np.ones(500_000_000 // 8)
    return time.perf_counter() - start
