"""Lets compiled code tell Python of a slip, and of its line.

Cached code outlives edits that only move lines. So a site names its function and an offset in
the bytecode, and the line is looked up when the slip is met.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from gameworks.compiler.native.records import POINTER, WORD
from gameworks.compiler.native.slip_listener import name_of
from gameworks.compiler.references import is_built_in


def report_slip(context: Any, builder: Any, kind: str, fatal: bool = False) -> None:
    """Emit the report of a slip at the line in hand. A fatal one also ends the game."""
    function, line = getattr(builder, "source", (None, 0))
    if function is None or is_built_in(function):
        return
    code, module = function.__code__, builder.module
    before = [(at, -start) for start, _, at in code.co_lines() if at and at <= line]
    site = f"{kind}\n{name_of(code)}\n{-max(before, default=(0, 0))[1]}\n{fatal:d}"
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
