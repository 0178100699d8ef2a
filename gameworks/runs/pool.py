"""Where games are played: in chunks, on this machine's threads or on a cluster."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any, Self

from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Games, Match
from gameworks.output.progress import Progress
from gameworks.runs.arguments import MAX_WORKERS, checked_int
from gameworks.runs.chunks import (
    CHUNK_SECONDS,
    DRAW_SECONDS,
    LARGEST_CHUNK,
    PYTHON_CHUNK_SECONDS,
    Chunker,
    T,
    Task,
    Timed,
    timed,
)
from gameworks.runs.cluster.client import CLUSTER_CHUNK_SECONDS, Cluster
from gameworks.stats.tally import Tally


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class OutOfTimeError(Exception):
    """A pool's deadline has passed."""


class Pool:
    """The workers and the progress bar for one simulation or analysis. Use it in a `with` block."""

    def __init__(
        self, workers: Any = None, client: Any = None, label: str | None = "Playing", games: int = 0
    ) -> None:
        self.workers = usable_cores()
        if workers is not None:
            self.workers = checked_int("workers", workers, 1, MAX_WORKERS)
        self.client = client
        self._cluster = None if client is None else Cluster(client)
        self.progress = Progress(label, games)
        self.deadline = math.inf
        """By `time.monotonic`. After it, the pool plays no more chunks."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.progress.close()

    def tally(self, match: Match, games: int, work_per_game: int = 1) -> Tally:
        self.progress.expect(games * work_per_game)
        total = Tally(match.columns, confidence=match.options.confidence)
        for part in self.map(
            lambda chunk, stop: Tally.of(match.play(chunk, stop=stop)), range(games), [match]
        ):
            total.add(part)
            self.progress.advance(part.games * (work_per_game - 1))
        return total

    def map(
        self, task: Task[T], games: range, matches: Sequence[Match], largest: int = LARGEST_CHUNK
    ) -> Generator[T, None, None]:
        """The task's result for each chunk of `games`, in order.

        `matches` are those that the task plays; progress counts a game once for each. Chunks vary
        in size with the speed of play, so nothing may depend on where they begin and end.
        """
        # `lineup` compiles the policies now, so that a faulty policy fails before any work is sent.
        batched = any([p.batched for match in matches for seat in match.lineup for p in seat])  # noqa: C419
        # Adding up each draw's sums takes a fixed time, however few the games are.
        overhead = DRAW_SECONDS * sum(match.columns.draws for match in matches)

        def chunks(workers: int, seconds: float, batched: bool = False) -> Chunker:
            return Chunker(games, workers, largest, seconds + overhead, batched, len(matches))

        if self._cluster:
            chunker = chunks(self._cluster.threads(), CLUSTER_CHUNK_SECONDS, batched)
            results = self._cluster.play(task, chunker, matches)
        elif any(match.needs_python for match in matches):
            chunker = chunks(1, PYTHON_CHUNK_SECONDS, batched)
            results = (timed(task, chunk, StopSignal()) for chunk in chunker)
        else:
            chunker = chunks(self.workers, CHUNK_SECONDS)
            results = _on_threads(task, chunker, self.workers)
        try:
            for chunk, seconds, result in results:
                chunker.record_duration(len(chunk), seconds)
                self.progress.advance(len(chunk) * len(matches))
                yield result
                if time.monotonic() > self.deadline:
                    raise OutOfTimeError
        finally:
            results.close()

    def map_blocks(
        self,
        task: Callable[[Match, Games, StopSignal], T],
        tables: Sequence[Match],
        games: Sequence[Games],
        size: int,
    ) -> Iterator[tuple[int, T]]:
        """For tables that each have their own games: a worker takes `size` of them at a time.

        Each result comes with its table's place. The work is added to the progress bar's total.
        """
        jobs = [
            (place, own[start : start + size])
            for place, own in enumerate(games)
            for start in range(0, len(own), size)
        ]

        def work(chunk: range, stop: StopSignal) -> tuple[int, T]:
            place, block = jobs[chunk.start]
            return place, task(tables[place], block, stop)

        self.progress.total += len(jobs) * len(tables)
        return self.map(work, range(len(jobs)), tables, largest=1)


def _on_threads(task: Task[T], chunks: Chunker, workers: int) -> Generator[Timed[T], None, None]:
    # Even one worker gets a thread: the main one must stay free to handle Ctrl-C.
    stop, threads = StopSignal(), ThreadPoolExecutor(workers, "gameworks")
    pending: deque[Future[Timed[T]]] = deque()
    try:
        for chunk in chunks:
            pending.append(threads.submit(timed, task, chunk, stop))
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
