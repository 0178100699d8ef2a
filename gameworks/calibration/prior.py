"""What is believed about a player before the sheet is read.

Each parameter is normal around its profile's value, and independent of the others: a chance on
the scale of log odds, anything else on the scale of logarithms.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.special import expit, logit

from gameworks.games.blackout.people import BY_PROFILE, profile_values

PARAMETERS = tuple(BY_PROFILE)
CHANCE_SPREAD = 0.8
LOG_SPREADS = {"rt_mu": 0.2, "rt_sigma": 0.4, "rt_tau": 0.4, "span": 0.25, "span_spread": 0.3}
STATEMENT = (
    "Prior (an assumption): each parameter is normal around the player's profile, with a standard "
    f"deviation of {CHANCE_SPREAD} in the log odds of a chance, and in the logarithm of "
    + ", ".join(f"{name} {spread}" for name, spread in LOG_SPREADS.items())
    + "."
)


class Prior:
    def __init__(self, profile: str) -> None:
        self.centre: Mapping[str, float] = profile_values(profile)

    def value(self, name: str, steps: Any) -> float:
        """A parameter this many standard deviations above the profile's."""
        if name in LOG_SPREADS:
            return float(self.centre[name] * np.exp(LOG_SPREADS[name] * steps))
        return float(expit(logit(self.centre[name]) + CHANCE_SPREAD * steps))

    def values(self, steps: Any) -> dict[str, float]:
        return {name: self.value(name, step) for name, step in zip(PARAMETERS, steps, strict=True)}
