"""Indexing and storing, with the errors that plain Python would raise.

Each check is one comparison that the processor predicts. It takes the place of the arithmetic
that Numba spends on negative indices.
"""

import math
import operator
from functools import reduce
from typing import Any

from numba.core import cgutils, errors, types
from numba.core.imputils import lower_builtin, lower_setattr_generic
from numba.core.typing import signature
from numba.np.arrayobj import setitem_array

from gameworks.engine.native.records import (
    WORD,
    Cells,
    Struct,
    Structs,
    make_cells,
    place,
    read_field,
    read_type,
    stored_type,
    typing_of,
)
from gameworks.kit.records import size_of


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


def store(context: Any, builder: Any, value: Any, kind: Any, stored: Any, pointer: Any) -> None:
    narrow = context.cast(builder, value, kind, stored)
    if isinstance(stored, types.Integer) and stored.bitwidth < 64:
        wide = context.cast(builder, value, kind, types.int64)
        overflows = builder.icmp_signed("!=", builder.sext(narrow, WORD), wide)
        with cgutils.if_unlikely(builder, overflows):
            context.call_conv.return_user_exc(builder, OverflowError, ())
    context.pack_value(builder, stored, narrow, pointer)


@lower_setattr_generic(Struct)
def _write_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    owner, field = sig.args[0], sig.args[0].field(name)
    # Numba's typing lets any attribute that can be read be written, so it is refused here.
    if owner.readonly or field.record or field.shape:
        why = "is read-only" if owner.readonly else "is set part by part"
        raise errors.TypingError(f"{owner}.{name} {why}.")
    pointer = place(context, builder, args[0], field)
    store(context, builder, args[1], sig.args[1], stored_type(field), pointer)


def _cell(context: Any, builder: Any, sig: Any, args: Any) -> tuple[Any, list[Any]]:
    """Where an item, or a line of a table, starts; and the shape of that line."""
    cells = context.make_array(sig.args[0])(context, builder, args[0])
    length, *rest = cgutils.unpack_tuple(builder, cells.shape)
    index = checked_index(context, builder, args[1], sig.args[1], length)
    return builder.gep(cells.data, [reduce(builder.mul, rest, index)], inbounds=True), rest


@lower_builtin(operator.getitem, Cells, types.Integer)
def _read_cell(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    pointer, shape = _cell(context, builder, sig, args)
    if shape:
        return make_cells(context, builder, sig.return_type, pointer, shape)
    return context.unpack_value(builder, sig.return_type, pointer)


@lower_builtin(operator.setitem, Cells, types.Integer, types.Any)
def _write_cell(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    if sig.args[0].ndim > 1 or not isinstance(sig.args[2], types.Number | types.Boolean):
        return setitem_array(context, builder, sig, args)
    pointer, _ = _cell(context, builder, sig, args)
    store(context, builder, args[2], sig.args[2], sig.args[0].dtype, pointer)
    return context.get_dummy_value()


def item_type(records: Structs) -> Any:
    return Structs(records.item, records.shape[1:]) if records.shape[1:] else records.item


@typing_of(operator.getitem)
def _item(owner: Any, index: Any) -> Any:
    if isinstance(owner, Structs) and isinstance(index, types.Integer):
        return signature(item_type(owner), owner, types.int64)
    if isinstance(owner, Struct) and isinstance(index, types.StringLiteral):
        return signature(read_type(owner, owner.field(index.literal_value)), owner, index)
    return None


@lower_builtin(operator.getitem, Struct, types.StringLiteral)
def _field_by_name(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return read_field(context, builder, sig.args[0], args[0], sig.args[1].literal_value)


@lower_builtin(operator.getitem, Structs, types.Integer)
def _record_by_index(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    length, *rest = sig.args[0].shape
    index = checked_index(context, builder, args[1], types.int64, WORD(length))
    stride = size_of(sig.args[0].item.record) * math.prod(rest)
    return builder.gep(args[0], [builder.mul(index, WORD(stride))], inbounds=True)


@typing_of(len)
def _length(records: Any) -> Any:
    return signature(types.int64, records) if isinstance(records, Structs) else None


@lower_builtin(len, Structs)
def _count_records(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return WORD(sig.args[0].shape[0])
