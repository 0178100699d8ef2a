"""What makes one seat's result better than another's, and how much better is worth a mention."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gameworks.engine.rows import Scoring
from gameworks.stats import fairness, scores
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally
from gameworks.stats.traits import Grouped
from gameworks.stats.verdicts import MARGIN, NO_VERDICT, SEAT_WORDS, UNDECIDED, Verdict, judge


@dataclass(frozen=True)
class Standing:
    """How a seat, or a group of seats, fares."""

    mean: Estimate
    """Its share of the win, or its score."""
    edge: Estimate
    """That minus the table's mean, with its interval widened for all the verdicts at once."""
    judged: Verdict

    @property
    def verdict(self) -> str:
        return self.judged.word


@dataclass(frozen=True)
class Yardstick:
    """The share of the win or, with `scoring`, the score.

    Figures stay as the game counts them, also where a low score leads. Verdicts turn them round.
    """

    scoring: Scoring | None = None
    margin: float = MARGIN
    """As a fraction of the swing."""
    swing: float = 1.0
    """What stands for a whole win."""

    @classmethod
    def of(cls, tally: Tally, margin: float = MARGIN) -> "Yardstick":
        columns = tally.columns
        if not columns.scoring:
            return cls(margin=margin)
        total, squares = (
            sum(sums[name] for name in columns.scores) for sums in (tally.totals, tally.squares)
        )
        swing = scores.swing(total, squares, tally.games * columns.players)
        return cls(columns.scoring, margin, swing)

    @property
    def bar(self) -> float:
        """The margin, in the unit of the figures."""
        return self.margin * self.swing

    @property
    def sign(self) -> int:
        return self.scoring.sign if self.scoring else 1

    def even(self, tally: Tally) -> float:
        """An even share; where all win together, how often they do. For a score, its like."""
        if self.scoring:
            return self.swing / max(tally.columns.players, 2)
        won = (tally.count("win") + tally.count("tie")) / tally.games
        return won / tally.columns.players if tally.is_contest else won

    def better(self, change: Estimate) -> Estimate:
        """A change, turned so that more is better."""
        return change if self.sign > 0 else change.negated()

    def beyond(self, is_better: bool) -> tuple[float, float]:
        """The bounds of a change that passes the margin, for the better or for the worse."""
        return (self.bar, math.inf) if is_better == (self.sign > 0) else (-math.inf, -self.bar)

    def verdict(self, widened: Estimate, among: int, games: int, words: Sequence[str]) -> Verdict:
        """`words` are for a change that is surely for the better, for the worse, and slight."""
        return judge(self.better(widened), among, games, self.bar, words)

    def answer(self, verdict: Verdict, size: float) -> str:
        """Both answers, for an effect that does not surely pass the margin: "differs by..."."""
        amount, margin = self.amount(abs(size)), f"the margin of {self.margin_text}"
        if verdict.is_disputed:
            return "depends on the bot that plays"
        if verdict.hangs_on_draws and verdict.difference != "sure":
            return "may lie on either side, depending on the draw of the parameters"
        if not verdict.difference:
            return "was not shown to differ"
        if verdict.difference == "apparent":
            return f"differs by {amount}, which among so many comparisons could be chance"
        if verdict.word != UNDECIDED:
            return f"differs by {amount}, which is within {margin}"
        if verdict.is_marginal:
            return f"differs by {amount}, which is about the size of {margin}"
        return f"differs by {amount}; whether that passes {margin} is open"

    def seat_standings(self, tally: Tally, among: int | None = None) -> list[Standing]:
        among = among or tally.columns.players
        if self.scoring:
            seats = enumerate(tally.columns.scores)
            found = [(tally.mean(name), scores.seat_edge(tally, n, among)) for n, name in seats]
        else:
            found = [
                (fairness.seat_share(tally, n), fairness.seat_edge(tally, n, among))
                for n in range(tally.columns.players)
            ]
        return [self._standing(tally, mean, edge, among) for mean, edge in found]

    def trait_standings(self, tally: Tally, grouped: Grouped) -> dict[int, Standing]:
        """Where the seats do not play against one another, these are the results of the table."""
        among = len(grouped.values)

        def figures(value: int) -> tuple[Estimate, Estimate]:
            if tally.is_contest:
                return grouped.mean(value), grouped.edge(value, among)
            key = "table", value
            return grouped.table_mean(*key), grouped.table_edge(*key, among=among)

        return {value: self._standing(tally, *figures(value), among) for value in grouped.values}

    def _standing(self, tally: Tally, mean: Estimate, edge: Estimate, among: int) -> Standing:
        if tally.is_cut_off or math.isnan(edge.value):
            return Standing(mean, edge, Verdict(NO_VERDICT))
        return Standing(mean, edge, self.verdict(edge, among, tally.games, SEAT_WORDS))

    @property
    def noun(self) -> str:
        return "score" if self.scoring else "win share"

    @property
    def unit(self) -> str:
        """Of a difference."""
        return self.scoring.name if self.scoring else "points"

    @property
    def scale(self) -> int:
        return 1 if self.scoring else 100

    def scaled(self, estimate: Estimate) -> Estimate:
        """In that unit."""
        return Estimate(*(self.scale * end for end in estimate))

    def form(self, for_shares: str) -> str:
        """A format. A score gets the decimals that show the usual margin to two digits."""
        if not self.scoring:
            return for_shares
        decimals = max(1 - math.floor(math.log10(MARGIN * self.swing)), 0)
        return f"{'+' * for_shares.startswith('+')}.{decimals}f"

    def amount(self, difference: float, form: str = ".1f") -> str:
        return f"{self.scale * difference:{self.form(form)}} {self.unit}"

    @property
    def margin_text(self) -> str:
        if self.scoring:
            return f"{float(f'{self.bar:.2g}'):,g} {self.unit}"
        return f"{100 * self.margin:g} point{'s' * (self.margin != 0.01)}"

    @property
    def aim_text(self) -> str:
        return f"The game is played for the {'most' if self.sign > 0 else 'fewest'} {self.unit}."

    @property
    def notes(self) -> list[str]:
        """What a reader must know of a game that is played for the score."""
        if not self.scoring:
            return []
        whole = "twice a score's standard deviation" if self.swing > 1 else "one step of the score"
        return [
            f"{self.aim_text} Verdicts use a margin of {self.margin_text}, which is "
            f"{100 * self.margin:g}% of {whole}."
        ]

    def to_dict(self) -> dict[str, Any]:
        if not self.scoring:
            return {}
        return {
            "aim": "score",
            "score_name": self.unit,
            "low_score_leads": self.scoring.low_leads,
            "score_margin": self.bar,
        }
