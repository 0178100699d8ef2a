"""Mean scores, and the gaps between them, in a game that is played for the score."""

import math
from itertools import permutations

from gameworks.stats import intervals
from gameworks.stats.draws import across_draws, are_drawn, of_spreads, spreads
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally


def score_scale(total: float, squares: float, count: int) -> float:
    """Twice the standard deviation of some scores, and at least 1.

    Where two seats score 1 for a win and 0 for a loss, that is 1: it stands for a whole win.
    """
    return max(2 * math.sqrt(max(squares * count - total * total, 0)) / count, 1.0)


def mean(
    total: float, squares: float, games: int, family_size: int = 1, *, confidence: float
) -> Estimate:
    """A mean with a minimum width, since games outside the sample may differ by 1 or more."""
    value, low, high = intervals.mean(total, squares, games, family_size, confidence=confidence)
    min_half_width = intervals.proportion(0, games, family_size, confidence=confidence).high
    return Estimate(value, min(low, value - min_half_width), max(high, value + min_half_width))


@across_draws()
def seat_edge(tally: Tally, seat: int, family_size: int = 1) -> Estimate:
    """A seat's score minus the mean of all seats."""
    players = tally.columns.players
    weights = [players - 1 if other == seat else -1 for other in range(players)]
    total, squares = tally.weighted_scores(weights)
    return mean(
        total / players, squares / players**2, tally.games, family_size, confidence=tally.confidence
    )


def spread(tally: Tally, family_size: int = 1) -> Estimate:
    """The highest mean score minus the lowest, bounded through every pair of seats at once."""
    seats = range(tally.columns.players)
    pairs = [[(n == one) - (n == other) for n in seats] for one, other in permutations(seats, 2)]
    if not pairs:
        return Estimate(0.0, 0.0, 0.0)
    family = family_size * len(pairs) // 2
    gaps = [
        mean(*tally.weighted_scores(weights), tally.games, family, confidence=tally.confidence)
        for weights in pairs
    ]
    widest = Estimate(*(max(ends) for ends in zip(*gaps, strict=True)))
    means = list(map(tally.mean, tally.columns.scores))
    if are_drawn(means):
        widest = of_spreads(widest, spreads(means), means, family_size, tally.confidence)
    return widest.within(0.0, math.inf)
