"""Records: annotated classes laid out as flat bytes, which plain and compiled code share."""

import inspect
import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, get_type_hints

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.annotations import (
    MAX_RECORD_BYTES,
    MAX_SEATS,
    EachBit,
    FieldSpec,
    parse_annotation,
)
from gameworks.kit.array_views import FieldArray, to_int
from gameworks.kit.memory import memory_at, memory_over, new_memory, targets_in
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.none_indices import refuse_none
from gameworks.kit.words import words_of

R = TypeVar("R", bound="Record")

UNSTORABLE_LOCAL = (
    "{name} must outlast an `await`, so it must be a whole number, or a tuple, list or set of "
    "them. If it is one, annotate it, as in `places: list[int] = list(...)` or "
    "`best: int | None = ...`. Else work it out after the `await`, or keep it in the State."
)


@dataclass(frozen=True)
class Field:
    """One field's position and type. It is the descriptor by which Python reads and writes it."""

    name: str
    code: str = ""  # the struct code of a number; empty for a record
    record: "type[Record] | None" = None
    shape: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    # One of counter, trait, choice, alias, sealed, pile, bag, dice, pieces, engine, kept (a local
    # that outlasts an `await`), link, pointer, and span (a pointer to an array, with its length).
    role: str = ""
    hidden: bool = False
    offset: int = 0
    players_at: int | None = None  # if it has an entry for each seat: the offset of their count
    exact: bool = False  # whether its length is the game's largest number of players
    meaning: Meaning = None  # of the number; or of each member, bit or card
    as_bits: bool = False
    axes: tuple[Meaning, ...] = ()
    seen_by: str = ""
    room: int = 0  # the most cards that a pile may hold
    deck: str | None = None  # for a market: the field that refills it

    @property
    def item_size(self) -> int:
        return struct.calcsize(self.code) if self.code else size_of(self.nested)

    @property
    def size(self) -> int:
        return self.item_size * math.prod(self.shape)

    @property
    def nested(self) -> "type[Record]":
        assert self.record is not None
        return self.record

    @property
    def is_pointer(self) -> bool:
        return self.role in ("link", "pointer", "span")

    def __get__(self, owner: "Record | None", _: object = None) -> Any:
        if owner is None:
            return self
        at = owner._offset + self.offset
        if self.code and not self.shape:
            (value,) = struct.unpack_from(self.code, owner._memory, at)
            return words_of(self.labels)[value] if self.role == "choice" else value
        if self.name in owner.__dict__:
            return owner.__dict__[self.name]
        players = None
        if self.players_at is not None:
            (players,) = struct.unpack_from("i", owner._memory, owner._offset + self.players_at)
        view = self._view(owner._memory, at, self.shape_for(players))
        if players != 0:  # at 0, the number of players is not set yet
            owner.__dict__[self.name] = view
        return view

    def shape_for(self, players: int | None) -> tuple[int, ...]:
        """A per-seat array has an entry for each player, once their number is known."""
        if self.players_at is None or not players:
            return self.shape
        return min(players, self.shape[0]), *self.shape[1:]

    def _view(self, memory: memoryview, at: int, shape: tuple[int, ...]) -> Any:
        if self.code:
            return FieldArray(shape, self.code, memory, at)
        if shape:
            return Records(self.nested, shape, memory, at, self.item_size)
        return self.nested(memory, at)

    def __set__(self, owner: "Record", value: Any) -> None:
        if owner._memory.readonly:
            raise AttributeError(f"{type(owner).__name__}.{self.name} is read-only here.")
        if self.shape or not self.code:
            raise AttributeError(f"Set the parts of {self.name}, not the whole of it.")
        if self.role == "choice":
            value = self.labels.index(value)
        elif self.role == "kept" and not isinstance(value, int | np.integer | np.bool_):
            raise InputError(UNSTORABLE_LOCAL.format(name=self.labels[0]))
        elif self.code != "d":
            value = bool(value) if self.code == "?" else to_int(value)
        try:
            struct.pack_into(self.code, owner._memory, owner._offset + self.offset, value)
        except struct.error:
            raise OverflowError(
                f"{value} does not fit in {self.name}, an {np.dtype(self.code)}"
            ) from None


class PointerField(Field):
    """A `Link` or a `Pointer`. For an array of numbers, `labels` holds their struct code."""

    @property
    def item_size(self) -> int:
        return 16 if self.role == "span" else 8

    def __get__(self, owner: "Record | None", _: object = None) -> Any:
        if owner is None:
            return self
        memory, at = owner._memory, owner._offset + self.offset
        (address,) = struct.unpack_from("q", memory, at)
        if not address and self.role == "pointer":
            return None
        stored = targets_in(memory).get(at)
        if stored and stored[0] == address:
            return stored[1]
        # The address was written by compiled code or through NumPy.
        if self.role == "span":
            (length,) = struct.unpack_from("q", memory, at + 8)
            return self._array(memory_at(address), 0, length)
        if self.role == "link":
            return record_at(self.nested, address, readonly=True)
        target = self.nested(memory_at(address))
        vars(target)["_address"] = address
        return target

    def __set__(self, owner: "Record", value: Any) -> None:
        memory, at = owner._memory, owner._offset + self.offset
        if memory.readonly:
            raise AttributeError(f"{type(owner).__name__}.{self.name} is read-only here.")
        if value is None:
            memory[at : at + self.item_size] = bytes(self.item_size)
            targets_in(memory).pop(at, None)
        elif self.role == "span":
            start, length = self._start_and_length(value)
            struct.pack_into("q", memory, at + 8, length)
            point(memory, at, address_of(start), self._array(start._memory, start._offset, length))
        else:
            target = self._record(value)
            point(memory, at, target._address, target)

    def _record(self, value: Any) -> "Record":
        kind = self.nested
        if isinstance(value, np.ndarray):
            return kind(memory_over(value).data)
        if kind is Code and not isinstance(value, Code):
            code = Code(memory_at(value.address, 0))
            vars(code).update(_address=value.address, entry_point=value)
            return code
        if not isinstance(value, Record if self.role == "link" else kind):
            raise TypeError(f"{self.name} takes a {kind.__name__}, not {type(value).__name__}.")
        return kind(value._memory.toreadonly(), value._offset) if self.role == "link" else value

    def _start_and_length(self, items: Any) -> tuple["Record", int]:
        if isinstance(items, Records) and items.record is self.record:
            return Record(items.memory, items.offset), math.prod(items.shape)
        dtype = dtype_of(self.record) if self.record else np.dtype(self.labels[0])
        if not isinstance(items, np.ndarray) or items.dtype != dtype:
            wanted = self.record.__name__ if self.record else dtype
            raise TypeError(f"{self.name} takes an array of {wanted}.")
        return Record(memory_over(items).data), items.size

    def _array(self, memory: memoryview, at: int, length: int) -> Any:
        if self.record:
            return Records(self.record, (length,), memory, at, size_of(self.record))
        return FieldArray((length,), self.labels[0], memory, at)


class Record:
    """Fixed-size fields in one block of bytes, all zero at first. Annotate them in a subclass."""

    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 0
    _player_counts: ClassVar[range] = range(1, MAX_SEATS + 1)
    """For the record that an entry point takes: the tables of the games that it may reach."""

    def __init_subclass__(cls) -> None:
        own = [name for name in inspect.get_annotations(cls) if name[0] != "_"]
        hints = get_type_hints(cls, include_extras=True) if own else {}
        cls._fields = dict(cls._fields)
        for name in own:
            add_field(cls, _declared(cls, name, hints[name]))

    def __init__(self, memory: memoryview | None = None, offset: int = 0) -> None:
        own = self.__dict__
        own["_memory"] = new_memory(self._size).data if memory is None else memory
        own["_offset"] = offset

    @cached_property
    def _address(self) -> int:
        return int(np.frombuffer(self._memory, np.uint8).ctypes.data) + self._offset

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._fields:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}.")
        self._fields[name].__set__(self, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and bytes_of(self) == bytes_of(other)

    def __copy__(self) -> Self:
        duplicate = type(self)()
        bytes_of(duplicate)[:] = bytes_of(self)
        share_targets(duplicate, self, [(0, 0, self._size)])
        return duplicate

    def __deepcopy__(self, _: object) -> Self:
        return self.__copy__()

    def __repr__(self) -> str:
        shown = (name for name, field in self._fields.items() if not field.is_pointer)
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"{type(self).__name__}({values})"

    if TYPE_CHECKING:
        _memory: memoryview
        _offset: int
        del __setattr__  # so that mypy reports a misspelt field


class Code(Record):
    """What a pointer to an `EntryPoint` reads as."""


@dataclass(frozen=True, repr=False)
class Records(Sequence[Any]):
    """An array of records."""

    record: type[Record]
    shape: tuple[int, ...]
    memory: memoryview
    offset: int
    item_size: int

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        if index == NONE:
            refuse_none(index)
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of bounds for size {len(self)}")
        rest = self.shape[1:]
        at = self.offset + index % len(self) * self.item_size * math.prod(rest)
        if rest:
            return Records(self.record, rest, self.memory, at, self.item_size)
        return self.record(self.memory, at)

    def __array__(self, *_: Any, **__: Any) -> np.ndarray[Any, Any]:
        return np.ndarray(self.shape, dtype_of(self.record), self.memory, self.offset)

    def __repr__(self) -> str:
        return repr(list(self))


def _declared(owner: type[Record], name: str, hint: Any) -> Field:
    spec = vars(owner).get(name, FieldSpec())
    where = f"{owner.__name__}.{name}"
    if not isinstance(spec, FieldSpec):
        raise InputError(
            f"{where} cannot have a default: fields start at 0. "
            "Set it at the start of `play` (or of `setup`, if your game has that)."
        )
    hint, depth, marks = parse_annotation(where, hint)
    if "pointer" in marks:
        return _pointer_field(name, hint, depth, marks)
    if spec.alias:
        original = owner._fields[spec.alias]
        if "hidden" in marks and not original.hidden:
            raise InputError(
                f"{where} is Hidden, but every seat sees {spec.alias}. Keep the secret in a "
                "field of its own."
            )
        return _with_meaning(replace(original, name=name, role="alias"), marks)
    role = spec.role or next((mark for mark in ("counter", "link") if mark in marks), "")
    field = Field(name, labels=spec.labels, role=role, hidden="hidden" in marks)
    field = _with_meaning(_with_shape(owner, where, field, spec, depth, marks), marks)
    if role == "sealed" and not (field.exact and hint is int):
        raise InputError(f"{where}: a sealed field is written `{name}: PerSeat[int] = sealed()`.")
    if hasattr(hint, "_declare"):
        return hint._declare(where, field, spec)  # type: ignore[no-any-return]
    if role == "dice":
        raise InputError(f"{where}: dice() goes with the type Dice, or PerSeat[Dice].")
    if role == "pieces":
        raise InputError(f"{where}: pieces() goes with a type such as Pieces[Town].")
    if role == "bag" or getattr(hint, "_is_bag", False):
        return _bag_field(where, field, hint, spec)
    if spec.seen_by or getattr(hint, "_is_pile", False):
        if not getattr(hint, "_is_pile", False) or depth != len(field.shape) or depth > 1:
            raise InputError(
                f"{where}: pile() goes with the type Pile, or PerSeat[Pile], and piles() with "
                "Array[Pile]."
            )
        if spec.seen_by == "owner" and not field.exact:
            raise InputError(f"{where} is seen by its owner, so it must be a PerSeat[Pile].")
        seen_by = spec.seen_by or ("nobody" if field.hidden else "all")
        field = replace(field, record=hint, role="pile", meaning=spec.of or field.meaning)
        return replace(field, seen_by=seen_by, room=spec.room, deck=spec.deck)
    if hint in (int, bool, float):
        return replace(field, code="i" if role == "trait" else _struct_code(hint, marks))
    if hasattr(hint, "record_type"):
        return replace(field, code="q", record=hint.record_type(), role="link")
    if isinstance(hint, type) and issubclass(hint, Record):
        for inner in hint._fields.values():
            if inner.role in ("dice", "pieces"):
                raise InputError(f"{where}: move {inner.name} into the State.")
            if inner.role in ("pile", "bag", "sealed"):
                raise InputError(f"{where}: move {inner.name} into the State, as a PerSeat.")
        return replace(field, code="q" if role == "link" else "", record=hint)
    raise InputError(
        f"{where} has the type {hint!r}. A field is an int, Int8, Int16, Int32, bool, float, Seat, "
        "Counter, Pile, class of Names or Record, or an Array or PerSeat of them."
    )


def _bag_field(where: str, field: Field, bag: Any, spec: FieldSpec) -> Field:
    if not (getattr(bag, "_is_bag", False) and "counts" in bag._fields):
        raise InputError(f"{where}: a bag has the type Bag[Resource], or PerSeat[Bag[Resource]].")
    if spec.seen_by and spec.role != "bag":
        raise InputError(f"{where} is a Bag, so declare it with bag(seen_by=...).")
    if spec.seen_by == "owner" and not field.exact:
        raise InputError(f"{where} is seen by its owner, so it must be a PerSeat[Bag[Resource]].")
    seen_by = spec.seen_by or ("nobody" if field.hidden else "all")
    field = replace(field, record=bag, role="bag", meaning=bag._fields["counts"].axes[0])
    return replace(field, seen_by=seen_by, hidden=seen_by != "all")


def _struct_code(number: type, marks: list[Any]) -> str:
    codes = {np.int8: "b", np.int16: "h", np.int32: "i"}
    for mark in marks:
        if isinstance(mark, type) and mark in codes:
            return codes[mark]
    return {int: "q", bool: "?", float: "d"}[number]


def _pointer_field(name: str, target: Any, depth: int, marks: list[Any]) -> Field:
    if target in (int, bool, float):
        return Field(name, "q", labels=(_struct_code(target, marks),), role="span")
    return Field(name, "q", target, role="span" if depth else "pointer")


def _with_shape(
    owner: type[Record], where: str, field: Field, spec: FieldSpec, depth: int, marks: list[Any]
) -> Field:
    shape, axes = spec.shape, spec.axes
    exact = "by seat" in marks and len(shape) == depth - 1
    if exact:
        shape, axes = (MAX_SEATS, *shape), (SEAT, *axes)
    if bool(depth) != bool(shape):
        raise InputError(
            f"{where}: an array is written `{field.name}: Array[int] = array(LENGTH)`."
        )
    players = owner._fields.get("players")
    if "by seat" in marks or (field.name == "score" and shape):
        axes = SEAT, *axes[1:]
    if exact and not players:
        raise InputError(f"{where}: a PerSeat belongs in the State, or in an Observation.")
    players_at = None
    if axes[:1] == (SEAT,) and players and players.code == "i":
        players_at = players.offset
    elif "by seat" in marks:  # the count is no field of the record, and `count_seats` writes it
        players_at = -(-owner._size // 4) * 4
        owner._size = players_at + 4
    return replace(field, shape=shape, axes=axes, exact=exact, players_at=players_at)


def has_arrays_by_seat(record: type[Record]) -> bool:
    return any(
        field.players_at is not None or (not field.code and has_arrays_by_seat(field.nested))
        for field in record._fields.values()
    )


def count_seats(record: Record, players: int) -> None:
    """Tell each per-seat array the number of players, however deep it lies in the record."""
    for field in record._fields.values():
        if field.players_at is not None:
            struct.pack_into("i", record._memory, record._offset + field.players_at, players)
            record.__dict__.pop(field.name, None)
        if not field.code and has_arrays_by_seat(field.nested):
            for at in range(field.offset, field.offset + field.size, field.item_size):
                count_seats(field.nested(record._memory, record._offset + at), players)
            record.__dict__.pop(field.name, None)


def _with_meaning(field: Field, marks: list[Any]) -> Field:
    for mark in marks:
        if isinstance(mark, EachBit):
            return replace(field, meaning=mark.meaning, as_bits=True)
        if isinstance(mark, NamesType) or mark is SEAT:
            return replace(field, meaning=mark)
    return field


def add_field(owner: type[Record], field: Field) -> None:
    if field.name in owner._fields and field.role != "link":
        raise InputError(
            f"{owner.__name__} already has a field {field.name!r} from its base class: "
            "use that one, or choose another name."
        )
    if field.is_pointer and not field.shape:
        field = PointerField(**vars(field))
    if field.role != "alias":
        alignment = min(field.item_size, 8) if field.code else 8
        field = replace(field, offset=-(-owner._size // alignment) * alignment)
        owner._size = field.offset + field.size
    if owner._size > MAX_RECORD_BYTES:
        raise InputError(f"{owner.__name__} is larger than {MAX_RECORD_BYTES:,} bytes.")
    owner._fields[field.name] = field
    setattr(owner, field.name, field)


def make_record(name: str, base: type[R], fields: Sequence[Field]) -> type[R]:
    """A subclass of `base` whose fields are only known at run time."""
    record = type(name, (base,), {})
    for field in fields:
        add_field(record, field)
    return record


def with_new_layout(record: type[R], fields: Sequence[Field], **methods: Any) -> type[R]:
    """A subclass with these fields in the place of its own."""
    subclass = type(record.__name__, (record,), methods)
    subclass._fields, subclass._size = {}, 0  # type: ignore[attr-defined]
    offsets: dict[int, Field] = {}
    for field in fields:
        if field.role == "alias":
            add_field(subclass, replace(field, offset=offsets[field.offset].offset))
        else:
            add_field(subclass, field)
            offsets.setdefault(field.offset, vars(subclass)[field.name])
    return subclass


def hidden_fields_of(record: type[Record]) -> Iterator[tuple[str, int, int]]:
    """The dotted name, offset and size of each hidden field, however deep it lies."""
    for field in record._fields.values():
        if field.role in ("alias", "pile", "bag", "dice", "sealed", "engine"):
            continue
        if field.hidden:
            yield field.name, field.offset, field.size
        elif field.record and not field.code:
            for name, offset, size in hidden_fields_of(field.record):
                for start in range(field.offset, field.offset + field.size, field.item_size):
                    yield f"{field.name}.{name}", start + offset, size


def size_of(record: type[Record]) -> int:
    return -(-record._size // 8) * 8


def bytes_of(record: Record) -> memoryview:
    return record._memory[record._offset : record._offset + size_of(type(record))]


def address_of(record: Record) -> int:
    return record._address


def record_at(record: type[R], address: int, readonly: bool = False) -> R:
    """A record in memory that something else owns."""
    if not address:
        raise AttributeError(f"No {record.__name__} is linked here.")
    memory = memory_at(address, size_of(record))
    return record(memory.toreadonly() if readonly else memory)


def new_records(record: type[Record], count: int) -> Records:
    size = size_of(record)
    return Records(record, (count,), new_memory(count * size).data, 0, size)


def point(memory: memoryview, at: int, address: int, target: Any) -> None:
    """Store an address, and make the memory own what lies there."""
    struct.pack_into("q", memory, at, address)
    targets_in(memory)[at] = address, target


def share_targets(to: Record, source: Record, spans: Sequence[tuple[int, int, int]]) -> None:
    """Make a copy own what its source owns. A span is an offset in each of them, and a size."""
    owned = targets_in(to._memory)
    for at, target in list(targets_in(source._memory).items()):
        at -= source._offset
        for here, there, size in spans:
            if there <= at < there + size:
                owned[to._offset + here + at - there] = target
                break


def dtype_of(record: type[Record], players: int | None = None) -> np.dtype[np.void]:
    """The NumPy view of a record, without its links. With `players`, also without empty seats."""
    return _dtype(tuple(record._fields.values()), size_of(record), players)


@cache
def _dtype(every_field: tuple[Field, ...], size: int, players: int | None) -> np.dtype[np.void]:
    fields = [field for field in every_field if field.role not in ("link", "alias", "pile")]
    layout: Any = {
        "names": [field.name for field in fields],
        "formats": [
            (field.code or dtype_of(field.nested, players), field.shape_for(players))
            for field in fields
        ],
        "offsets": [field.offset for field in fields],
        "itemsize": size,
    }
    dtype: np.dtype[np.void] = np.dtype(layout)
    return dtype
