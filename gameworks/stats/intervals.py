"""Estimates with intervals. `family_size=k` gives the Bonferroni correction for k comparisons."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MANY_GAMES = 500
FISHERS_SERIES = (
    ((1, 1), 4),
    ((5, 16, 3), 96),
    ((3, 19, 17, -15), 384),
    ((79, 776, 1482, -1920, -945), 92160),
)
"""Abramowitz and Stegun, 26.7.5: polynomials in the square of z, and what divides them."""


def interval_title(confidence: float) -> str:
    return f"{100 * confidence:g}% interval"


def tail(family_size: int = 1, *, confidence: float) -> float:
    """The chance that is left beyond each end of an interval."""
    return round(1 - confidence, 12) / 2 / family_size


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def negated(self) -> "Estimate":
        return Estimate(0 - self.value, -self.high, -self.low)

    def moved(self, by: float) -> "Estimate":
        return Estimate(*(end + by for end in self))

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.value, max(self.low, least), min(self.high, most))


NO_DATA = Estimate(math.nan, math.nan, math.nan)


def z_score(family_size: int = 1, *, confidence: float) -> float:
    return NormalDist().inv_cdf(1 - tail(family_size, confidence=confidence))


def t_score(freedom: int, family_size: int = 1, *, confidence: float) -> float:
    """Student's. With many games a series gives it, and a run need not wait for SciPy to load."""
    if freedom < MANY_GAMES:
        from scipy.special import stdtrit

        return float(stdtrit(freedom, 1 - tail(family_size, confidence=confidence)))
    z = z_score(family_size, confidence=confidence)
    terms = (np.polyval(top, z * z) / bottom for top, bottom in FISHERS_SERIES)
    return z * (1 + math.fsum(term / freedom**power for power, term in enumerate(terms, 1)))


def proportion(hits: float, games: int, family_size: int = 1, *, confidence: float) -> Estimate:
    """Wilson's interval."""
    z, share = z_score(family_size, confidence=confidence), hits / games
    centre = (hits + z * z / 2) / (games + z * z)
    half = z * math.sqrt(games * share * (1 - share) + z * z / 4) / (games + z * z)
    return Estimate(share, min(max(centre - half, 0.0), share), max(min(centre + half, 1.0), share))


def mean(
    total: float, squares: float, games: int, family_size: int = 1, *, confidence: float
) -> Estimate:
    """From a sum over games and the sum of squares. One game says nothing about the error."""
    value = total / games
    if games < 2:
        return Estimate(value, math.nan, math.nan)
    half = t_score(games - 1, family_size, confidence=confidence) * math.sqrt(
        variance(total, squares, games) / games
    )
    return Estimate(value, value - half, value + half)


def pooled(repeats: Sequence[Estimate], family_size: int = 1, *, confidence: float) -> Estimate:
    """The mean of repeats on the same seeds, with the spread between them added to their error."""
    values, lows, highs = np.array(repeats).T
    value, _, high = mean(
        float(values.sum()), float(values @ values), len(values), family_size, confidence=confidence
    )
    below, above = (math.hypot(np.mean(end - values), high - value) for end in (lows, highs))
    return Estimate(value, value - below, value + above)


def minus(one: Estimate, other: Estimate) -> Estimate:
    """The difference of two estimates from separate games."""
    value = one.value - other.value
    below = math.hypot(one.value - one.low, other.high - other.value)
    above = math.hypot(one.high - one.value, other.value - other.low)
    return Estimate(value, value - below, value + above)


def variance(total: float, squares: float, games: int) -> float:
    return max(squares * games - total * total, 0) / (games * max(games - 1, 1))


def quantile(
    counts: NDArray[np.int64], level: float, family_size: int = 1, *, confidence: float
) -> Estimate:
    """From how often each whole number came up, with order statistics for the interval.

    With few games the quantile may lie beyond all that was seen. That end is then 0, or infinite.
    """
    upto = np.cumsum(counts)
    games = int(upto[-1])
    low, high = _binomial_range(games, level, tail(family_size, confidence=confidence))
    ends = np.searchsorted(upto, [max(math.ceil(games * level), 1), low, high + 1]).tolist()
    return Estimate(float(ends[0]), float(ends[1]), float(ends[2]) if high < games else math.inf)


def _binomial_range(trials: int, chance: float, beyond: float) -> tuple[int, int]:
    """The hits fall outside it with at most this chance on each side. SciPy is slow to load."""
    reach = 10 * math.sqrt(trials * chance * (1 - chance)) + 30
    first = max(round(trials * chance - reach), 0)
    hits = np.arange(first, min(round(trials * chance + reach), trials))
    logs = np.cumsum(np.r_[0, np.log((trials - hits) / (hits + 1) * chance / (1 - chance))])
    upto = np.cumsum(np.exp(logs - logs.max()))
    low, high = np.searchsorted(upto / upto[-1], [beyond, 1 - beyond]).tolist()
    return first + low, first + high
