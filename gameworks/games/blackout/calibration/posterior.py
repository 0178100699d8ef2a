"""The posterior of the parameters: its mode (the peak), and its standard deviations.

All the players are fitted together, since a lost race is about everybody in it. The unknowns are
measured in standard deviations of the prior. Intervals are Laplace's: the posterior is taken as
normal around its peak, with Fisher's information as its curvature.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy.optimize import minimize

from gameworks.games.blackout.calibration.evidence import Candidate, Likelihood
from gameworks.games.blackout.people import BY_PROFILE, profile_values
from gameworks.games.blackout.prior import shifted

PARAMETERS = tuple(BY_PROFILE)
FINITE_DIFFERENCE_STEP = 1e-6
ROUNDING = 1e-14  # less information than this is the noise of a finite difference
MAX_STEPS = 100
TOLERANCE = 0.02
"""The distance left to the peak, in standard deviations of the posterior."""


class Prior:
    def __init__(self, profile: str) -> None:
        self.centre: Mapping[str, float] = profile_values(profile)

    def value(self, name: str, steps: Any) -> float:
        return shifted(name, self.centre[name], steps)

    def values(self, steps: Any) -> dict[str, float]:
        return {name: self.value(name, step) for name, step in zip(PARAMETERS, steps, strict=True)}


@dataclass(frozen=True)
class Posterior:
    """The arrays have a row for each player and a column for each parameter."""

    peak: Any
    spread: Any
    informed: Any
    """Whether any chance in the evidence depends on the parameter."""
    people: dict[str, Candidate]
    settled: bool
    covariance: Any
    """The covariance of all the unknowns, ordered by player."""

    def steps(self, count: int) -> Any:
        """Joint draws, as steps from the peak: by player, parameter and draw."""
        normal = np.random.default_rng(0).standard_normal((count, len(self.covariance)))
        return (np.linalg.cholesky(self.covariance) @ normal.T).reshape(*self.peak.shape, count)


class PosteriorObjective:
    def __init__(
        self,
        evidence: Sequence[Likelihood],
        priors: Mapping[str, Prior],
        fixed: Mapping[str, float],
    ) -> None:
        self.evidence, self.priors, self.fixed = evidence, priors, fixed
        self.rows = {player: row for row, player in enumerate(priors)}
        self.shape = len(priors), len(PARAMETERS)
        self._derivatives_at = lru_cache(maxsize=2)(self._compute_derivatives)

    def person(self, player: str, steps: Any, perturbed: int | None = None) -> Candidate:
        player_steps = steps.reshape(self.shape)[self.rows[player]].copy()
        if perturbed is not None:
            player_steps[perturbed] += FINITE_DIFFERENCE_STEP
        return Candidate({**self.fixed, **self.priors[player].values(player_steps)})

    def people(self, steps: Any) -> dict[str, Candidate]:
        return {player: self.person(player, steps) for player in self.priors}

    def cost(self, steps: Any) -> float:
        """Minus the logarithm of the posterior."""
        people, total = self.people(steps), steps @ steps / 2
        for part in self.evidence:
            chances = part.chances([people[player] for player in part.players])
            total -= (part.counts * np.log(chances)).sum()
        return float(total)

    def gradient(self, steps: Any) -> Any:
        return steps - self._derivatives_at(steps.tobytes())[0]

    def information(self, steps: Any) -> Any:
        return self._derivatives_at(steps.tobytes())[1]

    def curvature(self, steps: Any) -> Any:
        return np.eye(len(steps)) + self.information(steps)

    def distance_to_peak(self, steps: Any) -> float:
        gradient = self.gradient(steps)
        return float(np.sqrt(gradient @ np.linalg.solve(self.curvature(steps), gradient)))

    def _compute_derivatives(self, packed: bytes) -> tuple[Any, Any]:
        """The log likelihood's gradient and Fisher's information, by finite differences."""
        steps = np.frombuffer(packed)
        people = self.people(steps)
        perturbed = lru_cache(maxsize=None)(
            lambda player, column: self.person(player, steps, column)
        )
        score, information = np.zeros(len(steps)), np.zeros((len(steps), len(steps)))
        for part in self.evidence:
            table = [people[player] for player in part.players]
            chances, columns = part.chances(table), list(map(PARAMETERS.index, part.parameters))
            alternatives = [[perturbed(who, column) for column in columns] for who in part.players]
            indices = [
                self.rows[who] * len(PARAMETERS) + n for who in part.players for n in columns
            ]
            jacobian = (part.chances_with(table, alternatives) - chances).reshape(
                len(indices), -1
            ) / FINITE_DIFFERENCE_STEP
            score[indices] += jacobian @ (part.counts / chances).ravel()
            weighted = jacobian * (part.attempts / chances).ravel()
            information[np.ix_(indices, indices)] += weighted @ jacobian.T
        return score, information


def fit(
    evidence: Sequence[Likelihood], priors: Mapping[str, Prior], fixed: Mapping[str, float]
) -> Posterior:
    def stop_near_the_peak(steps: Any) -> None:
        if problem.distance_to_peak(steps) < TOLERANCE:
            raise StopIteration

    problem = PosteriorObjective(evidence, priors, fixed)
    peak = minimize(
        problem.cost,
        np.zeros(problem.shape).ravel(),
        method="trust-exact",
        jac=problem.gradient,
        hess=problem.curvature,
        callback=stop_near_the_peak,
        options={"maxiter": MAX_STEPS, "initial_trust_radius": 2, "max_trust_radius": 10},
    ).x
    covariance = np.linalg.inv(problem.curvature(peak))
    spread = np.sqrt(np.diag(covariance))
    informed = np.diag(problem.information(peak)) > ROUNDING
    return Posterior(
        peak.reshape(problem.shape),
        spread.reshape(problem.shape),
        informed.reshape(problem.shape),
        problem.people(peak),
        settled=problem.distance_to_peak(peak) < 0.5,
        covariance=covariance,
    )
