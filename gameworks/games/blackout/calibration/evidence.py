"""Likelihoods: a sheet's counts of outcomes, and their probabilities under the error model."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from gameworks.games.blackout.bots import formulas
from gameworks.games.blackout.calibration.sheet import ObserverSheet
from gameworks.games.blackout.calibration.tasks import LOST, OK, RACES, SOLO_TASKS
from gameworks.games.blackout.names import TICK_MS, TICKS

OUTLIER_SHARE = 1e-5
"""The share of results that are modelled as uniform noise, so one odd row cannot ruin a fit."""


class Candidate:
    """A person with a trial set of parameters, and the table's assumptions, as attributes."""

    placer_edge: float

    def __init__(self, values: Mapping[str, float]) -> None:
        vars(self).update(values)
        self._races: dict[tuple[Any, ...], Any] = {}
        self._from_start: dict[float, Any] = {}

    def grabbed_by(self, task: str, load: float, is_roller: bool, is_placer: bool) -> Any:
        key = task, load, is_roller, is_placer
        if key not in self._races:
            edge = self.placer_edge * TICK_MS if is_placer else 0.0
            self._races[key] = sum(
                chance * self._starting_at(start - edge)
                for start, chance in RACES[task].starts(self, load, is_roller)
            )
        return self._races[key]

    def _starting_at(self, ms: float) -> Any:
        if ms not in self._from_start:
            self._from_start[ms] = formulas.grabbed_by(self, ms)
        return self._from_start[ms]


CandidatesBySeat = Sequence[Sequence[Candidate]]
"""Some candidates for each seat."""


class FitCheck(NamedTuple):
    """What happened, beside what the fitted parameters lead one to expect."""

    player: str
    task: str
    measure: str
    attempts: int
    observed: float
    fitted: float


class Likelihood(ABC):
    """`counts` has a row for each situation in which a task came up, and a column per outcome."""

    def __init__(
        self, task: str, players: Sequence[str], seen: Counter[tuple[Hashable, int]], outcomes: int
    ) -> None:
        self.task, self.players = task, players
        self.parameters = (SOLO_TASKS.get(task) or RACES[task]).parameters
        rows = {situation: row for row, situation in enumerate(dict.fromkeys(s for s, _ in seen))}
        self.situations: list[Any] = list(rows)
        self.counts = np.zeros((len(rows), outcomes))
        for (situation, outcome), count in seen.items():
            self.counts[rows[situation], outcome] = count
        self.attempts = self.counts.sum(axis=1, keepdims=True)

    @abstractmethod
    def exact_chances(self, people: Sequence[Candidate]) -> Any:
        """Shaped like `counts`. `people` has a candidate for each of `players`."""

    @abstractmethod
    def checks(self, expected: Any) -> Iterator[FitCheck]:
        """Observed against fitted, given the expected count of each outcome."""

    def chances(self, people: Sequence[Candidate]) -> Any:
        return self._with_outliers(self.exact_chances(people))

    def chances_with(self, people: Sequence[Candidate], alternatives: CandidatesBySeat) -> Any:
        """The chances with each player in turn replaced by each of its alternatives."""
        return self._with_outliers(self._exact_chances_with(people, alternatives))

    def _with_outliers(self, exact: Any) -> Any:
        return (1 - OUTLIER_SHARE) * exact + OUTLIER_SHARE / self.counts.shape[1]

    def _exact_chances_with(
        self, people: Sequence[Candidate], alternatives: CandidatesBySeat
    ) -> Any:
        tables = (
            [*people[:seat], other, *people[seat + 1 :]]
            for seat, others in enumerate(alternatives)
            for other in others
        )
        return np.array([self.exact_chances(table) for table in tables])

    def _fit_check(self, player: str, measure: str, outcome: int, expected: Any) -> FitCheck:
        observed = self.counts[:, outcome].sum()
        return FitCheck(
            player, self.task, measure, int(self.counts.sum()), observed, expected[outcome]
        )


class ErrorLikelihood(Likelihood):
    """One player's results at a task, by load."""

    def exact_chances(self, people: Sequence[Candidate]) -> Any:
        loads = np.array(self.situations)
        columns, still_right = [], np.ones(len(loads))
        for chance in SOLO_TASKS[self.task].chances(people[0], loads):
            columns.append(still_right * chance)
            still_right = still_right * (1 - chance)
        return np.column_stack([*columns, still_right])

    def checks(self, expected: Any) -> Iterator[FitCheck]:
        for outcome, error in enumerate(SOLO_TASKS[self.task].errors):
            yield self._fit_check(self.players[0], error, outcome, expected)


class TimeLikelihood(Likelihood):
    """One player's ticks in a kind of race."""

    def exact_chances(self, people: Sequence[Candidate]) -> Any:
        grabbed = [people[0].grabbed_by(self.task, *situation) for situation in self.situations]
        return np.diff(grabbed, prepend=0.0)

    def checks(self, expected: Any) -> Iterator[FitCheck]:
        ms, attempts = (np.arange(TICKS) + 0.5) * TICK_MS, int(self.counts.sum())
        observed, fitted = self.counts.sum(axis=0) @ ms / attempts, expected @ ms / attempts
        yield FitCheck(self.players[0], self.task, "mean_ms", attempts, observed, fitted)


class LossLikelihood(Likelihood):
    """Who lost a kind of race at one table. Each loss says as much about those who did not."""

    def exact_chances(self, people: Sequence[Candidate]) -> Any:
        return formulas.comes_last(self._grabbed([[person] for person in people])[:, :, 0])

    def _exact_chances_with(
        self, people: Sequence[Candidate], alternatives: CandidatesBySeat
    ) -> Any:
        """Computes the other players' factor only once, which saves most of a large fit's time."""
        grabbed = self._grabbed([[person] for person in people])[:, :, 0]
        last = formulas.comes_last_with(grabbed, self._grabbed(alternatives))
        return last.reshape(len(last), -1, len(people)).swapaxes(0, 1)

    def _grabbed(self, seated: CandidatesBySeat) -> Any:
        """The CDF of a grab, with the axes situation, seat, candidate and tick."""
        return np.array(
            [
                [
                    [one.grabbed_by(self.task, load, who == roller, who == placer) for one in tried]
                    for who, tried in zip(self.players, seated, strict=True)
                ]
                for load, roller, placer in self.situations
            ]
        )

    def checks(self, expected: Any) -> Iterator[FitCheck]:
        for outcome, player in enumerate(self.players):
            yield self._fit_check(player, LOST, outcome, expected)


def likelihoods_in(sheet: ObserverSheet) -> list[Likelihood]:
    seen: dict[tuple[Any, ...], Counter[tuple[Hashable, int]]] = defaultdict(Counter)
    for attempt, count in (+sheet.attempts).items():
        player, task, load, result, roller, placer = attempt
        if task in SOLO_TASKS:
            results = (*SOLO_TASKS[task].errors, OK)
            seen[ErrorLikelihood, task, (player,), len(results)][load, results.index(result)] += (
                count
            )
        elif not isinstance(result, str):
            situation = load, player == roller, player == placer
            tick = min(int(result // TICK_MS), TICKS - 1)
            seen[TimeLikelihood, task, (player,), TICKS][situation, tick] += count
    for table, losses in sheet.losses.items():
        for (player, task, load, _, roller, placer), count in (+losses).items():
            seen[LossLikelihood, task, table, len(table)][
                (load, roller, placer), table.index(player)
            ] += count
    return [kind(task, who, counts, size) for (kind, task, who, size), counts in seen.items()]
