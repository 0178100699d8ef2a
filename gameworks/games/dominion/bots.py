"""The reference bots. Their lists of purchases are those of Geronimoo's DominionSim."""

from typing import Any

from gameworks import kit
from gameworks.games.dominion.rules import PILES_TO_END
from gameworks.games.dominion.state import Decision
from gameworks.games.dominion.steps import CARDS_FOR_A_POINT
from gameworks.games.dominion.supply import Card
from gameworks.kit import Rng, members

Action: Any = kit.actions_for(Decision)


def big_money(seen: Any, legal: Any, rng: Rng) -> int:
    """Buys a Province, else a Gold, else a Silver."""
    return decide(seen, legal, ((Card.PROVINCE, True), (Card.GOLD, True), (Card.SILVER, True)))


def big_money_ultimate(seen: Any, legal: Any, rng: Rng) -> int:
    """Builds up its money first, and turns to Duchies and Estates as the Provinces run out."""
    return money_first(seen, legal, 18, False)


def smithy(seen: Any, legal: Any, rng: Rng) -> int:
    """Plays as big_money_ultimate does, with a Smithy for every eleven treasures."""
    owned = seen.owned[seen.seat]
    treasures = owned[Card.COPPER] + owned[Card.SILVER] + owned[Card.GOLD]
    return money_first(seen, legal, 15, 11 * owned[Card.SMITHY] < treasures)


def money_first(seen: Any, legal: Any, enough: int, wants_smithy: bool) -> int:
    owned, left = seen.owned[seen.seat], seen.supply[Card.PROVINCE]
    money = sum(owned[c] * seen.cards[c].coins for c in (Card.COPPER, Card.SILVER, Card.GOLD))
    wishes = (
        (Card.PROVINCE, money > enough),
        (Card.DUCHY, left <= 4),
        (Card.ESTATE, left <= 2),
        (Card.GOLD, True),
        (Card.DUCHY, left <= 6),
        (Card.SMITHY, wants_smithy),
        (Card.SILVER, True),
    )
    return decide(seen, legal, wishes)


def witch(seen: Any, legal: Any, rng: Rng) -> int:
    """Buys two Witches, and money."""
    owned, left = seen.owned[seen.seat], seen.supply[Card.PROVINCE]
    wishes = (
        (Card.PROVINCE, owned[Card.GOLD] > 0),
        (Card.DUCHY, left <= 5),
        (Card.ESTATE, left <= 2),
        (Card.WITCH, owned[Card.WITCH] == 0),
        (Card.GOLD, True),
        (Card.WITCH, owned[Card.WITCH] == 1),
        (Card.SILVER, True),
    )
    return decide(seen, legal, wishes)


def decide(seen: Any, legal: Any, wishes: tuple[tuple[int, bool], ...]) -> int:
    if seen.decision == Decision.BUY:
        for card, wanted in wishes:
            if wanted and legal[card] and not ends_in_defeat(seen, card):
                return card
        return int(Action.PASS)
    if seen.decision in (Decision.DISCARD, Decision.PUT_BACK, Decision.TRASH):
        return min(members(legal), key=lambda card: dearness(seen, card))
    return members(legal)[0]  # an action card, whenever it has one


def dearness(seen: Any, card: int) -> tuple[bool, bool, int]:
    row = seen.cards[card]
    return row.type != "victory" and row.type != "curse", card != Card.COPPER, row.cost


def ends_in_defeat(seen: Any, card: int) -> bool:
    is_last = seen.supply[card] == 1
    no_province = seen.supply[Card.PROVINCE] == 0 or (is_last and card == Card.PROVINCE)
    if not (no_province or seen.empty_piles + is_last >= PILES_TO_END):
        return False
    seat = seen.seat
    next_ten = (seen.cards_owned[seat] + 1) % CARDS_FOR_A_POINT == 0
    points = seen.score[seat] + seen.cards[card].points + next_ten * seen.owned[seat][Card.GARDENS]
    standing = points, -seen.turns_taken[seat]
    return any(
        (seen.score[s], -seen.turns_taken[s]) > standing for s in range(seen.players) if s != seat
    )
