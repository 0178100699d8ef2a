"""Means of floats, skipping games with NaN. The sums are exact, so chunk sizes cannot matter."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from gameworks.stats import intervals
from gameworks.stats.intervals import NO_DATA, Estimate, Floats

HALF_BITS = 27


@dataclass
class Moments:
    """Sums of one measure, for one run or for several that played the same seeds."""

    games: int = 0
    products: Counter[tuple[int, int]] = field(default_factory=Counter)
    """The dot product of each two series. A run has two: whether a game counts, and its value."""

    @classmethod
    def of(cls, *runs: Floats) -> "Moments":
        series = [values for run in runs for values in (~np.isnan(run) * 1.0, np.nan_to_num(run))]
        pairs = combinations_with_replacement(range(len(series)), 2)
        products: Any = {(a, b): exact_sum(series[a] * series[b]) for a, b in pairs}
        return cls(len(runs[0]), Counter(products))

    def add(self, other: "Moments") -> None:
        self.games += other.games
        self.products.update(other.products)

    def mean(self, family_size: int = 1, *, confidence: float) -> Estimate:
        count, total, squares = (self.products[pair] for pair in ((0, 0), (0, 1), (1, 1)))
        if count and total == squares and 0 <= total <= count:  # each number is 0 or 1
            return intervals.proportion(
                float(total), int(count), family_size, confidence=confidence
            )
        return self._contrast([1], family_size, confidence)

    def change(self, family_size: int = 1, *, confidence: float) -> Estimate:
        """The second run's mean minus the first's."""
        found = self._contrast([-1, 1], family_size, confidence)
        if not all(self.products[n, n + 1] == self.products[n + 1, n + 1] for n in (0, 2)):
            return found
        # For proportions: a sample with no variance does not prove that there is none.
        half = max(
            found.high - found.value,
            intervals.proportion(0, self.games, family_size, confidence=confidence).high,
        )
        return Estimate(found.value, found.value - half, found.value + half).within(-1, 1)

    def _contrast(self, signs: Sequence[int], family_size: int, confidence: float) -> Estimate:
        """Each mean is a ratio of two sums over games, so its error is by the delta method."""
        value, weights = Fraction(), []
        for run, sign in enumerate(signs):
            if not (count := Fraction(self.products[2 * run, 2 * run])):
                return NO_DATA
            mean = self.products[2 * run, 2 * run + 1] / count
            value += sign * mean
            weights += [-sign * mean / count, sign / count]
        series = list(enumerate(weights))
        squares = sum(
            x * y * self.products[min(a, b), max(a, b)] for a, x in series for b, y in series
        )
        return intervals.mean(
            0, float(squares) * self.games**2, self.games, family_size, confidence=confidence
        ).moved(float(value))


def exact_sum(values: Floats) -> Fraction:
    fractions, exponents = np.frexp(values)
    mantissas = np.ldexp(fractions, 53).astype(np.int64)
    total = Fraction()
    for exponent in np.unique(exponents).tolist():
        group = mantissas[exponents == exponent]
        high, low = int((group >> HALF_BITS).sum()), int((group & (1 << HALF_BITS) - 1).sum())
        total += ((high << HALF_BITS) + low) * Fraction(2) ** (exponent - 53)
    return total
