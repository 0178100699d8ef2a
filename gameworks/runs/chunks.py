"""Splitting a run into chunks of about equal duration, however fast its games are."""

import math
import time
from collections.abc import Callable, Iterator
from typing import TypeVar

from gameworks.engine.game_slots import StopSignal

T = TypeVar("T")
Task = Callable[[range, StopSignal], T]
"""Plays a chunk of games and returns what is wanted of them."""
Timed = tuple[range, float, T]
"""A chunk, the seconds that it took, and its result."""

LARGEST_CHUNK = 1 << 17
CHUNK_SECONDS = 0.1
PYTHON_CHUNK_SECONDS = 0.5
"""Longer, since policies in Python take many games at once, and few are left at a chunk's end."""
DRAW_SECONDS = 0.01
FASTEST_GROWTH = 32
TIMES_THE_FIXED_COST = 10
"""A chunk should last so many times as long as what it costs to start one."""
TOLERABLE_SECONDS = 1.0


class Chunker:
    """Adapts the chunk size to the speed. It starts at one game, so that progress shows soon."""

    def __init__(
        self,
        games: range,
        workers: int,
        largest: int,
        seconds: float = CHUNK_SECONDS,
        batched: bool = False,
        matches: int = 1,
    ) -> None:
        """Each chunk is played in so many `matches`."""
        self.games, self.workers, self.largest, self.seconds = games, workers, largest, seconds
        # Slow games look like a fixed cost, so there is a limit. Each match adds to the fixed cost,
        # and a batch policy may take as long for one game as for a thousand.
        self._longest = math.inf if batched else max(seconds * matches, TOLERABLE_SECONDS)
        self.size = 1
        self._quickest = math.inf

    def __iter__(self) -> Iterator[range]:
        while self.games:
            # Smaller towards the end, so that the workers finish together.
            tail = max(len(self.games) // (2 * self.workers), self.size // 8, 1)
            size = min(self.size, tail) if self.workers > 1 else self.size
            chunk, self.games = self.games[:size], self.games[size:]
            yield chunk

    def record_duration(self, games: int, seconds: float) -> None:
        self._quickest = min(self._quickest, seconds)
        # The fixed cost is at most that of the quickest chunk.
        wanted = max(self.seconds, min(TIMES_THE_FIXED_COST * self._quickest, self._longest))
        ideal = int(games * min(wanted / max(seconds, 1e-6), FASTEST_GROWTH))
        self.size = max(min(ideal, self.largest), 1)


def timed(task: Task[T], chunk: range, stop: StopSignal) -> Timed[T]:
    start = time.perf_counter()
    result = task(chunk, stop)
    return chunk, time.perf_counter() - start, result
