"""The instructions that stand in for `kit.primitives`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.imputils import impl_ret_borrowed
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.extending import intrinsic

from gameworks.compiler.native.pitfall_sites import emit_pitfall_error
from gameworks.compiler.native.records import (
    BYTE,
    CAN_LOG,
    POINTER,
    WORD,
    FieldArrayType,
    linked_constant,
    make_field_array,
    numba_type_of,
)
from gameworks.kit import pitfalls, primitives
from gameworks.kit.names import NONE
from gameworks.kit.records import size_of

INT = types.int64
CACHE_LINE = 64
MAX_STACK_RECORD = 1 << 14
"""A larger `local` goes on the heap, since a thread's stack may be as small as 1 MB."""
NATIVE: dict[Any, Any] = {}


def native(typer: Callable[..., Any]) -> None:
    """Register the machine's version of the primitive of the same name."""
    NATIVE[getattr(primitives, typer.__name__)] = intrinsic(prefer_literal=True)(typer)


def present(kind: Any) -> Any:
    """The type of a value that may be None, where it must not be. The cast checks that."""
    return kind.type if isinstance(kind, types.Optional) else kind


def on_stack(builder: Any, size: int) -> Any:
    memory = cgutils.alloca_once(builder, WORD, size=-(-size // 8))
    memory.align = CACHE_LINE if size >= CACHE_LINE else 8  # a wide store across two is slow
    return builder.bitcast(memory, POINTER)


def on_heap(context: Any, builder: Any, size: int) -> Any:
    """Memory that is allocated when first reached, and freed when the function returns."""
    with builder.goto_entry_block():
        holder = builder.alloca(POINTER)
        builder.store(POINTER(None), holder)
    builder.large_locals = [*getattr(builder, "large_locals", ()), holder]
    with builder.if_then(cgutils.is_null(builder, builder.load(holder))):
        function_type = ir.FunctionType(POINTER, [WORD])
        malloc = cgutils.get_or_insert_function(builder.module, function_type, "malloc")
        builder.store(builder.call(malloc, [WORD(size)]), holder)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(holder))):
            context.call_conv.return_user_exc(builder, MemoryError, ())
    return builder.load(holder)


def free_large_locals(builder: Any) -> None:
    """An exception is a return too, so every way out of the function is covered."""
    for holder in getattr(builder, "large_locals", ()):
        function_type = ir.FunctionType(ir.VoidType(), [POINTER])
        free = cgutils.get_or_insert_function(builder.module, function_type, "free")
        for block in builder.function.blocks:
            if isinstance(block.terminator, ir.Ret):
                with builder.goto_block(block):
                    builder.call(free, [builder.load(holder)])


def copy(builder: Any, to: Any, source: Any, size: Any) -> None:
    cgutils.raw_memcpy(builder, to, source, size, 1)


@native
def wrapping_add(_: Any, a: Any, b: Any) -> Any:
    return INT(INT, INT), lambda context, builder, sig, args: builder.add(*args)


@native
def wrapping_multiply(_: Any, a: Any, b: Any) -> Any:
    return INT(INT, INT), lambda context, builder, sig, args: builder.mul(*args)


@native
def shift_left(_: Any, word: Any, places: Any) -> Any:
    return INT(INT, INT), lambda context, builder, sig, args: builder.shl(*args)


@native
def count_bits(_: Any, word: Any) -> Any:
    return INT(INT), lambda context, builder, sig, args: builder.ctpop(args[0])


@native
def lowest_bit(_: Any, word: Any) -> Any:
    return INT(INT), lambda context, builder, sig, args: builder.cttz(args[0], cgutils.false_bit)


def _nth_bit_by_deposit(_: Any, word: Any, n: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        function_type = ir.FunctionType(WORD, [WORD, WORD])
        deposit = cgutils.get_or_insert_function(
            builder.module, function_type, "llvm.x86.bmi.pdep.64"
        )
        bit = builder.call(deposit, [builder.shl(WORD(1), args[1]), args[0]])
        return builder.cttz(bit, cgutils.false_bit)

    return INT(INT, INT), emit


# Other processors compile the plain loop.
if "+bmi2" in cpu_target.target_context.codegen().magic_tuple()[2]:
    NATIVE[primitives.nth_bit] = intrinsic(_nth_bit_by_deposit)


@native
def members(_: Any, flags: Any) -> Any:
    if not (isinstance(flags, types.Array) and flags.dtype == types.boolean and flags.ndim == 1):
        raise errors.TypingError("expected an array of booleans, such as `legal`")
    bits = getattr(flags, "bits", None)

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if bits is None:
            return context.compile_internal(builder, lambda flags: np.flatnonzero(flags), sig, args)
        return context.make_array(flags)(context, builder, args[0]).parent

    return signature(INT[::1] if bits is None else bits, flags), emit


@native
def as_flags(_: Any, bits: Any, length: Any) -> Any:
    kind = FieldArrayType(types.boolean, 1, True, numba_type_of(bits.record, True))
    size = 8 * size_of(bits.record)

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        flags = on_stack(builder, size)
        mask, spread = ir.VectorType(ir.IntType(1), 64), ir.VectorType(BYTE, 64)
        for start in range(0, size, 64):
            word = builder.bitcast(builder.gep(args[0], [WORD(start // 8)]), WORD.as_pointer())
            to = builder.bitcast(builder.gep(flags, [WORD(start)]), spread.as_pointer())
            builder.store(builder.zext(builder.bitcast(builder.load(word), mask), spread), to, 8)
        return make_field_array(
            context, builder, kind, flags, [WORD(length.literal_value)], args[0]
        )

    return signature(kind, bits, length), emit


@native
def as_action(_: Any, choice: Any) -> Any:
    if not isinstance(choice, types.Integer | types.Boolean):
        raise errors.TypingError(f"A policy must always return a whole number, not {choice}.")
    return INT(INT), lambda context, builder, sig, args: args[0]


@native
def not_none(_: Any, index: Any) -> Any:
    if (index := present(index)) == types.none:
        raise errors.TypingError("it uses None as an index.")

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        if isinstance(index, types.Integer) and index.signed:
            is_none = builder.icmp_signed("==", args[0], args[0].type(NONE))
            with cgutils.if_unlikely(builder, is_none):
                emit_pitfall_error(context, builder, pitfalls.NONE_AS_INDEX)
        return impl_ret_borrowed(context, builder, index, args[0])

    return signature(index, index), emit


@native
def local(_: Any, record: Any) -> Any:
    size = size_of(record.instance_type.record)

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        is_large = size > MAX_STACK_RECORD
        memory = on_heap(context, builder, size) if is_large else on_stack(builder, size)
        cgutils.memset(builder, memory, WORD(size), 0)
        return memory

    return signature(record.instance_type, record), emit


@native
def reinterpret(_: Any, record: Any, kind: Any) -> Any:
    return signature(kind.instance_type, record, kind), lambda context, builder, sig, args: args[0]


@native
def record_at_offset(_: Any, record: Any, offset: Any, kind: Any) -> Any:
    found = numba_type_of(kind.instance_type.record, record.readonly)
    return signature(found, record, INT, kind), lambda context, builder, sig, args: builder.gep(
        args[0], [args[1]]
    )


@native
def read_only(_: Any, record: Any) -> Any:
    read_only_type = numba_type_of(record.record, readonly=True)
    return signature(read_only_type, record), lambda context, builder, sig, args: args[0]


@native
def unlikely(_: Any, condition: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        function_type = ir.FunctionType(args[0].type, [args[0].type] * 2)
        expect = cgutils.get_or_insert_function(builder.module, function_type, "llvm.expect.i1")
        return builder.call(expect, [args[0], cgutils.false_bit])

    return types.boolean(types.boolean), emit


@native
def can_log(_: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return linked_constant(builder, CAN_LOG, ir.IntType(1))

    return types.boolean(), emit


@native
def copy_bytes(_: Any, to: Any, source: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        data = args[1]
        if isinstance(source, FieldArrayType):
            data = builder.bitcast(context.make_array(source)(context, builder, data).data, POINTER)
        copy(builder, args[0], data, args[2])

    return signature(types.none, to, source, INT), emit


@native
def copy_record(_: Any, to: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        copy(builder, args[0], args[1], WORD(size_of(to.record)))

    return signature(types.none, to, source), emit


@native
def copy_all_but_end(_: Any, to: Any, source: Any, end: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        copy(builder, args[0], args[1], builder.sub(WORD(size_of(to.record)), args[2]))

    return signature(types.none, to, source, INT), emit


@native
def same_bytes(_: Any, one: Any, other: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        function_type = ir.FunctionType(ir.IntType(32), [POINTER, POINTER, WORD])
        compare = cgutils.get_or_insert_function(builder.module, function_type, "memcmp")
        return cgutils.is_null(builder, builder.call(compare, [*args, WORD(size_of(one.record))]))

    return signature(types.boolean, one, other), emit


@native
def copy_public(_: Any, to: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        for here, there, size in primitives.public_spans(to.record, source.record):
            written, read = builder.gep(args[0], [WORD(here)]), builder.gep(args[1], [WORD(there)])
            copy(builder, written, read, WORD(size))

    return signature(types.none, to, source), emit


@native
def call(_: Any, entry: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        convention = context.call_conv
        function_type = convention.get_function_type(INT, [record])
        function = builder.bitcast(args[0], function_type.as_pointer())
        # Numba's own convention: a C callback would swallow an exception and return 0.
        status, result = convention.call_function(builder, function, INT, [record], [args[1]])
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return INT(entry, record), emit
