"""The steps that a turn and the cards are made of."""

from gameworks import kit
from gameworks.games.dominion.state import Event, State
from gameworks.games.dominion.supply import Card
from gameworks.kit import NONE, Pile, Seat

CARDS_FOR_A_POINT = 10  # with Gardens


def is_action(state: State, card: int) -> bool:
    return bool(state.cards[card].type == "action")


def is_treasure(state: State, card: int) -> bool:
    return bool(state.cards[card].type == "treasure")


def is_victory(state: State, card: int) -> bool:
    return bool(state.cards[card].type == "victory")


def can_gain(state: State, card: int, most: int) -> bool:
    return bool(state.supply[card] > 0 and state.cards[card].cost <= most)


def take(state: State, seat: Seat, count: int, to: Pile) -> int:
    """Cards off the seat's deck, for as long as it has any. Returns how many."""
    return kit.draw_up_to(state.deck[seat], to, count, refill=state.discard[seat])


def draw(state: State, seat: Seat, count: int) -> int:
    return take(state, seat, count, state.hand[seat])


def turn_up(state: State, seat: Seat, count: int) -> None:
    take(state, seat, count, state.shown)
    for card in state.shown:
        kit.tell(state, Event.TURNED_UP, seat, card)


def gain(state: State, seat: Seat, card: int, to: Pile) -> None:
    if card != NONE:
        state.supply[card] -= 1
        state.empty_piles += state.supply[card] == 0
        own(state, seat, card, to)


def give(state: State, seat: Seat, card: int, to: Pile) -> None:
    """A gain that the seat does not choose."""
    if state.supply[card]:
        kit.tell(state, Event.GIVEN, seat, card)
        gain(state, seat, card, to)


def own(state: State, seat: Seat, card: int, to: Pile) -> None:
    """A card that is never played fires now, and scores only if it does."""
    kit.add(card, to)
    scores = is_action(state, card) or is_treasure(state, card) or kit.fires(state, card, seat)
    tally(state, seat, card, 1, int(scores))


def trash(state: State, seat: Seat, card: int, source: Pile) -> None:
    if card != NONE:
        kit.remove(card, source)
        all_score = state.scoring[seat][card] == state.owned[seat][card]
        tally(state, seat, card, -1, -1 if all_score else 0)


def tally(state: State, seat: Seat, card: int, owned: int, scoring: int) -> None:
    """Adds to the seat's counts, and keeps its score up to date."""
    state.score[seat] -= garden_points(state, seat)
    state.owned[seat][card] += owned
    state.cards_owned[seat] += owned
    state.scoring[seat][card] += scoring
    state.score[seat] += scoring * state.cards[card].points + garden_points(state, seat)


def garden_points(state: State, seat: Seat) -> int:
    return state.scoring[seat][Card.GARDENS] * (state.cards_owned[seat] // CARDS_FOR_A_POINT)


def others(state: State, seat: Seat) -> list[int]:
    """In order of play."""
    return [(seat + step) % state.players for step in range(1, state.players)]


def victims(state: State, seat: Seat) -> list[int]:
    """Those whom an attack reaches. One that holds a Moat shows it, and is spared."""
    return [other for other in others(state, seat) if not shows_moat(state, other)]


def shows_moat(state: State, seat: Seat) -> bool:
    spared = Card.MOAT in state.hand[seat] and kit.fires(state, Card.MOAT, seat)
    if spared:
        kit.reveal(state.hand[seat], card=Card.MOAT)
        kit.tell(state, Event.SPARED, seat)
    return bool(kit.public(spared))
