"""Atomic operations, by which threads in compiled code share out work. These are the plain bodies.

What a thread wrote before it changed a counter is seen by any thread that then reads the counter.
"""

import threading

from gameworks.kit.records import Record

_lock = threading.Lock()


class AtomicCounter(Record):
    value: int


def atomic_load(counter: AtomicCounter) -> int:
    return counter.value


def atomic_increment(counter: AtomicCounter) -> None:
    with _lock:
        counter.value += 1


def compare_and_swap(counter: AtomicCounter, expected: int, new: int) -> bool:
    """Set the counter if it has the expected value, and say whether it did."""
    with _lock:
        if counter.value != expected:
            return False
        counter.value = new
        return True
