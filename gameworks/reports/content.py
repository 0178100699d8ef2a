"""What a report is made of, and how it says its figures."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gameworks.output.charts.report import ChartSpec
from gameworks.output.display import TextTable
from gameworks.reports.board import Board
from gameworks.reports.remedies.flaws import Flaw
from gameworks.reports.robustness import Claim
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import NO_VERDICT, SEAT_WORDS

PROBLEM, SOUND, OPEN, FACT = "problem", "sound", "undecided", "fact"
UNEVEN = SEAT_WORDS[:2]


@dataclass
class Finding:
    tone: str
    weight: float
    """A problem's is the win share at stake, as a part of an even one. The others' are fixed."""
    headline: str
    detail: str
    claims: Sequence[Claim] = ()
    flaws: Sequence[Flaw] = ()
    """Those for which a remedy is sought."""
    advice: str = ""
    robustness: str = ""
    topic: str = ""

    @property
    def rank(self) -> tuple[bool, float]:
        return self.tone == PROBLEM, self.weight

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.headline, self.detail, self.advice, self.robustness]))


@dataclass(frozen=True)
class Exhibit:
    """A chart or a board, and its figures. In a cell, a second line is an interval."""

    title: str
    picture: ChartSpec | Board | None = None
    grid: TextTable | None = None
    note: str = ""


@dataclass
class Section:
    topic: str
    title: str
    intro: str = ""
    findings: list[Finding] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)
    appendices: dict[str, TextTable] = field(default_factory=dict)
    """Long tables, which stay folded until they are wanted."""
    cells: list[tuple[Sequence[Any], Mapping[str, Estimate]]] = field(default_factory=list)
    """Its rows of the report's table."""

    def find(self, finding: Finding) -> Finding:
        finding.topic = self.topic
        self.findings.append(finding)
        return finding

    def show(
        self,
        title: str,
        picture: ChartSpec | Board | None,
        grid: TextTable | None = None,
        note: str = "",
    ) -> None:
        self.exhibits.append(Exhibit(title.removesuffix("."), picture, grid, note))

    def record(self, players: int, name: str, figures: Mapping[str, Estimate]) -> None:
        self.cells.append(((self.topic, players, name), figures))


def cell(estimate: Estimate, form: str = ".1%") -> str:
    value, low, _ = estimate
    if math.isnan(value):
        return "no data"
    return number(value, form) + ("" if math.isnan(low) else f"\n{between(estimate, form)}")


def estimate_text(estimate: Estimate, form: str = ".1%", unit: str = "") -> str:
    """25.1% (24.9% to 25.3%)"""
    interval = "" if math.isnan(estimate.low) else f" ({between(estimate, form)})"
    return f"{number(estimate.value, form)} {unit}".strip() + interval


def mean_text(metric: PayoffMetric, mean: Estimate, whole: bool = True) -> str:
    """wins 25.1% (24.9% to 25.3%) of games; without `whole`, the least that can follow one."""
    if metric.scoring:
        text = estimate_text(mean, metric.form(""), metric.unit * whole)
        return f"scores {text}{' a game' * whole}"
    return f"wins {estimate_text(mean)} of games" if whole else estimate_text(mean)


def gets(metric: PayoffMetric, mean: Estimate, plural: bool = False) -> str:
    """wins 25.1% (24.9% to 25.3%)"""
    text = mean_text(metric, mean) if metric.scoring else f"wins {estimate_text(mean)}"
    return text.replace("s ", " ", plural)


def even_share(metric: PayoffMetric, tally: Tally) -> float:
    """That of which a stake is a part."""
    return max(metric.even(tally), metric.absolute_margin)


def verdict_on_table(table: Sequence[Standing]) -> str:
    verdicts = {standing.verdict for standing in table}
    if NO_VERDICT in verdicts:
        return NO_VERDICT
    return "uneven" if verdicts & {*UNEVEN} else "fair" if verdicts == {"fair"} else "undecided"


def measure_name(metric: PayoffMetric) -> str:
    return "score" if metric.scoring else "win_share"


def mean_cell(metric: PayoffMetric, mean: Estimate) -> str:
    return cell(mean, metric.form(".1%"))


def mean_title(metric: PayoffMetric) -> str:
    return metric.unit.capitalize() if metric.scoring else "Wins"


def mean_axis(metric: PayoffMetric) -> str:
    return f"Mean score ({metric.unit})" if metric.scoring else "Share of the wins (%)"


def gap_text(metric: PayoffMetric, gap: Estimate, form: str = ".1f") -> str:
    """1.7 points (1.5 to 1.9)"""
    return estimate_text(metric.scaled(gap), metric.form(form), metric.unit)


def gap_cell(metric: PayoffMetric, gap: Estimate, form: str = ".1f") -> str:
    return cell(metric.scaled(gap), metric.form(form))


def between(estimate: Estimate, form: str) -> str:
    return f"{number(estimate.low, form)} to {number(estimate.high, form)}"


def number(value: float, form: str) -> str:
    text = format(value, form)
    return text.replace("-", "−") if text.strip("-+0.%") else text.lstrip("-+")


def count(how_many: float, noun: str) -> str:
    return f"{how_many:,.0f} {noun}{'s' * (round(how_many) != 1)}"
