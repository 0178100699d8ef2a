"""Lets compiled code tell Python of a slip, and of its line.

Cached code outlives edits that only move lines. So a site names its function and an offset in
the bytecode, and the line is looked up when the slip is met.
"""

import ctypes
import hashlib
import threading
from collections import deque
from types import CodeType, FunctionType
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils

from gameworks.compiler.call_graph import reachable
from gameworks.compiler.native.records import POINTER, WORD
from gameworks.compiler.references import is_built_in
from gameworks.kit import slips

_entries: deque[FunctionType] = deque(maxlen=256)
_round = ctypes.c_int64(1)  # a site speaks once in each, since that takes the GIL
_listening = threading.Lock()


def listen_to(entry: FunctionType) -> None:
    with _listening:
        _entries.appendleft(entry)
        _round.value += 1


def report_slip(context: Any, builder: Any, kind: str, fatal: bool = False) -> None:
    """Emit the report of a slip at the line in hand. A fatal one also ends the game."""
    function, line = getattr(builder, "source", (None, 0))
    if function is None or is_built_in(function):
        return
    code, module = function.__code__, builder.module
    before = [(at, -start) for start, _, at in code.co_lines() if at and at <= line]
    site = f"{kind}\n{_name(code)}\n{-max(before, default=(0, 0))[1]}\n{fatal:d}"
    shape = ir.FunctionType(ir.VoidType(), [POINTER])
    tell = cgutils.get_or_insert_function(module, shape, "gameworks_slip")
    text = context.insert_const_string(module, site)
    if fatal:
        builder.call(tell, [text])
        context.call_conv.return_user_exc(builder, ArithmeticError, ())
        return
    told = cgutils.add_global_variable(module, WORD, "told")
    told.initializer, told.linkage = WORD(0), "internal"
    now = module.globals.get("gameworks_round") or ir.GlobalVariable(
        module, WORD, "gameworks_round"
    )
    with builder.if_then(builder.icmp_signed("!=", builder.load(told), builder.load(now))):
        builder.store(builder.load(now), told)
        builder.call(tell, [text])


def _name(code: CodeType) -> str:
    return f"{code.co_qualname} {hashlib.sha256(code.co_code).hexdigest()[:16]}"


@ctypes.CFUNCTYPE(None, ctypes.c_char_p)
def _hear(site: bytes) -> None:
    kind, name, offset, fatal = site.decode().split("\n")
    with _listening:
        entries = list(_entries)
    codes = (function.__code__ for entry in entries for function in reachable([entry]))
    file, line = name.split()[0], 0
    if code := next((code for code in codes if _name(code) == name), None):
        lines = (at for start, _, at in code.co_lines() if start >= int(offset) and at)
        file, line = code.co_filename, next(lines)
    slip = slips.Slip(kind, slips.FIXES[kind], file, line)
    if int(fatal):
        slips.fatal.slip = slip
    else:
        slips.warn(slip)


llvm.add_symbol("gameworks_slip", ctypes.cast(_hear, ctypes.c_void_p).value)
llvm.add_symbol("gameworks_round", ctypes.addressof(_round))
