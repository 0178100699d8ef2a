"""A fixed yardstick for Love Letter."""

from typing import Any

from gameworks import kit
from gameworks.games.love_letter.rules import Card, Decision
from gameworks.kit import NONE, members

Action: Any = kit.actions_for(Decision)


def sensible(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Plays its lower card, aims at the highest that it knows of, and guesses the likeliest."""
    if seen.decision == Decision.PLAY:
        if legal[Card.HANDMAID] and legal[Card.BARON]:
            return int(Card.HANDMAID)
        return min(members(legal), key=lambda card: seen.cards[card].value)
    if seen.decision == Decision.TARGET:
        return max(members(legal), key=lambda action: appeal(seen, action - Action.SEAT))
    known: int = seen.hand[seen.question.about].top
    if known != NONE and legal[known]:
        return known
    return max(members(legal), key=lambda card: (seen.unseen[card], seen.cards[card].value))


def appeal(seen: Any, seat: int) -> tuple[bool, bool, int]:
    known = seen.hand[seat].top
    return seat != seen.seat, known != NONE, 0 if known == NONE else seen.cards[known].value
