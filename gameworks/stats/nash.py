"""The Nash equilibrium of a symmetric zero-sum game between players."""

import numpy as np

from gameworks.stats.intervals import Floats

MIN_WEIGHT = 0.005
DIGITS = 9
"""Further decimals of a lead or a weight are only rounding error."""


def nash_mixture(leads: Floats) -> list[float]:
    """Each player's weight in the equilibrium. `leads[i, j]` is the payoff of i against j.

    Of several solutions it takes the one of highest entropy, so the players' order cannot matter.
    """
    leads = np.round(leads, DIGITS)
    leads = leads / (np.abs(leads).max() or 1)
    weights = _full_support_solution(leads)
    used = weights > -leads @ weights
    weights[~used] = 0
    weights[used] = _highest_entropy(weights[used], leads[used][:, used], leads[~used][:, used])
    weights = np.round(weights, DIGITS)
    weights[weights < min(MIN_WEIGHT, weights.max() / 2)] = 0
    return [float(weight) for weight in weights / weights.sum()]


def _full_support_solution(leads: Floats) -> Floats:
    """An equilibrium in which each player has a weight or loses to the mix (Tucker's theorem).

    So it uses every player that any solution does.
    """
    from scipy.optimize import linprog

    count = len(leads)
    # The last unknown is the minimum of a player's weight plus its loss. It is maximised.
    limits = np.block([[leads, np.zeros((count, 1))], [leads - np.eye(count), np.ones((count, 1))]])
    solved = linprog([0] * count + [-1], limits, np.zeros(2 * count), [[1] * count + [0]], [1])
    weights: Floats = solved.x[:count]
    return weights


def _highest_entropy(weights: Floats, tied: Floats, behind: Floats) -> Floats:
    """Maximises entropy, subject to `tied @ weights == 0` and `behind @ weights <= 0`."""
    from scipy.linalg import null_space
    from scipy.optimize import minimize

    directions = null_space(np.vstack([tied, np.ones(len(weights))]), rcond=10.0 ** (1 - DIGITS))
    if not directions.size:
        return weights
    limits = np.vstack([np.eye(len(weights)), -behind])

    def negative_entropy(step: Floats) -> tuple[float, Floats]:
        moved = np.maximum(weights + directions @ step, 10.0**-DIGITS)
        return moved @ np.log(moved), directions.T @ np.log(moved)

    constraint = {
        "type": "ineq",
        "fun": lambda step: limits @ (weights + directions @ step),
        "jac": lambda _: limits @ directions,
    }
    solved = minimize(
        negative_entropy,
        np.zeros(directions.shape[1]),
        method="SLSQP",
        jac=True,
        constraints=constraint,
        options={"ftol": 1e-14, "maxiter": 1000},
    )
    best: Floats = np.maximum(weights + directions @ solved.x, 0)
    return best
