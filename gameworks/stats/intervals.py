"""Estimates with intervals. `family_size=k` gives the Bonferroni correction for k comparisons."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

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
    """The probability beyond each end of an interval."""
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


def t_score(degrees_of_freedom: int, family_size: int = 1, *, confidence: float) -> float:
    """Student's t quantile. With many games a series gives it, which saves loading SciPy."""
    if degrees_of_freedom < MANY_GAMES:
        from scipy.special import stdtrit

        return float(stdtrit(degrees_of_freedom, 1 - tail(family_size, confidence=confidence)))
    z = z_score(family_size, confidence=confidence)
    terms = (np.polyval(coefficients, z * z) / divisor for coefficients, divisor in FISHERS_SERIES)
    return z * (
        1 + math.fsum(term / degrees_of_freedom**power for power, term in enumerate(terms, 1))
    )


def proportion(hits: float, games: int, family_size: int = 1, *, confidence: float) -> Estimate:
    """Wilson's interval."""
    z, share = z_score(family_size, confidence=confidence), hits / games
    centre = (hits + z * z / 2) / (games + z * z)
    half_width = z * math.sqrt(games * share * (1 - share) + z * z / 4) / (games + z * z)
    return Estimate(
        share, min(max(centre - half_width, 0.0), share), max(min(centre + half_width, 1.0), share)
    )


def mean(
    total: float, squares: float, games: int, family_size: int = 1, *, confidence: float
) -> Estimate:
    """From a sum over games and the sum of squares. One game says nothing about the error."""
    value = total / games
    if games < 2:
        return Estimate(value, math.nan, math.nan)
    half_width = t_score(games - 1, family_size, confidence=confidence) * math.sqrt(
        variance(total, squares, games) / games
    )
    return Estimate(value, value - half_width, value + half_width)


def pooled(repeats: Sequence[Estimate], family_size: int = 1, *, confidence: float) -> Estimate:
    """The mean of repeated estimates. Their spread is added to their sampling error."""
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


def standard_errors(differences: Floats) -> float:
    """By how many standard errors their mean is above 0."""
    if not differences.any():
        return 0.0
    return float(differences.mean() * math.sqrt(len(differences)) / (differences.std() + 1e-12))


def variance(total: float, squares: float, games: int) -> float:
    return max(squares * games - total * total, 0) / (games * max(games - 1, 1))


def quantile(
    counts: NDArray[np.int64], level: float, family_size: int = 1, *, confidence: float
) -> Estimate:
    """A quantile from a histogram of whole numbers, with an interval from order statistics.

    With few games the quantile may lie beyond all that was seen. That end is then 0, or infinite.
    """
    cumulative = np.cumsum(counts)
    games = int(cumulative[-1])
    low, high = _binomial_range(games, level, tail(family_size, confidence=confidence))
    ends = np.searchsorted(cumulative, [max(math.ceil(games * level), 1), low, high + 1]).tolist()
    return Estimate(float(ends[0]), float(ends[1]), float(ends[2]) if high < games else math.inf)


def _binomial_range(trials: int, chance: float, beyond: float) -> tuple[int, int]:
    """Binomial quantiles with at most `beyond` in each tail. By hand, as SciPy loads slowly."""
    reach = 10 * math.sqrt(trials * chance * (1 - chance)) + 30
    first = max(round(trials * chance - reach), 0)
    hits = np.arange(first, min(round(trials * chance + reach), trials))
    logs = np.cumsum(np.r_[0, np.log((trials - hits) / (hits + 1) * chance / (1 - chance))])
    cumulative = np.cumsum(np.exp(logs - logs.max()))
    low, high = np.searchsorted(cumulative / cumulative[-1], [beyond, 1 - beyond]).tolist()
    return first + low, first + high
