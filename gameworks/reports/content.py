"""What a report is made of, and how its tables show their figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gameworks.analysis.balancing.faults import Fault
from gameworks.analysis.findings.finding import PROBLEM, Finding
from gameworks.analysis.findings.groups import Groups
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.reports.board import Board
from gameworks.reports.robustness import Claim
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric


@dataclass
class Entry:
    """A finding, and what the report goes on to learn about it."""

    finding: Finding
    topic: str
    claims: Sequence[Claim] = ()
    fault: Fault | None = None
    match: Match | None = None
    """Where the fault shows."""
    advice: str = ""
    robustness: str = ""

    @property
    def is_problem(self) -> bool:
        return self.finding.tone == PROBLEM

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.finding.text, self.advice, self.robustness]))


@dataclass(frozen=True)
class Exhibit:
    """A chart or a board, and its figures. In a cell, a second line is an interval."""

    title: str
    picture: charts.ChartSpec | Board | None = None
    grid: TextTable | None = None
    note: str = ""


class Row(NamedTuple):
    label: str
    estimate: Estimate
    """With the interval that decides the verdict."""
    verdict: str = ""
    cells: Sequence[str] = ()
    """For the table's columns between the label and the estimate."""


class Scale(NamedTuple):
    title: str
    form: str
    factor: float = 1
    """For the chart. A form that ends in % shows the table's figures as a hundred times too."""

    @classmethod
    def of_payoffs(cls, metric: PayoffMetric) -> "Scale":
        title = f"Mean {metric.unit}" if metric.scoring else "Games won (%)"
        return cls(title, metric.form(".1%"), metric.scale)

    @classmethod
    def of_gains(cls, metric: PayoffMetric, what: str = "gained") -> "Scale":
        title = (
            f"{capitalise(metric.unit)} {what}" if metric.scoring else f"Wins {what} in 100 games"
        )
        return cls(title, metric.form("+.1f"), metric.scale)

    def cell(self, estimate: Estimate) -> str:
        factor = 1 if self.form.endswith("%") else self.factor
        return cell(Estimate(*(factor * end for end in estimate)), self.form)


@dataclass
class Section:
    topic: str
    title: str
    intro: str = ""
    entries: list[Entry] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    appendices: dict[str, TextTable] = field(default_factory=dict)
    """Long tables, which stay folded until they are wanted."""
    cells: list[tuple[Sequence[Any], Mapping[str, Estimate]]] = field(default_factory=list)
    """Its rows of the report's table."""

    def add(self, finding: Finding, *claims: Claim) -> Entry:
        self.entries.append(Entry(finding, self.topic, claims))
        return self.entries[-1]

    def show(
        self,
        title: str,
        picture: charts.ChartSpec | Board | None,
        grid: TextTable | None = None,
        note: str = "",
    ) -> None:
        self.exhibits.append(Exhibit(title.removesuffix("."), picture, grid, note))

    def compare(
        self,
        title: str,
        header: Sequence[str],
        rows: Sequence[Row],
        scale: Scale,
        line: float | None = 0,
        band: float = 0,
        note: str = "",
    ) -> None:
        """A chart and its table, from the same rows."""
        verdicts = [row.verdict for row in rows if row.verdict]
        spans = {row.label: Estimate(*(scale.factor * end for end in row.estimate)) for row in rows}
        line = None if line is None else scale.factor * line
        chart = charts.dots(spans, scale.title, line, scale.factor * band, verdicts)
        self.show(title, chart, table_of(header, rows, scale), note)

    def compare_groups(self, title: str, groups: Groups, note: str = "") -> None:
        metric, has_verdicts = groups.metric, bool(groups.edges)
        self.compare(
            title,
            [capitalise(groups.noun)],
            rows_of(groups),
            Scale.of_payoffs(metric),
            groups.even if has_verdicts else None,
            metric.absolute_margin,
            note,
        )

    def record(self, players: int, name: str, figures: Mapping[str, Estimate]) -> None:
        self.cells.append(((self.topic, players, name), figures))


def rows_of(groups: Groups) -> list[Row]:
    return [
        Row(
            capitalise(name.removeprefix("the ")),
            each.edge.moved(each.mean.value - each.edge.value)
            if name in groups.edges
            else each.mean,
            groups.verdicts[name],
        )
        for name, each in groups.standings.items()
    ]


def table_of(header: Sequence[str], rows: Sequence[Row], scale: Scale) -> TextTable:
    has_verdicts = any(row.verdict for row in rows)
    lines = [[row.label, *row.cells, scale.cell(row.estimate), row.verdict] for row in rows]
    titles = [*header, scale.title.removesuffix(" (%)"), "Verdict"]
    stop = None if has_verdicts else -1
    return TextTable(titles[:stop], [line[:stop] for line in lines])


def cell(estimate: Estimate, form: str = ".1%") -> str:
    value, low, _ = estimate
    if math.isnan(value):
        return "no data"
    return number(value, form) + ("" if math.isnan(low) else f"\n{between(estimate, form)}")


def measure_name(metric: PayoffMetric) -> str:
    return "score" if metric.scoring else "win_share"


def between(estimate: Estimate, form: str) -> str:
    return f"{number(estimate.low, form)} to {number(estimate.high, form)}"


def number(value: float, form: str) -> str:
    text = format(value, form)
    return text.replace("-", "−") if text.strip("-+0.%") else text.lstrip("-+")
