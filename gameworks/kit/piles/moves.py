"""What rules do with piles. A seat sees a card that leaves, or enters, a pile that it sees."""

from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.annotations import Array
from gameworks.kit.names import NONE
from gameworks.kit.piles.knowledge import (
    before_showing,
    best_known_copy,
    forget_order,
    merge_into_one_batch,
    take_without_position,
)
from gameworks.kit.piles.log_entries import (
    BEFORE,
    DRAWN,
    GATHERED,
    MOVED_WHOLE,
    PASSED_ON,
    REVEALED,
    SHUFFLED,
    SWAPPED,
    log_piles,
)
from gameworks.kit.piles.pile import (
    ALL_BITS,
    BATCH,
    FIRST_SEAT,
    KIND,
    Pile,
    cards_in,
    checked_index,
    is_same_pile,
    next_pile,
)
from gameworks.kit.piles.store import (
    TOO_MANY_CARDS,
    exchange_segments,
    put_in_reserved_space,
    put_on_top,
    reserve,
    sink_top_card,
    take_out,
    take_top,
)
from gameworks.kit.piles.word_arrays import MAX_MATCH_BITS, copy_words, highest_bit, match_bits
from gameworks.kit.primitives import local, not_inlined, record_at_offset, unlikely
from gameworks.kit.state import State
from gameworks.kit.streams import Rng, shuffle_first

NO_SUCH_CARD = "The pile holds no such card. Test `card in pile` first."


@not_inlined
def add(card: int, to: Pile, copies: int = 1) -> None:
    """Bring new cards into the game, for all to see."""
    if not 0 <= card < to.kinds:
        raise InputError("That number is no card. If it may be NONE, test it first.")
    if copies <= 0:
        return
    if not reserve(to, copies):
        raise InputError(TOO_MANY_CARDS)
    cards, start, word = cards_in(to), to.size, card | to.everyone
    to.size, to.has_new_cards = start + copies, True
    for index in range(start, start + copies):
        cards[index] = word


def remove(card: int, source: Pile) -> None:
    """Take a card of this kind out of the game, for all to see."""
    take_kind(card, source, source.everyone)


def fill(deck: Pile, cards: Any) -> None:
    """Add every copy of the sheet's cards, and shuffle: `fill(state.deck, state.cards)`."""
    for card in range(len(cards)):
        add(card, deck, cards[card].copies)
    shuffle(deck)


def fill_decks(decks: Array[Pile], cards: Any) -> None:
    """Like `fill`, for `piles(Level)`: each card goes to the deck that its column names, if any."""
    for deck in range(len(decks)):
        total = 0
        for card in range(len(cards)):
            total += cards[card].copies if cards[card]._deck == deck else 0
        reserve(decks[deck], total)  # at once, so that the store is left without gaps
        for card in range(len(cards)):
            if cards[card]._deck == deck:
                add(card, decks[deck], cards[card].copies)
        shuffle(decks[deck])


@not_inlined
def gather(deck: Pile) -> None:
    """Put the cards of all piles back into this one, and shuffle."""
    log_piles(BEFORE, deck, deck)
    other = next_pile(deck)
    while not is_same_pile(other, deck):
        if other.size:
            move_top_cards(other, deck, other.size)
        other = next_pile(other)
    show_all(deck, deck.everyone)
    log_piles(GATHERED, deck, deck)
    shuffle(deck)


@not_inlined
def shuffle(pile: Pile) -> None:
    """Nobody knows a face-down pile's cards after this."""
    log_piles(BEFORE, pile, pile)
    chance, rng = record_at_offset(pile, -pile.state_offset, State).chance, local(Rng)
    rng.position = chance.position  # a local one stays in a register
    shuffle_first(rng, cards_in(pile), pile.size)
    chance.position = rng.position
    if not pile.viewers:
        forget_order(pile)
    log_piles(SHUFFLED, pile, pile)


def move(card: int, source: Pile, to: Pile, bottom: bool = False) -> None:
    """Move a card of this kind to the top of another pile, or to its bottom."""
    move_to_top(card, source, to)
    if bottom:
        sink_top_card(to, to.size - 1)


def move_to_top(kind: int, source: Pile, to: Pile) -> None:
    if unlikely(not try_simple_move(kind, source, to)):
        move_in_any_case(kind, source, to)


@not_inlined
def move_in_any_case(kind: int, source: Pile, to: Pile) -> None:
    put_on_top(to, take_kind(kind, source, to.viewers))


@not_inlined
def try_simple_move(kind: int, source: Pile, to: Pile) -> bool:
    """The usual case, in which all see the card and learn nothing else. False in any other."""
    cards, size, everyone = cards_in(source), source.size, source.everyone
    is_seen_by_all = source.viewers != 0 and source.viewers | to.viewers == everyone
    if unlikely(not is_seen_by_all or size > MAX_MATCH_BITS or to.size >= to.capacity):
        return False
    copies = match_bits(cards, size, KIND, kind)
    if unlikely(copies == 0):
        return False
    topmost = highest_bit(copies)
    if source.is_hand:
        if not all_match_first(source, ~KIND):
            if match_bits(cards, size, ~BATCH, cards[topmost] & ~BATCH) != copies:
                return False  # some seat knows one copy and not another
            if source.has_new_cards and not all_match_first(source, BATCH):
                return False
        source.has_new_cards = False
    put_in_reserved_space(to, take_out(source, topmost) | everyone)
    return True


def all_match_first(pile: Pile, mask: int) -> bool:
    cards = cards_in(pile)
    return match_bits(cards, pile.size, mask, cards[0] & mask) == (1 << pile.size) - 1


@not_inlined
def insert(card: int, source: Pile, to: Pile, depth: int, by: int = NONE) -> None:
    """Move a card of this kind into a pile, under `depth` others.

    With `by`, only that seat sees where it goes, and the others lose track of a face-down pile.
    """
    shown_to = to.everyone if by == NONE else FIRST_SEAT << by & to.everyone
    move_to_top(card, source, to)
    if not 0 <= depth < to.size:
        raise InputError("The pile is not so deep. The depth goes from 0 to len(pile).")
    sink_top_card(to, depth)
    if not to.viewers and shown_to != to.everyone and to.size > 1:
        merge_into_one_batch(to, to.everyone & ~shown_to)


@not_inlined
def take_kind(kind: int, source: Pile, shown_to: int) -> int:
    before_showing(source)
    index = best_known_copy(source, kind)
    if index < 0:
        raise InputError(NO_SUCH_CARD)
    if not source.viewers:
        merge_into_one_batch(source, 0)
    card = take_without_position(source, index, shown_to)
    if not source.viewers:
        forget_order(source)
    return card


@not_inlined
def move_at(place: int, source: Pile, to: Pile, bottom: bool = False) -> int:
    """Move the card at a place, where 0 is the bottom and -1 the top. Returns its kind."""
    index = checked_index(source, place)
    kind: int = cards_in(source)[index] & KIND
    if source.is_hand:
        move_to_top(kind, source, to)
    else:
        put_on_top(to, take_out(source, index))
    if bottom:
        sink_top_card(to, to.size - 1)
    return kind


@not_inlined
def draw_up_to(source: Pile, to: Pile, count: int, refill: Pile | None = None) -> int:
    """Move top cards for as long as there are any. Returns how many.

    When `source` is empty and a card is wanted, `refill` is shuffled to make a new one.
    """
    drawn = 0
    while drawn < count:
        if refill is not None and source.size == 0:
            move_all(refill, source)
            shuffle(source)
        if source.size == 0:
            break
        log_piles(BEFORE, source, to)
        if source.is_hand or is_same_pile(source, to):
            move_at(-1, source, to)
            drawn += 1
        else:
            available = min(count - drawn, source.size)
            move_top_cards(source, to, available)
            drawn += available
        log_piles(DRAWN, source, to)
    return drawn


def move_top_cards(source: Pile, to: Pile, count: int) -> None:
    """As if one by one, so their order is reversed."""
    if unlikely(not reserve(to, count)):
        for _ in range(count):
            put_on_top(to, take_top(source))
        return
    cards, others = cards_in(source), cards_in(to)
    top, start, viewers = source.size - 1, to.size, to.viewers
    source.size, to.size, to.has_new_cards = top + 1 - count, start + count, True
    for index in range(count):
        others[start + index] = cards[top - index] | viewers


def draw(source: Pile, to: Pile, count: int = 1, refill: Pile | None = None) -> int:
    """Move the top card, or `count` of them. Returns the kind of the last."""
    if count == 1 and source.size and not source.is_hand:
        log_piles(BEFORE, source, to)
        card = take_top(source)
        put_on_top(to, card)
        log_piles(DRAWN, source, to)
        return card & KIND
    if draw_up_to(source, to, count, refill) < count:
        raise InputError(
            "A card is drawn from an empty pile. Test len(pile) first, give draw a refill, or "
            "use draw_up_to."
        )
    return to[-1] if count > 0 else NONE


def deal(source: Pile, hands: Array[Pile], count: int = 1) -> None:
    """Give each seat so many cards."""
    for seat in range(len(hands)):
        draw(source, hands[seat], count)


@not_inlined
def move_all(source: Pile, to: Pile) -> None:
    """Put a whole pile on top of another, in its order."""
    if is_same_pile(source, to):
        return
    log_piles(BEFORE, source, to)
    prepare_to_leave(source, to)
    count = source.size
    if unlikely(not reserve(to, count)):
        for _ in range(count):
            put_on_top(to, take_out(source, 0))
    else:
        start = to.size
        source.size, to.size, to.has_new_cards = 0, start + count, True
        copy_words(cards_in(to), start, cards_in(source), count, ALL_BITS, to.viewers)
    log_piles(MOVED_WHOLE, source, to)


def prepare_to_leave(source: Pile, to: Pile) -> None:
    if source.is_hand and not to.viewers and source.size > 1:
        # Only its owner knows the order.
        merge_into_one_batch(source, source.everyone & ~source.viewers)
    else:
        before_showing(source)


@not_inlined
def swap(one: Pile, other: Pile) -> None:
    """Exchange the cards of two piles. What a seat had seen, it still knows."""
    log_piles(BEFORE, one, other)
    prepare_to_leave(one, other)
    prepare_to_leave(other, one)
    exchange_segments(one, other)
    show_all(one, one.viewers)
    show_all(other, other.viewers)
    log_piles(SWAPPED, one, other)


def pass_on(hands: Array[Pile], backwards: bool = False) -> None:
    """Each seat hands its whole pile to the next seat, or to the one before."""
    log_piles(BEFORE, hands[0], hands[0])
    for seat in range(len(hands)):
        before_showing(hands[seat])
    for seat in range(1, len(hands)):
        exchange_segments(hands[0], hands[len(hands) - seat if backwards else seat])
    for seat in range(len(hands)):
        show_all(hands[seat], hands[seat].viewers)
    log_piles(PASSED_ON, hands[0], hands[len(hands) - 1 if backwards else 1 % len(hands)])


def show_all(pile: Pile, seats: int) -> None:
    cards = cards_in(pile)
    copy_words(cards, 0, cards, pile.size, ALL_BITS, seats)


@not_inlined
def reveal(pile: Pile, to: int = NONE, card: int = NONE, top: int = NONE) -> None:
    """Show a pile to one seat, or to all. With `card`, one of that kind; with `top`, so many."""
    seats = pile.everyone if to == NONE else FIRST_SEAT << to & pile.everyone
    log_piles(BEFORE, pile, pile)
    cards = cards_in(pile)
    before_showing(pile)
    if card != NONE:
        show_one(pile, card, seats)
    elif top != NONE and pile.is_hand:
        raise InputError("To others, a hand has no top. Reveal all of it, or a card= of it.")
    else:
        for index in range(0 if top == NONE else max(pile.size - top, 0), pile.size):
            cards[index] |= seats
    log_piles(REVEALED, pile, pile)


def show_one(pile: Pile, kind: int, seats: int) -> None:
    cards, shown = cards_in(pile), best_known_copy(pile, kind)
    if shown < 0:
        raise InputError(NO_SUCH_CARD)
    if not pile.viewers:
        raise InputError("A face-down pile is shown from its top=, or whole.")
    for index in range(pile.size):
        if cards[index] & KIND == kind:
            seats &= ~cards[index]  # it may be the very card that they knew of
    cards[shown] |= seats


@not_inlined
def show_card(pile: Pile, index: int, kind: int, seat: int) -> None:
    """Show a seat the card that its question is about. In a hand, the place does not matter."""
    if pile.is_hand:
        if kind in pile:
            reveal(pile, seat, kind)
    elif -pile.size <= index < pile.size and pile[index] == kind:
        cards_in(pile)[checked_index(pile, index)] |= FIRST_SEAT << seat
