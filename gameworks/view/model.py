"""The table as data. It holds words and numbers, and nothing that its viewer may not know."""

from dataclasses import dataclass, field
from typing import Literal

from gameworks.engine.story.picked import Name

Point = tuple[float, float]


@dataclass(frozen=True)
class Option:
    action: int
    label: str
    """In full, as in "buy Smithy"."""
    verb: str = ""
    """Its kind of move, if the question offers several kinds."""
    name: Name | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Token:
    """So many of a resource, or a plain number."""

    count: float
    label: str = ""
    colour: str = ""


@dataclass(frozen=True)
class Thing:
    kind: Literal["card", "back", "die", "token", "value"]
    label: str
    count: int | None = None
    colour: str = ""
    name: Name | None = field(default=None, repr=False)
    cost: tuple[Token, ...] = ()
    facts: tuple[str, ...] = ()
    text: str = ""
    """A card's text, or a value."""
    seat: int | None = None
    """If the value is a seat."""
    note: str = ""
    """Such as "on top" or "kept"."""
    amounts: tuple[tuple[str, tuple[Token, ...]], ...] = ()
    """A card's cells that hold resources, other than its cost, with their headings."""
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Zone:
    """A pile, some dice, a bag or a field."""

    field: str
    title: str
    kind: Literal[
        "cards",
        "market",
        "supply",
        "small-cards",
        "stack",
        "dice",
        "tokens",
        "value",
        "values",
        "grid",
    ]
    things: tuple[Thing, ...]
    size: int | None = None
    """How many cards or tokens it holds."""
    columns: int = 0
    """Of a grid."""
    is_detail: bool = False
    """Details are folded away, unless there is something to pick in them."""


Owned = tuple[int | None, Zone]
"""A zone with the seat in front of which it lies; None for the middle."""


@dataclass(frozen=True)
class Piece:
    seat: int | None
    label: str = ""
    """Its kind."""
    count: int = 1
    rank: int | None = None
    """The number of its kind, if there are several. Later kinds are drawn larger."""


@dataclass(frozen=True)
class Place:
    name: Name = field(repr=False)
    title: str
    shape: str
    """One of square, hex, point, corner and edge."""
    x: float
    y: float
    outline: tuple[Point, ...] = ()
    """A polygon, or an edge's two ends."""
    outward: Point = (0, 1)
    """For a corner: the way to where its label is written, away from its cells."""
    tag: str = ""
    """Its short name, written in a corner."""
    label: str = ""
    colour: str = ""
    number: str = ""
    number_of: str = ""
    """What the number stands for."""
    pieces: tuple[Piece, ...] = ()
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Board:
    places: tuple[Place, ...]
    links: tuple[tuple[Point, Point], ...] = ()


@dataclass(frozen=True)
class Drawn:
    boards: tuple[Board, ...] = ()
    fields: frozenset[str] = frozenset()
    """The fields that the boards show."""
    notes: tuple[str, ...] = ()
    """For each seat."""


@dataclass(frozen=True)
class SeatArea:
    seat: int
    name: str
    score: int | None
    zones: tuple[Zone, ...]
    note: str = ""
    is_active: bool = False
    has_won: bool = False
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Several:
    """A pick of several, which a person makes at once."""

    at_least: int
    at_most: int
    closing: int | None = None
    """The action that follows the picks, if each pick is an action."""
    sets: tuple[tuple[tuple[int, ...], int], ...] = ()
    """Otherwise, each set of picks with its one action."""


@dataclass(frozen=True)
class Question:
    text: str
    options: tuple[Option, ...]
    """All of them. In a pick of several, one for each thing on offer."""
    subject: str = ""
    loose: tuple[Thing, ...] = ()
    """The options that nothing on the table stands for."""
    several: Several | None = None


@dataclass(frozen=True)
class Table:
    viewer: int | None
    score_name: str
    boards: tuple[Board, ...]
    zones: tuple[Zone, ...]
    seats: tuple[SeatArea, ...]
    question: Question | None = None
    ending: str = ""
