"""A pile as one seat knows it, and the worlds that fit that knowledge."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from gameworks.kit.annotations import Array, Int16
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.piles.pile import BATCH_SHIFT, FIRST_SEAT, KIND, SEEN, Pile, cards_in, next_pile
from gameworks.kit.primitives import not_inlined
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.streams import Rng

LOW_HALF = (1 << BATCH_SHIFT) - 1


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
    cards, bit, unknown = cards_in(pile), FIRST_SEAT << seat, 0
    for place in range(pile.size):
        if cards[place] & bit:
            view.counts[cards[place] & KIND] += 1
        else:
            unknown += 1
    view.size, view.unknown, view.top = pile.size, unknown, NONE
    knows_order = not pile.is_hand or pile.audience == bit or pile.size == 1
    if pile.size and knows_order and cards[pile.size - 1] & bit:
        view.top = cards[pile.size - 1] & KIND


@not_inlined
def count_unseen(first: Pile, seat: int, unseen: Any) -> None:
    """The copies of each kind that lie where the seat cannot see them."""
    pile = first
    while True:
        cards = cards_in(pile)
        for place in range(pile.size):
            unseen[cards[place] & KIND] += cards[place] & FIRST_SEAT << seat == 0
        pile = next_pile(pile)
        if pile.home == first.home:
            return


@not_inlined
def redeal_unknown_cards(first: Pile, seat: int, rng: Rng, sorts_hands: bool) -> None:
    """Shuffle the cards that the seat does not know, each among the places of its batch.

    Cards and places are sorted first, so the result owes nothing to where they really lay.
    Hands are left unsorted only where a local stands for the card at some place in one.
    """
    bit, pile, total = FIRST_SEAT << seat, first, 0
    while True:
        total += pile.size
        if sorts_hands and pile.is_hand and pile.audience != bit:
            sort_hand(pile, bit)
        pile = next_pile(pile)
        if pile.home == first.home:
            break
    kinds, places, count = np.empty(total, np.int64), np.empty(total, np.int64), 0
    while True:
        cards = cards_in(pile)
        for place in range(pile.size):
            if not cards[place] & bit:
                kinds[count] = cards[place] & ~SEEN
                places[count] = cards[place] & ~LOW_HALF | count
                count += 1
        pile = next_pile(pile)
        if pile.home == first.home:
            break
    sort(kinds, count)
    sort(places, count)
    dealt, start = np.empty(total, np.int64), 0
    for place in range(count):
        start = start if kinds[place] >> BATCH_SHIFT == kinds[start] >> BATCH_SHIFT else place
        other = start + rng.below(place - start + 1)
        kinds[place], kinds[other] = kinds[other], kinds[place]
    for place in range(count):
        dealt[places[place] & LOW_HALF] = kinds[place] & KIND
    count = 0
    while True:
        cards = cards_in(pile)
        for place in range(pile.size):
            if not cards[place] & bit:
                cards[place] = cards[place] & ~KIND | dealt[count]
                count += 1
        pile = next_pile(pile)
        if pile.home == first.home:
            return


def sort_hand(hand: Pile, bit: int) -> None:
    """The cards that the seat knows come first, by kind; then the others, by batch."""
    cards = cards_in(hand)
    for unsorted in range(1, hand.size):
        place, card = unsorted, cards[unsorted]
        while place and rank(card, bit) < rank(cards[place - 1], bit):
            cards[place] = cards[place - 1]
            place -= 1
        cards[place] = card


def rank(card: int, bit: int) -> int:
    return card & KIND if card & bit else card & ~LOW_HALF


@not_inlined
def sort(numbers: Any, count: int) -> None:
    """Shell's sort. NumPy's would add seconds to every game's first compile."""
    gap = count
    while gap > 1:
        gap = max(gap // 3, 1)
        for unsorted in range(gap, count):
            place, number = unsorted, numbers[unsorted]
            while place >= gap and number < numbers[place - gap]:
                numbers[place] = numbers[place - gap]
                place -= gap
            numbers[place] = number
