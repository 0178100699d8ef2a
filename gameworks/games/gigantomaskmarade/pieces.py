"""Gaining and losing pieces and the mask, and moving chicks about."""

from gameworks.games.gigantomaskmarade.names import Event
from gameworks.games.gigantomaskmarade.settings import Settings
from gameworks.games.gigantomaskmarade.state import State
from gameworks.kit import tell, win

# The ways to gain a piece. A seat's own card is one that it landed on.
BY_OWN_CARD, BY_RIVALS_CARD, BY_SIX, BY_THEFT = range(4)


def by_card(seat: int, lander: int) -> int:
    return BY_OWN_CARD if seat == lander else BY_RIVALS_CARD


def gives_the_head(settings: Settings, way: int) -> bool:
    if settings.rulings.head_from == "any_draw":
        return way != BY_THEFT
    if settings.rulings.head_from == "card_only":
        return way in (BY_OWN_CARD, BY_RIVALS_CARD)
    if settings.rulings.head_from == "own_landing":
        return way == BY_OWN_CARD
    return True


def gain(state: State, seat: int, way: int) -> None:
    is_head = state.pieces[seat] == state.settings.pieces_to_win - 1
    if is_head and not gives_the_head(state.settings, way):
        tell(state, Event.NO_HEAD, seat)
        return
    state.pieces[seat] += 1
    if way != BY_THEFT:
        tell(state, Event.DRAW, seat)
    if is_head:
        win(state, seat)


def steal(state: State, thief: int, victim: int) -> None:
    if state.pieces[victim] == 0:
        tell(state, Event.NOTHING_TO_STEAL, thief, victim)
        return
    tell(state, Event.STEAL, thief, victim)
    state.pieces[victim] -= 1
    gain(state, thief, BY_THEFT)


def lose(state: State, seat: int, count: int) -> None:
    lost = min(count, state.pieces[seat])
    tell(state, Event.LOSE, seat, lost)
    state.pieces[seat] -= lost


def take_mask(state: State, seat: int) -> None:
    if state.mask != seat:
        tell(state, Event.TAKE_MASK, seat)
        state.mask = seat
        state.mask_changes += 1
        state.must_miss[seat] = False


def send(state: State, seat: int, square: int) -> None:
    """Put a chick somewhere. This is no landing: it sets nothing off."""
    tell(state, Event.SENT, seat, square)
    state.square[seat] = square


def kick_others_home(state: State, kicker: int) -> None:
    for seat in range(state.players):
        if state.square[seat] == state.square[kicker] and seat != kicker:
            tell(state, Event.KICK, kicker, seat)
            state.square[seat] = state.house[seat]
