"""What makes one seat's result better than another's, and how much better is worth a mention."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from gameworks.engine.rows import Rows, Scoring
from gameworks.stats import fairness, scores
from gameworks.stats.fairness import MARGIN, Standing, Verdict
from gameworks.stats.intervals import Estimate
from gameworks.stats.tally import Tally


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

    def better(self, change: Estimate) -> Estimate:
        """A change, turned so that more is better."""
        return change if self.sign > 0 else change.negated()

    def beyond(self, is_better: bool) -> tuple[float, float]:
        """The bounds of a change that passes the margin, for the better or for the worse."""
        return (self.bar, math.inf) if is_better == (self.sign > 0) else (-math.inf, -self.bar)

    def verdict(self, widened: Estimate, games: int, words: Sequence[str]) -> Verdict:
        """`words` are for a change that is surely for the better, for the worse, and slight."""
        if math.isnan(widened.value):
            return Verdict("no data")
        standing = self._judged(widened, widened, games)
        wording = dict(zip(("favoured", "handicapped", "fair"), words, strict=True))
        return Verdict(wording.get(standing.verdict, "undecided"), standing.games_to_settle)

    def seat_standings(self, tally: Tally, among: int | None = None) -> list[Standing]:
        if not self.scoring:
            return fairness.seat_standings(tally, self.margin, among)
        among = among or tally.columns.players
        return [
            self._judged(tally.mean(name), scores.seat_edge(tally, seat, among), tally.games)
            for seat, name in enumerate(tally.columns.scores)
        ]

    def trait_standings(self, chunks: Iterable[Rows], trait: str) -> dict[int, Standing]:
        games, found = fairness.by_trait(chunks, trait, of_scores=bool(self.scoring))
        return {value: self._judged(mean, edge, games) for value, (mean, edge) in found.items()}

    def _judged(self, mean: Estimate, edge: Estimate, games: int) -> Standing:
        judged = fairness.judge(mean, self.better(edge), games, self.bar)
        return Standing(mean, edge, judged.verdict, judged.games_to_settle)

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
