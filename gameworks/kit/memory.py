"""The memory that records lie in. It keeps alive whatever their pointers point to."""

import ctypes
from typing import Any

import numpy as np

UNKNOWN_SIZE = 1 << 40


class Memory(np.ndarray[Any, np.dtype[np.uint8]]):
    """Bytes, and the targets of the pointers among them."""

    targets: dict[int, tuple[int, Any]]
    """By a pointer's offset: the address that Python last stored there, and what lies at it."""

    def own(self, *targets: Any) -> None:
        """Keep alive the targets of pointers that were written in bulk, through NumPy."""
        vars(self).setdefault("owned", []).extend(targets)


def aligned_zeros(size: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """Zeroed bytes on cache lines of their own, so that threads do not slow one another."""
    line = 128
    block = np.zeros(size + 3 * line, np.uint8)
    start = -ctypes.addressof(ctypes.c_char.from_buffer(block.data)) % line
    return block[start : start + -(-size // 8) * 8]


def new_memory(size: int) -> Memory:
    return memory_over(aligned_zeros(size))


def memory_over(array: np.ndarray[Any, Any]) -> Memory:
    """The bytes of an array, without a copy."""
    if hasattr(array, "targets"):
        return array  # type: ignore[return-value]
    if not array.flags.c_contiguous:
        raise ValueError("A pointer needs a contiguous array.")
    memory = array.reshape(-1).view(np.uint8, Memory)
    memory.targets = {}
    return memory


def memory_at(address: int, size: int = UNKNOWN_SIZE) -> memoryview:
    """Bytes that something else owns."""
    return memoryview((ctypes.c_char * size).from_address(address)).cast("B")


def targets_in(memory: memoryview) -> dict[int, tuple[int, Any]]:
    """A throwaway dict for bytes that are not a `Memory`: they own nothing."""
    return getattr(memory.obj, "targets", {})
