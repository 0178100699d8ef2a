"""A simple bot for Yahtzee."""

from typing import Any

import numpy as np

from gameworks import kit
from gameworks.games.yahtzee.rules import Box, Decision, is_joker, points

Action: Any = kit.actions_for(Decision)
KEEP_ALIKE = np.array([[Action.keep([face] * n) for n in range(6)] for face in range(1, 7)])
"""The action that keeps n dice of one face. A table is quicker than a list at each move."""


def greedy(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Stops at a straight or a full house, else collects one face, and takes the most points."""
    dice, filled = seen.dice, seen.filled[seen.seat]
    if seen.decision == Decision.BOX:
        joker = is_joker(dice, filled)
        return max(kit.members(legal), key=lambda box: points(dice, box, joker))
    alike, face = divmod(max(8 * dice.count(face) + face for face in range(1, 7)), 8)
    run = dice.longest_run()
    if (
        (run == 5 and not filled[Box.LARGE_STRAIGHT])
        or (run >= 4 and not filled[Box.SMALL_STRAIGHT])
        or (alike == 3 and dice.sets(2) == 1 and not filled[Box.FULL_HOUSE])
    ):
        return int(Action.keep(dice))
    return int(KEEP_ALIKE[face - 1, alike])
