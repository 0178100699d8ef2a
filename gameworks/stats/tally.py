"""Sums that are added up chunk by chunk, so that a summary needs no table of games.

They are whole numbers, so the order of addition cannot change them.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.interval_options import DEFAULT_CONFIDENCE
from gameworks.engine.rows import Columns, Rows, win_shares
from gameworks.kit.state import OUTCOMES, TIE, TRUNCATED
from gameworks.stats import intervals
from gameworks.stats.draws import ByDraw, across_draws
from gameworks.stats.intervals import Estimate
from gameworks.stats.moments import Moments

MAX_CUT_OFF = 0.05
"""With more games cut off than this, fairness and length get no verdict."""


@dataclass
class Tally:
    columns: Columns
    games: int = 0
    totals: Counter[str] = field(default_factory=Counter)
    squares: Counter[str] = field(default_factory=Counter)
    """In a game that is played for the score, also of the gap between each two seats."""
    endings: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games by outcome and set of winners."""
    turns: Counter[int] = field(default_factory=Counter)
    shortest_cut: int | None = None
    """The fewest turns of any truncated game."""
    measured: defaultdict[str, Moments] = field(default_factory=lambda: defaultdict(Moments))
    by_draw: ByDraw = field(default_factory=ByDraw)
    confidence: float = DEFAULT_CONFIDENCE
    """The level of its intervals. `add` leaves it as it is."""

    @classmethod
    def of(cls, rows: Rows) -> "Tally":
        tally = cls._of(rows)
        tally.by_draw = ByDraw.of(rows.games, rows.columns.draws, lambda n: cls._of(rows.part(n)))
        return tally

    @classmethod
    def _of(cls, rows: Rows) -> "Tally":
        tally = cls(rows.columns, len(rows))
        tally.measured.update({name: Moments.of(each) for name, each in rows.measured.items()})
        for name in tally.averaged:
            tally.totals[name], tally.squares[name] = sums(rows[name])
        if rows.columns.scoring:
            for one, other in combinations(rows.columns.scores, 2):
                tally.squares[f"{one} - {other}"] = sums(rows[one] - rows[other].astype(int))[1]
        for ending, count in _counts(rows["winners"] << 2 | rows["outcome"]).items():
            tally.endings[ending & 3, ending >> 2] = count
        tally.turns.update(_counts(rows["turns"]))
        if tally.count("truncated"):
            tally.shortest_cut = int(rows["turns"][rows["outcome"] == TRUNCATED].min())
        return tally

    def add(self, other: "Tally") -> None:
        self.games += other.games
        for name in ("totals", "squares", "endings", "turns"):
            getattr(self, name).update(getattr(other, name))
        for name, moments in other.measured.items():
            self.measured[name].add(moments)
        self.by_draw.add(other.by_draw)
        cuts = [cut for cut in (self.shortest_cut, other.shortest_cut) if cut is not None]
        self.shortest_cut = min(cuts, default=None)

    @property
    def averaged(self) -> list[str]:
        return ["turns", "decisions", *self.columns.scores, *self.columns.counters]

    def count(self, outcome: str) -> int:
        code = OUTCOMES.index(outcome)
        return sum(count for (ended, _), count in self.endings.items() if ended == code)

    @property
    def ever_won(self) -> bool:
        return self.count("win") + self.count("tie") > 0

    @property
    def scores_differ(self) -> bool:
        """Whether two seats ever ended with different scores, if it is played for them."""
        return any(self.squares[f"{a} - {b}"] for a, b in combinations(self.columns.scores, 2))

    @property
    def is_contest(self) -> bool:
        """Whether the results show that the seats compete, rather than win or lose together."""
        if self.columns.scoring:
            return self.scores_differ
        everybody = (1 << self.columns.players) - 1
        return any(ended == TIE or won not in (0, everybody) for ended, won in self.endings)

    @property
    def is_cut_off(self) -> bool:
        return self.count("truncated") > MAX_CUT_OFF * self.games

    @property
    def cut_off_text(self) -> str:
        share = self.outcome("truncated").value
        return f"{share:.1%} of games are cut off, so fairness and length get no verdict."

    @across_draws(0, 1)
    def outcome(self, outcome: str, family_size: int = 1) -> Estimate:
        return intervals.proportion(
            self.count(outcome), self.games, family_size, confidence=self.confidence
        )

    @across_draws()
    def mean(self, column: str, family_size: int = 1) -> Estimate:
        if column in self.columns.measures:
            return self.measured[column].mean(family_size, confidence=self.confidence)
        return intervals.mean(
            self.totals[column],
            self.squares[column],
            self.games,
            family_size,
            confidence=self.confidence,
        )

    def weighted_scores(self, weights: Sequence[int]) -> tuple[int, int]:
        """The sum and the sum of squares of the seats' scores, with weights that add up to 0."""
        seats = list(zip(weights, self.columns.scores, strict=True))
        total = sum(weight * self.totals[name] for weight, name in seats)
        pairs = combinations(seats, 2)
        return total, -sum(
            a * b * self.squares[f"{one} - {other}"] for (a, one), (b, other) in pairs
        )

    def busiest_counters(self) -> list[str]:
        """The per-seat counters that were ever used, with the highest counts first."""
        counters = self.columns.seat_counters
        used = [
            name
            for name, columns in counters.items()
            if any(self.squares[each] for each in columns)
        ]
        return sorted(used, key=lambda name: -sum(abs(self.totals[n]) for n in counters[name]))

    def turn_counts(self) -> NDArray[np.int64]:
        counts = np.zeros(max(self.turns) + 1, np.int64)
        counts[list(self.turns)] = list(self.turns.values())
        return counts

    @across_draws(0)
    def turns_quantile(self, level: float, family_size: int = 1) -> Estimate:
        return intervals.quantile(
            self.turn_counts(), level, family_size, confidence=self.confidence
        )

    def shares(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """The seats' win shares for each distinct ending, and how many games ended so."""
        endings = sorted(self.endings)
        winners = np.array([winners for _, winners in endings])
        counts = np.array([self.endings[ending] for ending in endings])
        return win_shares(winners, self.columns.players), counts


def sums(values: NDArray[np.integer[Any]]) -> tuple[int, int]:
    """The exact sum, and sum of squares."""
    floats = values.astype(np.float64)
    squares = np.einsum("i,i", floats, floats)
    if squares < 2**53:  # below this, floats are exact
        return int(floats.sum()), int(squares)
    exact = values.tolist()
    return sum(exact), sum(value * value for value in exact)


def _counts(values: NDArray[np.int32]) -> dict[int, int]:
    counts = np.bincount(values)
    present = np.flatnonzero(counts)
    return dict(zip(present.tolist(), counts[present].tolist(), strict=True))
