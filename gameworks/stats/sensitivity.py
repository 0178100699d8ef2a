"""Which uncertain parameters move a figure: Sobol's indices.

Games are too noisy for the thousands of paired runs that the indices take. So a polynomial is
fitted to the draws that were played, and SciPy works out the indices of that.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from gameworks.stats.draws import EstimateWithDraws, Floats
from gameworks.stats.intervals import Estimate

Monomial = tuple[int, ...]
"""The parameters that are multiplied in it."""

MIN_F_STATISTIC = 12  # the square of the standard errors by which it must stand out
DRAWS_FOR_A_TERM = 8
POINTS = 1 << 12


class SobolIndices(NamedTuple):
    """Both are parts of the figure's variance between the draws."""

    alone: float
    total: float
    """With all that it does together with others."""


def sobol_sensitivity(
    figure: Estimate, steps: Mapping[Any, Sequence[float]]
) -> dict[Any, SobolIndices]:
    """The largest first. There are none unless the draws surely differ."""
    if not (isinstance(figure, EstimateWithDraws) and figure.scatter.is_sure and steps):
        return {}
    seen = np.flatnonzero(~np.isnan(figure.values))
    causes = np.array(list(steps.values()))[:, seen]
    causes = (causes - causes.mean(axis=1, keepdims=True)) / causes.std(axis=1, keepdims=True)
    values = figure.values[seen]
    if not (terms := _forward_selection(causes, values))[1:]:
        return {}
    weights, misses = _fit(_design(causes, terms), values)
    explained = 1 - misses / (len(values) - len(terms)) / values.var(ddof=1)
    share = min(explained / figure.scatter.real, 1)
    used = sorted({place for term in terms for place in term})
    places = [tuple(map(used.index, term)) for term in terms]
    alone, total = _indices(lambda points: _design(points, places) @ weights, len(used))
    names = list(steps)
    found = {names[n]: SobolIndices(share * alone[k], share * total[k]) for k, n in enumerate(used)}
    return dict(sorted(found.items(), key=lambda item: -item[1].total))


def _forward_selection(causes: Floats, values: Floats) -> list[Monomial]:
    """One by one: a parameter, or a product of up to three that are in already."""
    terms: list[Monomial] = [()]
    while len(terms) < len(values) / DRAWS_FOR_A_TERM:
        used = sorted({place for term in terms for place in term})
        products = [each for n in (2, 3) for each in combinations_with_replacement(used, n)]
        tried = [term for term in [*zip(range(len(causes))), *products] if term not in terms]
        if not tried:
            break
        basis = np.linalg.qr(_design(causes, terms))[0]
        left, new = (each - basis @ (basis.T @ each) for each in (values, _design(causes, tried)))
        gains = (left @ new) ** 2 / np.maximum((new**2).sum(axis=0), 1e-12)
        rest = (left @ left - gains.max()) / (len(values) - len(terms) - 1)
        if (
            gains.max() <= MIN_F_STATISTIC * rest
            or gains.max() <= 1e-9 * len(values) * values.var()
        ):
            break
        terms.append(tried[gains.argmax()])
    return terms


def _design(causes: Floats, terms: Sequence[Monomial]) -> Floats:
    return np.array([causes[list(term)].prod(axis=0) for term in terms]).T


def _fit(design: Floats, values: Floats) -> tuple[Any, float]:
    weights = np.linalg.lstsq(design, values)[0]
    return weights, math.fsum((values - design @ weights) ** 2)


def _indices(function: Any, count: int) -> tuple[list[float], list[float]]:
    from scipy.stats import norm, sobol_indices

    if count == 1:
        return [1.0], [1.0]
    # Later SciPy calls the seed rng, and still takes this name.
    found = sobol_indices(func=function, n=POINTS, dists=[norm()] * count, random_state=0)
    return found.first_order.clip(0, 1).tolist(), found.total_order.clip(0, 1).tolist()
