"""What the cards do: one function for each.

A card that asks its lander something is called a second time, with the answer.
"""

from collections.abc import Callable

from gameworks.games.gigantomaskmarade.moves import move, needs_a_tunnel, roll
from gameworks.games.gigantomaskmarade.names import NO_CARD, Action, Card, Decision, Event
from gameworks.games.gigantomaskmarade.peeking import start_peeking
from gameworks.games.gigantomaskmarade.pieces import (
    BY_OWN_CARD,
    by_card,
    gain,
    kick_others_home,
    lose,
    send,
    steal,
    take_mask,
)
from gameworks.games.gigantomaskmarade.state import State
from gameworks.kit import NONE, Legal, Seat, ask, next_seat, tell


def masque(state: State, lander: Seat) -> None:
    take_mask(state, lander)
    gain(state, lander, BY_OWN_CARD)


def trampoline(state: State, lander: Seat, answer: int = NONE) -> None:
    """Jump onto another chick and steal a piece. The mask stays where it is."""
    if answer == NONE:
        ask(state, lander, Decision.TARGET)
        return
    victim = answer - Action.SEAT
    tell(state, Event.JUMP, lander, victim, state.square[victim])
    state.square[lander] = state.square[victim]
    steal(state, thief=lander, victim=victim)
    if state.mask == lander and not state.over:
        kick_others_home(state, lander)


def other_seats(state: State, legal: Legal) -> None:
    legal.add_range(Action.SEAT, state.players)
    legal.discard(Action.SEAT + state.seat)


def desert(state: State, lander: Seat) -> None:
    send(state, lander, state.tables.desert)
    if lander != state.mask:
        lose(state, lander, 1)


def pouss1(state: State, lander: Seat, answer: int = NONE) -> None:
    """Keep the card, or spend it at once on one more step."""
    if answer == NONE:
        tell(state, Event.KEEP, lander)
        state.hand[lander] += 1
        state.pouss1_taken += 1
        state.card[state.square[lander]] = NO_CARD
        state.with_card.discard(state.square[lander])
        ask(state, lander, Decision.NUDGE)
    elif answer != Action.STAY:
        if needs_a_tunnel(state.tables, state.square[lander], answer, 1, 0):
            tell(state, Event.TUNNEL, lander)
        move(state, lander, answer, pouss1_spent=1)


def one_step_or_none(state: State, legal: Legal) -> None:
    legal.update(state.tables.reach[1][state.square[state.seat]])
    legal.add(Action.STAY)


def echange(state: State, lander: Seat) -> None:
    """Deal the houses in use out again. The mask goes with its wearer's house."""
    masked_house = state.house[state.mask]
    state.chance.shuffle(state.house, state.players)
    heir = 0
    for seat in range(state.players):
        tell(state, Event.NEW_HOUSE, seat, state.house[seat])
        state.square[seat] = state.house[seat]
        if state.house[seat] == masked_house:
            heir = seat
    take_mask(state, heir)
    gain(state, heir, by_card(heir, lander))


def dor2bou(state: State, lander: Seat) -> None:
    tell(state, Event.SILENCE, lander)
    state.silence = state.players


def aie_aie(state: State, lander: Seat) -> None:
    lose(state, lander, state.settings.aie_aie_loss)


def pause_pipi(state: State, lander: Seat) -> None:
    send(state, lander, state.tables.pause_pipi)
    state.must_miss[lander] = lander != state.mask


def rendez_vous(state: State, lander: Seat) -> None:
    for seat in range(state.players):
        if seat != state.mask:
            send(state, seat, state.tables.rendez_vous)


def bokado(state: State, lander: Seat) -> None:
    seat = lander
    for _ in range(state.players):
        gain(state, seat, by_card(seat, lander))
        if state.over and state.settings.rulings.bokado_finish == "lander_first":
            return
        seat = next_seat(state, seat)


def poussiskop(state: State, lander: Seat) -> None:
    start_peeking(state, lander, 2)


def mezon(state: State, lander: Seat) -> None:
    for seat in range(state.players):
        if seat != state.mask:
            send(state, seat, state.house[seat])


def blank(state: State, lander: Seat) -> None:
    pass


EFFECTS: dict[int, Callable[[State, Seat], None]] = {
    Card.MASQUE: masque,
    Card.TRAMPOLINE: trampoline,
    Card.DESERT: desert,
    Card.DE: roll,
    Card.POUSS1: pouss1,
    Card.ECHANGE: echange,
    Card.DOR2BOU: dor2bou,
    Card.AIE_AIE: aie_aie,
    Card.PAUSE_PIPI: pause_pipi,
    Card.RENDEZ_VOUS: rendez_vous,
    Card.BOKADO: bokado,
    Card.POUSSISKOP: poussiskop,
    Card.MEZON: mezon,
    Card.BLANK: blank,
}
