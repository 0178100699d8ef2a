"""Rolling, and going where the roll leads."""

from gameworks.games.gigantomaskmarade.names import DIE_FACES, Action, Decision, Event
from gameworks.games.gigantomaskmarade.pieces import BY_SIX, gain
from gameworks.games.gigantomaskmarade.state import State
from gameworks.games.gigantomaskmarade.tables import Tables
from gameworks.kit import Legal, Seat, ask, tell


def roll(state: State, seat: Seat) -> None:
    state.roll = 1 + state.chance.below(DIE_FACES)
    tell(state, Event.ROLL, seat, state.roll)
    if state.roll == DIE_FACES:
        gain(state, seat, BY_SIX)
    ask(state, seat, Decision.MOVE)


def within_reach(state: State, legal: Legal) -> None:
    """Each Pouss'1 card in hand can change the roll by one, either way."""
    here, hand = state.square[state.seat], state.hand[state.seat]
    for steps in range(max(state.roll - hand, 1), state.roll + hand + 1):
        legal.update(state.tables.reach[steps][here])
    if state.seat == state.mask or len(legal) == 0:
        legal.add(Action.STAY)


def walk(state: State, seat: Seat, square: int) -> None:
    if square != Action.STAY:
        here, hand = state.square[seat], state.hand[seat]
        spent = pouss1_needed(state.tables, here, square, state.roll, hand)
        if needs_a_tunnel(state.tables, here, square, state.roll, spent):
            tell(state, Event.TUNNEL, seat)
        move(state, seat, square, spent)


def needs_a_tunnel(tables: Tables, here: int, there: int, pips: int, change: int) -> bool:
    longer = tables.on_foot[pips + change][here]
    return there not in longer and there not in tables.on_foot[max(pips - change, 0)][here]


def pouss1_needed(tables: Tables, here: int, there: int, pips: int, hand: int) -> int:
    """The fewest cards that change the roll into one that leads there."""
    for cards in range(hand):
        if there in tables.reach[pips + cards][here]:
            return cards
        if cards < pips and there in tables.reach[pips - cards][here]:
            return cards
    return hand


def move(state: State, seat: Seat, square: int, pouss1_spent: int) -> None:
    """Go to a square. The landing comes next."""
    if pouss1_spent:
        tell(state, Event.SPEND, seat, pouss1_spent)
        state.hand[seat] -= pouss1_spent
    tell(state, Event.LAND, seat, square)
    state.square[seat] = square
    state.arriving = True
