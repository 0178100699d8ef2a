"""A pile in the state, and the cards in it.

A card is one word: its kind, a bit for each seat that knows it, and its batch. A batch is a set
of cards that were shuffled together, so that a seat cannot tell its unknown ones apart.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from gameworks.files.errors import InputError, unknown
from gameworks.kit.annotations import FieldSpec, Int16, Int32
from gameworks.kit.names import checked_count, meaning_of
from gameworks.kit.primitives import record_at_offset, words_after
from gameworks.kit.records import Record

SeenBy = Literal["all", "owner", "nobody"]

MAX_KINDS = 1024
MAX_ROOM = 2048

KIND = 0xFFFF
FIRST_SEAT = 1 << 16
SEEN = 0xFFFF << 16
BATCH_SHIFT = 32


def pile(seen_by: SeenBy = "all", *, of: Any = None, room: int | None = None) -> Any:
    """Who sees a pile's cards: "all", the "owner" of each of a `PerSeat`, or "nobody".

    `of` is the `Names` of its cards, if its type does not say and they are not the game's sheet.
    `room` is the most cards that it may hold: by default, twice those of the game's sheet.
    """
    if seen_by not in get_args(SeenBy):
        raise unknown("seen_by", seen_by, get_args(SeenBy))
    return FieldSpec(
        seen_by=seen_by, of=of and meaning_of(of), room=checked_count("pile", room or 0, MAX_ROOM)
    )


class Pile(Record):
    """Cards from the bottom, `pile[0]`, to the top, `pile[-1]`. Rules may read them all."""

    _is_pile = True

    size: Int32
    room: Int32
    audience: int  # the bits of the seats that see it, where a card has them
    everyone: int
    home: Int32  # how far into the state it lies
    next: Int32  # how far on the next pile of such cards lies; they form a ring
    kinds: Int16
    is_hand: bool  # to all but its owner, its cards have no order
    has_new_cards: bool  # since its batches were last sorted out

    if not TYPE_CHECKING:

        def __class_getitem__(cls, cards):
            return Annotated[cls, cards]

    def count(self, card: int) -> int:
        """How many of this kind it holds."""
        cards, total = cards_in(self), 0
        for place in range(self.size):
            total += cards[place] & KIND == card
        return total

    def __len__(self) -> int:
        return self.size

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def __getitem__(self, place: int) -> int:
        card: int = cards_in(self)[checked_place(self, place)]
        return card & KIND

    def __iter__(self) -> Iterator[int]:
        """Over the cards that it holds when the loop starts."""
        return iter([self[place] for place in range(self.size)])

    def __repr__(self) -> str:
        return f"Pile({list(self)})"


def cards_in(pile: Pile) -> Any:
    return words_after(pile, pile.room)


def next_pile(pile: Pile) -> Pile:
    return record_at_offset(pile, pile.next, Pile)


def checked_place(pile: Pile, place: int) -> int:
    if not -pile.size <= place < pile.size:
        raise InputError("The pile has no card at that place. Test len(pile) first.")
    return place + pile.size if place < 0 else place


def is_public(pile: Pile, card: int) -> bool:
    return card & pile.everyone == pile.everyone


def take_out(pile: Pile, place: int) -> int:
    cards = cards_in(pile)
    card: int = cards[place]
    pile.size -= 1
    for later in range(place, pile.size):
        cards[later] = cards[later + 1]
    cards[pile.size] = 0
    return card


def make_room(pile: Pile, count: int) -> None:
    if pile.size + count > pile.room:
        raise InputError("The pile is full. Give it more room, with pile(room=...).")
    pile.has_new_cards = True


def put_in(pile: Pile, card: int, bottom: bool = False) -> None:
    make_room(pile, 1)
    cards, place = cards_in(pile), pile.size
    while bottom and place:
        cards[place] = cards[place - 1]
        place -= 1
    cards[place] = card | pile.audience
    pile.size += 1
