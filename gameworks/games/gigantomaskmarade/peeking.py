"""How seats come to know face-down cards."""

from gameworks.games.gigantomaskmarade.names import Card, Decision, Event
from gameworks.games.gigantomaskmarade.state import State
from gameworks.kit import NONE, Legal, Seat, ask, tell


def start_peeking(state: State, seat: Seat, count: int) -> None:
    state.peeks_left = min(count, len(state.face_down))
    state.last_peek = NONE
    if state.peeks_left:
        ask(state, seat, Decision.PEEK)


def another_face_down_card(state: State, legal: Legal) -> None:
    legal.update(state.face_down)
    if state.last_peek != NONE:
        legal.discard(state.last_peek)


def peek(state: State, seat: Seat, square: int) -> None:
    tell(state, Event.PEEK, seat, square, state.card[square])
    show(state, seat, square)
    state.last_peek = square
    state.peeks_left -= 1
    if state.peeks_left:
        ask(state, seat, Decision.PEEK)


def show(state: State, seat: Seat, square: int) -> None:
    if state.chance.random() < state.settings.people.recall[seat]:
        state.glimpsed[seat].add(square)


def hide_masque(state: State, lander: Seat) -> None:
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
    if there != here and here in state.face_down:
        tell(state, Event.SWAP_UNSEEN, lander, here)
    elif there != here:
        tell(state, Event.SWAP, lander, state.card[here], here)
    for seat in range(state.players):
        glimpsed = state.glimpsed[seat]
        glimpsed.discard(here)
        if there in glimpsed:  # what a seat knows of the other card moves with it
            glimpsed.add(here)
        glimpsed.discard(there)
        show(state, seat, there)
