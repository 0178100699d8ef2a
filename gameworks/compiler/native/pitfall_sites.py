"""Lets compiled code stop at a pitfall, and tell Python its line.

Cached code outlives edits that only move lines. So a site names its function and an offset in
the bytecode, and the line is looked up when the pitfall is met.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils

from gameworks.compiler.coverage import code_id
from gameworks.compiler.native.records import POINTER


def emit_pitfall_error(context: Any, builder: Any, kind: str) -> None:
    """Emit the end of the game, at the line that is being compiled."""
    function, line = getattr(builder, "source", (None, 0))
    if function is not None:
        code, module = function.__code__, builder.module
        before = [(at, -start) for start, _, at in code.co_lines() if at and at <= line]
        site = f"{kind}\n{code_id(code)}\n{-max(before, default=(0, 0))[1]}"
        function_type = ir.FunctionType(ir.VoidType(), [POINTER])
        report = cgutils.get_or_insert_function(module, function_type, "gameworks_pitfall")
        builder.call(report, [context.insert_const_string(module, site)])
    context.call_conv.return_user_exc(builder, ArithmeticError, ())
