"""Win shares, and the verdict on whether they are even."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.rows import Rows
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally

MARGIN = 0.01
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Standing:
    """How a seat, or a group of seats, fares."""

    mean: Estimate
    """Its share of the win, or its score."""
    edge: Estimate
    """That minus the table's mean, with its interval widened for all the verdicts at once."""
    verdict: str
    games_to_settle: int | None


@dataclass(frozen=True)
class Verdict:
    word: str
    games_to_settle: int | None = None

    def __str__(self) -> str:
        needed = self.games_to_settle
        return f"{self.word} (about {needed:,} games would settle it)" if needed else self.word


def seat_standings(
    tally: Tally, margin: float = MARGIN, among: int | None = None
) -> list[Standing]:
    shares, counts = tally.shares()
    among = among or tally.columns.players
    evens = shares.mean(axis=1)
    standings = []
    for own in shares.T:
        if np.allclose(evens, evens[0]):
            edge = Estimate(*(end - evens[0] for end in share_of(own, counts, among)))
        else:
            edge = difference(own - evens, counts, among)
        standings.append(judge(share_of(own, counts), edge, tally.games, margin))
    return standings


def share_of(shares: Floats, counts: NDArray[np.int64], among: int = 1) -> Estimate:
    """A proportion, unless shared wins make it a mean."""
    games, total = int(counts.sum()), float(shares @ counts)
    if np.isin(shares, (0, 1)).all() or np.ptp(shares) == 0:
        return intervals.proportion(total, games, among)
    value, low, high = intervals.mean(total, float(shares**2 @ counts), games, among)
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def difference(gaps: Floats, counts: NDArray[np.int64], among: int = 1) -> Estimate:
    """The mean of per-game differences in win share."""
    games = int(counts.sum())
    value, low, high = intervals.mean(float(gaps @ counts), float(gaps**2 @ counts), games, among)
    # Games that happen to agree do not prove that all would.
    least = intervals.proportion(0, games, among).high
    return Estimate(value, float(np.fmin(low, value - least)), float(np.fmax(high, value + least)))


def judge(share: Estimate, edge: Estimate, games: int, margin: float) -> Standing:
    if edge.low > margin:
        return Standing(share, edge, "favoured", None)
    if edge.high < -margin:
        return Standing(share, edge, "handicapped", None)
    if edge.low >= -margin and edge.high <= margin:
        return Standing(share, edge, "fair", None)
    # If the estimate holds, the interval must shrink until it clears the nearer bound.
    gap = max(abs(abs(edge.value) - margin), margin / 100)
    needed = games * (max(edge.high - edge.value, edge.value - edge.low) / gap) ** 2
    if math.isnan(needed):
        return Standing(share, edge, "undecided", None)
    unit = 10 ** max(int(math.log10(needed)) - 1, 0)
    return Standing(share, edge, "undecided", math.ceil(needed / unit) * unit)


def seat_spread(tally: Tally, among: int = 1) -> Estimate:
    """The best seat's share minus the worst's, bounded through every pair of seats at once."""
    shares, counts = tally.shares()
    pairs = list(permutations(shares.T, 2))
    if not pairs:
        return Estimate(0.0, 0.0, 0.0)
    gaps = [difference(one - other, counts, among * len(pairs) // 2) for one, other in pairs]
    value, low, high = (max(ends) for ends in zip(*gaps, strict=True))
    return Estimate(value, max(low, 0.0), min(high, 1.0))


def by_trait(
    chunks: Iterable[Rows], trait: str, of_scores: bool
) -> tuple[int, dict[int, tuple[Estimate, Estimate]]]:
    """The games, and the mean and edge of a seat that has each value of a trait.

    The game is the unit of error.
    """
    moments: dict[int, Floats] = {}
    games = 0
    for rows in chunks:
        games += len(rows)
        wins = rows.scores.T.astype(np.float64) if of_scores else rows.wins
        values = np.stack([rows[f"{trait}_{seat}"] for seat in range(wins.shape[1])], axis=1)
        for value in np.unique(values).tolist():
            seats, won = (values == value).sum(axis=1), (wins * (values == value)).sum(axis=1)
            per_game = np.stack([seats, won, won - seats * wins.mean(axis=1), seats > 0])
            moments[value] = moments.get(value, 0) + per_game @ per_game.T
    most = math.inf if of_scores else 1.0
    least = -most if of_scores else 0.0
    return games, {
        value: (_ratio(sums, 1, 1, least, most), _ratio(sums, 2, len(moments), -most, most))
        for value, sums in sorted(moments.items())
    }


def _ratio(moments: Any, top: int, among: int, least: float, most: float) -> Estimate:
    """A sum over games, divided by the seats in them, by the delta method."""
    seats, games = moments[0, 3], int(moments[3, 3])
    value = moments[top, 3] / seats
    residual = moments[top, top] - 2 * value * moments[top, 0] + value**2 * moments[0, 0]
    half = intervals.z_score(among) * math.sqrt(max(residual, 0)) / seats
    half = max(half, intervals.proportion(0, games, among).high)
    return Estimate(value, max(value - half, least), min(value + half, most))
