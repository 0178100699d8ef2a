"""What a cluster's worker runs."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gameworks.engine.game_slots import StoppedError, StopSignal
from gameworks.files.errors import GameworksError
from gameworks.runs.chunks import timed
from gameworks.runs.cluster.packing import unpack


def play_chunk(packed: bytes, start: int, end: int, step: int) -> Any:
    """Our own errors are returned, so that Dask does not log them as crashes."""
    try:
        task = unpack(packed)
        with _stopped_when_cancelled() as stop:
            return timed(task, range(start, end, step), stop)
    except StoppedError:
        return GameworksError("A worker was told to stop these games.")
    except GameworksError as error:
        return error


@contextmanager
def _stopped_when_cancelled() -> Iterator[StopSignal]:
    """Dask cannot interrupt a task: without this, slow games would go on after Ctrl-C."""
    from distributed import get_worker

    worker = get_worker()
    key, stop, finished = worker.get_current_task(), StopSignal(), threading.Event()

    def watch() -> None:
        while not finished.wait(0.25):
            if getattr(worker.state.tasks.get(key), "state", None) == "cancelled":
                stop.set()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield stop
    finally:
        finished.set()
