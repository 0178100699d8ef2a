"""What a seat may do. Each function, or the one that it returns, fills `legal`."""

from collections.abc import Callable

from gameworks.games.blackout.names import MAX_PLAYERS, Action
from gameworks.games.blackout.state import State
from gameworks.kit import Legal


def one_of(*actions: int) -> Callable[[State, Legal], None]:
    def offer(state: State, legal: Legal) -> None:
        for action in actions:
            legal.add(action)

    return offer


def between(first: int, last: int) -> Callable[[State, Legal], None]:
    def offer(state: State, legal: Legal) -> None:
        legal.add_range(first, last + 1 - first)

    return offer


grab_or_hold = between(Action.TICK, Action.HOLD)
right_or_wrong = one_of(Action.CORRECT, Action.WRONG)
ways_to_answer = one_of(Action.CORRECT, *range(Action.NO_MONKEY, Action.SLIP + 1))


def ways_to_ask(state: State, legal: Legal) -> None:
    legal.add(Action.CORRECT)
    legal.add(Action.WRONG_NAME)
    legal.add(Action.SLIP)
    if state.speakers > 1:
        legal.add(Action.REPEAT)


def yet_to_speak(state: State, legal: Legal) -> None:
    legal.add_range(Action.SEAT, state.players)
    for seat in range(MAX_PLAYERS):
        if state.has_spoken >> seat & 1:
            legal.discard(Action.SEAT + seat)


def other_seats(state: State, legal: Legal) -> None:
    legal.add_range(Action.SEAT, state.players)
    legal.discard(Action.SEAT + state.seat)
