"""What the results of all analyses share."""

import copy
import math
from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from gameworks.output.display import Result, records, with_interval
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate, interval_title
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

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


class Analysis(Result):
    """An answer: `finding` in a sentence, `table` in figures, and `plot()` as a chart."""

    _others: Sequence[Self] = ()
    """The results of bots from other seeds, which must confirm each verdict."""

    def __init__(self, provenance: Provenance, games: int) -> None:
        self._provenance = provenance
        self.games: int = games
        self.seed: int = provenance.seed

    @property
    @abstractmethod
    def finding(self) -> str:
        """The answer in plain words."""

    @property
    @abstractmethod
    def verdicts(self) -> "pd.DataFrame":
        """What can be said for sure, from intervals that are widened to hold all at once."""

    @abstractmethod
    def plot(self) -> "Figure":
        """A chart. A notebook shows it; elsewhere, call its `savefig`."""

    def to_dict(self) -> dict[str, Any]:
        return self._provenance.to_dict() | {
            "games": self.games,
            "finding": self.finding,
            "table": records(self.table),
            "verdicts": records(self.verdicts),
        }

    def _checked_by(self, others: Sequence[Self]) -> Self:
        checked = copy.copy(self)
        for name in vars(self):
            if isinstance(getattr(type(self), name, None), cached_property):
                delattr(checked, name)
        checked._others = others
        return checked

    @property
    def _headlines(self) -> list[Headline]:
        return []

    def _within_the_possible(self, table: "pd.DataFrame") -> "pd.DataFrame":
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
) -> "pd.DataFrame":
    """A row for each cell and measure."""
    import pandas as pd

    rows = [(*cell, name, *each) for cell, measured in cells for name, each in measured.items()]
    return pd.DataFrame(rows, columns=[*keys, "measure", *Estimate._fields])


def verdict_table(
    keys: Sequence[str], cells: Iterable[tuple[Sequence[Any], Verdict]]
) -> "pd.DataFrame":
    import pandas as pd

    rows = [(*cell, verdict.word, verdict.games_to_settle) for cell, verdict in cells]
    table = pd.DataFrame(rows, columns=[*keys, "verdict", "games_to_settle"])
    return table.astype({"games_to_settle": "Int64"})


def points(estimate: Estimate) -> Estimate:
    """From shares to percentage points."""
    return Estimate(*(100 * end for end in estimate))


def in_points(estimate: Estimate) -> list[str]:
    return with_interval(points(estimate), "+.2f")


def gap_cells(metric: PayoffMetric, gap: Estimate) -> list[str]:
    """A difference in what the seats play for, and its interval."""
    return with_interval(metric.scaled(gap), metric.form("+.2f"))


def listed(names: Sequence[str], most: int = 6) -> str:
    """a, b and c"""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
