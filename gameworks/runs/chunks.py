"""Cutting games into chunks that each take a moment, however fast the games are."""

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
"""Policies in Python answer many games at once, and those thin out as a chunk ends."""
DRAW_SECONDS = 0.01
FASTEST_GROWTH = 32


class Chunker:
    """Starts with single games, so that even a slow policy soon has something to show."""

    def __init__(
        self,
        games: range,
        workers: int,
        largest: int,
        seconds: float = CHUNK_SECONDS,
        batched: bool = False,
    ) -> None:
        self.games, self.workers, self.largest, self.seconds = games, workers, largest, seconds
        self.batched = batched
        self.size = 1
        self._quickest = math.inf

    def __iter__(self) -> Iterator[range]:
        while self.games:
            # Smaller towards the end, so that the workers finish together.
            tail = max(len(self.games) // (2 * self.workers), self.size // 8, 1)
            size = min(self.size, tail) if self.workers > 1 else self.size
            chunk, self.games = self.games[:size], self.games[size:]
            yield chunk

    def note(self, games: int, seconds: float) -> None:
        self._quickest = min(self._quickest, seconds)
        # A policy over arrays may take as long for one game as for a thousand.
        wanted = max(self.seconds, 10 * self._quickest) if self.batched else self.seconds
        ideal = int(games * min(wanted / max(seconds, 1e-6), FASTEST_GROWTH))
        self.size = max(min(ideal, self.largest), 1)


def timed(task: Task[T], chunk: range, stop: StopSignal) -> Timed[T]:
    start = time.perf_counter()
    result = task(chunk, stop)
    return chunk, time.perf_counter() - start, result
