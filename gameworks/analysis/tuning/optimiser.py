"""Finding the lowest score in a grid that may be too large to try in full."""

import math
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any

from gameworks.analysis.shared.search import best_steps
from gameworks.files.errors import InputError

Point = tuple[int, ...]
"""A place along each axis."""
Shape = Sequence[tuple[int, bool]]
"""Each axis's length, and whether its neighbours are alike, as numbers are."""
Score = float

EXPLORING = 0.6
"""The share of the trials that Optuna gets. It finds the right region, but seldom the very spot."""
ASKS_PER_TRIAL = 4
"""Optuna may suggest a point again, or one that cannot be played. Neither uses up a trial."""


def require_optuna() -> Any:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "IProgress not found")  # a bar that we do not use
            import optuna
    except ImportError:
        raise InputError(
            'Tuning needs Optuna. Install it with `pip install optuna`, or `pip install ".[tune]"` '
            "in a clone of Gameworks."
        ) from None
    return optuna


def lowest_first(
    score: Callable[[Point], Score | None], shape: Shape, trials: int, seed: int
) -> list[Point]:
    """The points that were scored, the lowest first. `score` gives None for an impossible one."""
    scores = _Scores(score)
    if math.prod(length for length, _ in shape) <= trials:
        for point in product(*(range(length) for length, _ in shape)):
            scores.at(point)
    else:
        _explore(scores, shape, math.ceil(EXPLORING * trials), seed)
        _refine(scores, shape, trials)
    return scores.ranked()


class _Scores:
    """Scores each point once."""

    def __init__(self, score: Callable[[Point], Score | None]) -> None:
        self._score = score
        self._found: dict[Point, Score] = {}
        self._impossible: set[Point] = set()

    def __len__(self) -> int:
        return len(self._found)

    def at(self, point: Point) -> Score | None:
        if point not in self._found and point not in self._impossible:
            if (score := self._score(point)) is None:
                self._impossible.add(point)
            else:
                self._found[point] = score
        return self._found.get(point)

    def ranked(self) -> list[Point]:
        return sorted(self._found, key=self._found.__getitem__)


def _explore(scores: _Scores, shape: Shape, trials: int, seed: int) -> None:
    optuna = require_optuna()
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
    finally:
        optuna.logging.set_verbosity(verbosity)
    for _ in range(ASKS_PER_TRIAL * trials):
        trial = study.ask()
        point = tuple(
            trial.suggest_int(str(axis), 0, length - 1)
            if ordered
            else trial.suggest_categorical(str(axis), range(length))
            for axis, (length, ordered) in enumerate(shape)
        )
        if (score := scores.at(point)) is None:
            study.tell(trial, state=optuna.trial.TrialState.PRUNED)
        else:
            study.tell(trial, score)
        if len(scores) >= trials:
            return


def _refine(scores: _Scores, shape: Shape, trials: int) -> None:
    """Move the best point along one axis at a time, until none helps."""

    def score(start: Point, axis: int, way: int, steps: int) -> Score:
        point = (*start[:axis], start[axis] + way * steps, *start[axis + 1 :])
        found = scores.at(point) if len(scores) < trials or not steps else None
        return math.inf if found is None else found

    before = None
    while scores and before != (before := scores.ranked()[0]):
        for (axis, (length, ordered)), way in product(enumerate(shape), (-1, 1)):
            start = scores.ranked()[0]
            along = partial(score, start, axis, way)
            most = length - 1 - start[axis] if way > 0 else start[axis]
            if ordered:
                best_steps(along, most, stride=math.ceil(length / 16))
            else:
                min(range(most + 1), key=along)
