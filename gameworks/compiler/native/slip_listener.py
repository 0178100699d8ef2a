"""Hears the slips that compiled code reports, and finds their lines. It needs no Numba."""

import ctypes
import hashlib
import threading
from collections import deque
from types import CodeType, FunctionType

import llvmlite.binding as llvm

from gameworks.compiler.call_graph import reachable
from gameworks.kit import slips

_entries: deque[FunctionType] = deque(maxlen=256)
_round = ctypes.c_int64(1)  # a site speaks once in each, since that takes the GIL
_listening = threading.Lock()


def listen_to(entry: FunctionType) -> None:
    with _listening:
        _entries.appendleft(entry)
        _round.value += 1


def name_of(code: CodeType) -> str:
    return f"{code.co_qualname} {hashlib.sha256(code.co_code).hexdigest()[:16]}"


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _hear(site: bytes) -> None:
    kind, name, offset, fatal = site.decode().split("\n")
    with _listening:
        entries = list(_entries)
    codes = (function.__code__ for entry in entries for function in reachable([entry]))
    file, line = name.split()[0], 0
    if code := next((code for code in codes if name_of(code) == name), None):
        lines = (at for start, _, at in code.co_lines() if start >= int(offset) and at)
        file, line = code.co_filename, next(lines)
    slip = slips.Slip(kind, slips.FIXES[kind], file, line)
    if int(fatal):
        slips.fatal.slip = slip
    else:
        slips.warn(slip)


llvm.add_symbol("gameworks_slip", ctypes.cast(_hear, ctypes.c_void_p).value)
llvm.add_symbol("gameworks_round", ctypes.addressof(_round))
