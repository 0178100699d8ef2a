"""Calls of a function that is still being compiled, and the limit on how deep they go.

Each thread counts its open calls in the first row of its pool of blocks, so that too deep a
recursion is an error, and never overflows the stack.
"""

from dataclasses import dataclass
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target

from gameworks.compiler.native.block_pool import DEPTH, STACK_START
from gameworks.compiler.native.compilation_units import CompilationUnit
from gameworks.compiler.native.pitfall_sites import emit_pitfall_error
from gameworks.compiler.native.records import BYTE, POINTER, WORD
from gameworks.compiler.shapes import Shapes
from gameworks.compiler.user_classes import as_named_tuple
from gameworks.kit import pitfalls

MAX_STACK_BYTES = 768 << 10
"""What recursive calls may take of a thread's stack, which may be as small as 1 MB."""


def guessed_result(function: FunctionType) -> Any:
    """A first type for what a recursive call returns. The compile then confirms or corrects it."""
    shapes = Shapes(function)
    if not shapes.returns_a_value:
        return types.none
    shape, kind = shapes.result, types.int64
    if shape.width:
        maker = shape.maker and as_named_tuple(shape.maker)
        kind = types.BaseTuple.from_types([kind] * shape.width, maker)
    if shape.container:
        kind = (types.Set if shape.container == "set" else types.List)(kind)
    return types.Optional(kind) if shape.optional else kind


class RecursiveCall(CompilationUnit):
    """Stands for a unit inside its own code. It counts the call, and passes it on."""

    def __init__(self, target: str, signature: Any) -> None:
        super().__init__(f"{target}_again")
        self.signature = signature
        context = cpu_target.target_context
        module = context.create_module(self.name)
        kind = context.call_conv.get_function_type(signature.return_type, signature.args)
        function = ir.Function(module, kind, self.name)
        function.attributes.add("noinline")
        builder = ir.IRBuilder(function.append_basic_block())
        depth, start, here = _stack(builder)
        before = builder.load(depth)
        with builder.if_then(cgutils.is_null(builder, before)):
            builder.store(here, start)
        builder.store(builder.add(before, WORD(1)), depth)
        status = builder.call(ir.Function(module, kind, target), function.args)
        builder.store(before, depth)
        builder.ret(status)
        self.add_ir_module(module)


@dataclass
class OpenCall:
    """A unit that is being compiled."""

    name: str
    result: Any
    stand_in: RecursiveCall | None = None

    def again(self, function: FunctionType, arguments: tuple[Any, ...]) -> RecursiveCall:
        if self.stand_in is None:
            self.result = guessed_result(function) if self.result is None else self.result
            self.stand_in = RecursiveCall(self.name, self.result(*arguments))
        return self.stand_in

    def close(self, unit: CompilationUnit) -> bool:
        """Lead its recursive calls to the finished unit. False if they assumed another result."""
        if self.stand_in:
            self.stand_in._linking_libraries.append(unit)
        return not self.stand_in or self.result == unit.signature.return_type


def refuse_too_deep(context: Any, builder: Any) -> None:
    depth, start, here = _stack(builder)
    calls, used = builder.load(depth), builder.sub(builder.load(start), here)
    is_full = builder.and_(
        cgutils.is_not_null(builder, calls), builder.icmp_signed(">", used, WORD(MAX_STACK_BYTES))
    )
    is_deep = builder.icmp_signed(">=", calls, WORD(pitfalls.MAX_RECURSION))
    with cgutils.if_unlikely(builder, builder.or_(is_full, is_deep)):
        emit_pitfall_error(context, builder, pitfalls.RECURSION)


def _stack(builder: Any) -> tuple[Any, Any, Any]:
    """Where the count lies, where the stack's first address lies, and its address now."""
    module = builder.module
    key = module.globals.get("gameworks_pool_key") or ir.GlobalVariable(
        module, BYTE, "gameworks_pool_key"
    )
    function_type = ir.FunctionType(POINTER, [POINTER])
    of_thread = cgutils.get_or_insert_function(module, function_type, "gameworks_thread_value")
    row = builder.bitcast(builder.call(of_thread, [key]), WORD.as_pointer())
    here = builder.ptrtoint(cgutils.alloca_once(builder, BYTE), WORD)
    return builder.gep(row, [WORD(DEPTH)]), builder.gep(row, [WORD(STACK_START)]), here
