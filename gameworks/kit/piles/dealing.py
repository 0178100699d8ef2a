"""A deal that the game's `consistent` accepts, where few of all deals are such.

`consistent` says only yes or no, so it gives no direction to search in. But a table at which each
pile holds many copies of one card passes far more often than a real deal. So the search starts
from such placeholders, and replaces them one by one with the real cards. A Markov chain of random
exchanges then makes every accepted deal about equally likely.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.piles.pile import (
    BATCH_SHIFT,
    FIRST_SEAT,
    KIND,
    Pile,
    cards_in,
    is_same_pile,
    next_pile,
)
from gameworks.kit.primitives import not_inlined, record_at_offset
from gameworks.kit.streams import Rng

MAX_STARTS = 20_000
MAX_REPLACEMENTS = 5  # of all the placeholders, each time from a new start
STEPS_PER_CARD = 200
LONGEST_EXCHANGE = 8
NO_DEAL = (
    "No deal of the hidden cards was found that `consistent` accepts. Make it return True for "
    "the cards as they really lie. If it pins cards down to a few places, show those with "
    "kit.reveal(pile, to=seat, card=...) instead."
)

# The columns of the table that has a row for each unknown card. The rows of a batch are adjacent.
PILE_OFFSET, INDEX, BATCH_START, BATCH_SIZE, DEALT, IS_PLACEHOLDER = range(6)
COLUMNS = 6
PILE_SHIFT, INDEX_MASK = 12, (1 << 12) - 1


@not_inlined
def count_unknown(first: Pile, seat: int) -> int:
    pile, count = first, 0
    while True:
        cards = cards_in(pile)
        for index in range(pile.size):
            count += cards[index] & FIRST_SEAT << seat == 0
        pile = next_pile(pile)
        if is_same_pile(pile, first):
            return count


def new_table(rows: int) -> Any:
    return np.zeros((rows, COLUMNS), np.int64)


@not_inlined
def list_unknown(first: Pile, seat: int, table: Any, start: int) -> int:
    """Fill the rows from `start` on with the unknown cards of one class. Returns the next row."""
    keys, pile, count = np.empty(len(table), np.int64), first, 0
    while True:
        cards = cards_in(pile)
        for index in range(pile.size):
            if not cards[index] & FIRST_SEAT << seat:
                batch = cards[index] >> BATCH_SHIFT
                keys[count] = batch << BATCH_SHIFT | pile.state_offset << PILE_SHIFT | index
                count += 1
        pile = next_pile(pile)
        if is_same_pile(pile, first):
            break
    keys[:count].sort()
    batch_start = 0
    for number in range(count):
        row, offset = start + number, (keys[number] & (1 << BATCH_SHIFT) - 1) >> PILE_SHIFT
        table[row, PILE_OFFSET], table[row, INDEX] = offset, keys[number] & INDEX_MASK
        table[row, DEALT] = record_at_offset(first, offset - first.state_offset, Pile)[
            table[row, INDEX]
        ]
        if number + 1 == count or keys[number + 1] >> BATCH_SHIFT != keys[number] >> BATCH_SHIFT:
            for other in range(start + batch_start, row + 1):
                table[other, BATCH_START] = start + batch_start
                table[other, BATCH_SIZE] = number + 1 - batch_start
            batch_start = number + 1
    return start + count


def put_card(state: Any, table: Any, row: int, kind: int) -> int:
    """Put a card of this kind in the row's place. Returns the kind that lay there."""
    cards, index = (
        cards_in(record_at_offset(state, table[row, PILE_OFFSET], Pile)),
        table[row, INDEX],
    )
    before: int = cards[index] & KIND
    cards[index] = cards[index] & ~KIND | kind
    return before


def in_same_batch(table: Any, row: int, rng: Rng) -> int:
    other: int = table[row, BATCH_START] + rng.below(table[row, BATCH_SIZE])
    return other


@not_inlined
def put_placeholders(state: Any, table: Any, rng: Rng) -> None:
    """Mostly one kind to a pile. Sometimes more, for a `consistent` that asks for several."""
    kind, variety = 0, max(rng.below(8) - 4, 0)
    for row in range(len(table)):
        same_pile = (
            row > table[row, BATCH_START] and table[row, PILE_OFFSET] == table[row - 1, PILE_OFFSET]
        )
        if not same_pile or (variety and rng.below(4) < variety):
            kind = table[in_same_batch(table, row, rng), DEALT]
        put_card(state, table, row, kind)
        table[row, IS_PLACEHOLDER] = 1


def exchange_dealt(table: Any, one: int, other: int) -> None:
    table[one, DEALT], table[other, DEALT] = table[other, DEALT], table[one, DEALT]


@not_inlined
def exchange_in_piles(state: Any, table: Any, one: int, other: int) -> None:
    exchange_dealt(table, one, other)
    put_card(state, table, one, table[one, DEALT])
    put_card(state, table, other, table[other, DEALT])


def dealing_function(
    consistent: Callable[[Any, int], bool],
) -> Callable[[Any, int, Any, Rng], None]:
    @not_inlined
    def accepts(state: Any, seat: int) -> bool:
        return bool(consistent(state, seat))

    def try_to_put(state: Any, seat: int, table: Any, row: int, kind: int) -> bool:
        before = put_card(state, table, row, kind)
        if accepts(state, seat):
            return True
        put_card(state, table, row, before)
        return False

    def replace_placeholders(state: Any, seat: int, table: Any, rng: Rng) -> bool:
        """A card that does not fit its place takes another's, and that card is tried next."""
        left = len(table)
        for step in range(STEPS_PER_CARD * len(table) ** 2):
            row = step % len(table)
            if not table[row, IS_PLACEHOLDER]:
                continue
            other = in_same_batch(table, row, rng)
            if table[other, IS_PLACEHOLDER] or try_to_put(
                state, seat, table, other, table[row, DEALT]
            ):
                exchange_dealt(table, row, other)
            if try_to_put(state, seat, table, row, table[row, DEALT]):
                table[row, IS_PLACEHOLDER] = 0
                left -= 1
                if left == 0:
                    return True
        return False

    def mix(state: Any, seat: int, table: Any, rng: Rng) -> None:
        """Some deals are reached only by passing three or more cards round at once."""
        others = np.empty(LONGEST_EXCHANGE, np.int64)
        for _ in range(STEPS_PER_CARD * len(table)):
            row, count = rng.below(len(table)), 1
            while count < LONGEST_EXCHANGE and rng.below(2):
                count += 1
            for number in range(count):
                others[number] = in_same_batch(table, row, rng)
                exchange_in_piles(state, table, row, others[number])
            if not accepts(state, seat):
                for number in range(count - 1, -1, -1):
                    exchange_in_piles(state, table, row, others[number])

    @not_inlined
    def deal_consistently(state: Any, seat: int, table: Any, rng: Rng) -> None:
        replacements = 0
        for _ in range(MAX_STARTS if len(table) else 0):
            put_placeholders(state, table, rng)
            if not accepts(state, seat):
                continue
            if replace_placeholders(state, seat, table, rng):
                mix(state, seat, table, rng)
                return
            replacements += 1
            if replacements == MAX_REPLACEMENTS:
                break
        raise InputError(NO_DEAL)

    return deal_consistently
