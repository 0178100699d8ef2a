"""A simple bot for Yahtzee."""

from typing import Any

from gameworks import kit
from gameworks.games.yahtzee.rules import Box, Decision, is_joker, points

Action: Any = kit.actions_for(Decision)


def greedy(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Stops at a straight or a full house, else collects one face, and takes the most points."""
    dice, filled = seen.dice, seen.filled[seen.seat]
    if seen.decision == Decision.BOX:
        joker = is_joker(dice, filled)
        return max(kit.members(legal), key=lambda box: points(dice, box, joker))
    for box in range(Box.FULL_HOUSE, Box.LARGE_STRAIGHT + 1):
        if not filled[box] and points(dice, box, False):
            return Action.keep(dice)
    face = max(range(1, 7), key=lambda face: 8 * dice.count(face) + face)
    return Action.keep([face] * dice.count(face))
