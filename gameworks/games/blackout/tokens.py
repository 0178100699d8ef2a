"""Tokens and monkeys, which every colour of square deals in."""

from gameworks.games.blackout.names import MAX_PLAYERS, TICK_MS, Action, Event
from gameworks.games.blackout.state import State
from gameworks.kit import best_score_wins, tell


def blackout(state: State, seat: int, cause: int, detail: int = 0) -> None:
    """A token for a seat that erred alone."""
    give_token(state, seat, cause, detail)
    if state.score[seat] >= state.settings.token_limit:
        best_score_wins(state, lowest=True)


def blackout_together(state: State, seats: int, cause: int) -> None:
    """A token for each seat whose bit is set. All are handed out before the game can end."""
    most = 0
    for seat in range(state.players):
        if seats >> seat & 1:
            give_token(state, seat, cause, 0)
            most = max(most, state.score[seat])
    if most >= state.settings.token_limit:
        best_score_wins(state, lowest=True)


def give_token(state: State, seat: int, cause: int, detail: int) -> None:
    tell(state, cause, seat, detail)
    if state.pardons[seat]:
        tell(state, Event.PARDON, seat)
        state.pardons[seat] -= 1
    else:
        state.score[seat] += 1
        state.tokens[cause] += 1


def grab(state: State, seat: int, action: int) -> None:
    state.answers[seat] = action
    if action != Action.HOLD:
        tell(state, Event.GRAB, seat, action * TICK_MS)


def share_out_monkeys(state: State) -> int:
    """The seats that get a monkey, a bit for each. There is one too few for everybody."""
    grabbers = 0
    for seat in range(state.players):
        grabbers |= (state.answers[seat] != Action.HOLD) << seat
    if grabbers:
        state.monkey_taken = True
    return grabbers ^ 1 << slowest(state) if grabbers == everybody(state) else grabbers


def race(state: State, cause: int) -> None:
    blackout_together(state, everybody(state) ^ share_out_monkeys(state), cause)


def everybody(state: State) -> int:
    return (1 << state.players) - 1


def slowest(state: State) -> int:
    last, latest = 0, -2.0 * Action.HOLD
    for seat in range(state.players):
        edge = state.tables.placer_edge if seat == state.placer else 0
        # A fraction of a tick, drawn by lot, orders equal times.
        time = state.answers[seat] - edge + state.chance.random()
        if time > latest:
            last, latest = seat, time
    return last


def most_tokens(state: State) -> int:
    """The youngest among equals."""
    worst = state.by_age[0]
    for rank in range(1, state.players):
        seat = state.by_age[rank]
        if state.score[seat] > state.score[worst]:
            worst = seat
    return worst


def make_placer(state: State, seat: int) -> None:
    state.placer = seat
    if state.players < MAX_PLAYERS:
        tell(state, Event.PLACE, seat)
