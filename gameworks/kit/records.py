"""Records: annotated classes laid out as flat bytes, which plain and compiled code share."""

import ctypes
import inspect
import math
import struct
from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    ClassVar,
    Protocol,
    Self,
    TypeVar,
    get_args,
    get_origin,
    get_type_hints,
)

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.cells import SEAT_WITNESS, Cells, SeatCells, from_last_seat, whole
from gameworks.kit.names import checked_count

T = TypeVar("T")
R = TypeVar("R", bound="Record")

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Counter = Annotated[int, np.int32, "counter"]
"""A number that becomes a column of each game's result row."""
Hidden = Annotated[T, "hidden"]
"""A field that some seat may not know. It never reaches an observation by itself."""
Link = Annotated[T, "link"]
"""A reference to a record kept elsewhere."""

MAX_RECORD_BYTES = 1 << 24

if TYPE_CHECKING:

    class Array(Protocol[T]):
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...

else:

    class Array(Protocol[T]):
        """A field of fixed length, given by `array()`."""


PerSeat = Annotated[Array[T], "by seat"]
"""An array with an entry for each seat."""


@dataclass(frozen=True)
class Extent:
    """What `array`, `counters`, `trait` and `alias` say about a field."""

    shape: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    role: str = ""
    by_seat: bool = False
    alias: str = ""


def array(*shape: int) -> Any:
    """The lengths of an array field: `hand: Array[Int8] = array(5)`."""
    return Extent(tuple(checked_count("array", length, MAX_RECORD_BYTES) for length in shape))


def labels_of(what: str, labels: Iterable[str]) -> tuple[str, ...]:
    if isinstance(labels, Sized):
        checked_count(what, len(labels))
    return tuple(labels)


def counters(labels: Any) -> Any:
    """One counter for each name: `fired: Array[Counter] = counters(Card)` gives `fired_<card>`."""
    names = labels_of("counters", labels)
    return Extent((len(names),), names)


def alias(name: str) -> Any:
    """Another name for a field: `coins: Array[Int32] = alias("score")`."""
    return Extent(alias=name)


@dataclass(frozen=True)
class Field:
    """One field's place in its record, and plain Python's way in and out of it."""

    name: str
    code: str = ""  # the struct code of a number; empty for a record
    record: "type[Record] | None" = None
    shape: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    role: str = ""  # "counter", "trait", "choice" or "link"
    hidden: bool = False
    offset: int = 0
    players_at: int | None = None  # if it has an entry for each seat: where the record counts them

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

    def __get__(self, owner: "Record | None", _: object = None) -> Any:
        if owner is None:
            return self
        at = owner._offset + self.offset
        if self.code and not self.shape:
            (value,) = struct.unpack_from(self.code, owner._memory, at)
            if self.role == "link":
                return _linked(self, value)
            return self.labels[value] if self.role == "choice" else value
        if self.name not in owner.__dict__:
            owner.__dict__[self.name] = self._view(owner, at)
        return owner.__dict__[self.name]

    def _view(self, owner: "Record", at: int) -> Any:
        memory, players = owner._memory, None
        if self.players_at is not None:
            start = owner._offset + self.players_at
            players = memory[start : start + 4].cast("B").cast("i")
        if self.code and players:
            cells = SeatCells(self.shape, self.code, memory, at)
            cells.players = players
            witness = SEAT_WITNESS.get()
            return witness(self.name, cells) if witness else cells
        if self.code:
            return Cells(self.shape, self.code, memory, at)
        if self.shape:
            return Records(self.nested, self.shape, memory, at, players)
        return self.nested(memory, at)

    def __set__(self, owner: "Record", value: Any) -> None:
        if owner._memory.readonly:
            raise AttributeError(f"{type(owner).__name__}.{self.name} is read-only here.")
        if self.shape or not self.code:
            raise AttributeError(f"Set the parts of {self.name}, not the whole of it.")
        if self.role == "link":
            value = address_of(value)
        elif self.role == "choice":
            value = self.labels.index(value)
        elif self.code != "d":
            value = bool(value) if self.code == "?" else whole(value)
        try:
            struct.pack_into(self.code, owner._memory, owner._offset + self.offset, value)
        except struct.error:
            raise OverflowError(
                f"{value} does not fit in {self.name}, an {np.dtype(self.code)}"
            ) from None


class Record:
    """Fixed-size fields in one block of bytes, all zero at first. Annotate them in a subclass."""

    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        own = [name for name in inspect.get_annotations(cls) if name[0] != "_"]
        hints = get_type_hints(cls, include_extras=True) if own else {}
        cls._fields = dict(cls._fields)
        for name in own:
            add_field(cls, _declared(cls, name, hints[name]))

    def __init__(self, memory: memoryview | None = None, offset: int = 0) -> None:
        own = self.__dict__
        own["_memory"] = aligned_zeros(self._size).data if memory is None else memory
        own["_offset"] = offset

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self._fields:
            raise AttributeError(f"{type(self).__name__} has no field {name!r}.")
        self._fields[name].__set__(self, value)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and bytes_of(self) == bytes_of(other)

    def __copy__(self) -> Self:
        twin = type(self)()
        bytes_of(twin)[:] = bytes_of(self)
        return twin

    def __deepcopy__(self, _: object) -> Self:
        return self.__copy__()

    def __repr__(self) -> str:
        shown = (name for name, field in self._fields.items() if field.role != "link")
        values = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"{type(self).__name__}({values})"

    if TYPE_CHECKING:
        _memory: memoryview
        _offset: int
        del __setattr__  # so that mypy reports a misspelt field


@dataclass(frozen=True, repr=False)
class Records(Sequence[Any]):
    """An array of records."""

    record: type[Record]
    shape: tuple[int, ...]
    memory: memoryview
    offset: int
    players: memoryview | None = None

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        index = from_last_seat(index, self.players[0]) if self.players else index
        if not -len(self) <= index < len(self):
            raise IndexError(f"index {index} is out of bounds for size {len(self)}")
        rest = self.shape[1:]
        at = self.offset + index % len(self) * size_of(self.record) * math.prod(rest)
        return Records(self.record, rest, self.memory, at) if rest else self.record(self.memory, at)

    def __array__(self, *_: Any, **__: Any) -> np.ndarray[Any, Any]:
        return np.ndarray(self.shape, dtype_of(self.record), self.memory, self.offset)

    def __repr__(self) -> str:
        return repr(list(self))


def _declared(owner: type[Record], name: str, hint: Any) -> Field:
    extent = vars(owner).get(name, Extent())
    where = f"{owner.__name__}.{name}"
    if not isinstance(extent, Extent):
        raise InputError(f"{where} cannot have a default: fields start at 0. Set it in setup.")
    marks: list[Any] = []
    depth = 0
    while get_origin(hint) in (Annotated, Array):
        depth += get_origin(hint) is Array
        hint, *more = get_args(hint)
        marks += more
    if extent.alias:
        original = owner._fields[extent.alias]
        if "hidden" in marks and not original.hidden:
            raise InputError(
                f"{where} is Hidden, but every seat sees {extent.alias}. Keep the secret in a "
                "field of its own."
            )
        return replace(original, name=name, role="alias")
    if bool(depth) != bool(extent.shape):
        raise InputError(f"{where}: an array is written `{name}: Array[int] = array(LENGTH)`.")
    role = extent.role or next((mark for mark in ("counter", "link") if mark in marks), "")
    field = Field(name, "", None, extent.shape, extent.labels, role, "hidden" in marks)
    if extent.by_seat or "by seat" in marks or (name == "score" and extent.shape):
        field = replace(field, players_at=getattr(owner._fields.get("players"), "offset", None))
    if hint in (int, bool, float):
        width = next((mark for mark in marks if isinstance(mark, type)), None)
        code = np.dtype(width).char if width else {int: "q", bool: "?", float: "d"}[hint]
        return replace(field, code="i" if width is np.int32 or role == "trait" else code)
    if hasattr(hint, "record_type"):
        return replace(field, code="q", record=hint.record_type(), role="link")
    if isinstance(hint, type) and issubclass(hint, Record):
        return replace(field, code="q" if role == "link" else "", record=hint)
    raise InputError(
        f"{where} has the type {hint!r}. A field is an int, Int8, Int16, Int32, bool, float, "
        "Counter or Record, or an Array of them."
    )


def add_field(owner: type[Record], field: Field) -> None:
    if field.name in owner._fields and field.role != "link":
        raise InputError(
            f"{owner.__name__} already has a field {field.name!r} from its base class: "
            "use that one, or choose another name."
        )
    if field.role != "alias":
        alignment = field.item_size if field.code else 8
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


def secrets_of(record: type[Record]) -> Iterator[tuple[str, int, int]]:
    """The dotted name, offset and size of each hidden field, however deep it lies."""
    for field in record._fields.values():
        if field.hidden and field.role != "alias":
            yield field.name, field.offset, field.size
        elif field.record and not field.code and field.role != "alias":
            for name, offset, size in secrets_of(field.record):
                for start in range(field.offset, field.offset + field.size, field.item_size):
                    yield f"{field.name}.{name}", start + offset, size


def size_of(record: type[Record]) -> int:
    return -(-record._size // 8) * 8


def aligned_zeros(size: int) -> np.ndarray[Any, np.dtype[np.uint8]]:
    """Zeroed bytes on cache lines of their own, so that threads do not slow one another."""
    line = 128
    block = np.zeros(size + 3 * line, np.uint8)
    start = -block.ctypes.data % line
    return block[start : start + -(-size // 8) * 8]


def bytes_of(record: Record) -> memoryview:
    return record._memory[record._offset : record._offset + size_of(type(record))]


def address_of(record: Record) -> int:
    return int(np.frombuffer(record._memory, np.uint8).ctypes.data) + record._offset


def record_at(record: type[R], address: int, readonly: bool = False) -> R:
    if not address:
        raise AttributeError(f"No {record.__name__} is linked here.")
    memory = memoryview((ctypes.c_char * size_of(record)).from_address(address)).cast("B")
    return record(memory.toreadonly() if readonly else memory)


@lru_cache(maxsize=64)
def _linked(link: Field, address: int) -> Any:
    return record_at(link.nested, address, readonly=True)


def dtype_of(record: type[Record]) -> np.dtype[np.void]:
    """The NumPy view of a record. Links are left out."""
    return _dtype(tuple(record._fields.values()), size_of(record))


@cache
def _dtype(every_field: tuple[Field, ...], size: int) -> np.dtype[np.void]:
    fields = [field for field in every_field if field.role not in ("link", "alias")]
    layout: Any = {
        "names": [field.name for field in fields],
        "formats": [(field.code or dtype_of(field.nested), field.shape) for field in fields],
        "offsets": [field.offset for field in fields],
        "itemsize": size,
    }
    dtype: np.dtype[np.void] = np.dtype(layout)
    return dtype
