"""The measure of a seat's result, win share or score, and the margin that counts as large."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from gameworks.engine.rows import Scoring
from gameworks.stats import fairness, scores
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import MARGIN, NO_VERDICT, SEAT_WORDS, UNDECIDED, Verdict, judge


@dataclass(frozen=True)
class Standing:
    """The result of a seat, or of a group of seats."""

    mean: Estimate
    """Its share of the win, or its score."""
    edge: Estimate
    """`mean` minus the mean of all seats, with a Bonferroni-corrected interval."""
    judged: Verdict

    @property
    def verdict(self) -> str:
        return self.judged.word


@dataclass(frozen=True)
class PayoffMetric:
    """The share of the win or, with `scoring`, the score.

    Where a low score is better, figures keep their sign, and only verdicts reverse it.
    """

    scoring: Scoring | None = None
    margin: float = MARGIN
    """As a fraction of `score_scale`."""
    score_scale: float = 1.0
    """The difference in score that counts as much as a whole win."""
    confidence: float = field(kw_only=True)

    @classmethod
    def of(cls, tally: Tally, margin: float = MARGIN) -> "PayoffMetric":
        columns = tally.columns
        if not columns.scoring:
            return cls(margin=margin, confidence=tally.confidence)
        total, squares = (
            sum(sums[name] for name in columns.scores) for sums in (tally.totals, tally.squares)
        )
        scale_of_scores = scores.score_scale(total, squares, tally.games * columns.players)
        return cls(columns.scoring, margin, scale_of_scores, confidence=tally.confidence)

    @property
    def absolute_margin(self) -> float:
        """The margin, in the unit of the figures."""
        return self.margin * self.score_scale

    @property
    def sign(self) -> int:
        return self.scoring.sign if self.scoring else 1

    def even(self, tally: Tally) -> float:
        """An even share of the win, or of `score_scale`. If all win together, the win rate."""
        if self.scoring:
            return self.score_scale / max(tally.columns.players, 2)
        won = (tally.count("win") + tally.count("tie")) / tally.games
        return won / tally.columns.players if tally.is_contest else won

    def better(self, change: Estimate) -> Estimate:
        """A change, with its sign chosen so that positive is better."""
        return change if self.sign > 0 else change.negated()

    def beyond(self, is_better: bool) -> tuple[float, float]:
        """The bounds of a change that passes the margin, for the better or for the worse."""
        return (
            (self.absolute_margin, math.inf)
            if is_better == (self.sign > 0)
            else (-math.inf, -self.absolute_margin)
        )

    def verdict(
        self, widened: Estimate, family_size: int, games: int, words: Sequence[str]
    ) -> Verdict:
        """`words` are for a change that is surely for the better, for the worse, and slight."""
        return judge(
            self.better(widened),
            family_size,
            games,
            self.absolute_margin,
            words,
            confidence=self.confidence,
        )

    def answer(self, verdict: Verdict, size: float) -> str:
        """For an effect not surely over the margin: is there a difference, and how large?"""
        amount, margin = self.amount(abs(size)), f"the margin of {self.margin_text}"
        if verdict.is_disputed:
            return "depends on the bot that plays"
        if verdict.depends_on_draws and verdict.difference != "sure":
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

    def seat_standings(self, tally: Tally, family_size: int | None = None) -> list[Standing]:
        family_size = family_size or tally.columns.players
        if self.scoring:
            seats = enumerate(tally.columns.scores)
            found = [
                (tally.mean(name), scores.seat_edge(tally, n, family_size)) for n, name in seats
            ]
        else:
            found = [
                (fairness.seat_share(tally, n), fairness.seat_edge(tally, n, family_size))
                for n in range(tally.columns.players)
            ]
        return [self._standing(tally, mean, edge, family_size) for mean, edge in found]

    def team_standings(self, tally: Tally) -> list[Standing]:
        """Each team's share of the win."""
        count = len(tally.columns.teams)
        found = (
            (fairness.team_share(tally, n), fairness.team_edge(tally, n, count))
            for n in range(count)
        )
        return [self._standing(tally, share, edge, count) for share, edge in found]

    def trait_standings(self, tally: Tally, grouped: TraitTally) -> dict[int, Standing]:
        """The result for each value of a trait. In a co-operative game, it is the team's."""
        family_size = len(grouped.values)

        def figures(value: int) -> tuple[Estimate, Estimate]:
            if tally.is_contest:
                return grouped.mean(value), grouped.edge(value, family_size)
            key = "table", value
            return grouped.table_mean(*key), grouped.table_edge(*key, family_size=family_size)

        return {
            value: self._standing(tally, *figures(value), family_size) for value in grouped.values
        }

    def _standing(self, tally: Tally, mean: Estimate, edge: Estimate, family_size: int) -> Standing:
        if tally.is_cut_off or math.isnan(edge.value):
            return Standing(mean, edge, Verdict(NO_VERDICT))
        return Standing(mean, edge, self.verdict(edge, family_size, tally.games, SEAT_WORDS))

    @property
    def noun(self) -> str:
        return "score" if self.scoring else "win share"

    @property
    def unit(self) -> str:
        """The unit in which a difference is shown."""
        return self.scoring.name if self.scoring else "points"

    @property
    def scale(self) -> int:
        return 1 if self.scoring else 100

    def scaled(self, estimate: Estimate) -> Estimate:
        """The estimate in `unit`."""
        return Estimate(*(self.scale * end for end in estimate))

    def form(self, for_shares: str) -> str:
        """A format spec. A score gets enough decimals to show two digits of the default margin."""
        if not self.scoring:
            return for_shares
        decimals = max(1 - math.floor(math.log10(MARGIN * self.score_scale)), 0)
        sign = "+" if for_shares.startswith("+") else ""
        return f"{sign}.{decimals}f"

    def amount(self, difference: float, form: str = ".1f") -> str:
        return f"{self.scale * difference:{self.form(form)}} {self.unit}"

    @property
    def margin_text(self) -> str:
        if self.scoring:
            return f"{float(f'{self.absolute_margin:.2g}'):,g} {self.unit}"
        return "1 point" if self.margin == 0.01 else f"{100 * self.margin:g} points"

    @property
    def aim_text(self) -> str:
        return f"The game is played for the {'most' if self.sign > 0 else 'fewest'} {self.unit}."

    @property
    def notes(self) -> list[str]:
        """What a reader must know of a game that is played for the score."""
        if not self.scoring:
            return []
        scale_in_words = (
            "twice a score's standard deviation"
            if self.score_scale > 1
            else "one step of the score"
        )
        return [
            f"{self.aim_text} Verdicts use a margin of {self.margin_text}, which is "
            f"{100 * self.margin:g}% of {scale_in_words}."
        ]

    def to_dict(self) -> dict[str, Any]:
        if not self.scoring:
            return {}
        return {
            "aim": "score",
            "score_name": self.unit,
            "low_score_leads": self.scoring.low_leads,
            "score_margin": self.absolute_margin,
        }
