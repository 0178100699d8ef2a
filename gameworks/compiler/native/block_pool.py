"""Each thread's free blocks, from which `allocator.ll` makes lists. It needs no Numba."""

import ctypes
import threading

import llvmlite.binding as llvm
import numpy as np

BLOCKS = 128
BLOCK_WORDS = 64
DATA, ROOM = 3, 6  # words of a block
ROOM_BYTES = 8 * (BLOCK_WORDS - ROOM)
DEPTH, STACK_START = 1, 2  # words of the first row, for `recursion`

# Python's thread-specific storage works on every system, and can be read without the GIL.
_python = ctypes.PyDLL("", handle=ctypes.pythonapi._handle)
_python.PyThread_tss_alloc.restype = ctypes.c_void_p
_key = ctypes.c_void_p(_python.PyThread_tss_alloc())
if not _key or _python.PyThread_tss_create(_key):
    raise MemoryError("No thread-specific storage is left.")
llvm.add_symbol("gameworks_pool_key", _key.value)
llvm.add_symbol(
    "gameworks_thread_value", ctypes.cast(_python.PyThread_tss_get, ctypes.c_void_p).value
)

_of_thread = threading.local()


def ensure_pool() -> None:
    """Call it on a thread before compiled code runs there."""
    if not hasattr(_of_thread, "blocks"):
        renew_pool()


def renew_pool() -> None:
    """Code that fails does not give its blocks back, so the thread then needs new ones."""
    blocks = _of_thread.blocks = np.zeros((BLOCKS + 1, BLOCK_WORDS), np.uint64)
    starts = blocks.ctypes.data + blocks.strides[0] * np.arange(len(blocks), dtype=np.uint64)
    blocks[:-1, 0] = starts[1:]  # the first row is no block: it only points to the first free one
    blocks[:, DATA] = starts + 8 * ROOM
    _python.PyThread_tss_set(_key, ctypes.c_void_p(blocks.ctypes.data))
