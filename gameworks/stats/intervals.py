"""Estimates with 95% intervals. `among=k` widens one by Bonferroni's rule, for k at once."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def negated(self) -> "Estimate":
        return Estimate(0 - self.value, -self.high, -self.low)

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(self.value, max(self.low, least), min(self.high, most))


def z_score(among: int = 1) -> float:
    return NormalDist().inv_cdf(1 - ALPHA / 2 / among)


def proportion(hits: float, games: int, among: int = 1) -> Estimate:
    """Wilson's interval."""
    z, share = z_score(among), hits / games
    centre = (hits + z * z / 2) / (games + z * z)
    half = z * math.sqrt(games * share * (1 - share) + z * z / 4) / (games + z * z)
    return Estimate(share, min(max(centre - half, 0.0), share), max(min(centre + half, 1.0), share))


def mean(total: float, squares: float, games: int, among: int = 1) -> Estimate:
    """From a sum over games and the sum of squares. One game says nothing about the error."""
    value = total / games
    if games < 2:
        return Estimate(value, math.nan, math.nan)
    from scipy.special import stdtrit

    t = float(stdtrit(games - 1, 1 - ALPHA / 2 / among))
    half = t * math.sqrt(variance(total, squares, games) / games)
    return Estimate(value, value - half, value + half)


def pooled(repeats: Sequence[Estimate], among: int = 1) -> Estimate:
    """The mean of repeats on the same seeds, with the spread between them added to their error."""
    values, lows, highs = np.array(repeats).T
    value, _, high = mean(float(values.sum()), float(values @ values), len(values), among)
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


def quantile(counts: NDArray[np.int64], level: float, among: int = 1) -> Estimate:
    """From how often each whole number came up, with order statistics for the interval."""
    upto = np.cumsum(counts)
    games = int(upto[-1])
    half = z_score(among) * math.sqrt(games * level * (1 - level))
    ranks = [math.ceil(games * level), math.floor(games * level - half + 0.5)]
    ranks.append(math.ceil(games * level + half + 0.5))
    return Estimate(*np.searchsorted(upto, np.clip(ranks, 1, games)).astype(float).tolist())
