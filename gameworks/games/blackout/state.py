"""The state of a game, and what each seat knows of it."""

from gameworks import kit
from gameworks.games.blackout.names import KINDS_OF_OBJECT, MAX_PLAYERS, TICKS, Cause, Decision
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
    array,
    counters,
    trait,
)


class State(kit.State):
    settings: Settings
    tables: Link[Tables]

    box: BitSet  # the property cards that were not dealt
    cards: PerSeat[Array[Int8]] = array(MAX_PLAYERS, KINDS_OF_OBJECT)
    owned: PerSeat[Array[Int8]] = array(MAX_PLAYERS, KINDS_OF_OBJECT)  # what those cards add up to
    nicknames: PerSeat[Int8] = array(MAX_PLAYERS)
    met_orange: PerSeat[bool] = array(MAX_PLAYERS)
    pardons: PerSeat[Int16] = array(MAX_PLAYERS)
    by_age: Array[Int8] = array(MAX_PLAYERS)  # the seats, youngest first
    placer: Int8

    roller: Int8
    wild: bool
    square: Int16  # where the pawn is; during `watch`, where it is going
    colour: Int8
    topic: Int8
    monkey_taken: bool
    # The answers given at the same moment: a bit for each seat that grabbed or followed wrongly
    movers: Hidden[Int8]
    grab_ticks: Hidden[PerSeat[Int16]] = array(MAX_PLAYERS)

    speakers: Int8
    has_spoken: Int8  # a bit for each seat
    asked: Int8
    command: Int16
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
    cards: PerSeat[Array[Int8]] = array(MAX_PLAYERS, KINDS_OF_OBJECT)
    nicknames: PerSeat[Int8] = array(MAX_PLAYERS)
    met_orange: PerSeat[bool] = array(MAX_PLAYERS)
    placer: Int8
    roller: Int8
    wild: bool
    square: Int16
    colour: Int8  # of that square
    topic: Int8  # its object or theme
    cards_to_add: Int8  # those that this seat holds of the object
    speakers: Int8  # so far in a yellow round, this one included
    asked: Int8
    asked_nicknames: Int8
    command: Int16
    commands: Int16
    items: Int16
    embellished: Int16


def observe(state: State, seat: int, observation: Observation) -> None:
    for other in range(MAX_PLAYERS):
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
