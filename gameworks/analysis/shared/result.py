"""What the results of all analyses share."""

import copy
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from gameworks.analysis.findings.finding import Finding, as_text, finding
from gameworks.output.display import Block, Panel, Result, data_frame, records, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate, interval_title
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict, confirmed

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

DataFrame: TypeAlias = "pd.DataFrame"
"""For annotations. Pandas is slow to import, so that waits until a table is wanted."""
ZERO = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Headline:
    """A figure on which a finding rests."""

    label: str
    unit: str
    scale: float
    """From the figure to that unit."""
    estimate: Callable[[int], Estimate]
    """Widened for so many at once."""
    family_size: int
    judge: Callable[[Estimate], str]
    possible: tuple[float, float] = (-math.inf, math.inf)

    @property
    def verdict(self) -> str:
        return self.judge(self.estimate(self.family_size))


@dataclass(eq=False, repr=False)
class Analysis(Result):
    """An answer: `finding` in a sentence, `table` in figures, and `plot()` as a chart."""

    _provenance: Provenance
    games: int
    _caveat: str = field(default="", kw_only=True)
    """What the finding adds about the bots that played."""
    _bots: Sequence[Self] = field(default=(), init=False)
    """Each bot's own result, if bots from other seeds must confirm the verdicts."""
    _question = ""
    """What the heading starts with."""
    _games_are = ""
    """What follows the number of games there, such as " in each cell"."""

    @property
    def seed(self) -> int:
        return self._provenance.seed

    @property
    def finding(self) -> str:
        """The answer in plain words."""
        return sentences(self._finding, self._caveat)

    @property
    def by_bot(self) -> list[Self]:
        """Each bot's own result. With the policy `learned` there are several."""
        return list(self._bots or [self])

    @property
    @abstractmethod
    def verdicts(self) -> DataFrame:
        """What can be said for sure, from intervals that are widened to hold all at once."""

    def plot(self) -> "Figure":
        """A chart. A notebook shows it; elsewhere, call its `savefig`."""
        from gameworks.output.charts.intervals import stacked

        return stacked(self._finding, self._panels())

    def to_dict(self) -> dict[str, Any]:
        bots = {"bots": len(self._bots)} if self._bots else {}
        return self._provenance.to_dict() | {
            "games": self.games,
            "finding": self.finding,
            "findings": [each.to_dict() for each in self._findings()],
            "table": records(self.table),
            "verdicts": records(self.verdicts),
            **bots,
        }

    @abstractmethod
    def _findings(self) -> Iterable[Finding]: ...

    @property
    def _finding(self) -> str:
        return as_text(self._findings())

    def _panels(self) -> list[Panel]:
        return []

    def _details(self) -> list[Block]:
        """The tables and notes below the finding. There are none if nothing could be measured."""
        return []

    def _blocks(self) -> list[Block]:
        if not (details := self._details()):
            return [f"{self._question}. {self._provenance.title}", self.finding]
        heading = self._heading(self._question, self._games_are)
        return [heading, self.finding, *details, self._provenance.footnote()]

    def _checked_by(self, others: Sequence[Self]) -> Self:
        """A copy with these figures, and only the verdicts that the others confirm."""
        checked = copy.copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(checked, name)
        checked._bots = [self, *others]
        return checked

    @property
    def _others(self) -> Sequence[Self]:
        return self._bots[1:]

    def _own_verdicts(self) -> Mapping[Any, Verdict]:
        """What this bot's games show, under keys that mean the same for every bot."""
        return {}

    @cached_property
    def _confirmed(self) -> dict[Any, Verdict]:
        return confirmed(self._own_verdicts(), [other._confirmed for other in self._others])

    @property
    def _headlines(self) -> list[Headline]:
        return []

    def _within_the_possible(self, table: DataFrame) -> DataFrame:
        """A table like its own, with any interval cut back to what can be."""
        return table

    @property
    def _interval_title(self) -> str:
        return interval_title(self._provenance.confidence)

    def _heading(self, question: str, games_are: str = "") -> str:
        heading = self._provenance.heading(self.games)
        return f"{question}. {heading}".replace(", seed ", f"{games_are}, seed ")


def tidy(
    keys: Sequence[str], cells: Iterable[tuple[Sequence[Any], Mapping[str, Estimate]]]
) -> DataFrame:
    """A row for each cell and measure."""
    rows = [(*cell, name, *each) for cell, measured in cells for name, each in measured.items()]
    return data_frame(rows, [*keys, "measure", *Estimate._fields])


def verdict_table(keys: Sequence[str], cells: Iterable[tuple[Sequence[Any], Verdict]]) -> DataFrame:
    rows = [(*cell, verdict.word, verdict.games_to_settle) for cell, verdict in cells]
    table = data_frame(rows, [*keys, "verdict", "games_to_settle"])
    return table.astype({"games_to_settle": "Int64"})


def panel_of(
    axis: str,
    metric: PayoffMetric,
    rows: Iterable[tuple[str, Estimate, str]],
    reference: float | None = 0,
) -> Panel:
    """From each row's label, its figure in what the seats play for, and its verdict."""
    found = list(rows)
    figures = {label: metric.scaled(figure) for label, figure, _ in found}
    return Panel(axis, figures, reference, verdicts={label: word for label, _, word in found})


def as_given(text: str) -> Finding:
    """For a sentence that a run's summary or an error has too."""
    return finding("any.as_given", text=text)


def points(estimate: Estimate) -> Estimate:
    """From shares to percentage points."""
    return Estimate(*(100 * end for end in estimate))


def in_points(estimate: Estimate) -> list[str]:
    return with_interval(points(estimate), "+.2f")


def gap_cells(metric: PayoffMetric, gap: Estimate) -> list[str]:
    """A difference in what the seats play for, and its interval."""
    return with_interval(metric.scaled(gap), metric.form("+.2f"))


def sentences(*parts: str) -> str:
    """A paragraph of those that are not empty."""
    return " ".join(filter(None, parts))
