"""The threads of one training run."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

IDLE_SECONDS = 0.0005
"""A thread that keeps waiting sleeps, since the one that it waits for may need its core."""


class Threads:
    """The calling thread is one of them."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(max(count - 1, 1), "gameworks")

    def close(self) -> None:
        self._pool.shutdown()

    def run_all(self, tasks: Iterable[Callable[[], Any]]) -> None:
        waiting = list(tasks)[::-1]

        def run_next() -> bool:
            try:
                task = waiting.pop()
            except IndexError:
                return True
            task()
            return False

        self._repeat(run_next, min(self.count, len(waiting)))

    def share(self, work: Callable[[], int]) -> None:
        """Each thread calls `work` until it returns -1. Otherwise it returns the tasks it did."""

        def work_or_give_way() -> bool:
            tasks = work()
            if tasks >= 0:
                time.sleep(0 if tasks else IDLE_SECONDS)
            return tasks < 0

        self._repeat(work_or_give_way, self.count)

    def _repeat(self, step: Callable[[], bool], threads: int) -> None:
        """Until `step` says that nothing is left, or fails on any thread."""
        failed = threading.Event()

        def run() -> None:
            try:
                while not (failed.is_set() or step()):
                    pass
            except BaseException:
                failed.set()
                raise

        futures = [self._pool.submit(run) for _ in range(threads - 1)]
        try:
            run()
        finally:
            wait(futures)
        for future in futures:
            future.result()
