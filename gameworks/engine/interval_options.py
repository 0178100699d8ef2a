"""The arguments `draws` and `confidence`, which simulations and analyses share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gameworks.engine.draws import Draws

DEFAULT_CONFIDENCE = 0.95


@dataclass(frozen=True)
class IntervalOptions:
    """What a result's intervals cover. A match carries them to its tallies and its result."""

    draws: Draws | None = None
    """None if the user did not ask for any."""
    confidence: float = DEFAULT_CONFIDENCE

    def draws_for(self, policies: Iterable[Any]) -> Draws:
        """The draws that were asked for or, by default, those in the policies' calibrations."""
        return self.draws or Draws(min((each.held for each in Draws().among(policies)), default=0))


DEFAULT_OPTIONS = IntervalOptions()
