"""The state of a game, and what each seat knows of it."""

from typing import Annotated

from gameworks import kit
from gameworks.games.gigantomaskmarade.names import (
    KINDS_OF_CARD,
    MAX_PLAYERS,
    MAX_SQUARES,
    NO_CARD,
    UNKNOWN,
    Card,
    CardNumber,
    Square,
    SquareNumber,
)
from gameworks.games.gigantomaskmarade.settings import Settings
from gameworks.games.gigantomaskmarade.tables import MAX_DECK, Tables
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
    alias,
    array,
    counters,
    trait,
)

Squares = Annotated[BitSet, Square]


class State(kit.State):
    settings: Settings
    tables: Link[Tables]

    pieces: PerSeat[Int32] = alias("score")
    mask: Seat  # who wears it
    square: PerSeat[SquareNumber] = array(MAX_PLAYERS)
    house: PerSeat[SquareNumber] = array(MAX_PLAYERS)
    hand: PerSeat[Int8] = array(MAX_PLAYERS)  # Pouss'1 cards
    must_miss: PerSeat[bool] = array(MAX_PLAYERS)
    silence: Int8
    roll: Int8
    effect: CardNumber  # the card or special square that the lander is dealing with
    arriving: bool  # whether the chick has moved, and has yet to land
    peeks_left: Int8
    last_peek: SquareNumber

    with_card: Squares
    face_down: Squares
    pouss1_taken: Int8
    card: Hidden[Array[CardNumber]] = array(Square)
    glimpsed: Hidden[PerSeat[Squares]] = array(MAX_PLAYERS)  # squares whose card a seat remembers
    pile: Hidden[Array[CardNumber]] = array(MAX_DECK)  # only used while dealing

    fired: Array[Counter] = counters(Card)
    captures: Counter
    mask_changes: Counter
    first_house: Array[int] = trait()


class Observation(kit.Observation):
    settings: Settings
    tables: Link[Tables]

    pieces: PerSeat[Int32] = array(MAX_PLAYERS)
    mask: Seat
    square: PerSeat[SquareNumber] = array(MAX_PLAYERS)
    house: PerSeat[SquareNumber] = array(MAX_PLAYERS)
    hand: PerSeat[Int8] = array(MAX_PLAYERS)
    must_miss: PerSeat[bool] = array(MAX_PLAYERS)
    silence: Int8
    roll: Int8
    effect: CardNumber
    face_down: Squares
    known: Squares  # the card squares that are not UNKNOWN
    card: Array[CardNumber] = array(Square)  # a Card, NO_CARD or UNKNOWN
    unseen: Array[Int16] = array(Card)  # copies that may be under an UNKNOWN


def can_see(state: State, seat: int, square: int) -> bool:
    return square not in state.face_down or square in state.glimpsed[seat]


def observe(state: State, seat: int, observation: Observation) -> None:
    for other in range(MAX_PLAYERS):  # a loop of fixed length is unrolled
        if other < state.players:
            observation.pieces[other] = state.pieces[other]
    for card in range(KINDS_OF_CARD):
        observation.unseen[card] = state.tables.copies[card]
    observation.unseen[Card.POUSS1] -= state.pouss1_taken
    for square in range(MAX_SQUARES):
        observation.card[square] = NO_CARD if state.card[square] == NO_CARD else UNKNOWN
    observation.known.update(state.tables.card_squares)
    observation.known.difference_update(state.face_down)
    observation.known.update(state.glimpsed[seat])
    for square in observation.known:
        card = observation.card[square] = state.card[square]
        observation.unseen[max(card, 0)] -= card != NO_CARD


def resample(state: State, seat: int, rng: Rng) -> None:
    """Deal the cards that `seat` has not seen afresh, from those that it knows to be left."""
    left = 0
    for card in range(KINDS_OF_CARD):
        unseen = state.tables.copies[card] - (state.pouss1_taken if card == Card.POUSS1 else 0)
        for square in range(state.tables.squares):
            unseen -= state.card[square] == card and can_see(state, seat, square)
        for _ in range(unseen):
            state.pile[left] = card
            left += 1
    for place in range(left, state.tables.deck_size):
        state.pile[place] = NO_CARD
    for square in state.face_down:
        if not can_see(state, seat, square):
            state.card[square] = draw_from_pile(state, left, rng)
            left -= 1
    # Whether another seat has forgotten a card is hidden too. A seat that might have is assumed to.
    for other in range(state.players):
        if other != seat and state.settings.people.recall[other] < 1:
            state.glimpsed[other].clear()


def draw_from_pile(state: State, left: int, rng: Rng) -> int:
    place = rng.below(left)
    card = state.pile[place]
    state.pile[place] = state.pile[left - 1]
    return card
