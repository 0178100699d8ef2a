"""Loops over sets of bits, piles, dice and arrays of records, as their `__iter__`s do them."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_builtin
from numba.extending import overload

from gameworks.compiler.native.indexing import record_at
from gameworks.compiler.native.records import (
    POINTER,
    WORD,
    BitsIterator,
    BitsType,
    DiceType,
    ItemIterator,
    PileType,
    RecordArrayType,
    read_field,
)
from gameworks.compiler.native.word_arrays import each_vector, vector_at
from gameworks.kit.piles.pile import KIND, MAX_ROOM
from gameworks.kit.piles.word_arrays import LANES
from gameworks.kit.records import size_of
from gameworks.kit.rolls import MAX_DICE


def _word_count(bits: BitsType) -> int:
    return size_of(bits.record) // 8


@lower_builtin("getiter", BitsType)
def _start(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    count = _word_count(sig.args[0])
    loop = context.make_helper(builder, sig.return_type)
    loop.words = cgutils.alloca_once(builder, WORD, size=count)
    cgutils.raw_memcpy(builder, loop.words, args[0], WORD(count), 8)
    loop.word = cgutils.alloca_once_value(builder, WORD(0))
    loop.left = cgutils.alloca_once_value(builder, builder.load(loop.words))
    return loop._getvalue()


@lower_builtin("iternext", BitsIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    loop = context.make_helper(builder, sig.args[0], args[0])
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(loop.left))):
        for later in map(WORD, range(1, _word_count(sig.args[0].bits))):
            is_next = builder.and_(
                cgutils.is_null(builder, builder.load(loop.left)),
                builder.icmp_signed("<", builder.load(loop.word), later),
            )
            with builder.if_then(is_next):
                builder.store(later, loop.word)
                builder.store(builder.load(builder.gep(loop.words, [later])), loop.left)
    left, first = builder.load(loop.left), builder.shl(builder.load(loop.word), WORD(6))
    result.set_valid(cgutils.is_not_null(builder, left))
    result.yield_(builder.add(first, builder.cttz(left, cgutils.false_bit)))
    builder.store(builder.and_(left, builder.sub(left, WORD(1))), loop.left)


CARD = ir.IntType(KIND.bit_length())


def _cursor(context: Any, builder: Any, kind: ItemIterator, data: Any, length: Any) -> Any:
    loop = context.make_helper(builder, kind)
    loop.data, loop.length = data, length
    loop.place = cgutils.alloca_once_value(builder, WORD(0))
    return loop._getvalue()


@lower_builtin("getiter", RecordArrayType)
def _start_on_records(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    records = context.make_helper(builder, sig.args[0], args[0])
    return _cursor(context, builder, sig.return_type, records.data, records.length)


@lower_builtin("getiter", PileType)
def _start_on_pile(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size = read_field(context, builder, sig.args[0], args[0], "size")
    cards = builder.gep(
        args[0], [read_field(context, builder, sig.args[0], args[0], "cards_offset")]
    )
    if sig.args[0].readonly:  # it cannot change during the loop, so it needs no copy
        return _cursor(context, builder, sig.return_type, cards, size)
    kinds, vector = cgutils.alloca_once(builder, CARD, size=MAX_ROOM), ir.VectorType(CARD, LANES)
    with each_vector(builder, size) as start:
        words = vector_at(builder, builder.bitcast(cards, WORD.as_pointer()), start)
        to = builder.bitcast(builder.gep(kinds, [start]), vector.as_pointer())
        builder.store(builder.trunc(builder.load(words, align=8), vector), to, align=2)
    return _cursor(context, builder, sig.return_type, builder.bitcast(kinds, POINTER), size)


@lower_builtin("getiter", DiceType)
def _start_on_dice(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    field = sig.args[0].field("counts")
    faces = cgutils.alloca_once(builder, CARD, size=MAX_DICE)
    size = cgutils.alloca_once(builder, WORD)
    builder.store(WORD(0), size)
    with cgutils.for_range(builder, WORD(field.shape[0])) as face:
        count = builder.load(builder.gep(args[0], [builder.add(WORD(field.offset), face.index)]))
        with cgutils.for_range(builder, builder.sext(count, WORD)):
            place = builder.load(size)
            with builder.if_then(builder.icmp_signed("<", place, WORD(MAX_DICE)), likely=True):
                builder.store(builder.trunc(face.index, CARD), builder.gep(faces, [place]))
                builder.store(builder.add(place, WORD(1)), size)
    data = builder.bitcast(faces, POINTER)
    return _cursor(context, builder, sig.return_type, data, builder.load(size))


@overload(sum)
def _sum(items: Any) -> Any:
    """Numba's own takes only its own containers."""

    def total(items: Any) -> int:
        result = 0
        for item in items:
            result += item
        return result

    return total if isinstance(items, BitsType | DiceType | PileType) else None


@lower_builtin("iternext", ItemIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    loop, source = context.make_helper(builder, sig.args[0], args[0]), sig.args[0].source
    place = builder.load(loop.place)
    has_more = builder.icmp_signed("<", place, loop.length)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        builder.store(builder.add(place, WORD(1)), loop.place)
        if isinstance(source, RecordArrayType):
            result.yield_(record_at(context, builder, source, loop.data, place))
        elif isinstance(source, PileType) and source.readonly:
            cards = builder.bitcast(loop.data, WORD.as_pointer())
            result.yield_(builder.and_(builder.load(builder.gep(cards, [place])), WORD(KIND)))
        else:
            kinds = builder.bitcast(loop.data, CARD.as_pointer())
            result.yield_(builder.zext(builder.load(builder.gep(kinds, [place])), WORD))
