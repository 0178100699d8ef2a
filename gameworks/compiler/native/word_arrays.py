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


def native(typer: Callable[..., Any]) -> None:
    NATIVE[getattr(word_arrays, typer.__name__)] = intrinsic(typer)


@contextmanager
def each_vector(builder: Any, count: Any) -> Iterator[Any]:
    """A loop that gives the index of each vector's first word. It runs at least once."""
    before, body = builder.block, builder.append_basic_block("vector")
    builder.branch(body)
    builder.position_at_end(body)
    start = builder.phi(WORD)
    yield start
    following = builder.add(start, WORD(LANES))
    start.add_incoming(WORD(0), before)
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


def _matches(builder: Any, start: Any, words: Any, count: Any, mask: Any, value: Any) -> Any:
    """A bit for each word of one vector that matches and lies within the count."""
    loaded = builder.load(vector_at(builder, words, start), align=8)
    masked = builder.and_(loaded, _in_each_lane(builder, mask))
    equal = builder.icmp_signed("==", masked, _in_each_lane(builder, value))
    bits = builder.zext(builder.bitcast(equal, ir.IntType(LANES)), WORD)
    left = builder.sub(count, start)
    within = builder.select(builder.icmp_signed("<", left, WORD(LANES)), left, WORD(LANES))
    return builder.and_(bits, builder.sub(builder.shl(WORD(1), within), WORD(1)))


@native
def words_at(_: Any, record: Any, offset: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return builder.bitcast(builder.gep(args[0], [args[1]]), WORD.as_pointer())

    return signature(WORDS, record, INT, INT), emit


@native
def count_matches(_: Any, words: Any, count: Any, mask: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        total = cgutils.alloca_once_value(builder, WORD(0))
        with each_vector(builder, args[1]) as start:
            found = builder.ctpop(_matches(builder, start, *args))
            builder.store(builder.add(builder.load(total), found), total)
        return builder.load(total)

    return INT(WORDS, INT, INT, INT), emit


@native
def update_words(_: Any, words: Any, count: Any, keep: Any, add: Any) -> Any:
    def emit(context: Any, builder: Any, sig: Any, args: Any) -> None:
        words, count, keep, add = args
        with each_vector(builder, count) as start:
            left = _in_each_lane(builder, builder.sub(count, start))
            within = builder.sext(
                builder.icmp_signed("<", VECTOR(list(range(LANES))), left), VECTOR
            )
            dropped = builder.and_(within, _in_each_lane(builder, builder.not_(keep)))
            added = builder.and_(within, _in_each_lane(builder, add))
            vector = vector_at(builder, words, start)
            kept = builder.and_(builder.load(vector, align=8), builder.not_(dropped))
            builder.store(builder.or_(kept, added), vector, align=8)

    return types.none(WORDS, INT, INT, INT), emit
