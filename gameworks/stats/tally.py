"""Sums that are folded chunk by chunk, so that a summary needs no table.

They are whole numbers: the order of folding cannot change a digit.
"""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.rows import Columns, Rows, win_shares
from gameworks.kit.state import OUTCOMES, TRUNCATED
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate


@dataclass
class Tally:
    columns: Columns
    games: int = 0
    totals: Counter[str] = field(default_factory=Counter)
    squares: Counter[str] = field(default_factory=Counter)
    endings: Counter[tuple[int, int]] = field(default_factory=Counter)
    """Games by outcome and set of winners."""
    turns: Counter[int] = field(default_factory=Counter)
    shortest_cut: int | None = None
    """The fewest turns of any truncated game."""

    @classmethod
    def of(cls, rows: Rows) -> "Tally":
        tally = cls(rows.columns, len(rows))
        for name in tally.averaged:
            tally.totals[name], tally.squares[name] = _sums(rows[name])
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
        cuts = [cut for cut in (self.shortest_cut, other.shortest_cut) if cut is not None]
        self.shortest_cut = min(cuts, default=None)

    @property
    def averaged(self) -> list[str]:
        scores = [f"score_{seat}" for seat in range(self.columns.players)]
        return ["turns", "decisions", *scores, *self.columns.counters]

    def count(self, outcome: str) -> int:
        code = OUTCOMES.index(outcome)
        return sum(count for (ended, _), count in self.endings.items() if ended == code)

    @property
    def ever_won(self) -> bool:
        return self.count("win") + self.count("tie") > 0

    def outcome(self, outcome: str, among: int = 1) -> Estimate:
        return intervals.proportion(self.count(outcome), self.games, among)

    def mean(self, column: str, among: int = 1) -> Estimate:
        return intervals.mean(self.totals[column], self.squares[column], self.games, among)

    def turn_counts(self) -> NDArray[np.int64]:
        counts = np.zeros(max(self.turns) + 1, np.int64)
        counts[list(self.turns)] = list(self.turns.values())
        return counts

    def turns_quantile(self, level: float, among: int = 1) -> Estimate:
        return intervals.quantile(self.turn_counts(), level, among)

    def shares(self) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Each way in which the win was shared among the seats, and how many games had it."""
        endings = sorted(self.endings)
        winners = np.array([winners for _, winners in endings])
        counts = np.array([self.endings[ending] for ending in endings])
        return win_shares(winners, self.columns.players), counts


def _sums(values: NDArray[np.int32]) -> tuple[int, int]:
    wide = values.astype(np.float64)
    squares = np.einsum("i,i", wide, wide)
    if squares < 2**53:  # below this, floats are exact
        return int(wide.sum()), int(squares)
    exact = values.tolist()
    return sum(exact), sum(value * value for value in exact)


def _counts(values: NDArray[np.int32]) -> dict[int, int]:
    counts = np.bincount(values)
    present = np.flatnonzero(counts)
    return dict(zip(present.tolist(), counts[present].tolist(), strict=True))
