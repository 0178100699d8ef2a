"""The instructions that mark what is reached. The linker keeps them only for `check`."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from gameworks.compiler import coverage
from gameworks.compiler.native.primitives import INT, NATIVE
from gameworks.compiler.native.records import WORD

IGNORING = "define void @gameworks_reach(i64 %mark) alwaysinline { ret void }"
MARKING = f"""
    @gameworks_marks = external global i8
    define void @gameworks_reach(i64 %mark) alwaysinline {{
        %within = and i64 %mark, {coverage.SIZE - 1}
        %place = getelementptr i8, ptr @gameworks_marks, i64 %within
        store i8 1, ptr %place
        ret void
    }}
"""


def emit_mark(builder: Any, mark: Any) -> None:
    function_type = ir.FunctionType(ir.VoidType(), [WORD])
    reach = cgutils.get_or_insert_function(builder.module, function_type, "gameworks_reach")
    builder.call(reach, [mark])


def _reach(_: Any, mark: Any) -> Any:
    return types.none(INT), lambda context, builder, sig, args: emit_mark(builder, args[0])


NATIVE[coverage.reach] = intrinsic(_reach)
