"""Which uncertain parameters move a figure: Sobol's indices.

Games are too noisy for the thousands of paired runs that the indices need. So a polynomial is
fitted to the draws that were played, and SciPy computes that polynomial's indices.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from gameworks.stats.draws import EstimateWithDraws
from gameworks.stats.intervals import Estimate, Floats

Monomial = tuple[int, ...]
"""The indices of the parameters that are multiplied together."""

MIN_F_STATISTIC = 12  # for a term to be added
DRAWS_PER_TERM = 8
POINTS = 1 << 12


class SobolIndices(NamedTuple):
    """The first-order and total indices, as fractions of the variance between the draws."""

    alone: float
    total: float
    """Including its interactions with other parameters."""


def sobol_sensitivity(
    figure: Estimate, steps: Mapping[Any, Sequence[float]]
) -> dict[Any, SobolIndices]:
    """The largest first. There are none unless the draws surely differ."""
    if not (isinstance(figure, EstimateWithDraws) and figure.scatter.is_sure and steps):
        return {}
    seen = np.flatnonzero(~np.isnan(figure.values))
    inputs = np.array(list(steps.values()))[:, seen]
    inputs = (inputs - inputs.mean(axis=1, keepdims=True)) / inputs.std(axis=1, keepdims=True)
    values = figure.values[seen]
    if not (terms := _forward_selection(inputs, values))[1:]:
        return {}
    weights, residual_squares = _fit(_design(inputs, terms), values)
    explained = 1 - residual_squares / (len(values) - len(terms)) / values.var(ddof=1)
    share = min(explained / figure.scatter.signal_fraction, 1)
    used = sorted({index for term in terms for index in term})
    used_terms = [tuple(map(used.index, term)) for term in terms]
    alone, total = _indices(lambda points: _design(points, used_terms) @ weights, len(used))
    names = list(steps)
    found = {names[n]: SobolIndices(share * alone[k], share * total[k]) for k, n in enumerate(used)}
    return dict(sorted(found.items(), key=lambda item: -item[1].total))


def _forward_selection(inputs: Floats, values: Floats) -> list[Monomial]:
    """Adds the best term at each step: a parameter, or a product of up to three chosen ones."""
    terms: list[Monomial] = [()]
    while len(terms) < len(values) / DRAWS_PER_TERM:
        used = sorted({index for term in terms for index in term})
        products = [each for n in (2, 3) for each in combinations_with_replacement(used, n)]
        candidates = [term for term in [*zip(range(len(inputs))), *products] if term not in terms]
        if not candidates:
            break
        basis = np.linalg.qr(_design(inputs, terms))[0]
        residuals, new = (
            each - basis @ (basis.T @ each) for each in (values, _design(inputs, candidates))
        )
        gains = (residuals @ new) ** 2 / np.maximum((new**2).sum(axis=0), 1e-12)
        residual_variance = (residuals @ residuals - gains.max()) / (len(values) - len(terms) - 1)
        if (
            gains.max() <= MIN_F_STATISTIC * residual_variance
            or gains.max() <= 1e-9 * len(values) * values.var()
        ):
            break
        terms.append(candidates[gains.argmax()])
    return terms


def _design(inputs: Floats, terms: Sequence[Monomial]) -> Floats:
    return np.array([inputs[list(term)].prod(axis=0) for term in terms]).T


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
