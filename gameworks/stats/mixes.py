"""The mix of players that none of them can beat."""

import numpy as np

from gameworks.stats.fairness import Floats

SLIGHTEST_PART = 0.005


def unbeatable(leads: Floats) -> list[float]:
    """From each one's lead over each other one, solved as a zero-sum game."""
    from scipy.optimize import linprog

    count = len(leads)
    solved = linprog(np.zeros(count), leads, np.zeros(count), np.ones((1, count)), [1])
    parts = solved.x * (solved.x >= SLIGHTEST_PART)
    return [float(part) for part in parts / parts.sum()]
