"""Intervals that include the spread between draws of uncertain parameters.

An estimate is computed for each draw. Part of the variance between these is only sampling noise,
so they are shrunk towards their mean to remove it. The interval runs between the quantiles of the
shrunk estimates, and is widened by the sampling error of all the games together.
"""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import wraps
from statistics import NormalDist
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from gameworks.stats.intervals import Estimate, Floats, tail, z_score

F = TypeVar("F", bound=Callable[..., Any])

SIGNIFICANT_Z = 3  # standard errors by which the variance must exceed that of sampling noise


class ByDraw(dict[int, Any]):
    """Sums for the games of each draw. It is empty where nothing is drawn."""

    games = 0

    @classmethod
    def of(cls, games: NDArray[np.int64], draws: int, fold: Callable[[Any], Any]) -> Self:
        """`fold(indices)` gives the sums for the games at those indices."""
        found = cls()
        if draws and len(games):
            order = np.argsort(games % draws, kind="stable")
            numbers, starts = np.unique(games[order] % draws, return_index=True)
            found.update(zip(numbers.tolist(), map(fold, np.split(order, starts[1:])), strict=True))
            found.games = len(games)
        return found

    def add(self, other: "ByDraw") -> None:
        self.games += other.games
        for draw, part in other.items():
            if draw in self:
                self[draw].add(part)
            else:
                self[draw] = part

    def mapped(self, change: Callable[[Any], Any]) -> Self:
        found = type(self)({draw: change(part) for draw, part in self.items()})
        found.games = self.games
        return found


class BetweenDrawVariance(NamedTuple):
    """How much the estimates differ between the draws."""

    is_sure: bool = False
    """Whether they differ by significantly more than sampling noise."""
    signal_fraction: float = 1.0
    """The fraction of the variance that is not sampling noise."""


class EstimateWithDraws(Estimate):
    """An estimate, with its value under each draw."""

    values: Floats
    """Shrunk towards their mean, to remove sampling noise. NaN for a draw with no data."""
    scatter: BetweenDrawVariance

    @classmethod
    def of(cls, estimate: Estimate, values: Floats, scatter: BetweenDrawVariance) -> Self:
        made = cls(*estimate)
        made.values, made.scatter = values, scatter
        return made

    def negated(self) -> Estimate:
        return self.of(super().negated(), -self.values, self.scatter)

    def moved(self, by: float) -> Estimate:
        return self.of(super().moved(by), self.values + by, self.scatter)

    def within(self, minimum: float, maximum: float) -> Estimate:
        return self.of(super().within(minimum, maximum), self.values, self.scatter)


def across_draws(minimum: float = -math.inf, maximum: float = math.inf) -> Callable[[F], F]:
    """For a function from sums (with `by_draw` and `confidence`) to an estimate in these bounds."""

    def decorate(estimate: Any) -> Any:
        @wraps(estimate)
        def widened(sums: Any, *arguments: Any, **keywords: Any) -> Any:
            overall = estimate(sums, *arguments, **keywords)
            if (
                len(sums.by_draw) < 2
                or overall is None
                or not math.isfinite(overall.high - overall.low)
            ):
                return overall
            given = inspect.signature(estimate).bind(sums, *arguments, **keywords).arguments
            values = np.full(max(sums.by_draw) + 1, math.nan)
            for draw, part in sums.by_draw.items():
                values[draw] = (estimate(part, *arguments, **keywords) or [math.nan])[0]
            family_size = given.get("family_size", 1)
            values, scatter = _shrink_to_mean(
                overall, values, sums.by_draw.games, family_size, sums.confidence
            )
            return interval_across_draws(
                overall, values, scatter, family_size, sums.confidence
            ).within(minimum, maximum)

        return widened

    return decorate


def _shrink_to_mean(
    overall: Estimate, values: Floats, games: int, family_size: int, confidence: float
) -> tuple[Floats, BetweenDrawVariance]:
    from scipy.special import erfcx

    observed = values[~np.isnan(values)]
    if len(observed) < 2 or not np.ptp(observed) or games < 2 * len(observed):
        return values, BetweenDrawVariance()
    variance = observed.var(ddof=1)
    noise = (
        len(observed)
        * ((overall.high - overall.low) / 2 / z_score(family_size, confidence=confidence)) ** 2
    )
    # The error of all the games holds a little of the spread between the draws.
    excess = (variance - noise) / (1 - len(observed) / games)
    error = max(variance, noise) * math.sqrt(2 / (len(observed) - 1)) / (1 - len(observed) / games)
    # Its mean given that it is not negative, so that few games never make the draws look alike.
    expected_excess = excess + error * math.sqrt(2 / math.pi) / erfcx(
        -excess / error / math.sqrt(2)
    )
    signal_fraction = min(max(expected_excess, 0) / variance, 1)
    is_sure = bool(excess > SIGNIFICANT_Z * error)
    return overall.value + math.sqrt(signal_fraction) * (
        values - observed.mean()
    ), BetweenDrawVariance(is_sure, signal_fraction)


def interval_across_draws(
    overall: Estimate,
    values: Floats,
    scatter: BetweenDrawVariance,
    family_size: int,
    confidence: float,
) -> Estimate:
    """With too few draws to reach the quantile, the tail is extrapolated as a normal one."""
    observed = values[~np.isnan(values)]
    if len(observed) < 2:
        return overall
    level = max(tail(family_size, confidence=confidence), 1 / (len(observed) + 1))
    ends = np.quantile(observed, [level, 1 - level], method="weibull") - overall.value
    below, above = (
        ends * z_score(family_size, confidence=confidence) / NormalDist().inv_cdf(1 - level)
    )
    low = overall.value - math.hypot(min(below, 0), overall.value - overall.low)
    high = overall.value + math.hypot(max(above, 0), overall.high - overall.value)
    return EstimateWithDraws.of(Estimate(overall.value, low, high), values, scatter)


def spreads(seats: Sequence[Any]) -> Floats:
    """The best seat minus the worst, under each draw."""
    found: Floats = np.ptp([seat.values for seat in seats], axis=0)
    return found


def of_spreads(
    overall: Estimate, values: Floats, seats: Sequence[Any], family_size: int, confidence: float
) -> Estimate:
    """Centred on the mean spread: seats that are even over all draws may be uneven in each."""
    differs = any(seat.scatter.is_sure for seat in seats)
    centred = overall.moved(float(np.nanmean(values)) - overall.value) if differs else overall
    return interval_across_draws(
        centred, values, BetweenDrawVariance(differs), family_size, confidence
    )


def are_drawn(estimates: Sequence[Estimate]) -> bool:
    return all(isinstance(each, EstimateWithDraws) for each in estimates)
