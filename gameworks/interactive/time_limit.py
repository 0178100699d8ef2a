"""Interrupts a rule that runs for ever. Counting its lines, as `check` does, triples its time."""

import ctypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

MAX_SECONDS = 10
POLL_SECONDS = 0.2

_deadlines: dict[int, float] = {}
"""By thread."""
_lock = threading.Lock()


class TimeLimitError(Exception):
    def __str__(self) -> str:
        return f"a rule does not end. It ran for {MAX_SECONDS} seconds with no new decision."


@contextmanager
def time_limit() -> Iterator[None]:
    """Raises TimeLimitError in the line of Python that this block has reached when time is up."""
    _start_watching()
    thread = threading.get_ident()
    with _lock:
        _deadlines[thread] = time.monotonic() + MAX_SECONDS
    try:
        yield
    finally:
        with _lock:
            del _deadlines[thread]


@cache
def _start_watching() -> None:
    threading.Thread(target=_watch, name="gameworks time limit", daemon=True).start()


def _watch() -> None:
    while True:
        time.sleep(POLL_SECONDS)
        with _lock:
            for thread, deadline in _deadlines.items():
                if time.monotonic() > deadline:
                    _deadlines[thread] = time.monotonic() + MAX_SECONDS
                    error = ctypes.py_object(TimeLimitError)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), error)
