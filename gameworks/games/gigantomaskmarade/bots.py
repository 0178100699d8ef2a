"""The bots: `greedy`, and `camper`, which never moves once it has the mask."""

from typing import Any

from gameworks.games.gigantomaskmarade.moves import pouss1_needed
from gameworks.games.gigantomaskmarade.names import (
    DIE_FACES,
    KINDS_OF_CARD,
    MAX_PLAYERS,
    NO_CARD,
    UNKNOWN,
    Action,
    Card,
    Decision,
)
from gameworks.games.gigantomaskmarade.pieces import (
    BY_OWN_CARD,
    BY_RIVALS_CARD,
    BY_SIX,
    BY_THEFT,
    gives_the_head,
)
from gameworks.games.gigantomaskmarade.rules import mask_may_refuse
from gameworks.games.gigantomaskmarade.state import Observation, State
from gameworks.kit import Array, Options, Record, Rng, array, local, members, setting

MOVES_THE_LANDER = (Card.TRAMPOLINE, Card.DESERT, Card.PAUSE_PIPI, Card.ECHANGE)
TIE_BREAK = 1e-6


def weight(default: float, meaning: str) -> Any:
    return setting(default, meaning, low=-100, high=100)


class Weights(Options):
    piece: float = weight(1.0, "The worth of a piece.")
    win: float = weight(10.0, "The worth of the head.")
    mask: float = weight(0.25, "The worth of wearing the mask.")
    rob: float = weight(0.6, "The worth of robbing the leader. Other seats count for less.")
    gift: float = weight(2.5, "What it costs when every other seat draws.")
    turn: float = weight(0.6, "The worth of one more roll, or of one not missed.")
    pouss1: float = weight(0.45, "The worth of a Pouss'1 card in hand.")
    peek: float = weight(0.38, "The worth of a peek. It peeks when a roll promises less.")
    kick: float = weight(0.05, "The worth of kicking a chick home.")


class Prices(Record):
    """What it is worth to land on each card, from UNKNOWN and NO_CARD upwards."""

    worth: Array[float] = array(KINDS_OF_CARD - UNKNOWN)

    def of(self, card: int) -> float:
        return self.worth[card - UNKNOWN]


def greedy(seen: Observation, legal: Any, rng: Rng, weights: Weights) -> int:
    """Goes for the square worth most to it, hunts the mask and robs the leader."""
    decision = seen.decision
    if decision == Decision.MOVE or decision == Decision.NUDGE:
        return best_move(seen, legal, rng, weights)
    if decision == Decision.TURN:
        return Action.PEEK if legal[Action.PEEK] and peek_pays(seen, weights) else Action.ROLL
    if decision == Decision.ACCEPT:
        worth = effect_worth(seen, seen.effect, seen.mask == seen.seat, weights)
        return Action.YES if worth > 0 else Action.NO
    if decision == Decision.TARGET:
        return Action.SEAT + richest_rival(seen)
    return best_peek(seen, legal, rng)


def camper(seen: Observation, legal: Any, rng: Rng, weights: Weights) -> int:
    """Greedy, but once masked it never moves: it rolls for a 6 and stays where it is."""
    if seen.mask == seen.seat:
        if seen.decision == Decision.TURN:
            return Action.ROLL
        if legal[Action.STAY]:
            return Action.STAY
        if seen.decision == Decision.ACCEPT and seen.effect in MOVES_THE_LANDER:
            return Action.NO
    return greedy(seen, legal, rng, weights)


def best_move(seen: Observation, legal: Any, rng: Rng, weights: Weights) -> int:
    here, hand = seen.square[seen.seat], seen.hand[seen.seat]
    prices = local(Prices)
    appraise(prices, seen, seen.mask == seen.seat, weights)
    best, most = Action.STAY, -1e18
    for action in members(legal):
        if action == Action.STAY:
            worth = 0.0
        else:
            nudged = seen.decision == Decision.NUDGE
            cards = 1 if nudged else pouss1_needed(seen.tables, here, action, seen.roll, hand)
            worth = square_worth(seen, action, prices, weights) - cards * weights.pouss1
        worth += TIE_BREAK * rng.random()
        if worth > most:
            best, most = action, worth
    return best


def square_worth(seen: Observation, square: int, prices: Prices, weights: Weights) -> float:
    card = seen.card[square]
    card = seen.tables.special[square] if card == NO_CARD else card
    if seen.settings.rulings.face_up_cards == "spent" and seen.card[square] != NO_CARD:
        card = card if square in seen.face_down else NO_CARD

    if seen.mask == seen.seat:
        kicked = 0
        for seat in range(MAX_PLAYERS):
            kicked += seat < seen.players and seen.square[seat] == square
        return prices.of(card) + kicked * weights.kick
    if seen.square[seen.mask] != square:
        return prices.of(card)
    with_the_mask = local(Prices)
    appraise(with_the_mask, seen, True, weights)
    return with_the_mask.of(card) + weights.mask + theft_worth(seen, seen.mask, weights)


def appraise(prices: Prices, seen: Observation, masked: bool, weights: Weights) -> None:
    """An UNKNOWN card is worth the mean of those that are still unseen."""
    total, count = 0.0, 0
    for card in range(KINDS_OF_CARD):
        worth = prices.worth[card - UNKNOWN] = landing_worth(seen, card, masked, weights)
        total += seen.unseen[card] * worth
        count += seen.unseen[card]
    prices.worth[0] = total / max(count, 1)


def landing_worth(seen: Observation, card: int, masked: bool, weights: Weights) -> float:
    worth = effect_worth(seen, card, masked, weights)
    return max(worth, 0.0) if masked and mask_may_refuse(seen.settings, card) else worth


def effect_worth(seen: Observation, card: int, masked: bool, weights: Weights) -> float:
    pieces = seen.pieces[seen.seat]
    if card == Card.MASQUE:
        return gain_worth(seen, BY_OWN_CARD, weights) + (0.0 if masked else weights.mask)
    if card == Card.TRAMPOLINE:
        return theft_worth(seen, richest_rival(seen), weights)
    if card == Card.DE:
        return weights.turn
    if card == Card.POUSS1:
        return weights.pouss1
    if card == Card.POUSSISKOP:
        return weights.peek / 4
    if card == Card.ECHANGE:
        mine = gain_worth(seen, BY_OWN_CARD, weights) + weights.mask
        theirs = rivals_draw_worth(seen, weights)
        return (mine - theirs) / seen.players - (weights.mask if masked else 0.0)
    if card == Card.BOKADO:
        wins = pieces == seen.settings.pieces_to_win - 1
        return gain_worth(seen, BY_OWN_CARD, weights) - (
            0.0 if wins else rivals_draw_worth(seen, weights)
        )
    if masked:
        return 0.0
    if card == Card.DESERT:
        return -weights.piece * min(pieces, 1)
    if card == Card.AIE_AIE:
        return -weights.piece * min(pieces, seen.settings.aie_aie_loss)
    return -weights.turn if card == Card.PAUSE_PIPI else 0.0


def gain_worth(seen: Observation, way: int, weights: Weights) -> float:
    if seen.pieces[seen.seat] < seen.settings.pieces_to_win - 1:
        return weights.piece
    return weights.win if gives_the_head(seen.settings, way) else 0.0


def theft_worth(seen: Observation, victim: int, weights: Weights) -> float:
    if seen.pieces[victim] == 0:
        return 0.0
    standing = seen.pieces[victim] / seen.pieces[richest_rival(seen)]
    return gain_worth(seen, BY_THEFT, weights) + weights.rob * standing


def rivals_draw_worth(seen: Observation, weights: Weights) -> float:
    """What it costs this seat if each of the others draws."""
    all_but_the_head = seen.settings.pieces_to_win - 1
    if seen.pieces[richest_rival(seen)] < all_but_the_head:
        return weights.gift
    if gives_the_head(seen.settings, BY_RIVALS_CARD):
        return weights.win / 2
    gainers = 0
    for seat in range(seen.players):
        gainers += seat != seen.seat and seen.pieces[seat] < all_but_the_head
    return weights.gift * gainers / (seen.players - 1)


def richest_rival(seen: Observation) -> int:
    """Among equals, the one who plays soonest."""
    richest, most = 0, -1
    for distance in range(1, seen.players):
        seat = seen.seat + distance
        seat -= seen.players if seat >= seen.players else 0
        pieces = seen.pieces[seat]
        richest, most = seat if pieces > most else richest, max(pieces, most)
    return richest


def peek_pays(seen: Observation, weights: Weights) -> bool:
    here = seen.square[seen.seat]
    enough = weights.peek * seen.settings.people.recall[seen.seat] * DIE_FACES
    prices = local(Prices)
    appraise(prices, seen, True, weights)
    promise = gain_worth(seen, BY_SIX, weights)
    for pips in range(1, DIE_FACES + 1):
        if promise >= enough:
            return False
        best = 0.0
        for square in seen.tables.reach[pips][here]:
            best = max(best, square_worth(seen, square, prices, weights))
        promise += best
    for square in seen.face_down:
        if seen.card[square] == UNKNOWN:
            return promise < enough
    return False


def best_peek(seen: Observation, legal: Any, rng: Rng) -> int:
    """The unknown card that the next roll is likeliest to reach."""
    faces_to = seen.tables.faces_to[seen.square[seen.seat]]
    best, most = 0, -1.0
    for square in members(legal):
        worth = (1 + faces_to[square]) * (seen.card[square] == UNKNOWN) + rng.random()
        if worth > most:
            best, most = square, worth
    return best


def outlook(state: State, seat: int) -> float:
    """A rough share of the win, for search: each piece doubles a seat's odds."""
    own = everybody = 0.0
    for other in range(state.players):
        standing = state.pieces[other] + 0.3 * (state.hand[other] + (state.mask == other))
        odds = 2.0 ** (standing - 0.5 * state.must_miss[other])
        everybody += odds
        own += odds * (other == seat)
    return own / everybody
