"""The Nash equilibrium of a symmetric zero-sum game between players."""

import numpy as np

from gameworks.stats.fairness import Floats

MIN_WEIGHT = 0.005
DIGITS = 9
"""Past these, a lead or a part holds only the error of rounding."""


def nash_mixture(leads: Floats) -> list[float]:
    """From each one's lead over each other one, solved as a zero-sum game.

    Of several solutions it takes the one of highest entropy, which no order of players can change.
    """
    leads = np.round(leads, DIGITS)
    leads = leads / (np.abs(leads).max() or 1)
    parts = _widest_solution(leads)
    used = parts > -leads @ parts
    parts[~used] = 0
    parts[used] = _highest_entropy(parts[used], leads[used][:, used], leads[~used][:, used])
    parts = np.round(parts, DIGITS)
    parts *= parts >= min(MIN_WEIGHT, parts.max() / 2)
    return [float(part) for part in parts / parts.sum()]


def _widest_solution(leads: Floats) -> Floats:
    """One in which each player either has a part or loses to the mix (Tucker's theorem).

    So it uses every player that any solution does.
    """
    from scipy.optimize import linprog

    count = len(leads)
    # The last unknown is the least of each player's part plus its loss. It is made large.
    limits = np.block([[leads, np.zeros((count, 1))], [leads - np.eye(count), np.ones((count, 1))]])
    solved = linprog([0] * count + [-1], limits, np.zeros(2 * count), [[1] * count + [0]], [1])
    parts: Floats = solved.x[:count]
    return parts


def _highest_entropy(parts: Floats, level: Floats, behind: Floats) -> Floats:
    """Moves the parts, while `level @ parts` stays at zero and `behind @ parts` at or below it."""
    from scipy.linalg import null_space
    from scipy.optimize import minimize

    moves = null_space(np.vstack([level, np.ones(len(parts))]), rcond=10.0 ** (1 - DIGITS))
    if not moves.size:
        return parts
    limits = np.vstack([np.eye(len(parts)), -behind])

    def negative_entropy(step: Floats) -> tuple[float, Floats]:
        moved = np.maximum(parts + moves @ step, 10.0**-DIGITS)
        return moved @ np.log(moved), moves.T @ np.log(moved)

    constraint = {
        "type": "ineq",
        "fun": lambda step: limits @ (parts + moves @ step),
        "jac": lambda _: limits @ moves,
    }
    solved = minimize(
        negative_entropy,
        np.zeros(moves.shape[1]),
        method="SLSQP",
        jac=True,
        constraints=constraint,
        options={"ftol": 1e-14, "maxiter": 1000},
    )
    best: Floats = np.maximum(parts + moves @ solved.x, 0)
    return best
