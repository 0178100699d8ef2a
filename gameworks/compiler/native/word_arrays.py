"""The vector instructions that stand in for `kit.piles.word_arrays`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature
from numba.extending import intrinsic

from gameworks.compiler.native.primitives import INT, NATIVE
from gameworks.compiler.native.records import WORD
from gameworks.kit.piles import word_arrays
from gameworks.kit.piles.word_arrays import LANES

WORDS = types.CPointer(INT)
VECTOR = ir.VectorType(WORD, LANES)
LANE = ir.IntType(32)
LANE_MASKS = "lane_masks"


def native(typer: Callable[..., Any]) -> None:
    NATIVE[getattr(word_arrays, typer.__name__)] = intrinsic(typer)


@contextmanager
def each_vector(builder: Any, count: Any, first: int = 0) -> Iterator[Any]:
    """A loop that gives the index of each vector's first word. It runs at least once."""
    before, body = builder.block, builder.append_basic_block("vector")
    builder.branch(body)
    builder.position_at_end(body)
    start = builder.phi(WORD)
    yield start
    following = builder.add(start, WORD(LANES))
    start.add_incoming(WORD(first), before)
    start.add_incoming(following, builder.block)
    after = builder.append_basic_block("after_vectors")
    branch = builder.cbranch(builder.icmp_signed("<", following, count), body, after)
    branch.set_metadata("llvm.loop", _not_unrolled(builder.module))
    builder.position_at_end(after)


def _not_unrolled(module: Any) -> Any:
    """LLVM wants a loop's metadata to begin with a reference to itself."""
    hint = module.add_metadata([ir.MetaDataString(module, "llvm.loop.unroll.disable")])
    loop = ir.MDValue(module, [hint], name=str(len(module.metadata)))
    loop.operands = loop, hint
    return loop


def vector_at(builder: Any, words: Any, start: Any) -> Any:
    return builder.bitcast(builder.gep(words, [start]), VECTOR.as_pointer())


def _in_each_lane(builder: Any, word: Any) -> Any:
    first = builder.insert_element(VECTOR(None), word, LANE(0))
    return builder.shuffle_vector(first, first, ir.VectorType(LANE, LANES)(None))


def _load(builder: Any, words: Any, start: Any) -> Any:
    return builder.load(vector_at(builder, words, start), align=8)


def _matches(builder: Any, start: Any, words: Any, mask: Any, value: Any) -> Any:
    """A bit for each word of one vector that matches."""
    masked = builder.and_(_load(builder, words, start), _in_each_lane(builder, mask))
    equal = builder.icmp_signed("==", masked, _in_each_lane(builder, value))
    return builder.zext(builder.bitcast(equal, ir.IntType(LANES)), WORD)


def _lowest(builder: Any, bits: Any, count: Any) -> Any:
    return builder.and_(bits, builder.sub(builder.shl(WORD(1), count), WORD(1)))


def _lanes_in_use(builder: Any, start: Any, count: Any) -> Any:
    left = builder.sub(count, start)
    return builder.select(builder.icmp_signed("<", left, WORD(LANES)), left, WORD(LANES))


def _first_lanes(builder: Any, count: Any) -> Any:
    """A vector that has all bits set in so many lanes.

    It is read from a table. From a comparison, LLVM would make masked stores, which are slow on
    AMD's processors.
    """
    ones_and_zeros = ir.ArrayType(WORD, 2 * LANES)([-1] * LANES + [0] * LANES)
    table = builder.module.globals.get(LANE_MASKS) or cgutils.global_constant(
        builder, LANE_MASKS, ones_and_zeros
    )
    words = builder.bitcast(table, WORD.as_pointer())
    return _load(builder, words, builder.sub(WORD(LANES), count))


def _blend(builder: Any, mask: Any, inside: Any, outside: Any) -> Any:
    return builder.xor(outside, builder.and_(mask, builder.xor(inside, outside)))


@native
def words_at(_: Any, record: Any, offset: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.bitcast(builder.gep(args[0], [args[1]]), WORD.as_pointer())

    return signature(WORDS, record, INT, INT), emit


@native
def count_matches(_: Any, words: Any, count: Any, mask: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        words, count, mask, value = args
        total = cgutils.alloca_once_value(builder, WORD(0))
        with each_vector(builder, count) as start:
            bits = _matches(builder, start, words, mask, value)
            found = builder.ctpop(_lowest(builder, bits, _lanes_in_use(builder, start, count)))
            builder.store(builder.add(builder.load(total), found), total)
        return builder.load(total)

    return INT(WORDS, INT, INT, INT), emit


@native
def match_bits(_: Any, words: Any, count: Any, mask: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        words, count, mask, value = args
        bits = cgutils.alloca_once_value(builder, _matches(builder, WORD(0), words, mask, value))
        with (
            cgutils.if_unlikely(builder, builder.icmp_signed(">", count, WORD(LANES))),
            each_vector(builder, count, first=LANES) as start,
        ):
            more = builder.shl(_matches(builder, start, words, mask, value), start)
            builder.store(builder.or_(builder.load(bits), more), bits)
        return _lowest(builder, builder.load(bits), count)

    return INT(WORDS, INT, INT, INT), emit


@native
def highest_bit(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.sub(WORD(63), builder.ctlz(args[0], cgutils.false_bit))

    return INT(INT), emit


@native
def copy_words(_: Any, to: Any, start: Any, source: Any, count: Any, keep: Any, add: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        to, to_start, source, count, keep, add = args
        to = builder.gep(to, [to_start])
        with each_vector(builder, count) as start:
            kept = builder.and_(_load(builder, source, start), _in_each_lane(builder, keep))
            new = builder.or_(kept, _in_each_lane(builder, add))
            mask = _first_lanes(builder, _lanes_in_use(builder, start, count))
            blended = _blend(builder, mask, new, _load(builder, to, start))
            builder.store(blended, vector_at(builder, to, start), align=8)

    return types.none(WORDS, INT, WORDS, INT, INT, INT), emit


@native
def remove_word(_: Any, words: Any, count: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        words, count, index = args
        old = _load(builder, words, WORD(0))
        following = ir.VectorType(LANE, LANES)([*range(1, LANES), LANES - 1])
        last = builder.sub(count, WORD(1))
        moving = builder.xor(_first_lanes(builder, last), _first_lanes(builder, index))
        new = _blend(builder, moving, builder.shuffle_vector(old, old, following), old)
        builder.store(new, vector_at(builder, words, WORD(0)), align=8)

    return types.none(WORDS, INT, INT), emit
