"""A fixed baseline for Catan."""

from typing import Any

from gameworks import kit
from gameworks.games.catan.state import Corner, Decision, Path

Action: Any = kit.actions_for(Decision)
PREFERRED = (Action.CITY, len(Corner)), (Action.SETTLEMENT, len(Corner)), (Action.ROAD, len(Path))
"""The first action of each kind of building, and how many there are."""


def builder(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Builds a city, else a settlement, else a road, whenever it can. All else is at random."""
    for first, count in PREFERRED:
        sites = [action for action in kit.members(legal) if first <= action < first + count]
        if sites:
            return sites[rng.below(len(sites))]
    return rng.choice(legal)
