"""A market: cards that lie face up, and are replaced from a deck."""

from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.annotations import FieldSpec, array
from gameworks.kit.names import NONE, checked_count
from gameworks.kit.piles.knowledge import best_known_copy
from gameworks.kit.piles.moves import NO_SUCH_CARD, move_all, shuffle
from gameworks.kit.piles.pile import KIND, MAX_ROOM, PILE_BYTES, Pile
from gameworks.kit.piles.store import put_on_top, sink_top_card, take_out, take_top
from gameworks.kit.primitives import not_inlined, record_at_offset
from gameworks.kit.state import State, tell

Market = Pile
"""The type of a field that is declared with `market`. It can be used as any face-up pile."""

# Events in the log, with the market's offset in the state, and the card.
OFFERED, TAKEN = -53, -54


def market(by: Any = None, *, face_up: int, deck: str = "") -> Any:
    """`face_up` cards, which are replaced from the face-down pile that holds the same cards.

    If there are several, `deck` names its field. `market(Level, face_up=4)` declares a market for
    each of `piles(Level)`.
    """
    if not checked_count("market", face_up, MAX_ROOM):
        raise InputError("A market needs face_up=1 or more.")
    each = FieldSpec() if by is None else array(by)
    return FieldSpec(each.shape, axes=each.axes, seen_by="all", room=face_up, deck=deck)


@not_inlined
def refill(market: Pile, discards: Pile | None = None) -> None:
    """Fill the gaps from the deck, while it lasts. `discards` are shuffled to make a new one."""
    if market.piles_to_deck == 0:
        raise InputError("That pile is no market. Declare it with market(face_up=...).")
    deck = record_at_offset(market, market.piles_to_deck * PILE_BYTES, Pile)
    while market.size < market.room:
        if discards is not None and deck.size == 0:
            move_all(discards, deck)
            shuffle(deck)
        if deck.size == 0:
            return
        card = take_top(deck)
        put_on_top(market, card)
        log_card(market, OFFERED, card & KIND)


@not_inlined
def take(card: int, market: Pile, to: Pile | None = None, discards: Pile | None = None) -> None:
    """Move a card to a pile, or out of the game, and `refill` the market in its place."""
    index = best_known_copy(market, card)
    if index == NONE:
        raise InputError(NO_SUCH_CARD)
    taken = take_out(market, index)
    if to is not None:
        put_on_top(to, taken)
    log_card(market, TAKEN, card)
    size = market.size
    refill(market, discards)
    if market.size > size:
        sink_top_card(market, market.size - 1 - index)


def log_card(market: Pile, event: int, card: int) -> None:
    state = record_at_offset(market, -market.state_offset, State)
    tell(state, event, state.seat, market.state_offset, card, 0)
