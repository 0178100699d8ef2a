"""The instructions that stand in for `compiler.vectors`.

They are LLVM's generic vectors, which it splits to fit the processor's registers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.extending import intrinsic

from gameworks.compiler import vectors
from gameworks.compiler.native.primitives import INT, NATIVE, on_stack
from gameworks.compiler.native.records import BYTE, POINTER, WORD
from gameworks.compiler.vectors import VECTOR_LENGTH
from gameworks.kit.records import size_of

FLOAT, INDEX = ir.FloatType(), ir.IntType(32)
FLOATS = ir.VectorType(FLOAT, VECTOR_LENGTH)

TILE_ROWS = 4
TILE_COLUMNS = 32 if "+avx512f" in cpu_target.target_context.codegen().magic_tuple()[2] else 16
"""A tile of a matrix product stays in registers. Its shape has no effect on the result."""


def _picked(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(INDEX, len(places))(list(places)))


def _repeated(builder: Any, number: Any, length: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, length)(None), number, INDEX(0))
    return _picked(builder, first, [0] * length)


def _at(builder: Any, start: Any, floats: Any, kind: Any) -> Any:
    """A pointer to the `kind` that lies so many floats after `start`."""
    place = builder.gep(builder.bitcast(start, FLOAT.as_pointer()), [floats], inbounds=True)
    return builder.bitcast(place, kind.as_pointer())


def _emitter(compute: Callable[..., Any]) -> Callable[..., Any]:
    """`compute` gets each argument as a vector, and gives the new value of the first."""

    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        values = [
            _repeated(builder, builder.fptrunc(value, FLOAT), VECTOR_LENGTH)
            if kind == types.float64
            else builder.load(_at(builder, value, WORD(0), FLOATS), align=4)
            for value, kind in zip(args, sig.args, strict=True)
        ]
        builder.store(compute(builder, *values), _at(builder, args[0], WORD(0), FLOATS), align=4)

    return emit


def native(typer: Callable[..., Any]) -> None:
    NATIVE[getattr(vectors, typer.__name__)] = intrinsic(typer)


@native
def scratch(_: Any, record: Any) -> Any:
    size = size_of(record.instance_type.record)
    return signature(record.instance_type, record), lambda _, builder, *__: on_stack(builder, size)


@native
def prefetch(_: Any, record: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        shape = ir.FunctionType(ir.VoidType(), [POINTER, INDEX, INDEX, INDEX])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        to_read, into_every_cache, as_data = INDEX(0), INDEX(3), INDEX(1)
        builder.call(hint, [args[0], to_read, into_every_cache, as_data])

    return types.none(record), emit


@native
def clear(_: Any, to: Any) -> Any:
    return types.none(to), _emitter(lambda b, to: FLOATS(None))


@native
def relu(_: Any, to: Any, source: Any) -> Any:
    zeros = FLOATS(None)
    emit = _emitter(lambda b, to, each: b.select(b.fcmp_ordered(">", each, zeros), each, zeros))
    return types.none(to, source), emit


@native
def add(_: Any, to: Any, source: Any) -> Any:
    return types.none(to, source), _emitter(lambda b, to, source: b.fadd(to, source))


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
        sqrt = cgutils.get_or_insert_function(b.module, shape, f"llvm.sqrt.v{VECTOR_LENGTH}f32")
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


def _dots(b: Any, one: Any, others: list[Any], blocks: Any) -> Any:
    """A vector of dot products. Once they are short, all of them are halved in one register."""

    def product(other: Any, block: Any) -> Any:
        start = b.mul(block, WORD(VECTOR_LENGTH))
        return b.fmul(*(b.load(_at(b, each, start, FLOATS), align=4) for each in (one, other)))

    totals = [cgutils.alloca_once_value(b, product(other, WORD(0))) for other in others]
    with cgutils.for_range(b, blocks, start=WORD(1)) as loop:
        for total, other in zip(totals, others, strict=True):
            b.store(b.fadd(b.load(total), product(other, loop.index)), total)
    parts, length = list(map(b.load, totals)), VECTOR_LENGTH
    while length > 1:
        if length <= 8 and len(parts) > 1:
            parts = [_joined(b, *parts[n : n + 2]) for n in range(0, len(parts), 2)]
        half, places = length // 2, range(parts[0].type.count)
        lows = [place for place in places if place % length < half]
        highs = [place + half for place in lows]
        parts, length = [b.fadd(_picked(b, p, lows), _picked(b, p, highs)) for p in parts], half
    return b.fpext(parts[0], ir.VectorType(ir.DoubleType(), len(others)))


def _joined(builder: Any, one: Any, other: Any) -> Any:
    places = list(range(2 * one.type.count))
    return builder.shuffle_vector(one, other, ir.VectorType(INDEX, len(places))(places))


@native
def dot(_: Any, one: Any, other: Any, blocks: Any) -> Any:
    def emit(context: Any, b: Any, sig: Any, args: Any) -> Any:
        return b.extract_element(_dots(b, args[0], [args[1]], args[2]), INDEX(0))

    return types.float64(one, other, INT), emit


@native
def four_dots(_: Any, to: Any, one: Any, others: Any, blocks: Any) -> Any:
    def emit(context: Any, b: Any, sig: Any, args: Any) -> None:
        results = _dots(b, args[1], cgutils.unpack_tuple(b, args[2]), args[3])
        b.store(results, _at(b, args[0], WORD(0), results.type), align=8)

    return types.none(to, one, others, INT), emit


@native
def differing_bytes(_: Any, one: Any, other: Any, mask: Any) -> Any:
    def emit(context: Any, b: Any, sig: Any, args: Any) -> Any:
        kind = ir.VectorType(BYTE, 64)
        one, other, mask = (b.load(_at(b, each, WORD(0), kind), align=8) for each in args)
        return b.bitcast(b.icmp_unsigned("!=", b.and_(b.xor(one, other), mask), kind(None)), WORD)

    return INT(one, other, mask), emit


@native
def copy_four_words(_: Any, to: Any, source: Any, plus: Any) -> Any:
    def emit(context: Any, b: Any, sig: Any, args: Any) -> None:
        to, source = (_at(b, each, WORD(0), ir.VectorType(WORD, 4)) for each in args[:2])
        b.store(b.add(b.load(source, align=8), _repeated(b, args[2], 4)), to, align=8)

    return types.none(to, source, INT), emit


@dataclass(frozen=True)
class Product:
    """Emits `to += left @ right`. All lengths and steps are counted in floats."""

    builder: Any
    to: Any
    left: Any
    right: Any
    width: Any  # of `to` and of `right`
    terms: Any  # in each sum
    left_steps: tuple[Any, Any]  # to its next row, and to its next column

    def tiles(self, start: Any, stop: Any, rows: int, columns: int) -> None:
        """The rows from `start` to `stop`, in tiles of this shape."""
        b = self.builder
        with (
            cgutils.for_range_slice(b, WORD(0), self.width, WORD(columns)) as (column, _),
            cgutils.for_range_slice(b, start, stop, WORD(rows)) as (row, _),
        ):
            self._tile([b.add(row, WORD(n)) for n in range(rows)], column, columns)

    def _tile(self, rows: list[Any], column: Any, columns: int) -> None:
        b, kind = self.builder, ir.VectorType(FLOAT, columns)
        places = [_at(b, self.to, b.add(b.mul(row, self.width), column), kind) for row in rows]
        sums = [cgutils.alloca_once_value(b, b.load(place, align=4)) for place in places]
        with cgutils.for_range(b, self.terms) as term:
            start = b.add(b.mul(term.index, self.width), column)
            right = b.load(_at(b, self.right, start, kind), align=4)
            for row, total in zip(rows, sums, strict=True):
                at = b.add(*map(b.mul, (row, term.index), self.left_steps))
                left = _repeated(b, b.load(_at(b, self.left, at, FLOAT)), columns)
                b.store(b.fadd(b.load(total), b.fmul(left, right)), total)
        for place, total in zip(places, sums, strict=True):
            b.store(b.load(total), place, align=4)


@native
def add_product(_: Any, to: Any, left: Any, right: Any, rows: Any, blocks: Any) -> Any:
    def emit(context: Any, b: Any, sig: Any, args: Any) -> None:
        to, left, right, rows, blocks = args
        width, tiled = b.mul(blocks, WORD(VECTOR_LENGTH)), b.and_(rows, WORD(-TILE_ROWS))
        product = Product(b, to, left, right, width, width, (width, WORD(1)))
        product.tiles(WORD(0), tiled, TILE_ROWS, TILE_COLUMNS)
        product.tiles(tiled, rows, 1, VECTOR_LENGTH)

    return types.none(to, left, right, INT, INT), emit


@native
def add_transposed_product(_: Any, to: Any, left: Any, right: Any, rows: Any, blocks: Any) -> Any:
    def emit(context: Any, b: Any, sig: Any, args: Any) -> None:
        to, left, right, rows, blocks = args
        width = b.mul(blocks, WORD(VECTOR_LENGTH))
        product = Product(b, to, left, right, width, rows, (WORD(1), width))
        product.tiles(WORD(0), width, TILE_ROWS, TILE_COLUMNS)

    return types.none(to, left, right, INT, INT), emit
