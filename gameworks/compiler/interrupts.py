"""Keeps Ctrl-C working while a library is running."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def reraise_keyboard_interrupt() -> Iterator[None]:
    """LLVM calls back into Python, and an exception in a callback or a finaliser is dropped."""
    handler, hook = signal.getsignal(signal.SIGINT), sys.unraisablehook
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    interrupts: list[KeyboardInterrupt] = []

    def remember(number: int, frame: Any) -> None:
        try:
            handler(number, frame)
        except KeyboardInterrupt as interrupt:
            interrupts.append(interrupt)
            raise

    signal.signal(signal.SIGINT, remember)
    sys.unraisablehook = lambda dropped: None if interrupts else hook(dropped)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        sys.unraisablehook = hook
        if interrupts:
            raise interrupts[0] from None
