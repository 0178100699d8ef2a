"""The instructions that stand in for `compiler.vectors`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature
from numba.extending import intrinsic

from gameworks.compiler import vectors
from gameworks.compiler.native.primitives import NATIVE, on_stack
from gameworks.compiler.vectors import WIDTH
from gameworks.kit.records import size_of

FLOAT, INDEX = ir.FloatType(), ir.IntType(32)
FLOATS = ir.VectorType(FLOAT, WIDTH)


def _picked(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INDEX, len(places))(list(places)))


def _emitter(compute: Callable[..., Any]) -> Callable[..., Any]:
    """`compute` gets each argument as a vector. Unless it gives a number, it sets the first."""

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        values = []
        for value, kind in zip(args, sig.args, strict=True):
            if kind == types.float64:
                first = builder.insert_element(
                    FLOATS(None), builder.fptrunc(value, FLOAT), INDEX(0)
                )
                values.append(_picked(builder, first, [0] * WIDTH))
            else:
                values.append(builder.load(builder.bitcast(value, FLOATS.as_pointer()), align=4))
        result = compute(builder, *values)
        if sig.return_type == types.float64:
            return builder.fpext(result, ir.DoubleType())
        builder.store(result, builder.bitcast(args[0], FLOATS.as_pointer()), align=4)
        return None

    return emit


def native(typer: Callable[..., Any]) -> None:
    NATIVE[getattr(vectors, typer.__name__)] = intrinsic(typer)


@native
def scratch(_: Any, record: Any) -> Any:
    size = size_of(record.instance_type.record)
    return signature(record.instance_type, record), lambda _, builder, *__: on_stack(builder, size)


@native
def add_scaled(_: Any, to: Any, source: Any, factor: Any) -> Any:
    emit = _emitter(lambda b, to, source, factor: b.fadd(to, b.fmul(source, factor)))
    return types.none(to, source, types.float64), emit


@native
def add_squares(_: Any, to: Any, source: Any, factor: Any) -> Any:
    emit = _emitter(lambda b, to, each, factor: b.fadd(to, b.fmul(b.fmul(each, each), factor)))
    return types.none(to, source, types.float64), emit


@native
def add_adam_update(_: Any, to: Any, source: Any, squares: Any, factor: Any, floor: Any) -> Any:
    def compute(b: Any, to: Any, source: Any, squares: Any, factor: Any, floor: Any) -> Any:
        shape = ir.FunctionType(FLOATS, [FLOATS])
        sqrt = cgutils.get_or_insert_function(b.module, shape, f"llvm.sqrt.v{WIDTH}f32")
        return b.fadd(to, b.fmul(b.fdiv(source, b.fadd(b.call(sqrt, [squares]), floor)), factor))

    return types.none(to, source, squares, types.float64, types.float64), _emitter(compute)


@native
def scale(_: Any, to: Any, factor: Any) -> Any:
    return types.none(to, types.float64), _emitter(lambda b, to, factor: b.fmul(to, factor))


@native
def relu_mask(_: Any, to: Any, gate: Any) -> Any:
    zeros = FLOATS(None)
    emit = _emitter(lambda b, to, gate: b.select(b.fcmp_ordered(">", gate, zeros), to, zeros))
    return types.none(to, gate), emit


@native
def dot(_: Any, one: Any, other: Any) -> Any:
    def compute(b: Any, one: Any, other: Any) -> Any:
        parts, half = b.fmul(one, other), WIDTH // 2
        while half:
            low, high = (_picked(b, parts, range(start, start + half)) for start in (0, half))
            parts, half = b.fadd(low, high), half // 2
        return b.extract_element(parts, INDEX(0))

    return types.float64(one, other), _emitter(compute)
