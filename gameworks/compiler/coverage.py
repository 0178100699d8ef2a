"""A table in which the code that `check` plays marks what it reaches. Other code marks nothing."""

import hashlib
import zlib
from types import CodeType
from weakref import WeakSet

import numpy as np

OPTIONS = 1 << 12
"""The first mark for the actions that are offered. A component that fires marks its own number."""
LINES = 1 << 20
SIZE = 1 << 24

MARKS = np.zeros(SIZE, np.uint8)  # the system gives it memory only where it is written
MARKING_ENTRIES: WeakSet[type] = WeakSet()
"""An entry point marks what it reaches if the record that it takes is among these."""


def reach(mark: int) -> None:
    MARKS[mark] = 1


def code_id(code: CodeType) -> str:
    return f"{code.co_qualname} {hashlib.sha256(code.co_code).hexdigest()[:16]}"


def line_starts(code: CodeType) -> dict[int, int]:
    """The offset in the bytecode at which each line first appears."""
    return {line: start for start, _, line in reversed(list(code.co_lines())) if line}


def line_marks(code: CodeType) -> dict[int, int]:
    """Each line's mark. Cached code outlives edits that move lines, so it is made from offsets."""
    name = code_id(code)
    return {
        line: LINES + zlib.crc32(f"{name} {start}".encode()) % (SIZE - LINES)
        for line, start in line_starts(code).items()
    }
