"""The store: one array, at the end of the state, that holds the cards of all piles.

Each pile has a segment of it. A pile that outgrows its segment gets a longer one from the unused
end of the store. When that has run out, the store is repacked.
"""

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.annotations import Int32
from gameworks.kit.piles.pile import ALL_BITS, PILE_BYTES, Pile, cards_in
from gameworks.kit.piles.word_arrays import LANES, copy_words, remove_word
from gameworks.kit.primitives import not_inlined, record_at_offset
from gameworks.kit.records import Record, size_of

FIRST_CAPACITY = 16

PILE_IS_FULL = "The pile is full. Give it more room, with pile(room=...)."
TOO_MANY_CARDS = "The piles hold more cards than the `max_cards` of the Rules. Raise it."


class Store(Record):
    """The piles lie just before this record, and the cards just after it."""

    pile_count: Int32
    length: Int32  # how many cards it can hold
    used: Int32  # no word from this index on has ever been written


STORE_BYTES = size_of(Store)


def store_of(pile: Pile) -> Store:
    return record_at_offset(pile, pile.piles_to_store * PILE_BYTES, Store)


def pile_of(store: Store, number: int) -> Pile:
    return record_at_offset(store, (number - store.pile_count) * PILE_BYTES, Pile)


def assign_segment(pile: Pile, index: int, capacity: int) -> None:
    pile.cards_offset = pile.piles_to_store * PILE_BYTES + STORE_BYTES + 8 * index
    pile.capacity = capacity


def index_in_store(pile: Pile) -> int:
    """That of its bottom card."""
    return pile.cards_offset - pile.piles_to_store * PILE_BYTES - STORE_BYTES >> 3


def reserve(pile: Pile, count: int) -> bool:
    """Make space for more cards, which may move the cards of any pile. False if the store is full.

    Cards that are about to leave another pile still count, so they may yet fit one at a time.
    """
    return pile.size + count <= pile.capacity or grow(pile, pile.size + count)


@not_inlined
def grow(pile: Pile, needed: int) -> bool:
    if needed > pile.room:
        raise InputError(PILE_IS_FULL)
    store, capacity = store_of(pile), min(max(needed, 2 * pile.capacity), pile.room)
    if store.used + capacity > store.length:
        return repack(pile, needed)
    cards = cards_in(pile)
    assign_segment(pile, store.used, capacity)
    store.used += capacity
    copy_words(cards_in(pile), 0, cards, pile.size, ALL_BITS, 0)
    return True


@not_inlined
def repack(growing: Pile, needed: int) -> bool:
    """The spare words are shared out by capacity, which shows how large a pile has been."""
    store, total, shares = store_of(growing), 0, needed
    for number in range(store.pile_count):
        total += pile_of(store, number).size
        shares += pile_of(store, number).capacity
    spare = store.length - total - (needed - growing.size)
    if spare < 0:
        return False
    saved, count = np.empty(total, np.int64), 0
    for number in range(store.pile_count):
        pile = pile_of(store, number)
        cards = cards_in(pile)
        for index in range(pile.size):
            saved[count] = cards[index]
            count += 1
    start, count = 0, 0
    for number in range(store.pile_count):
        pile = pile_of(store, number)
        least, share = pile.size, pile.capacity
        if pile.piles_to_store == growing.piles_to_store:
            least, share = needed, share + needed
        assign_segment(pile, start, min(least + spare * share // shares, pile.room))
        start += pile.capacity
        cards = cards_in(pile)
        for index in range(pile.size):
            cards[index] = saved[count]
            count += 1
    store.used = max(store.used, start)
    return True


def exchange_segments(one: Pile, other: Pile) -> None:
    """Each pile gets the other's cards, without a card being copied."""
    if one.size > other.room or other.size > one.room:
        raise InputError(PILE_IS_FULL)
    distance = other.state_offset - one.state_offset
    one.cards_offset, other.cards_offset = (
        other.cards_offset + distance,
        one.cards_offset - distance,
    )
    one.capacity, other.capacity = min(other.capacity, one.room), min(one.capacity, other.room)
    one.size, other.size = other.size, one.size
    one.has_new_cards = other.has_new_cards = True


def take_top(pile: Pile) -> int:
    top = pile.size = pile.size - 1
    card: int = cards_in(pile)[top]
    return card


def take_out(pile: Pile, index: int) -> int:
    cards, size = cards_in(pile), pile.size
    card: int = cards[index]
    pile.size = size - 1
    if size <= LANES:
        remove_word(cards, size, index)
    else:
        for later in range(index + 1, size):
            cards[later - 1] = cards[later]
    return card


def put_on_top(pile: Pile, card: int) -> None:
    if not reserve(pile, 1):
        raise InputError(TOO_MANY_CARDS)
    put_in_reserved_space(pile, card)


def put_in_reserved_space(pile: Pile, card: int) -> None:
    size = pile.size
    pile.size, pile.has_new_cards = size + 1, True
    cards_in(pile)[size] = card | pile.viewers


def sink_top_card(pile: Pile, depth: int) -> None:
    """Move it under so many others."""
    cards = cards_in(pile)
    for index in range(pile.size - 1, pile.size - 1 - depth, -1):
        cards[index], cards[index - 1] = cards[index - 1], cards[index]
