"""A pile as one seat knows it, and the worlds that fit that knowledge."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from gameworks.kit.annotations import Array, Int16
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.piles.pile import (
    BATCH,
    BATCH_SHIFT,
    FIRST_SEAT,
    KIND,
    Pile,
    cards_in,
    is_same_pile,
    next_pile,
)
from gameworks.kit.piles.store import STORE_BYTES, index_in_store, store_of
from gameworks.kit.piles.word_arrays import words_at
from gameworks.kit.primitives import local, not_inlined
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.streams import Rng

LOW_HALF = ~BATCH
NO_BATCH = 1 << 31  # it comes after every batch


class PileView(Record):
    """What a seat knows of a pile. `len` counts all its cards, `count` and `in` the known ones."""

    size: Int16
    unknown: Int16

    if TYPE_CHECKING:
        top: int
        counts: Array[int]

    def count(self, card: int) -> int:
        return self.counts[card] if 0 <= card < len(self.counts) else 0

    def __len__(self) -> int:
        return self.size

    def __contains__(self, card: int) -> bool:
        return self.count(card) > 0


@cache
def view_record(cards: NamesType) -> type[PileView]:
    top = Field("top", "h", meaning=cards)
    counts = Field("counts", "h", shape=(len(cards),), axes=(cards,))
    return make_record("PileView", PileView, [top, counts])


@not_inlined
def fill_pile_view(pile: Pile, seat: int, view: PileView) -> None:
    cards, bit, unknown = cards_in(pile), FIRST_SEAT << seat, pile.size
    for index in range(pile.size):
        is_known = cards[index] & bit != 0
        view.counts[cards[index] & KIND] += is_known
        unknown -= is_known
    view.size, view.unknown, view.top = pile.size, unknown, NONE
    knows_order = not pile.is_hand or pile.viewers == bit or pile.size == 1
    if pile.size and knows_order and cards[pile.size - 1] & bit:
        view.top = cards[pile.size - 1] & KIND


@not_inlined
def count_unseen(first: Pile, seat: int, unseen: Any) -> None:
    """The copies of each kind that lie where the seat cannot see them."""
    pile, bit = first, FIRST_SEAT << seat
    while True:
        cards = cards_in(pile)
        for index in range(0 if pile.viewers & bit else pile.size):
            unseen[cards[index] & KIND] += cards[index] & bit == 0
        pile = next_pile(pile)
        if is_same_pile(pile, first):
            return


@not_inlined
def redeal_unknown_cards(first: Pile, seat: int, rng: Rng, sorts_hands: bool) -> None:
    """Shuffle the cards that the seat does not know, each among the places of its batch.

    A batch is sorted by kind first, so the result does not depend on where its cards really lay.
    Hands are left unsorted only where a local stands for the card at some index in one.
    """
    store = store_of(first)
    cards = words_at(store, STORE_BYTES, store.length)
    unknown, batch = find_unknown_cards(first, seat, sorts_hands)
    total, local_rng = len(unknown), local(Rng)
    local_rng.position = rng.position  # a local one stays in a register
    indices, kinds = np.empty(total, np.int32), np.empty(total, np.int32)
    copies = np.zeros(first.kinds, np.int32)
    while batch != NO_BATCH:
        count, next_batch = 0, NO_BATCH
        for entry in unknown:
            if entry >> BATCH_SHIFT == batch:
                indices[count] = entry & LOW_HALF
                copies[cards[entry & LOW_HALF] & KIND] += 1
                count += 1
            elif entry >> BATCH_SHIFT > batch:
                next_batch = min(next_batch, entry >> BATCH_SHIFT)
        kind = 0
        for number in range(count):
            while not copies[kind]:
                kind += 1
            copies[kind] -= 1
            other = local_rng.below(number + 1)
            kinds[number], kinds[other] = kinds[other], kind
        for number in range(count):
            cards[indices[number]] = cards[indices[number]] & ~KIND | int(kinds[number])
        batch = next_batch
    rng.position = local_rng.position


def find_unknown_cards(first: Pile, seat: int, sorts_hands: bool) -> tuple[Any, int]:
    """For each, a word with its batch and its index in the store; and the lowest batch."""
    bit, pile, total = FIRST_SEAT << seat, first, 0
    while True:
        total += 0 if pile.viewers & bit else pile.size
        pile = next_pile(pile)
        if is_same_pile(pile, first):
            break
    unknown, count, lowest = np.empty(total, np.int64), 0, NO_BATCH
    while True:
        if not pile.viewers & bit:
            if sorts_hands and pile.is_hand:
                sort_hand(pile, bit)
            cards, start = cards_in(pile), index_in_store(pile)
            for index in range(pile.size):
                if not cards[index] & bit:
                    unknown[count] = cards[index] & BATCH | start + index
                    count, lowest = count + 1, min(lowest, cards[index] >> BATCH_SHIFT)
        pile = next_pile(pile)
        if is_same_pile(pile, first):
            return unknown[:count], lowest


def sort_hand(hand: Pile, bit: int) -> None:
    """The cards that the seat knows come first, by kind; then the others, by batch."""
    cards = cards_in(hand)
    for unsorted in range(1, hand.size):
        index, card = unsorted, cards[unsorted]
        while index and rank(card, bit) < rank(cards[index - 1], bit):
            cards[index] = cards[index - 1]
            index -= 1
        cards[index] = card


def rank(card: int, bit: int) -> int:
    return card & KIND if card & bit else card & BATCH
