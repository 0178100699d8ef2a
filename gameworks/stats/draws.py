"""Intervals that include the spread between draws of uncertain parameters.

A figure is worked out for each draw. Part of the scatter of those figures is only the luck of the
games, so they are drawn together until the rest is left. The interval runs between their
quantiles, and is widened by the error of all the games together.
"""

import inspect
import math
from collections.abc import Callable, Sequence
from functools import wraps
from statistics import NormalDist
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from gameworks.stats.intervals import Estimate, tail, z_score

F = TypeVar("F", bound=Callable[..., Any])
Floats = NDArray[np.float64]

SIGNIFICANT_Z = 3  # standard errors by which the scatter passes that of luck


class ByDraw(dict[int, Any]):
    """Sums for the games of each draw. It is empty where nothing is drawn."""

    games = 0

    @classmethod
    def of(cls, games: NDArray[np.int64], draws: int, fold: Callable[[Any], Any]) -> Self:
        """`fold(places)` gives the sums of some of these games."""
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
    """How far the draws differ."""

    is_sure: bool = False
    real: float = 1.0
    """The part of its variance that is not the luck of the games."""


class EstimateWithDraws(Estimate):
    """An estimate that knows what it is under each draw."""

    values: Floats
    """Drawn together, so that only the real scatter is left. NaN for a draw with no data."""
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

    def within(self, least: float, most: float) -> Estimate:
        return self.of(super().within(least, most), self.values, self.scatter)


def across_draws(least: float = -math.inf, most: float = math.inf) -> Callable[[F], F]:
    """For a function from sums (with `by_draw` and `confidence`) to an estimate in these bounds."""

    def decorate(estimate: Any) -> Any:
        @wraps(estimate)
        def widened(sums: Any, *arguments: Any, **keywords: Any) -> Any:
            whole = estimate(sums, *arguments, **keywords)
            if len(sums.by_draw) < 2 or whole is None or not math.isfinite(whole.high - whole.low):
                return whole
            given = inspect.signature(estimate).bind(sums, *arguments, **keywords).arguments
            values = np.full(max(sums.by_draw) + 1, math.nan)
            for draw, part in sums.by_draw.items():
                values[draw] = (estimate(part, *arguments, **keywords) or [math.nan])[0]
            family_size = given.get("family_size", 1)
            values, scatter = _shrink_to_mean(
                whole, values, sums.by_draw.games, family_size, sums.confidence
            )
            return interval_across_draws(
                whole, values, scatter, family_size, sums.confidence
            ).within(least, most)

        return widened

    return decorate


def _shrink_to_mean(
    whole: Estimate, values: Floats, games: int, family_size: int, confidence: float
) -> tuple[Floats, BetweenDrawVariance]:
    from scipy.special import erfcx

    seen = values[~np.isnan(values)]
    if len(seen) < 2 or not np.ptp(seen) or games < 2 * len(seen):
        return values, BetweenDrawVariance()
    scatter = seen.var(ddof=1)
    luck = (
        len(seen)
        * ((whole.high - whole.low) / 2 / z_score(family_size, confidence=confidence)) ** 2
    )
    # The error of all the games holds a little of the spread between the draws.
    rest = (scatter - luck) / (1 - len(seen) / games)
    error = max(scatter, luck) * math.sqrt(2 / (len(seen) - 1)) / (1 - len(seen) / games)
    # Its mean, given that it cannot be negative: few games never show that the draws are alike.
    likely = rest + error * math.sqrt(2 / math.pi) / erfcx(-rest / error / math.sqrt(2))
    real = min(max(likely, 0) / scatter, 1)
    is_sure = bool(rest > SIGNIFICANT_Z * error)
    return whole.value + math.sqrt(real) * (values - seen.mean()), BetweenDrawVariance(
        is_sure, real
    )


def interval_across_draws(
    whole: Estimate,
    values: Floats,
    scatter: BetweenDrawVariance,
    family_size: int,
    confidence: float,
) -> Estimate:
    """A tail that is too thin for so few draws is reached as a normal one would be."""
    seen = values[~np.isnan(values)]
    if len(seen) < 2:
        return whole
    level = max(tail(family_size, confidence=confidence), 1 / (len(seen) + 1))
    ends = np.quantile(seen, [level, 1 - level], method="weibull") - whole.value
    below, above = (
        ends * z_score(family_size, confidence=confidence) / NormalDist().inv_cdf(1 - level)
    )
    low = whole.value - math.hypot(min(below, 0), whole.value - whole.low)
    high = whole.value + math.hypot(max(above, 0), whole.high - whole.value)
    return EstimateWithDraws.of(Estimate(whole.value, low, high), values, scatter)


def spreads(seats: Sequence[Any]) -> Floats:
    """The best seat minus the worst, under each draw."""
    found: Floats = np.ptp([seat.values for seat in seats], axis=0)
    return found


def of_spreads(
    whole: Estimate, values: Floats, seats: Sequence[Any], family_size: int, confidence: float
) -> Estimate:
    """A spread is no mean: seats that are even over all the draws may be uneven under each."""
    differs = any(seat.scatter.is_sure for seat in seats)
    centred = whole.moved(float(np.nanmean(values)) - whole.value) if differs else whole
    return interval_across_draws(
        centred, values, BetweenDrawVariance(differs), family_size, confidence
    )


def are_drawn(estimates: Sequence[Estimate]) -> bool:
    return all(isinstance(each, EstimateWithDraws) for each in estimates)
