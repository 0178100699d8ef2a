"""Pieces: each has an owner and a kind, and stands on a place or waits in its owner's supply."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar

from gameworks.files.errors import InputError
from gameworks.kit.annotations import Array, FieldSpec
from gameworks.kit.names import NONE, NamesType, checked_count
from gameworks.kit.places.geometry import MAX_PIECES
from gameworks.kit.places.lookups import check_place
from gameworks.kit.places.maps import room_column
from gameworks.kit.places.names import PlacesType, checked_places
from gameworks.kit.primitives import unlikely
from gameworks.kit.records import Field, Record

T = TypeVar("T")

MAX_PIECE_KINDS = 32


@dataclass(frozen=True)
class PiecesSpec:
    kinds: NamesType | None = None
    each: tuple[int, ...] = ()
    """A seat's supply of each kind. Empty if there is no limit."""
    per_place: int | str | None = 1


def pieces(
    kinds: Any = None,
    *,
    each: int | Mapping[int, int] | None = None,
    per_place: int | str | None = 1,
) -> Any:
    """Declares a field of pieces: `posts: Pieces[Town] = pieces(each=12, per_place=2)`.

    `kinds` is a class of `Names`, if there are several kinds. `each` is how many a seat has: a
    number, a dict by kind, or None for no limit. `per_place` is how many fit on a place, of all
    seats together: a number, None for no limit, or the heading of a column of the map.
    """
    if kinds is not None and not (isinstance(kinds, NamesType) and len(kinds)):
        raise InputError(
            f"pieces() takes its kinds as a class of Names, not {kinds!r}. For the number that a "
            "seat has, write pieces(each=...)."
        )
    numbers = range(checked_count("pieces", len(kinds), MAX_PIECE_KINDS) if kinds else 1)
    if isinstance(each, Mapping) and (not kinds or set(each) != set(numbers)):
        raise InputError(
            "Where `each` is a dict, it has a number for every kind, as in "
            "pieces(Unit, each={Unit.SHIP: 4, Unit.FORT: 2})."
        )
    given = [each[kind] if isinstance(each, Mapping) else each for kind in numbers]
    supply = [] if each is None else [checked_count("pieces", n, MAX_PIECES) for n in given]
    if not isinstance(per_place, str | None) and not checked_count("pieces", per_place, MAX_PIECES):
        raise InputError("With per_place=0 no piece fits anywhere. For no limit, give None.")
    return FieldSpec(role="pieces", details=PiecesSpec(kinds, tuple(supply), per_place))


class Pieces(Record, Generic[T]):
    """Pieces on places, and each seat's supply of them. Declare them with `pieces`.

    Where a method's `seat` or `kind` is NONE by default, it then counts all of them.
    """

    _spec: ClassVar[PiecesSpec]
    _places: ClassVar[PlacesType]
    _kinds: ClassVar[NamesType | None]
    _is_limited: ClassVar[bool]

    if TYPE_CHECKING:
        players: int
        supply: Array[Array[int]]  # by seat and kind; NONE if it has no limit

        def owner(self, place: int) -> int: ...
        def room_left(self, place: int) -> int: ...
        def _count(self, place: int, seat: int, kind: int) -> int: ...
        def _has(self, place: int, seat: int) -> bool: ...
        def _change(self, place: int, seat: int, kind: int, count: int) -> None: ...
        def _place_count(self) -> int: ...
        def _kind_count(self) -> int: ...
        def _neighbours(self, place: int) -> Sequence[int]: ...
    else:

        def __class_getitem__(cls, places):
            return cls if places is Any else Annotated[cls, checked_places("Pieces[...]", places)]

    @classmethod
    def _declare(cls, where: str, field: Field, spec: FieldSpec) -> Field:
        """The engine lays the record out, once it knows the game's most players."""
        is_typed = isinstance(field.meaning, PlacesType) and not field.shape
        if not is_typed or replace(spec, role="", details=None) != FieldSpec():
            raise InputError(
                f"{where}: pieces are written `{field.name}: Pieces[Town] = pieces(each=12)`. That "
                "one field holds the pieces of all seats."
            )
        details = spec.details or PiecesSpec()
        if isinstance(details.per_place, str):
            room_column(field.meaning, details.per_place)
        return replace(field, record=type("Pieces", (cls,), {"_spec": details}), role="pieces")

    def put(self, seat: int, place: int, kind: int = NONE, count: int = 1) -> None:
        """Put pieces from the seat's supply on a place."""
        kind = self._checked_kind(seat, kind, count)
        if unlikely(self.left(seat, kind) < count):
            raise InputError("The seat has too few such pieces left. Test .left(seat) first.")
        if unlikely(not self.has_room(place, count)):
            raise InputError("The place has no room for that. Test .has_room(place) first.")
        self._change(place, seat, kind, count)
        self.add_to_supply(seat, -count, kind)

    def take(self, seat: int, place: int, kind: int = NONE, count: int = 1) -> None:
        """Take the seat's pieces off a place, back into its supply."""
        kind = self._checked_kind(seat, kind, count)
        if unlikely(self.count(place, seat, kind) < count):
            raise InputError(
                "The seat has too few such pieces on that place. Test .count(place, seat) first."
            )
        self._change(place, seat, kind, -count)
        self.add_to_supply(seat, count, kind)

    def move(self, seat: int, source: int, to: int, kind: int = NONE, count: int = 1) -> None:
        """Move the seat's pieces to any other place."""
        self.take(seat, source, kind, count)
        self.put(seat, to, kind, count)

    def take_all(self, seat: int = NONE) -> None:
        """Return every piece to its supply, or only those of one seat."""
        for each in range(self.players):
            for kind in range(self._kind_count() if seat in (NONE, each) else 0):
                for place in range(self._place_count()):
                    self.take(each, place, kind, self._count(place, each, kind))

    def add_to_supply(self, seat: int, count: int, kind: int = NONE) -> None:
        """Give the seat more pieces or, with a negative count, take some out of the game."""
        kind = self._checked_kind(seat, kind, 0)
        left = self.supply[seat][kind]
        if left != NONE:
            if unlikely(not 0 <= left + count <= MAX_PIECES):
                raise InputError("A supply holds 0 to 10,000 pieces. Test .left(seat) first.")
            self.supply[seat][kind] = left + count

    def left(self, seat: int, kind: int = NONE) -> int:
        """How many the seat has in its supply. A supply with no limit counts as 10,000."""
        check_seat(seat, self.players)
        self._check_filters(seat, kind)
        total = 0
        for each in range(self._kind_count()):
            if kind in (NONE, each):
                total += MAX_PIECES if self.supply[seat][each] == NONE else self.supply[seat][each]
        return total

    def count(self, place: int, seat: int = NONE, kind: int = NONE) -> int:
        """How many stand on a place."""
        check_place(place, self._place_count())
        self._check_filters(seat, kind)
        return self._count(place, seat, kind)

    def total(self, seat: int = NONE, kind: int = NONE) -> int:
        """How many stand on all places together."""
        total = 0
        for place in range(self._place_count()):
            total += self.count(place, seat, kind)
        return total

    def kind(self, place: int) -> int:
        """The kind of the pieces on a place. NONE if there are none, or several kinds."""
        for kind in range(self._kind_count()):
            if 0 < self.count(place, NONE, kind) == self.count(place):
                return kind
        return NONE

    def has_room(self, place: int, count: int = 1) -> bool:
        """Whether so many more fit on a place."""
        room = self.room_left(place)
        return room >= count or room == NONE

    def places(self, seat: int = NONE, kind: int = NONE) -> list[int]:
        """The places on which there are any."""
        self._check_filters(seat, kind)
        return [place for place in range(self._place_count()) if self._count(place, seat, kind)]

    def with_room(self) -> list[int]:
        """The places on which one more fits."""
        return [place for place in range(self._place_count()) if self.has_room(place)]

    def __contains__(self, place: int) -> bool:
        return place != NONE and self.count(place) > 0

    def _check_filters(self, seat: int, kind: int) -> None:
        if unlikely(not (NONE <= seat < self.players and NONE <= kind < self._kind_count())):
            raise InputError(
                "That is no seat at the table, or no kind of these pieces. Give the seat first, "
                "or name the kind, as in .places(kind=Unit.SHIP)."
            )

    def _checked_kind(self, seat: int, kind: int, count: int) -> int:
        check_seat(seat, self.players)
        if unlikely(count < 0):
            raise InputError("A count of pieces is 0 or more.")
        if kind == NONE and self._kind_count() == 1:
            return 0
        if unlikely(not 0 <= kind < self._kind_count()):
            raise InputError(
                "Say which kind of piece, as in .put(seat, place, Unit.SHIP). For several "
                "pieces, write count=..."
            )
        return kind

    def __repr__(self) -> str:
        found = (
            f"{self._places[place]}: {count} of seat {seat}"
            + (f" ({self._kinds[kind]})" if self._kinds else "")
            for place, seat, kind, count in pieces_on(self)
        )
        return f"Pieces({', '.join(found)})"


class SinglePieces(Pieces[Any]):
    """Where one fits on a place, only its owner is stored."""

    if TYPE_CHECKING:
        owners: Array[Array[int]]  # by kind and place

    def owner(self, place: int) -> int:
        """The seat whose pieces stand on a place. NONE if no seat has any there, or several do."""
        check_place(place, self._place_count())
        owner = NONE
        for kind in range(len(self.owners)):
            owner = max(owner, self.owners[kind][place])
        return owner

    def room_left(self, place: int) -> int:
        """How many more fit on a place. NONE if there is no limit."""
        return 1 if self.owner(place) == NONE else 0

    def __contains__(self, place: int) -> bool:
        return place != NONE and self.owner(place) != NONE

    def _count(self, place: int, seat: int, kind: int) -> int:
        owner = self.owner(place) if kind == NONE else self.owners[kind][place]
        return int(owner != NONE if seat == NONE else owner == seat)

    def _has(self, place: int, seat: int) -> bool:
        found = False
        for kind in range(self._kind_count()):
            found |= self.owners[kind][place] == seat
        return found

    def _change(self, place: int, seat: int, kind: int, count: int) -> None:
        if count:
            self.owners[kind][place] = seat if count > 0 else NONE


class StackedPieces(Pieces[Any]):
    """Where several fit on a place, they are counted."""

    if TYPE_CHECKING:
        counts: Array[Array[Array[int]]]  # by seat, kind and place
        room: Array[int]  # what is left of it on each place; NONE if it has no limit

    def owner(self, place: int) -> int:
        for seat in range(self.players):
            if 0 < self.count(place, seat) == self.count(place):
                return seat
        return NONE

    def room_left(self, place: int) -> int:
        check_place(place, self._place_count())
        return self.room[place]

    def _count(self, place: int, seat: int, kind: int) -> int:
        total = 0
        for each in range(self.players) if seat == NONE else range(seat, seat + 1):
            for one in range(self._kind_count()) if kind == NONE else range(kind, kind + 1):
                total += self.counts[each][one][place]
        return total

    def _has(self, place: int, seat: int) -> bool:
        return self._count(place, seat, NONE) > 0

    def _change(self, place: int, seat: int, kind: int, count: int) -> None:
        if unlikely(self.counts[seat][kind][place] + count > MAX_PIECES):
            raise InputError("A place holds at most 10,000 pieces of one seat and kind.")
        self.counts[seat][kind][place] += count
        if self.room[place] != NONE:
            self.room[place] -= count


def check_seat(seat: int, players: int) -> None:
    if unlikely(not 0 <= seat < players):
        raise InputError(
            "That is no seat at the table. If it may be NONE, test for that first. Otherwise it "
            "may be a place, given where the seat belongs."
        )


def pieces_on(field: Pieces[Any]) -> Iterator[tuple[int, int, int, int]]:
    """Each place, seat and kind that has any pieces, and how many."""
    for place in field.places():
        for seat in range(field.players):
            for kind in range(field._kind_count()):
                if count := field._count(place, seat, kind):
                    yield place, seat, kind, count
