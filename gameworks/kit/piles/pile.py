"""A pile in the state, and the cards in it.

A card is one word: its kind, a bit for each seat that knows it, and its batch. A batch is a set
of cards that were shuffled together, so that a seat cannot tell its unknown ones apart.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from gameworks.files.errors import InputError
from gameworks.kit.annotations import FieldSpec, Int16, Int32, SeenBy, array, check_seen_by
from gameworks.kit.names import checked_count, meaning_of
from gameworks.kit.piles.word_arrays import count_matches, words_at
from gameworks.kit.primitives import record_at_offset
from gameworks.kit.records import Record, size_of

MAX_KINDS = 1024
MAX_ROOM = 2048
MAX_PILES = 4096

KIND = 0xFFFF
FIRST_SEAT = 1 << 16
SEEN = 0xFFFF << 16
BATCH_SHIFT = 32
BATCH = -1 << BATCH_SHIFT
ALL_BITS = -1


def pile(seen_by: SeenBy = "all", *, of: Any = None, room: int | None = None) -> Any:
    """Who sees a pile's cards: "all", the "owner" of each of a `PerSeat`, or "nobody".

    `of` is the `Names` of its cards, if its type does not say and they are not the game's sheet.
    `room` is the most cards that it may hold: by default, twice those of the game's sheet.
    """
    check_seen_by(seen_by)
    return FieldSpec(
        seen_by=seen_by, of=of and meaning_of(of), room=checked_count("pile", room or 0, MAX_ROOM)
    )


def piles(by: Any, seen_by: SeenBy = "all", *, room: int | None = None) -> Any:
    """A pile for each of some `Names`, or so many piles: `Array[Pile[Card]] = piles(Level)`."""
    each = array(by)
    return replace(pile(seen_by, room=room), shape=each.shape, axes=each.axes)


class Pile(Record):
    """Cards from the bottom, `pile[0]`, to the top, `pile[-1]`. Rules may read them all."""

    _is_pile = True

    viewers: int  # the seats that see it, as the bits that a card has for them
    everyone: int  # the bits of all seats
    # In bytes: from the state's start to this pile, and from here to its cards in the store.
    state_offset: Int32
    cards_offset: Int32
    piles_to_next: Int16  # the piles with the same class of cards form a ring
    piles_to_deck: Int16  # 0 unless it is a market
    size: Int16
    capacity: Int16  # the length of its segment of the store, which may grow up to `room`
    room: Int16
    piles_to_store: Int16  # how many piles lie before the store, from this one on
    kinds: Int16
    is_hand: bool  # to all but its owner, its cards have no order
    has_new_cards: bool  # since its batches were last sorted out

    if not TYPE_CHECKING:

        def __class_getitem__(cls, cards):
            return Annotated[cls, cards]

    def count(self, card: int) -> int:
        """How many of this kind it holds."""
        return count_matches(cards_in(self), self.size, KIND, card)

    def __len__(self) -> int:
        return self.size

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0

    def __getitem__(self, index: int) -> int:
        card: int = cards_in(self)[checked_index(self, index)]
        return card & KIND

    def __iter__(self) -> Iterator[int]:
        """Over the cards that it holds when the loop starts."""
        return iter([self[index] for index in range(self.size)])

    def __repr__(self) -> str:
        return f"Pile({list(self)})"


PILE_BYTES = size_of(Pile)


def cards_in(pile: Pile) -> Any:
    """It is valid until a card is put into any pile."""
    return words_at(pile, pile.cards_offset, pile.capacity)


def next_pile(pile: Pile) -> Pile:
    return record_at_offset(pile, pile.piles_to_next * PILE_BYTES, Pile)


def is_same_pile(one: Pile, other: Pile) -> bool:
    return one.state_offset == other.state_offset


def checked_index(pile: Pile, index: int) -> int:
    if not -pile.size <= index < pile.size:
        raise InputError("The pile has no card at that place. Test len(pile) first.")
    return index + pile.size if index < 0 else index


def is_public(pile: Pile, card: int) -> bool:
    return card & pile.everyone == pile.everyone
