"""Giving tokens and grabbing monkeys, which the rounds of all colours share."""

from gameworks.games.blackout.names import MAX_PLAYERS, TICK_MS, TICKS, Action, Event
from gameworks.games.blackout.state import State
from gameworks.kit import ask, best_score_wins, tell


def blackout(state: State, seat: int, cause: int, detail: int = 0) -> None:
    """A token for a seat that erred alone."""
    give_token(state, seat, cause, detail)
    if state.score[seat] >= state.settings.token_limit:
        best_score_wins(state, lowest=True)


def blackout_together(state: State, seats: int, cause: int) -> None:
    """A token for each seat whose bit is set. All are handed out before the game can end."""
    most = 0
    for seat in range(MAX_PLAYERS):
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
        tell(state, Event.TOKEN, seat, state.score[seat])


def ask_together(state: State, first: int, decision: int) -> None:
    """Open a moment at which several seats act. They are asked in order, and in secret."""
    state.movers = 0
    ask(state, first, decision)


def grab(state: State, seat: int, action: int) -> None:
    if action != Action.HOLD:
        state.movers |= 1 << seat
        state.grab_ticks[seat] = action
        tell(state, Event.GRAB, seat, action * TICK_MS)


def share_out_monkeys(state: State) -> int:
    """The seats that get a monkey, a bit for each. There is one too few for everybody."""
    grabbers = state.movers
    if grabbers:
        state.monkey_taken = True
    return grabbers ^ 1 << slowest(state) if grabbers == everybody(state) else grabbers


def race(state: State, cause: int) -> None:
    blackout_together(state, everybody(state) ^ share_out_monkeys(state), cause)


def everybody(state: State) -> int:
    return (1 << state.players) - 1


def slowest(state: State) -> int:
    last, latest = 0, -2.0 * TICKS
    for seat in range(state.players):
        edge = state.tables.placer_edge if seat == state.placer else 0
        # A fraction of a tick, drawn by lot, orders equal times.
        time = state.grab_ticks[seat] - edge + state.chance.random()
        last, latest = seat if time > latest else last, max(time, latest)
    return last


def most_tokens(state: State) -> int:
    """The youngest among equals."""
    worst, most = 0, -1
    for rank in range(state.players):
        seat = state.by_age[rank]
        worst, most = seat if state.score[seat] > most else worst, max(state.score[seat], most)
    return worst


def make_placer(state: State, seat: int) -> None:
    if seat != state.placer and state.players < MAX_PLAYERS:
        tell(state, Event.PLACE, seat)
    state.placer = seat
