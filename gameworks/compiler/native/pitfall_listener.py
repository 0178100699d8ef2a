"""Receives the pitfalls that compiled code reports, and finds their lines. It needs no Numba."""

import ctypes
import hashlib
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType

import llvmlite.binding as llvm

from gameworks.compiler.call_graph import reachable
from gameworks.compiler.desugar import desugared
from gameworks.compiler.ownership import Owner, owner_of_file
from gameworks.compiler.references import closure_of
from gameworks.compiler.syntax_trees import SYNTAX
from gameworks.kit import pitfalls

_entries: deque[FunctionType] = deque(maxlen=256)
_entries_lock = threading.Lock()


def register_entry(entry: FunctionType) -> None:
    with _entries_lock:
        _entries.appendleft(entry)


def code_id(code: CodeType) -> str:
    return f"{code.co_qualname} {hashlib.sha256(code.co_code).hexdigest()[:16]}"


def _as_compiled(functions: Iterable[FunctionType]) -> Iterator[CodeType]:
    """The code of each function once it is rewritten, and of the helpers that this adds."""
    for function in functions:
        compiled = desugared(function)
        yield compiled.__code__
        if compiled is not function:
            added = closure_of(compiled).keys() - closure_of(function).keys()
            helpers = (closure_of(compiled)[name] for name in added)
            yield from _as_compiled(each for each in helpers if hasattr(each, SYNTAX))


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _on_report(site: bytes) -> None:
    kind, name, offset = site.decode().split("\n")
    with _entries_lock:
        entries = list(_entries)
    codes = (code for entry in entries for code in _as_compiled(reachable([entry])))
    code = next((code for code in codes if code_id(code) == name), None)
    # Without a line, the game is played again in plain Python, which has a traceback.
    if code and owner_of_file(code.co_filename) is not Owner.FRAMEWORK:
        line = next(at for start, _, at in code.co_lines() if start >= int(offset) and at)
        pitfalls.in_compiled_code.pitfall = pitfalls.PitfallError(
            kind, file=code.co_filename, line=line
        )


llvm.add_symbol("gameworks_pitfall", ctypes.cast(_on_report, ctypes.c_void_p).value)
