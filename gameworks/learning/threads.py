"""The threads of one training run."""

import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any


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
        """Each thread calls `work` until it returns 1, and gives way to others in between."""

        def work_or_give_way() -> bool:
            if work():
                return True
            time.sleep(0)
            return False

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
