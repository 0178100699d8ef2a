"""Differences between two variants that played the same games."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.plans import add_up
from gameworks.analysis.shared.result import ZERO
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows, win_shares
from gameworks.kit.state import OUTCOMES, TRUNCATED
from gameworks.runs.pool import Pool
from gameworks.stats import fairness, intervals
from gameworks.stats.draws import ByDraw, across_draws, are_drawn, of_spreads
from gameworks.stats.intervals import Estimate, Floats
from gameworks.stats.moments import Moments
from gameworks.stats.tally import MAX_CUT_OFF, Tally, sums

ENDING_BITS = 18  # a bit for each of 16 seats, and two for the outcome
ENOUGH_TO_CALL_IDENTICAL = 30


@dataclass
class Pairs:
    """Whole-number sums, folded chunk by chunk. A change is `after` minus `before`."""

    players: tuple[int, int]
    games: int = 0
    differing: int = 0
    """Pairs that differ in any way."""
    endings: Counter[int] = field(default_factory=Counter)
    """Pairs by how both games ended."""
    totals: Counter[str] = field(default_factory=Counter)
    squares: Counter[str] = field(default_factory=Counter)
    products: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Where the score is played for: of each two among 1, the scores before and those after."""
    measured: defaultdict[str, Moments] = field(default_factory=lambda: defaultdict(Moments))
    by_draw: ByDraw = field(default_factory=ByDraw)
    confidence: float = DEFAULT_CONFIDENCE

    @classmethod
    def empty(cls, before: Match, after: Match) -> "Pairs":
        return cls((before.game.players, after.game.players), confidence=before.options.confidence)

    @classmethod
    def of(cls, before: Rows, after: Rows, averaged: Sequence[str] = ("turns",)) -> "Pairs":
        pairs = cls._of(before, after, averaged)
        pairs.by_draw = ByDraw.of(
            before.games,
            max(before.columns.draws, after.columns.draws),
            lambda places: cls._of(before.part(places), after.part(places), averaged),
        )
        return pairs

    @classmethod
    def _of(cls, before: Rows, after: Rows, averaged: Sequence[str]) -> "Pairs":
        pairs = cls((before.columns.players, after.columns.players), len(before), len(before))
        if before.columns == after.columns:
            differs = (before.values != after.values).any(axis=0)
            for name, old in before.measured.items():
                differs |= ~np.isclose(old, after.measured[name], 0, 0, equal_nan=True)
            pairs.differing = int(differs.sum())
        for name, old in before.measured.items():
            pairs.measured[name] = Moments.of(old, after.measured[name])
        pairs.endings = histogram(_ending(after) << ENDING_BITS | _ending(before))
        for name in averaged:
            for change, count in histogram(after[name].astype(np.int64) - before[name]).items():
                pairs.totals[name] += count * change
                pairs.squares[name] += count * change * change
        if before.columns.scoring and after.columns.scoring:
            lines = [np.ones(len(before), np.int64), *before.scores, *after.scores]
            for one, other in combinations_with_replacement(range(len(lines)), 2):
                both, apart = lines[one] + lines[other], lines[one] - lines[other]
                pairs.products[one, other] = (sums(both)[1] - sums(apart)[1]) // 4
        return pairs

    def add(self, other: "Pairs") -> None:
        self.games += other.games
        self.differing += other.differing
        for name in ("endings", "totals", "squares", "products"):
            getattr(self, name).update(getattr(other, name))
        for name, moments in other.measured.items():
            self.measured[name].add(moments)
        self.by_draw.add(other.by_draw)

    @property
    def identical(self) -> bool:
        return not self.differing and self.games >= ENOUGH_TO_CALL_IDENTICAL

    @property
    def cut_short(self) -> bool:
        """Whether any game, on either side, was truncated."""
        return any(((side & 3) == TRUNCATED).any() for side in self._sides()[0])

    @property
    def cut_off(self) -> list[float]:
        """The share of the games that were truncated, before and after."""
        sides, counts = self._sides()
        return [float(((side & 3) == TRUNCATED) @ counts) / self.games for side in sides]

    @property
    def is_cut_off(self) -> bool:
        return max(self.cut_off) > MAX_CUT_OFF

    def change(self, name: str, family_size: int = 1) -> Estimate:
        """The change in a measure, with the interval of the paired difference."""
        if self.identical:
            return ZERO
        if name == "seat_spread" or (name == "score_spread" and self.products):
            change = self._spread_change(name, family_size)
        else:
            change = self._mean_change(name, family_size)
        return change.within(-1, 1) if measures.is_share(name) else change

    @across_draws()
    def _mean_change(self, name: str, family_size: int) -> Estimate:
        if name in self.measured:
            return self.measured[name].change(family_size, confidence=self.confidence)
        if name in self.totals:
            total, squares = self.totals[name], self.squares[name]
            return intervals.mean(
                total, squares, self.games, family_size, confidence=self.confidence
            )
        sides, counts = self._sides()
        if name in measures.ENDINGS:
            before, after = (((side & 3) == OUTCOMES.index(name)) * 1.0 for side in sides)
        else:
            before, after = (each[:, measures.seat_of(name)] for each in self._shares())
        return fairness.difference(after - before, counts, family_size, confidence=self.confidence)

    def _spread_change(self, name: str, family_size: int) -> Estimate:
        (old, new), axes = self.players, np.eye(sum(self.players))
        change = _spread_change(*self._moments(name), old, self.games, family_size, self.confidence)
        # Each seat's change is far surer than its level, so that is what is added up.
        weights = [*axes[:old], *(axes[old:] - axes[:old] if old == new else axes[old:])]
        if not (self.by_draw and are_drawn(seats := [self._sum(name, each) for each in weights])):
            return change
        values = np.array([each.values for each in seats])  # type: ignore[attr-defined]
        before, after = values[:old], values[old:] + (values[:old] if old == new else 0)
        by_draw = np.ptp(after, axis=0) - np.ptp(before, axis=0)
        return of_spreads(change, by_draw, seats, family_size, self.confidence)

    @across_draws()
    def _sum(self, spread: str, weights: Floats) -> Estimate:
        means, covariance = self._moments(spread)
        half = intervals.z_score(confidence=self.confidence) * math.sqrt(
            max(float(weights @ covariance @ weights), 0) / self.games
        )
        return Estimate(0.0, -half, half).moved(float(weights @ means))

    def _shares(self) -> list[Floats]:
        return list(map(win_shares, [side >> 2 for side in self._sides()[0]], self.players))

    def _moments(self, spread: str) -> tuple[Floats, Floats]:
        """The means and the covariance of what the seats get, before and after."""
        if spread == "score_spread":
            return self._score_moments()
        shares, counts = np.hstack(self._shares()), self._sides()[1]
        means = counts @ shares / self.games
        return means, (shares - means).T * counts @ (shares - means) / max(self.games - 1, 1)

    def _score_moments(self) -> tuple[Floats, Floats]:
        games, lines, of = self.games, range(1, 1 + sum(self.players)), self.products
        scatter = [
            [games * of[min(a, b), max(a, b)] - of[0, a] * of[0, b] for a in lines] for b in lines
        ]
        means = np.array([of[0, line] / games for line in lines])
        return means, np.array(scatter, np.float64) / (games * max(games - 1, 1))

    def _sides(self) -> tuple[Sequence[NDArray[np.int64]], NDArray[np.int64]]:
        both, counts = as_arrays(self.endings)
        return (both & (1 << ENDING_BITS) - 1, both >> ENDING_BITS), counts


def paired(
    pool: Pool, matches: Sequence[Match], games: int, averaged: Sequence[str] | None = None
) -> tuple[list[Tally], list[Pairs]]:
    """Play all on the same seeds. Gives each one's tally, and each other one minus the first.

    `averaged` names the columns whose change is wanted: by default, those that all have.
    """
    first, *others = matches
    tallies = [Tally(match.columns, confidence=match.options.confidence) for match in matches]
    pairs = [Pairs.empty(first, other) for other in others]
    shared = [name for name in tallies[0].averaged if all(name in t.averaged for t in tallies[1:])]
    names = shared if averaged is None else averaged

    def task(chunk: range, stop: StopSignal) -> list[Tally | Pairs]:
        before = first.play(chunk, stop=stop)
        played = (match.play(chunk, stop=stop) for match in others)
        parts = [(Tally.of(after), Pairs.of(before, after, names)) for after in played]
        return [Tally.of(before), *(tally for tally, _ in parts), *(each for _, each in parts)]

    add_up(pool, task, [*tallies, *pairs], games, matches)
    return tallies, pairs


def histogram(values: NDArray[np.integer[Any]]) -> Counter[int]:
    distinct, counts = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))


def as_arrays(counts: Counter[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A histogram in a fixed order, so that the order of folding cannot change a digit."""
    values = sorted(counts)
    return np.array(values, np.int64), np.array([counts[value] for value in values], np.int64)


def _ending(rows: Rows) -> NDArray[np.int64]:
    return rows["winners"].astype(np.int64) << 2 | rows["outcome"]


def _spread_change(
    means: Floats, covariance: Floats, seats: int, games: int, family_size: int, confidence: float
) -> Estimate:
    """A spread is the largest gap between two seats, and nobody knows which two.

    So every gap after is set against every gap before, with intervals that hold all at once.
    The first `seats` of the means are those before.
    """
    axes = np.eye(len(means))
    old, new = _gaps(axes[:seats]), _gaps(axes[seats:])
    contrasts = new[:, None] - old[None, :]
    family_size *= max(len(old) * len(new) // 2, 1)
    variances = np.maximum((contrasts @ covariance * contrasts).sum(axis=2), 0)
    halves = intervals.z_score(family_size, confidence=confidence) * np.sqrt(variances / games)
    # As in `fairness.difference`: games that happen to agree do not prove that all would.
    least = intervals.proportion(0, games, family_size, confidence=confidence).high
    halves = np.maximum(halves, np.where(contrasts.any(axis=2), least, 0))
    changes = (new @ means)[:, None] - (old @ means)[None, :]
    ends = changes, changes - halves, changes + halves
    return Estimate(*(float(end.min(axis=1).max()) for end in ends))


def _gaps(seats: Floats) -> Floats:
    """A row for each seat minus each other one. A seat alone has a gap of nothing."""
    return np.array([one - other for one, other in permutations(seats, 2)] or 0 * seats)
