"""Where games are played: in chunks, on this machine's threads."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Self, TypeVar

from gameworks.engine.lanes import Stop
from gameworks.engine.match import Match
from gameworks.runs.arguments import MAX_WORKERS, whole_number
from gameworks.runs.progress import Progress
from gameworks.runs.tally import Tally

T = TypeVar("T")
Task = Callable[[range, Stop], T]
"""Plays a chunk of games and returns what is wanted of them."""

FIRST_CHUNK = 64
LARGEST_CHUNK = 1 << 17
CHUNK_SECONDS = 0.1


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Pool:
    """The workers and the progress bar of one piece of work. Use it in a `with` block."""

    def __init__(
        self, workers: Any = None, client: Any = None, label: str = "Playing", games: int = 0
    ) -> None:
        self.workers = usable_cores()
        if workers is not None:
            self.workers = whole_number("workers", workers, 1, MAX_WORKERS)
        self.client = client
        self.progress = Progress(label, games)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.close()

    def tally(self, match: Match, games: range) -> Tally:
        total = Tally(match.columns)
        for part in self.map(
            lambda chunk, stop: Tally.of(match.play(chunk, stop=stop)), games, [match]
        ):
            total.add(part)
        return total

    def map(
        self, task: Task[T], games: range, matches: Sequence[Match], largest: int = LARGEST_CHUNK
    ) -> Iterator[T]:
        """The task's result for each chunk of `games`, in order.

        `matches` are those that the task plays; progress counts a game once for each. Chunks vary
        in size with the speed of play, so nothing may depend on where they begin and end.
        """
        in_python = any([match.needs_python for match in matches])  # noqa: C419 (compiles each)
        workers = 1 if in_python else self.workers
        chunker = Chunker(games, workers, largest)
        if in_python:
            timed = (_timed(task, chunk, Stop()) for chunk in chunker)
        else:
            timed = _on_threads(task, chunker, workers)
        try:
            for chunk, seconds, result in timed:
                chunker.note(len(chunk), seconds)
                self.progress.advance(len(chunk) * len(matches))
                yield result
        finally:
            timed.close()


class Chunker:
    """Cuts a range into chunks that each take a moment, however fast the games are."""

    def __init__(
        self, games: range, workers: int, largest: int, seconds: float = CHUNK_SECONDS
    ) -> None:
        self.games, self.workers, self.largest, self.seconds = games, workers, largest, seconds
        self.size = max(min(FIRST_CHUNK, largest, len(games) // (4 * workers)), 1)

    def __iter__(self) -> Iterator[range]:
        while self.games:
            # Smaller towards the end, so that the workers finish together.
            tail = max(len(self.games) // (2 * self.workers), self.size // 8, 1)
            size = min(self.size, tail) if self.workers > 1 else self.size
            chunk, self.games = self.games[:size], self.games[size:]
            yield chunk

    def note(self, games: int, seconds: float) -> None:
        ideal = int(games * self.seconds / max(seconds, 1e-6))
        self.size = max(min(ideal, self.largest), 1)


def _timed(task: Task[T], chunk: range, stop: Stop) -> tuple[range, float, T]:
    start = time.perf_counter()
    result = task(chunk, stop)
    return chunk, time.perf_counter() - start, result


def _on_threads(
    task: Task[T], chunks: Chunker, workers: int
) -> Generator[tuple[range, float, T], None, None]:
    # Even one worker gets a thread: the main one must stay free to hear Ctrl-C.
    stop, threads = Stop(), ThreadPoolExecutor(workers, "gameworks")
    pending: deque[Future[tuple[range, float, T]]] = deque()
    try:
        for chunk in chunks:
            pending.append(threads.submit(_timed, task, chunk, stop))
            if len(pending) >= 2 * workers:
                yield _result(pending.popleft())
        while pending:
            yield _result(pending.popleft())
    finally:
        stop.set()
        threads.shutdown(wait=False, cancel_futures=True)


def _result(future: Future[T]) -> T:
    while not wait([future], timeout=0.2).done:  # on Windows, Ctrl-C cannot end an endless wait
        pass
    return future.result()
