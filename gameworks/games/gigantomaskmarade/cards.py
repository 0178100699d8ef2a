"""What the cards do."""

from gameworks.games.gigantomaskmarade.names import DIE_FACES, NO_CARD, Card, Decision, Event
from gameworks.games.gigantomaskmarade.pieces import (
    BY_OWN_CARD,
    BY_SIX,
    by_card,
    gain,
    kick_others_home,
    lose,
    send,
    steal,
    take_mask,
)
from gameworks.games.gigantomaskmarade.state import State
from gameworks.kit import ask, next_seat, tell


def take_effect(state: State, lander: int, effect: int) -> None:
    masked = state.mask == lander
    if effect == Card.MASQUE:
        take_mask(state, lander)
        gain(state, lander, BY_OWN_CARD)
    elif effect == Card.TRAMPOLINE:
        ask(state, lander, Decision.TARGET)
    elif effect == Card.DESERT:
        send(state, lander, state.tables.desert)
        if not masked:
            lose(state, lander, 1)
    elif effect == Card.DE:
        roll(state, lander)
    elif effect == Card.POUSS1:
        pouss1(state, lander)
    elif effect == Card.ECHANGE:
        echange(state, lander)
    elif effect == Card.DOR2BOU:
        tell(state, Event.SILENCE, lander)
        state.silence = state.players
    elif effect == Card.AIE_AIE:
        lose(state, lander, state.settings.aie_aie_loss)
    elif effect == Card.PAUSE_PIPI:
        send(state, lander, state.tables.pause_pipi)
        state.must_miss[lander] = not masked
    elif effect == Card.BOKADO:
        bokado(state, lander)
    elif effect == Card.POUSSISKOP:
        start_peeking(state, lander, 2)
    elif effect == Card.RENDEZ_VOUS or effect == Card.MEZON:
        for seat in range(state.players):
            if seat != state.mask:
                home = effect == Card.MEZON
                send(state, seat, state.house[seat] if home else state.tables.rendez_vous)


def roll(state: State, seat: int) -> None:
    state.roll = 1 + state.chance.below(DIE_FACES)
    tell(state, Event.ROLL, seat, state.roll)
    if state.roll == DIE_FACES:
        gain(state, seat, BY_SIX)
    ask(state, seat, Decision.MOVE)


def trampoline(state: State, lander: int, victim: int) -> None:
    """Jump onto another chick and steal a piece. The mask stays where it is."""
    tell(state, Event.JUMP, lander, victim, state.square[victim])
    state.square[lander] = state.square[victim]
    steal(state, thief=lander, victim=victim)
    if state.mask == lander and not state.over:
        kick_others_home(state, lander)


def pouss1(state: State, lander: int) -> None:
    square = state.square[lander]
    tell(state, Event.KEEP, lander)
    state.hand[lander] += 1
    state.pouss1_taken += 1
    state.card[square] = NO_CARD
    state.with_card.discard(square)
    ask(state, lander, Decision.NUDGE)


def echange(state: State, lander: int) -> None:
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


def bokado(state: State, lander: int) -> None:
    seat = lander
    for _ in range(state.players):
        gain(state, seat, by_card(seat, lander))
        if state.over and state.settings.rulings.bokado_finish == "lander_first":
            return
        seat = next_seat(state, seat)


def start_peeking(state: State, seat: int, count: int) -> None:
    state.peeks_left = min(count, len(state.face_down))
    state.last_peek = -1
    if state.peeks_left:
        ask(state, seat, Decision.PEEK)


def peek(state: State, seat: int, square: int) -> None:
    tell(state, Event.PEEK, seat, square, state.card[square])
    show(state, seat, square)
    state.last_peek = square
    state.peeks_left -= 1
    if state.peeks_left:
        ask(state, seat, Decision.PEEK)


def show(state: State, seat: int, square: int) -> None:
    if state.chance.random() < state.settings.people.recall[seat]:
        state.glimpsed[seat].add(square)


def hide_masque(state: State, lander: int) -> None:
    """Turn the Masque face down and swap it with a card drawn by lot, for all to see."""
    here = there = state.square[lander]
    state.with_card.discard(here)
    any_card = state.settings.rulings.masque_swap == "any_card"
    others = state.with_card if any_card else state.face_down
    if len(others):
        there = others[state.chance.below(len(others))]
    state.with_card.add(here)

    state.card[here], state.card[there] = state.card[there], Card.MASQUE
    if there in state.face_down:
        state.face_down.add(here)
    state.face_down.add(there)
    tell(state, Event.HIDE_MASQUE, lander, there)
    for seat in range(state.players):
        glimpsed = state.glimpsed[seat]
        glimpsed.discard(here)
        if there in glimpsed:  # what a seat knows of the other card moves with it
            glimpsed.add(here)
        glimpsed.discard(there)
        show(state, seat, there)
