"""Win shares, and the verdict on whether they are even."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from gameworks.stats import intervals
from gameworks.stats.draws import across_draws, are_drawn, of_spreads, spreads
from gameworks.stats.intervals import Estimate, Floats
from gameworks.stats.tally import Tally


@across_draws(0, 1)
def seat_share(tally: Tally, seat: int, family_size: int = 1) -> Estimate:
    shares, counts = tally.shares()
    return share_of(shares[:, seat], counts, family_size, confidence=tally.confidence)


@across_draws(-1, 1)
def seat_edge(tally: Tally, seat: int, family_size: int = 1) -> Estimate:
    """The seat's win share minus an even share."""
    shares, counts = tally.shares()
    evens = shares.mean(axis=1) / tally.columns.seat_weights[seat]
    return _edge(tally, shares[:, seat], evens, counts, family_size)


def _edge(
    tally: Tally, own: Floats, evens: Floats, counts: NDArray[np.int64], family_size: int
) -> Estimate:
    if np.allclose(evens, evens[0]):
        return share_of(own, counts, family_size, confidence=tally.confidence).moved(-evens[0])
    return difference(own - evens, counts, family_size, confidence=tally.confidence).within(-1, 1)


@across_draws(0, 1)
def team_share(tally: Tally, team: int, family_size: int = 1) -> Estimate:
    shares, counts = _team_shares(tally)
    return share_of(shares[:, team], counts, family_size, confidence=tally.confidence)


@across_draws(-1, 1)
def team_edge(tally: Tally, team: int, family_size: int = 1) -> Estimate:
    """The team's win share minus an even share."""
    shares, counts = _team_shares(tally)
    return _edge(tally, shares[:, team], shares.mean(axis=1), counts, family_size)


def _team_shares(tally: Tally) -> tuple[Floats, NDArray[np.int64]]:
    """Teams that tie have equal shares, whatever their sizes."""
    shares, counts = tally.shares()
    has_won = shares[:, [team[0] for team in tally.columns.teams]] > 0
    return has_won / np.maximum(has_won.sum(axis=1, keepdims=True), 1), counts


def share_of(
    shares: Floats, counts: NDArray[np.int64], family_size: int = 1, *, confidence: float
) -> Estimate:
    """Wilson's interval, extended to shared wins.

    Each end allows for outright wins, or outright losses, that the sample happens to lack.
    """
    games, total = int(counts.sum()), float(shares @ counts)
    if np.isin(shares, (0, 1)).all():
        return intervals.proportion(total, games, family_size, confidence=confidence)
    value = total / games
    below, above = (
        _upper_half_width(each, counts, family_size, confidence) for each in (1 - shares, shares)
    )
    return Estimate(value, max(value - below, 0.0), min(value + above, 1.0))


def _upper_half_width(
    shares: Floats, counts: NDArray[np.int64], family_size: int, confidence: float
) -> float:
    games, floor = int(counts.sum()), _floor(shares, counts)
    hits = max(float(shares @ counts) - floor * games, 0) / (1 - floor)
    value, _, high = intervals.proportion(
        min(hits, games), games, family_size, confidence=confidence
    )
    return (1 - floor) * (high - value)


def _floor(shares: Floats, counts: NDArray[np.int64]) -> float:
    """If outright wins raise the mean to m, the variance of these shares is (1 - m) * (m - floor).

    That is the variance of games that give either `floor` or 1.
    """
    lost = float((1 - shares) @ counts)
    return float(shares * (1 - shares) @ counts) / lost if lost else 0.0


def games_for_shares(pilot: Tally, precision: float) -> float:
    """Games for this precision at every seat, even if rare results are commoner than piloted."""
    shares, counts = pilot.shares()
    variances = []
    for seat_shares in (*shares.T, *(1 - shares.T)):
        (value, _, high), floor = (
            share_of(seat_shares, counts, confidence=pilot.confidence),
            _floor(seat_shares, counts),
        )
        # The run's share may be `precision` too high, and its interval extends as far again.
        worst = min(max((1 + floor) / 2, value), high + 2 * precision)
        variances.append((1 - worst) * (worst - floor))
    return max(variances) * (intervals.z_score(confidence=pilot.confidence) / precision) ** 2


def difference(
    gaps: Floats, counts: NDArray[np.int64], family_size: int = 1, *, confidence: float
) -> Estimate:
    """The mean of per-game differences in win share."""
    games = int(counts.sum())
    value, low, high = intervals.mean(
        float(gaps @ counts), float(gaps**2 @ counts), games, family_size, confidence=confidence
    )
    # A minimum width: a sample with no variance does not prove that there is none.
    min_half_width = intervals.proportion(0, games, family_size, confidence=confidence).high
    return Estimate(
        value,
        float(np.fmin(low, value - min_half_width)),
        float(np.fmax(high, value + min_half_width)),
    )


def seat_spread(tally: Tally, family_size: int = 1) -> Estimate:
    """The best seat's share minus the worst's, bounded through every pair of seats at once."""
    shares, counts = tally.shares()
    pairs = list(permutations((shares * tally.columns.seat_weights).T, 2))
    if not pairs:
        return Estimate(0.0, 0.0, 0.0)
    gaps = [
        difference(one - other, counts, family_size * len(pairs) // 2, confidence=tally.confidence)
        for one, other in pairs
    ]
    widest = Estimate(*(max(ends) for ends in zip(*gaps, strict=True)))
    seats = [seat_share(tally, seat) for seat in range(len(shares.T))]
    if are_drawn(seats):
        widest = of_spreads(widest, spreads(seats), seats, family_size, tally.confidence)
    return widest.within(0.0, 1.0)
