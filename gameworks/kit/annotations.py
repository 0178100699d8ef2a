"""The words in which the fields of a record are declared."""

from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal, Protocol, TypeVar, get_args, get_origin

import numpy as np

from gameworks.files.errors import InputError, unknown
from gameworks.kit.names import SEAT, Meaning, NamesType, checked_count, meaning_of

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

SeenBy = Literal["all", "owner", "nobody"]

MAX_SEATS = 16
MAX_RECORD_BYTES = 1 << 24

Int8 = Annotated[int, np.int8]
Int16 = Annotated[int, np.int16]
Int32 = Annotated[int, np.int32]
Seat = Annotated[int, np.int8, SEAT]
"""A number that is a seat, or `NONE`."""
Counter = Annotated[int, np.int32, "counter"]
"""A number that becomes a column of each game's result row."""
Hidden = Annotated[T, "hidden"]
"""A field that some seat may not know. It never reaches an observation by itself."""
Link = Annotated[T, "link"]
"""A read-only reference to a record kept elsewhere, which it keeps alive."""

if TYPE_CHECKING:

    class Array(Protocol[T]):
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...
        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...

    class Pointer(Protocol[T_co]):
        """The engine's own kind of reference. It can be written through, and set in compiled code.

        - `Pointer[SomeRecord]` reads as that record, or as `None`. It can be set to an array too.
        - `Pointer[Record]` points to anything. Read it with `reinterpret` or `record_at_offset`.
        - `Pointer[Array[T]]` also holds a length, and reads as an array. It starts empty.
        - `Pointer[Code]` points to an `EntryPoint`, for the primitive `call`.

        When Python sets a pointer, the record's memory owns the target until the pointer is set
        again. So do the copies that Python makes. Compiled code only borrows: what it points to
        must have an owner already. It must test for `None` where a pointer may not be set.
        """

        def __get__(self, record: Any, kind: Any = None) -> T_co: ...
        def __set__(self, record: Any, target: Any) -> None: ...

else:
    Pointer = Annotated[T, "pointer"]

    class Array(Protocol[T]):
        """A field of fixed length, given by `array()`."""


PerSeat = Annotated[Array[T], "by seat"]
"""An array with an entry for each seat at the table."""


@dataclass(frozen=True)
class FieldSpec:
    """What `array`, `counters`, `pile` and the like say about a field."""

    shape: tuple[int, ...] = ()
    labels: tuple[str, ...] = ()
    role: str = ""
    axes: tuple[Meaning, ...] = ()
    alias: str = ""
    seen_by: str = ""
    of: Meaning = None
    room: int = 0
    deck: str | None = None
    details: Any = None
    """For a type that declares its own field, such as `Pieces`."""


@dataclass(frozen=True)
class EachBit:
    meaning: Meaning


def each_bit(kind: Any) -> EachBit:
    """A number that holds a bit for each seat or name: `Annotated[Int16, each_bit(Square)]`."""
    return EachBit(meaning_of(kind))


def array(*shape: Any) -> Any:
    """The lengths of an array field: `array(5)`, or `array(Card)` for an entry for each name."""
    axes = tuple(length if isinstance(length, NamesType) else None for length in shape)
    lengths = (
        checked_count("array", length, MAX_RECORD_BYTES) if names is None else len(names)
        for length, names in zip(shape, axes, strict=True)
    )
    return FieldSpec(tuple(lengths), axes=axes)


def labels_of(what: str, labels: Iterable[str]) -> tuple[str, ...]:
    if isinstance(labels, Sized):
        checked_count(what, len(labels))
    return tuple(labels)


def counters(labels: Any) -> Any:
    """One counter for each name: `fired: Array[Counter] = counters(Card)` gives `fired_<card>`."""
    names = labels_of("counters", labels)
    return FieldSpec(
        (len(names),), names, axes=(labels if isinstance(labels, NamesType) else None,)
    )


def trait(labels: Iterable[str] = ()) -> Any:
    """A number for each seat by which wins can be grouped: `side: Array[int] = trait(Side)`."""
    return FieldSpec((MAX_SEATS,), labels_of("trait", labels), "trait", (SEAT,))


def alias(name: str) -> Any:
    """Another name for a field: `coins: Array[Int32] = alias("score")`."""
    return FieldSpec(alias=name)


def sealed() -> Any:
    """Holds each seat's pick in `together`: `bid: PerSeat[int] = sealed()`.

    It is `NONE` when the picking starts, and its owner's secret until all have picked.
    """
    return FieldSpec(role="sealed")


def parse_annotation(where: str, hint: Any) -> tuple[Any, int, list[Any]]:
    """An annotation's innermost type, how many arrays lie round it, and what is said of them."""
    marks: list[Any] = []
    depth = 0
    while get_origin(hint) in (Annotated, Array):
        depth += get_origin(hint) is Array
        hint, *more = get_args(hint)
        if depth and "by seat" in more:
            raise InputError(f"{where}: PerSeat goes on the outside, as in PerSeat[Array[int]].")
        marks += more
    if isinstance(hint, NamesType):
        return int, depth, [*marks, np.int16, hint]
    return hint, depth, marks


def check_seen_by(seen_by: SeenBy) -> None:
    if seen_by not in get_args(SeenBy):
        raise unknown("seen_by", seen_by, get_args(SeenBy))
