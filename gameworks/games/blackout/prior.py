"""The prior for a player's parameters, and draws from it or from a calibration.

Each parameter is normal around its profile's value, and independent of the others: a chance on
the scale of log odds, anything else on the scale of logarithms.
"""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any

from gameworks.kit import InputError, Options

CHANCE_SPREAD = 0.8
LOG_SPREADS = {"rt_mu": 0.2, "rt_sigma": 0.4, "rt_tau": 0.4, "span": 0.25, "span_spread": 0.3}
MEANINGS = {
    "rt_mu": "reaction time",
    "rt_sigma": "steadiness of reaction",
    "rt_tau": "slow reactions",
    "anticipation": "counting ahead",
    "miscount": "miscounting of squares",
    "omission": "steps left out of an answer",
    "add_error": "wrong sums",
    "slip": "slips of the tongue",
    "name_error": "wrong names",
    "track_error": "asking twice",
    "miss": "missed commands",
    "imitation": "copying of gestures",
    "impulse": "obeying of false commands",
    "span": "memory span",
    "span_spread": "steadiness of memory",
}
STATEMENT = (
    "Prior (an assumption): each parameter is normal around the player's profile, with a standard "
    f"deviation of {CHANCE_SPREAD} in the log odds of a chance, and in the logarithm of "
    + ", ".join(f"{name} {spread}" for name, spread in LOG_SPREADS.items())
    + "."
)


def shifted(name: str, value: float, steps: float) -> float:
    """A parameter this many standard deviations of the prior above its value."""
    if name in LOG_SPREADS:
        return value * math.exp(LOG_SPREADS[name] * steps)
    odds = value * math.exp(CHANCE_SPREAD * steps)
    return odds / (odds + 1 - value)


@lru_cache(maxsize=1024)
def normal_steps(who: str, name: str, count: int) -> tuple[float, ...]:
    """Standard normal numbers, which are the same on every machine and in every release."""
    stream = hashlib.shake_128(f"{who}/{name}".encode()).digest(4 * count)
    words = (int.from_bytes(stream[at : at + 4]) for at in range(0, len(stream), 4))
    return tuple(round(NormalDist().inv_cdf((word + 0.5) / 2**32), 3) for word in words)


@dataclass(frozen=True)
class PersonUncertainty:
    """The uncertainty in one person's parameters."""

    person: Options
    who: str
    names: tuple[str, ...]
    """The parameters that are drawn."""
    calibrated: Mapping[str, Sequence[float]]
    """The steps that a calibration drew, if there was one."""

    @property
    def held(self) -> int:
        return min(map(len, self.calibrated.values()), default=0)

    def steps(self, count: int) -> dict[str, Sequence[float]]:
        if not self.calibrated:
            return {name: normal_steps(self.who.casefold(), name, count) for name in self.names}
        if self.held < count:
            raise InputError(
                f"The file holds {self.held:,} draws of {self.who}, not {count:,}. Ask for "
                "fewer, or calibrate again with --draws."
            )
        return {name: self.calibrated[name][:count] for name in self.names}

    def in_words(self, parameter: str) -> str:
        is_named = getattr(self.person, "file", "")
        return f"{'' if is_named else 'the '}{self.who}'s {MEANINGS[parameter]}"

    def drawn(self, count: int) -> list[Any]:
        steps, values = self.steps(count), self.person.flat()

        def value(name: str, draw: int) -> float:
            # Rounded, so that the last bits of a maths library cannot change a game.
            return float(f"{shifted(name, values[name], steps[name][draw]):.6g}")

        return [
            self.person.model_copy(update={name: value(name, draw) for name in steps})
            for draw in range(count)
        ]
