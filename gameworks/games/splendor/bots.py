"""A simple bot for Splendor."""

from typing import Any

from gameworks import kit
from gameworks.games.splendor.gems import GEMS_IN, Gem
from gameworks.games.splendor.rules import Card, Decision
from gameworks.kit import NONE, members

Action: Any = kit.actions_for(Decision)


def greedy(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Buys the card with the most points that it can, or else takes gems for the nearest card."""
    if seen.decision != Decision.TURN:
        return rng.choice(legal)
    card = nearest_card(seen)
    return max(members(legal), key=lambda action: (appeal(seen, action, card), rng.random()))


def missing(seen: Any, card: int) -> int:
    gems, bonuses = seen.gems[seen.seat], seen.bonuses[seen.seat]
    return kit.shortfall(gems, seen.cards[card].cost, wild=Gem.GOLD, discount=bonuses)


def nearest_card(seen: Any) -> int:
    """The one on offer that it lacks the fewest gems for. Points make up for a gem or two."""
    nearest, least = NONE, 0
    for card in range(len(Card)):
        if card in seen.rows[seen.cards[card].level] or card in seen.reserved[seen.seat]:
            distance = 2 * missing(seen, card) - seen.cards[card].points
            if nearest == NONE or distance < least:
                nearest, least = card, distance
    return nearest


def lacks(seen: Any, card: int, gem: int) -> int:
    held = seen.gems[seen.seat][gem] + seen.bonuses[seen.seat][gem]
    return 0 if card == NONE else max(int(seen.cards[card].cost[gem] - held), 0)


def appeal(seen: Any, action: int, card: int) -> int:
    for first in (Action.BUY, Action.BUY_RESERVED):
        if first <= action < first + len(Card):
            return 100 + int(seen.cards[action - first].points)
    if Action.TAKE <= action < Action.TAKE + len(GEMS_IN):
        gems = GEMS_IN[action - Action.TAKE]
        return sum(gems[gem] * (10 if lacks(seen, card, gem) else 1) for gem in range(len(Gem)))
    if Action.TAKE_TWO <= action < Action.TAKE_TWO + len(Gem):
        return 10 * min(lacks(seen, card, action - Action.TAKE_TWO), 2)
    return 9 if card != NONE and action == Action.RESERVE + card else 0
