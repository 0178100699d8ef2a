"""The state of a game, and what each seat knows of it."""

from typing import Annotated

from gameworks import kit
from gameworks.games.blackout.names import (
    MAX_PLAYERS,
    TICKS,
    Action,
    Cause,
    Colour,
    Decision,
    Object,
    Square,
)
from gameworks.games.blackout.settings import Settings
from gameworks.games.blackout.tables import Tables
from gameworks.kit import (
    Array,
    BitSet,
    Counter,
    Hidden,
    Int8,
    Int16,
    Int32,
    Link,
    PerSeat,
    Rng,
    Seat,
    array,
    counters,
    each_bit,
    trait,
)


class State(kit.State):
    settings: Settings
    tables: Link[Tables]

    box: BitSet  # the property cards that were not dealt
    cards: PerSeat[Array[Int8]] = array(MAX_PLAYERS, Object)
    owned: PerSeat[Array[Int8]] = array(MAX_PLAYERS, Object)  # what those cards add up to
    nicknames: PerSeat[Int8] = array(MAX_PLAYERS)
    met_orange: PerSeat[bool] = array(MAX_PLAYERS)
    pardons: PerSeat[Int16] = array(MAX_PLAYERS)
    by_age: Array[Seat] = array(MAX_PLAYERS)  # youngest first
    placer: Seat

    roller: Seat
    wild: bool
    square: Annotated[Int16, Square]  # where the pawn is; during `watch`, where it is going
    colour: Annotated[Int8, Colour]
    topic: Int8
    monkey_taken: bool
    # The answers given at the same moment: who grabbed or followed wrongly
    movers: Hidden[Annotated[Int8, each_bit(Seat)]]
    grab_ticks: Hidden[PerSeat[Int16]] = array(MAX_PLAYERS)

    speakers: Int8
    has_spoken: Annotated[Int8, each_bit(Seat)]
    asked: Seat
    command: Annotated[Int16, Action]
    commands: Int16
    items: Int16
    embellished: Int16

    tokens: Array[Counter] = counters(Cause)
    nicknames_taken: Counter
    age_rank: Array[int] = trait()  # 0 for the youngest
    largest_pile: Array[int] = trait()  # the most cards that a seat holds of one object


class Observation(kit.Observation):
    settings: Settings
    tables: Link[Tables]

    tokens: PerSeat[Int32] = array(MAX_PLAYERS)
    cards: PerSeat[Array[Int8]] = array(MAX_PLAYERS, Object)
    nicknames: PerSeat[Int8] = array(MAX_PLAYERS)
    met_orange: PerSeat[bool] = array(MAX_PLAYERS)
    placer: Seat
    roller: Seat
    wild: bool
    square: Annotated[Int16, Square]
    colour: Annotated[Int8, Colour]  # of that square
    topic: Int8  # its object or theme
    cards_to_add: Int8  # those that this seat holds of the object
    speakers: Int8  # so far in a yellow round, this one included
    asked: Seat
    asked_nicknames: Int8
    command: Annotated[Int16, Action]
    commands: Int16
    items: Int16
    embellished: Int16


def observe(state: State, seat: int, observation: Observation) -> None:
    # A loop of fixed length is unrolled, and then costs nothing where a bot reads no tokens.
    for other in range(MAX_PLAYERS):
        if other < state.players:
            observation.tokens[other] = state.score[other]
    # Looked up here, a compiled policy pays for these alone and not for copies of whole arrays.
    observation.cards_to_add = state.cards[seat][state.topic]
    observation.asked_nicknames = state.nicknames[state.asked]


def resample(state: State, seat: int, rng: Rng) -> None:
    """Nothing can be known of the answers given at this moment, so any will do."""
    state.movers = 0
    for other in range(state.players):
        state.grab_ticks[other] = rng.below(TICKS)
        conducts = state.decision == Decision.FOLLOW and other == state.roller
        if other < state.seat and not conducts:
            state.movers |= rng.below(2) << other
