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
from gameworks.kit.piles.pile import (
    FIRST_SEAT,
    KIND,
    Pile,
    cards_in,
    checked_place,
    make_room,
    next_pile,
    put_in,
    take_out,
)
from gameworks.kit.primitives import not_inlined, record_at_offset
from gameworks.kit.state import State


@not_inlined
def add(card: int, to: Pile, copies: int = 1) -> None:
    """Bring new cards into the game, for all to see."""
    if not 0 <= card < to.kinds:
        raise InputError("That number is no card. If it may be NONE, test it first.")
    for _ in range(copies):
        put_in(to, card | to.everyone)


def remove(card: int, source: Pile) -> None:
    """Take a card of this kind out of the game, for all to see."""
    take_kind(card, source, source.everyone)


def fill(deck: Pile, cards: Any) -> None:
    """Add every copy of the sheet's cards, and shuffle: `fill(state.deck, state.cards)`."""
    for card in range(len(cards)):
        add(card, deck, cards[card].copies)
    shuffle(deck)


@not_inlined
def gather(deck: Pile) -> None:
    """Put the cards of all piles back into this one, and shuffle."""
    other = next_pile(deck)
    while other.home != deck.home:
        while other.size:
            put_in(deck, take_out(other, other.size - 1))
        other = next_pile(other)
    cards = cards_in(deck)
    for place in range(deck.size):
        cards[place] |= deck.everyone
    shuffle(deck)


@not_inlined
def shuffle(pile: Pile) -> None:
    """Nobody knows a face-down pile's cards after this."""
    record_at_offset(pile, -pile.home, State).chance.shuffle(cards_in(pile), pile.size)
    if not pile.audience:
        forget_order(pile)


@not_inlined
def move(card: int, source: Pile, to: Pile, bottom: bool = False) -> None:
    """Move a card of this kind to the top of another pile, or to its bottom."""
    put_in(to, take_kind(card, source, to.audience), bottom)


@not_inlined
def insert(card: int, source: Pile, to: Pile, depth: int, by: int = NONE) -> None:
    """Move a card of this kind into a pile, under `depth` others.

    With `by`, only that seat sees where it goes, and the others lose track of a face-down pile.
    """
    watchers = to.everyone if by == NONE else FIRST_SEAT << by & to.everyone
    put_in(to, take_kind(card, source, to.audience))
    if not 0 <= depth < to.size:
        raise InputError("The pile is not so deep. The depth goes from 0 to len(pile).")
    cards = cards_in(to)
    for place in range(to.size - 1, to.size - 1 - depth, -1):
        cards[place], cards[place - 1] = cards[place - 1], cards[place]
    if not to.audience and watchers != to.everyone and to.size > 1:
        merge_into_one_batch(to, to.everyone & ~watchers)


@not_inlined
def take_kind(kind: int, source: Pile, watchers: int) -> int:
    before_showing(source)
    place = best_known_copy(source, kind)
    if place < 0:
        raise InputError("The pile holds no such card. Test `card in pile` first.")
    if source.audience == source.everyone:
        return take_out(source, place)
    if not source.audience:
        merge_into_one_batch(source, 0)
    card = take_without_position(source, place, watchers)
    if not source.audience:
        forget_order(source)
    return card


@not_inlined
def move_at(place: int, source: Pile, to: Pile, bottom: bool = False) -> int:
    """Move the card at a place, where 0 is the bottom and -1 the top. Returns its kind."""
    place = checked_place(source, place)
    kind: int = cards_in(source)[place] & KIND
    if source.is_hand:
        move(kind, source, to, bottom)
    else:
        put_in(to, take_out(source, place), bottom)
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
        if source.is_hand or source.home == to.home:
            move_at(-1, source, to)
            drawn += 1
        else:
            drawn += draw_some(source, to, min(count - drawn, source.size))
    return drawn


def draw_some(source: Pile, to: Pile, count: int) -> int:
    make_room(to, count)
    cards, others = cards_in(source), cards_in(to)
    top, start, audience = source.size - 1, to.size, to.audience
    for place in range(count):
        others[start + place], cards[top - place] = cards[top - place] | audience, 0
    source.size, to.size = top + 1 - count, start + count
    return count


def draw(source: Pile, to: Pile, count: int = 1, refill: Pile | None = None) -> int:
    """Move the top card, or `count` of them. Returns the kind of the last."""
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
    if source.home == to.home:
        return
    prepare_to_leave(source, to)
    make_room(to, source.size)
    cards, others, start, audience = cards_in(source), cards_in(to), to.size, to.audience
    for place in range(source.size):
        others[start + place], cards[place] = cards[place] | audience, 0
    to.size, source.size = start + source.size, 0


def prepare_to_leave(source: Pile, to: Pile) -> None:
    if source.is_hand and not to.audience and source.size > 1:
        merge_into_one_batch(
            source, source.everyone & ~source.audience
        )  # only its owner knows the order
    else:
        before_showing(source)


@not_inlined
def swap(one: Pile, other: Pile) -> None:
    """Exchange the cards of two piles. What a seat had seen, it still knows."""
    prepare_to_leave(one, other)
    prepare_to_leave(other, one)
    exchange(one, other)
    show_all(one, one.audience)
    show_all(other, other.audience)


@not_inlined
def exchange(one: Pile, other: Pile) -> None:
    make_room(one, other.size - one.size)
    make_room(other, one.size - other.size)
    first, second = cards_in(one), cards_in(other)
    for place in range(max(one.size, other.size)):
        first[place], second[place] = second[place], first[place]
    one.size, other.size = other.size, one.size


def pass_on(hands: Array[Pile], backwards: bool = False) -> None:
    """Each seat hands its whole pile to the next seat, or to the one before."""
    for seat in range(len(hands)):
        before_showing(hands[seat])
    for seat in range(1, len(hands)):
        exchange(hands[0], hands[-seat if backwards else seat])
    for seat in range(len(hands)):
        show_all(hands[seat], hands[seat].audience)


def show_all(pile: Pile, seats: int) -> None:
    cards = cards_in(pile)
    for place in range(pile.size):
        cards[place] |= seats


@not_inlined
def reveal(pile: Pile, to: int = NONE, card: int = NONE, top: int = NONE) -> None:
    """Show a pile to one seat, or to all. With `card`, one of that kind; with `top`, so many."""
    seats = pile.everyone if to == NONE else FIRST_SEAT << to & pile.everyone
    cards = cards_in(pile)
    before_showing(pile)
    if card != NONE:
        show_one(pile, card, seats)
    elif top != NONE and pile.is_hand:
        raise InputError("To others, a hand has no top. Reveal all of it, or a card= of it.")
    else:
        for place in range(0 if top == NONE else max(pile.size - top, 0), pile.size):
            cards[place] |= seats


def show_one(pile: Pile, kind: int, seats: int) -> None:
    cards, shown = cards_in(pile), best_known_copy(pile, kind)
    if shown < 0:
        raise InputError("The pile holds no such card. Test `card in pile` first.")
    if not pile.audience:
        raise InputError("A face-down pile is shown from its top=, or whole.")
    for place in range(pile.size):
        if cards[place] & KIND == kind:
            seats &= ~cards[place]  # it may be the very card that they knew of
    cards[shown] |= seats


@not_inlined
def show_card(pile: Pile, place: int, kind: int, seat: int) -> None:
    """Show a seat the card that its question is about. In a hand, the place does not matter."""
    if pile.is_hand:
        if kind in pile:
            reveal(pile, seat, kind)
    elif -pile.size <= place < pile.size and pile[place] == kind:
        cards_in(pile)[checked_place(pile, place)] |= FIRST_SEAT << seat
