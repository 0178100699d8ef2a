"""Receives the pitfalls that compiled code reports, and finds their lines. It needs no Numba."""

import ctypes
import threading
from collections import deque
from types import FunctionType

import llvmlite.binding as llvm

from gameworks.compiler.call_graph import reachable
from gameworks.compiler.coverage import code_id
from gameworks.compiler.desugar import as_compiled
from gameworks.compiler.ownership import Owner, owner_of_file
from gameworks.kit import pitfalls

_entries: deque[FunctionType] = deque(maxlen=256)
_entries_lock = threading.Lock()


def register_entry(entry: FunctionType) -> None:
    with _entries_lock:
        _entries.appendleft(entry)


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _on_report(site: bytes) -> None:
    kind, name, offset = site.decode().split("\n")
    with _entries_lock:
        entries = list(_entries)
    codes = (code for entry in entries for code in as_compiled(reachable([entry])))
    code = next((code for code in codes if code_id(code) == name), None)
    # Without a line, the game is played again in plain Python, which has a traceback.
    if code and owner_of_file(code.co_filename) is not Owner.FRAMEWORK:
        line = next(at for start, _, at in code.co_lines() if start >= int(offset) and at)
        pitfalls.in_compiled_code.pitfall = pitfalls.PitfallError(
            kind, file=code.co_filename, line=line
        )


llvm.add_symbol("gameworks_pitfall", ctypes.cast(_on_report, ctypes.c_void_p).value)
