"""Results grouped by a trait, such as a seat's faction. Errors are computed per game."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.rows import Rows
from gameworks.files.errors import InputError
from gameworks.stats import intervals, scores
from gameworks.stats.draws import ByDraw, across_draws
from gameworks.stats.intervals import NO_DATA, Estimate

MAX_PAIRED = 200


@dataclass
class TraitTally:
    """Sums for each value of one trait. They are whole numbers, added up chunk by chunk."""

    trait: str
    of_scores: bool
    sums: dict[Any, Any] = field(default_factory=dict)
    """For each group, the 4 x 4 dot products of these per-game series: its number of seats,
    their payoff, their payoff above the mean of all seats, and 1.
    """
    seats: Counter[tuple[int, int]] = field(default_factory=Counter)
    """The number of games for each value and the seat that had it."""
    games: int = 0
    unit: int = 1
    """What one win, or one point of the score, counts as in the sums."""
    by_draw: ByDraw = field(default_factory=ByDraw)
    confidence: float = DEFAULT_CONFIDENCE

    @classmethod
    def of(
        cls, chunks: Iterable[Rows], trait: str, of_scores: bool, pairs: bool = False
    ) -> "TraitTally":
        grouped = cls(trait, of_scores)
        for rows in chunks:
            grouped._add_rows(rows, pairs)
            grouped.by_draw.add(grouped._by_draw(rows, pairs))
        return grouped

    def _by_draw(self, rows: Rows, pairs: bool) -> ByDraw:
        def fold(indices: Any) -> TraitTally:
            part = TraitTally(self.trait, self.of_scores)
            part._add_rows(rows.part(indices), pairs)
            return part

        return ByDraw.of(rows.games, rows.columns.draws, fold)

    def add(self, other: "TraitTally") -> None:
        self.games, self.unit = self.games + other.games, other.unit
        self.seats.update(other.seats)
        self.by_draw.add(other.by_draw)
        for key, sums in other.sums.items():
            self.sums[key] = self.sums.get(key, 0) + sums

    def _add_rows(self, rows: Rows, pairs: bool) -> None:
        players = rows.columns.players
        shared_by = 1 if self.of_scores else math.lcm(*range(1, players + 1))
        self.games, self.unit = self.games + len(rows), shared_by * players
        payoffs = (
            rows.scores.T if self.of_scores else np.rint(rows.wins * shared_by).astype(np.int64)
        )
        values = np.stack([rows[f"{self.trait}_{seat}"] for seat in range(players)], axis=1)
        total, groups = payoffs.sum(axis=1), {}
        team_payoff = total if self.of_scores else total * players
        for value in np.unique(values).tolist():
            has = values == value
            seats, gains = has.sum(axis=1), players * (payoffs * has).sum(axis=1)
            groups[value] = seats, gains
            self._add_group(("seat", value), seats, gains, gains - seats * total)
            self._add_group(("table", value), seats > 0, team_payoff, team_payoff)
            self.seats.update({(value, n): int(count) for n, count in enumerate(has.sum(axis=0))})
        self._add_group(("table", None), np.ones(len(rows)), team_payoff, team_payoff)
        if not pairs:
            return
        if len(groups) > MAX_PAIRED:
            raise InputError(
                f"The trait {self.trait} takes over {MAX_PAIRED} values, too many to set each "
                "against each. Group them in the rules."
            )
        for (one, (ours, won)), (other, (theirs, lost)) in permutations(groups.items(), 2):
            gap, both = won * theirs - lost * ours, won * theirs + lost * ours
            self._add_group(("pair", one, other), ours * theirs, gap, both)
        teams, team_of = np.unique(np.sort(values, axis=1), axis=0, return_inverse=True)
        for index, team in enumerate(teams.tolist()):
            self._add_group(("team", *team), team_of.ravel() == index, team_payoff, team_payoff)

    def _add_group(self, key: Any, seats: Any, gains: Any, edges: Any) -> None:
        series = np.stack([seats, gains, edges, np.ones(len(seats))]).astype(np.int64)[:, seats > 0]
        if series.size:
            is_exact = int(np.abs(series).max()) ** 2 * series.shape[1] < 2**63
            series = series if is_exact else series.astype(object)
            self.sums[key] = self.sums.get(key, 0) + (series @ series.T).astype(object)

    def keys(self, kind: str) -> list[Any]:
        return sorted(key[1:] for key in self.sums if key[0] == kind and None not in key)

    @property
    def values(self) -> list[int]:
        return [value for (value,) in self.keys("seat")]

    def count(self, *key: Any) -> int:
        return int(self.sums[key][3, 3])

    @property
    def goes_with_the_seat(self) -> bool:
        """Whether some value falls to some seats more often, which confounds trait and seat."""
        players = 1 + max(seat for _, seat in self.seats)
        for value, seat in self.seats:
            total = sum(self.seats[value, other] for other in range(players))
            _, low, high = intervals.proportion(
                self.seats[value, seat], total, 20 * len(self.seats), confidence=self.confidence
            )
            if low > 1.05 / players or high < 0.95 / players:
                return True
        return False

    def mean(self, value: int) -> Estimate:
        """The mean payoff of a seat that has this value."""
        return self._clipped(self._ratio(("seat", value), 1, 0, 1, self.unit), 0)

    def edge(self, value: int, family_size: int = 1) -> Estimate:
        """That payoff minus the mean of all seats in the same games."""
        return self._clipped(self._ratio(("seat", value), 2, 0, family_size, self.unit), -1)

    def duel(self, one: int, other: int, family_size: int = 1) -> Estimate:
        """In games with both values: the first's lead in score, or its share of their wins."""
        key = "pair", one, other
        if self.of_scores:
            return self._ratio(key, 1, 0, family_size, self.unit)
        return self._ratio(key, 1, 2, family_size, 2).moved(0.5).within(0, 1)

    @across_draws()
    def table_mean(self, *key: Any, family_size: int = 1) -> Estimate:
        """In a co-operative game: the win rate or mean score with this value, or this team."""
        return self._table_mean(self.sums[key], family_size) if key in self.sums else NO_DATA

    @across_draws()
    def table_edge(self, *key: Any, family_size: int = 1) -> Estimate:
        """`table_mean` minus the same over all games."""
        if (with_it := self.sums.get(key)) is None:
            return NO_DATA
        without = self.sums["table", None] - with_it
        if not without[3, 3]:
            return NO_DATA
        gap = intervals.minus(
            self._table_mean(with_it, family_size), self._table_mean(without, family_size)
        )
        return Estimate(*(end * without[3, 3] / self.games for end in gap))

    def _table_mean(self, sums: Any, family_size: int) -> Estimate:
        total, games = sums[1, 3] / self.unit, int(sums[3, 3])
        if self.of_scores:
            return scores.mean(
                total, sums[1, 1] / self.unit**2, games, family_size, confidence=self.confidence
            )
        return intervals.proportion(total, games, family_size, confidence=self.confidence)

    @across_draws()
    def _ratio(
        self, key: Any, numerator: int, denominator: int, family_size: int, unit: int
    ) -> Estimate:
        """One sum over games divided by another, by the delta method."""
        if (sums := self.sums.get(key)) is None or not sums[denominator, 3]:
            return NO_DATA
        value = sums[numerator, 3] / sums[denominator, 3]
        residual = (
            sums[numerator, numerator]
            - 2 * value * sums[numerator, denominator]
            + value**2 * sums[denominator, denominator]
        )
        half_width = (
            intervals.z_score(family_size, confidence=self.confidence)
            * math.sqrt(max(residual, 0))
            / sums[denominator, 3]
            / unit
        )
        minimum = intervals.proportion(
            0, int(sums[3, 3]), family_size, confidence=self.confidence
        ).high
        half_width = max(half_width, minimum / 2 if denominator else minimum)
        return Estimate(value / unit, value / unit - half_width, value / unit + half_width)

    def _clipped(self, estimate: Estimate, minimum: float) -> Estimate:
        return estimate if self.of_scores else estimate.within(minimum, 1.0)
