"""Indexing and storing, with the errors that plain Python would raise.

Each check is one comparison that the processor predicts. It takes the place of the arithmetic
that Numba spends on negative indices.
"""

import math
import operator
from functools import reduce
from typing import Any

from numba.core import cgutils, errors, types
from numba.core.imputils import for_iter, lower_builtin
from numba.core.typing import signature
from numba.np.arrayobj import setitem_array

from gameworks.compiler.native.aliasing import ARRAY_ITEM, field_tag, tagged
from gameworks.compiler.native.pitfall_sites import emit_pitfall_error
from gameworks.compiler.native.records import (
    DATA,
    POINTER,
    SHAPE,
    WORD,
    FieldArrayType,
    RecordArrayType,
    RecordType,
    field_pointer,
    length_pointer,
    make_field_array,
    make_record_array,
    read_field,
    read_type,
    stored_type,
    typing_of,
)
from gameworks.kit import pitfalls
from gameworks.kit.records import UNSTORABLE_LOCAL, Field


def checked_index(context: Any, builder: Any, index: Any, kind: Any, length: Any) -> Any:
    index = context.cast(builder, index, kind, types.int64)
    before = builder.block
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        from_end = builder.add(index, length)
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", from_end, length)):
            context.call_conv.return_user_exc(builder, IndexError, ())
        after = builder.block
    merged = builder.phi(WORD)
    merged.add_incoming(index, before)
    merged.add_incoming(from_end, after)
    return merged


def store(context: Any, builder: Any, value: Any, kind: Any, stored: Any, pointer: Any) -> Any:
    narrow = context.cast(builder, value, kind, stored)
    if isinstance(kind, types.Float) and isinstance(stored, types.Integer):
        kept = context.cast(
            builder, context.cast(builder, value, kind, types.int64), types.int64, kind
        )
        with cgutils.if_unlikely(builder, builder.fcmp_ordered("!=", kept, value)):
            emit_pitfall_error(context, builder, pitfalls.FRACTION)
    if isinstance(stored, types.Integer) and stored.bitwidth < 64:
        wide = context.cast(builder, value, kind, types.int64)
        overflows = builder.icmp_signed("!=", builder.sext(narrow, WORD), wide)
        with cgutils.if_unlikely(builder, overflows):
            context.call_conv.return_user_exc(builder, OverflowError, ())
    return builder.store(context.get_value_as_data(builder, stored, narrow), pointer)


def write_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    owner, field = sig.args[0], sig.args[0].field(name)
    if field.role in ("pointer", "span") and not owner.readonly:
        pointer = field_pointer(context, builder, args[0], field)
        _write_pointer(builder, field, read_type(owner, field), args[1], sig.args[1], pointer)
        return
    # Numba's typing lets any attribute that can be read be written, so it is refused here.
    if owner.readonly or field.record or field.shape:
        why = "is read-only" if owner.readonly else "is set part by part"
        raise errors.TypingError(f"{owner}.{name} {why}.")
    if field.role == "kept" and not isinstance(sig.args[1], types.Integer | types.Boolean):
        raise errors.TypingError(UNSTORABLE_LOCAL.format(name=field.labels[0]))
    pointer = field_pointer(context, builder, args[0], field)
    stored = store(context, builder, args[1], sig.args[1], stored_type(field), pointer)
    tagged(stored, field_tag(owner.record, field))


def _write_pointer(
    builder: Any, field: Field, wanted: Any, value: Any, given: Any, pointer: Any
) -> None:
    match wanted, given:
        case _, types.NoneType():
            data, length = POINTER(None), WORD(0)
        case RecordType(), RecordType() if issubclass(given.record, wanted.record):
            data, length = value, None
        case RecordArrayType(), RecordArrayType() if given.inner == wanted.item:
            data, length = (builder.extract_value(value, member) for member in range(2))
        case FieldArrayType(), FieldArrayType() if given == wanted:
            data = builder.bitcast(builder.extract_value(value, DATA), POINTER)
            length = builder.extract_value(value, [SHAPE, 0])
        case _:
            raise errors.TypingError(f"{field.name} takes a {wanted}, not {given}.")
    builder.store(data, pointer)
    if field.role == "span":
        builder.store(length, length_pointer(builder, pointer))


@lower_builtin(operator.is_, RecordType, types.none)
def _is_null(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.is_null(builder, args[0])


def _cell(context: Any, builder: Any, sig: Any, args: Any) -> tuple[Any, list[Any]]:
    """Where an item, or a line of a table, starts; and the shape of that line."""
    length, *rest = (builder.extract_value(args[0], [SHAPE, n]) for n in range(sig.args[0].ndim))
    index = checked_index(context, builder, args[1], sig.args[1], length)
    data = builder.extract_value(args[0], DATA)
    return builder.gep(data, [reduce(builder.mul, rest, index)], inbounds=True), rest


@lower_builtin(operator.getitem, FieldArrayType, types.Integer)
def _read_cell(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer, shape = _cell(context, builder, sig, args)
    if shape:
        return make_field_array(context, builder, sig.return_type, pointer, shape)
    return context.unpack_value(builder, sig.return_type, pointer)


@lower_builtin(operator.setitem, FieldArrayType, types.Integer, types.Any)
def _write_cell(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    if sig.args[0].ndim > 1 or not isinstance(sig.args[2], types.Number | types.Boolean):
        return setitem_array(context, builder, sig, args)
    pointer, _ = _cell(context, builder, sig, args)
    tagged(store(context, builder, args[2], sig.args[2], sig.args[0].dtype, pointer), ARRAY_ITEM)
    return context.get_dummy_value()


def check_values(context: Any, builder: Any, value: Any, kind: Any, stored: Any) -> None:
    """Before several cells are set at once, where Numba would drop fractions and overflow."""
    if isinstance(kind, types.Number):
        spare = cgutils.alloca_once(builder, context.get_data_type(stored))
        store(context, builder, value, kind, stored, spare)
    elif isinstance(kind, types.BaseTuple):
        for item, item_kind in zip(cgutils.unpack_tuple(builder, value), kind, strict=True):
            check_values(context, builder, item, item_kind, stored)
    elif isinstance(kind, types.Array | types.List) and kind.dtype != stored:
        with for_iter(context, builder, kind, value) as loop:
            check_values(context, builder, loop.value, kind.iterator_type.yield_type, stored)


@lower_builtin(operator.setitem, FieldArrayType, types.BaseTuple, types.Any)
def _write_by_tuple(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    array, index, kind = sig.args
    one_cell = len(index) == array.ndim and all(isinstance(i, types.Integer) for i in index)
    if not (one_cell and isinstance(kind, types.Number | types.Boolean)):
        return setitem_array(context, builder, sig, args)
    cells = context.make_array(array)(context, builder, args[0])
    lengths, indices = (cgutils.unpack_tuple(builder, each) for each in (cells.shape, args[1]))
    place = WORD(0)
    for number, given, length in zip(indices, index, lengths, strict=True):
        checked = checked_index(context, builder, number, given, length)
        place = builder.add(builder.mul(place, length), checked)
    store(context, builder, args[2], kind, array.dtype, builder.gep(cells.data, [place]))
    return context.get_dummy_value()


@typing_of(operator.getitem)
def _item(owner: Any, index: Any) -> Any:
    if isinstance(owner, RecordArrayType) and isinstance(index, types.Integer):
        return signature(owner.inner, owner, types.int64)
    if isinstance(owner, RecordType) and isinstance(index, types.StringLiteral):
        return signature(read_type(owner, owner.field(index.literal_value)), owner, index)
    return None


@lower_builtin(operator.getitem, RecordType, types.StringLiteral)
def _field_by_name(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return read_field(context, builder, sig.args[0], args[0], sig.args[1].literal_value)


@lower_builtin(operator.getitem, RecordArrayType, types.Integer)
def _record_by_index(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    kind = sig.args[0]
    data, length = (builder.extract_value(args[0], member) for member in range(2))
    index = checked_index(context, builder, args[1], types.int64, length)
    return record_at(context, builder, kind, data, index)


def record_at(context: Any, builder: Any, kind: RecordArrayType, data: Any, index: Any) -> Any:
    rest = kind.shape[1:]
    stride = kind.item_size * math.prod(rest)
    item = builder.gep(data, [builder.mul(index, WORD(stride))], inbounds=True)
    if not rest:
        return item
    return make_record_array(context, builder, kind.inner, item, WORD(rest[0]))


@typing_of(len)
def _length(records: Any) -> Any:
    return signature(types.int64, records) if isinstance(records, RecordArrayType) else None


@lower_builtin(len, RecordArrayType)
def _count_records(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return context.make_helper(builder, sig.args[0], args[0]).length
