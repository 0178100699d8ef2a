"""High Card, written with `legal` and `apply`. test_check.py breaks it in many ways."""

from gameworks import kit
from gameworks.kit import (
    Array,
    BitSet,
    Hidden,
    Int8,
    Names,
    array,
    begin_turn,
    best_score_wins,
    fires,
    named,
    next_seat,
    setting,
    tell,
)

CARDS = 20
MAX_PLAYERS = 4


class Settings(kit.Settings):
    hand_size: int = setting(4, "Cards dealt to each seat.", low=1, high=5)


class Action(Names):
    CARD = named(CARDS, text="{seat} plays the {n}.")


class Power(Names):
    SEVEN = named()  # a trick won by the 7 or the 17 counts double


class Event(Names):
    TRICK = named(text="{seat} takes the trick, for {points}.")


class State(kit.State):
    settings: Settings
    hand: Hidden[Array[BitSet]] = array(MAX_PLAYERS)
    unplayed: BitSet  # in a hand, or never dealt
    played: Array[Int8] = array(MAX_PLAYERS)
    in_trick: int


class Observation(kit.Observation):
    hand: BitSet  # filled by observe; the others are copied from the state
    unplayed: BitSet
    played: Array[Int8] = array(MAX_PLAYERS)
    in_trick: int


def setup(state: State) -> None:
    deal(state)
    begin_turn(state, 0)


def deal(state: State) -> None:
    state.unplayed.add_range(0, CARDS)
    for seat in range(state.players):
        fill_hand(state, seat, state.settings.hand_size, state.chance)


def fill_hand(state: State, seat: int, size: int, rng: kit.Rng) -> None:
    while len(state.hand[seat]) < size:
        card = state.unplayed[rng.below(len(state.unplayed))]
        held = False
        for other in range(state.players):
            held |= card in state.hand[other]
        if not held:
            state.hand[seat].add(card)


def legal(state: State, legal: kit.Legal) -> None:
    legal.update(state.hand[state.seat])


def apply(state: State, card: int) -> None:
    seat = state.seat
    state.hand[seat].discard(card)
    state.unplayed.discard(card)
    state.played[seat] = card
    state.in_trick += 1
    begin_turn(
        state, take_trick(state) if state.in_trick == state.players else next_seat(state, seat)
    )


def take_trick(state: State) -> int:
    """Returns the seat that won it, and leads the next."""
    taker = 0
    for seat in range(state.players):
        if state.played[seat] > state.played[taker]:
            taker = seat
    points = 2 if state.played[taker] % 10 == 7 and fires(state, Power.SEVEN, taker) else 1
    tell(state, Event.TRICK, taker, points)
    state.score[taker] += points
    state.in_trick = 0
    if len(state.hand[taker]) == 0:
        best_score_wins(state)
    return taker


def observe(state: State, seat: int, observation: Observation) -> None:
    observation.hand.update(state.hand[seat])


def resample(state: State, seat: int, rng: kit.Rng) -> None:
    """Deal the other hands again, from the cards that `seat` has not seen."""
    sizes = [len(state.hand[other]) for other in range(state.players)]
    for other in range(state.players):
        if other != seat:
            state.hand[other].clear()
    for other in range(state.players):
        fill_hand(state, other, sizes[other], rng)


GAME = kit.Rules(
    name="high_card",
    title="High Card",
    players=range(2, MAX_PLAYERS + 1),
    settings=Settings,
    state=State,
    actions=Action,
    setup=setup,
    legal=legal,
    apply=apply,
    observation=Observation,
    observe=observe,
    resample=resample,
    components=Power,
    events=Event,
)
