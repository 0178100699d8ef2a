"""Numba's view of a record: a bare pointer, whose whole numbers are read as int64."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import errors, types
from numba.core.datamodel import models
from numba.core.imputils import lower_getattr_generic
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    infer,
    infer_getattr,
    infer_global,
)
from numba.extending import register_model

from gameworks.compiler.lint_rules import no_such_field
from gameworks.compiler.native.aliasing import field_tag, tagged
from gameworks.kit.bits import Bits
from gameworks.kit.piles.pile import Pile
from gameworks.kit.records import Field, Record, size_of
from gameworks.kit.rolls import Dice
from gameworks.kit.state import Observation, State

BYTE, INT32, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
POINTER = BYTE.as_pointer()
CAN_LOG, MIN_PLAYERS, MAX_PLAYERS = "can_log", "min_players", "max_players"  # linked constants
DATA, SHAPE = 4, 5  # members of an array, as Numba lays it out


class RecordType(types.Type):
    def __init__(self, record: type[Record], readonly: bool) -> None:
        self.record, self.readonly = record, readonly
        super().__init__(record.__name__)

    @property
    def key(self) -> Any:
        return self.record, self.readonly

    def field(self, name: str) -> Field:
        if name not in self.record._fields:
            raise errors.TypingError(no_such_field(self.record, name))
        return self.record._fields[name]


class BitsType(RecordType, types.IterableType):
    @property
    def iterator_type(self) -> "BitsIterator":
        return BitsIterator(self)


class BitsIterator(types.SimpleIteratorType):
    def __init__(self, bits: RecordType) -> None:
        self.bits = bits
        super().__init__(f"iter({bits})", types.int64)

    @property
    def key(self) -> Any:
        return self.bits


class PileType(RecordType, types.IterableType):
    @property
    def iterator_type(self) -> "ItemIterator":
        return ItemIterator(self, types.int64)


class DiceType(RecordType, types.IterableType):
    @property
    def iterator_type(self) -> "ItemIterator":
        return ItemIterator(self, types.int64)


class ItemIterator(types.SimpleIteratorType):
    """Goes through an array of records, or a copy of a pile's cards or of the faces of dice."""

    def __init__(self, source: Any, item: Any) -> None:
        self.source = source
        super().__init__(f"iter({source})", item)

    @property
    def key(self) -> Any:
        return self.source


class RecordArrayType(types.IterableType):
    """An array of records."""

    def __init__(self, item: RecordType, shape: tuple[int, ...], item_size: int) -> None:
        self.item, self.shape, self.item_size = item, shape, item_size
        super().__init__(f"{item}{list(shape)}")

    @property
    def key(self) -> Any:
        return self.item, self.shape, self.item_size

    @property
    def inner(self) -> Any:
        """What an index gives."""
        return (
            RecordArrayType(self.item, self.shape[1:], self.item_size)
            if self.shape[1:]
            else self.item
        )

    @property
    def iterator_type(self) -> "ItemIterator":
        return ItemIterator(self, self.inner)


class FieldArrayType(types.Array):
    """An array inside a record. It owns no memory, so it needs no reference counts."""

    def __init__(
        self, dtype: Any, ndim: int, readonly: bool, bits: RecordType | None = None
    ) -> None:
        self.bits = bits  # for `legal`: the same set as bits, found through `parent`
        name = f"{'read-only ' if readonly else ''}array({dtype}, {ndim}d)"
        super().__init__(dtype, ndim, "C", readonly, name=name)

    @property
    def key(self) -> Any:
        return super().key, self.bits

    def copy(self, dtype: Any = None, ndim: Any = None, layout: Any = None, **more: Any) -> Any:
        is_line = ndim == self.ndim - 1 and layout == "C" and dtype is None and not more
        if is_line:
            return FieldArrayType(self.dtype, ndim, not self.mutable)
        return super().copy(dtype, ndim, layout, **more)


class ChoiceType(types.Type):
    """A setting or a sheet's cell that is one of a few words. See words.py."""

    def __init__(self, labels: tuple[str, ...]) -> None:
        self.labels = labels
        super().__init__(f"choice({', '.join(labels)})")


def numba_type_of(record: type[Record], readonly: bool = False) -> RecordType:
    kind = BitsType if issubclass(record, Bits) else PileType if record is Pile else RecordType
    return (DiceType if issubclass(record, Dice) else kind)(record, readonly)


@register_model(RecordType)
@register_model(BitsType)
@register_model(PileType)
@register_model(DiceType)
class PointerModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(RecordArrayType)
class RecordArrayModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("data", types.voidptr), ("length", types.int64)])


@register_model(ChoiceType)
class ChoiceModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.IntType(8 if len(kind.labels) < 128 else 16))


@register_model(BitsIterator)
class BitsIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        # A copy of the set, the word that the loop has reached, and what is left of that word
        slot = types.EphemeralPointer(types.int64)
        super().__init__(manager, kind, [("words", slot), ("word", slot), ("left", slot)])


@register_model(ItemIterator)
class ItemIteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        place = types.EphemeralPointer(types.int64)
        super().__init__(
            manager, kind, [("data", types.voidptr), ("length", types.int64), ("place", place)]
        )


@register_model(FieldArrayType)
class FieldArrayModel(models.ArrayModel):
    def traverse(self, builder: Any) -> list[Any]:
        return []

    def inner_models(self) -> list[Any]:
        return []


def stored_type(field: Field) -> Any:
    return from_dtype(np.dtype(field.code))


def read_type(owner: RecordType, field: Field) -> Any:
    if field.role == "pointer":
        return numba_type_of(field.nested)
    if field.role == "span" and field.record:  # its length is only known at run time
        return RecordArrayType(numba_type_of(field.record), (0,), size_of(field.record))
    if field.role == "span":
        return FieldArrayType(from_dtype(np.dtype(field.labels[0])), 1, readonly=False)
    if field.record:
        item = numba_type_of(field.record, owner.readonly or field.role == "link")
        return RecordArrayType(item, field.shape, field.item_size) if field.shape else item
    if field.shape:
        return FieldArrayType(stored_type(field), len(field.shape), owner.readonly)
    if field.role == "choice":
        return ChoiceType(field.labels)
    return types.int64 if isinstance(stored_type(field), types.Integer) else stored_type(field)


def field_pointer(context: Any, builder: Any, record: Any, field: Field) -> Any:
    pointer = builder.gep(record, [WORD(field.offset)], inbounds=True)
    if not field.code:
        return pointer
    stored = POINTER if field.is_pointer else context.get_data_type(stored_type(field))
    return builder.bitcast(pointer, stored.as_pointer())


def length_pointer(builder: Any, pointer: Any) -> Any:
    """Where the length lies, in a field that points to an array."""
    return builder.bitcast(builder.gep(pointer, [WORD(1)]), WORD.as_pointer())


def make_field_array(
    context: Any,
    builder: Any,
    kind: FieldArrayType,
    data: Any,
    shape: list[Any],
    parent: Any = None,
) -> Any:
    size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
    strides = [reduce(builder.mul, shape[axis + 1 :], WORD(size)) for axis in range(len(shape))]
    # By value: Numba's own helper goes through memory, in several times the instructions.
    items = reduce(builder.mul, shape)
    members = [POINTER(None), parent or POINTER(None), items, WORD(size), data]
    members += [packed(builder, ir.ArrayType(WORD, len(shape)), each) for each in (shape, strides)]
    return packed(builder, context.get_value_type(kind), members)


def packed(builder: Any, kind: Any, members: list[Any]) -> Any:
    """A struct or an array. Only the members that are not constants cost an instruction."""
    fixed = [each if isinstance(each, ir.Constant) else each.type(None) for each in members]
    value = ir.Constant(kind, fixed)
    for place, each in enumerate(members):
        value = value if each is fixed[place] else builder.insert_value(value, each, place)
    return value


def make_record_array(
    context: Any, builder: Any, kind: RecordArrayType, data: Any, length: Any
) -> Any:
    return packed(builder, context.get_value_type(kind), [data, length])


def length_by_seat(builder: Any, owner: RecordType, record: Any, field: Field) -> Any:
    """The length of a per-seat array. It must agree with `Field.shape_for`."""
    count = builder.gep(record, [WORD(field.players_at)], inbounds=True)
    counted = tagged(builder.load(builder.bitcast(count, INT32.as_pointer())), "field players")
    players, room = builder.sext(counted, WORD), WORD(field.shape[0])
    is_within = builder.icmp_unsigned("<", builder.sub(players, WORD(1)), room)
    length = builder.select(is_within, players, room)
    if not issubclass(owner.record, State | Observation):
        return length
    # What the Rules say of the number of players makes most of this a constant.
    fewest, most = (linked_constant(builder, name, WORD) for name in (MIN_PLAYERS, MAX_PLAYERS))
    players = builder.select(builder.icmp_signed("==", fewest, most), most, players)
    return builder.select(builder.icmp_signed("<=", most, room), players, length)


def linked_constant(builder: Any, name: str, kind: Any) -> Any:
    """A value that is given when the compilation units are linked."""
    declared = builder.module.globals.get(name)
    return builder.load(declared or ir.GlobalVariable(builder.module, kind, name))


@infer_getattr
class Fields(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, owner: RecordType, name: str) -> Any:
        if name not in owner.record._fields and hasattr(owner.record, name):
            return None  # a method: see calls.py
        return read_type(owner, owner.field(name))


@lower_getattr_generic(RecordType)
def read_field(context: Any, builder: Any, owner: RecordType, record: Any, name: str) -> Any:
    field = owner.field(name)
    kind, pointer = read_type(owner, field), field_pointer(context, builder, record, field)
    if field.shape:
        shape = list(map(WORD, field.shape))
        if field.players_at is not None:
            shape[0] = length_by_seat(builder, owner, record, field)
        if not field.code:
            return make_record_array(context, builder, kind, pointer, shape[0])
        return make_field_array(context, builder, kind, pointer, shape)
    if not field.code:
        return pointer
    if field.role == "span":
        data, length = builder.load(pointer), builder.load(length_pointer(builder, pointer))
        if field.record:
            return make_record_array(context, builder, kind, data, length)
        data = builder.bitcast(data, context.get_data_type(kind.dtype).as_pointer())
        return make_field_array(context, builder, kind, data, [length])
    value = tagged(builder.load(pointer), field_tag(owner.record, field))
    if field.role in ("link", "pointer", "choice"):
        return value
    stored = stored_type(field)
    return context.cast(builder, context.get_data_as_value(builder, stored, value), stored, kind)


def typing_of(operation: Any) -> Callable[[Callable[..., Any]], None]:
    """Teach Numba a new case of a built-in operation. The function returns a signature or None."""

    def register(resolve: Callable[..., Any]) -> None:
        class Template(AbstractTemplate):
            key = operation
            prefer_literal = True

            def generic(self, args: Any, keywords: Any) -> Any:
                return resolve(*args) if isinstance(args[0], RecordType | RecordArrayType) else None

        infer(Template)
        infer_global(operation, types.Function(Template))

    return register
