"""The report's charts. Each is narrow enough to read on a phone."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gameworks.output.charts import intervals, style
from gameworks.output.charts.style import Chart

Span = tuple[float, float, float]

WIDTH, HEIGHT = 4.5, 3.0
LABEL_LETTERS, AXIS_LETTERS = 19, 34
MAX_BARS = 60
MAX_NUMBERED_SEATS = 28
CSS_VARIABLES = {
    "#000000": "ink", "#ffffff": "paper", "#e4e4e4": "line", "#666666": "open", "#0072b2": "above",
    "#d55e00": "below", "#009e73": "level",
}  # fmt: skip
"""The CSS variable for each colour, which the page changes in dark mode."""


class DotPlotLayout(NamedTuple):
    """A dot plot for HTML, where the browser wraps the labels. Positions are in % of the width."""

    rows: list[tuple[str, Span | None, str | None]]
    """For each row: its label, the positions of its value and interval, and its verdict."""
    ticks: list[tuple[float, str]]
    axis: str
    line: float | None
    band: tuple[float, float] | None


class ChartSpec(NamedTuple):
    """A chart without its title, which can be drawn alone or among others."""

    draw: Callable[[Axes], None]
    height: float = HEIGHT
    dots: DotPlotLayout | None = None


def seats(edges: Mapping[int, Sequence[tuple[Span, str]]], margin: float, axis: str) -> ChartSpec:
    """For each number of players, each seat's lead over an even share, and its verdict."""

    def draw(axes: Axes) -> None:
        seats_fit = sum(map(len, edges.values())) <= MAX_NUMBERED_SEATS
        axes.axhspan(-margin, margin, color=style.GREEN, alpha=0.13, linewidth=0)
        axes.axhline(0, color=style.GREY, linewidth=0.8)
        start, middles, seat_ticks, marks = 0, [], [], {}
        for seat_edges in edges.values():
            for seat, ((value, low, high), verdict) in enumerate(seat_edges):
                marker, colour = style.mark_of(verdict)
                axes.plot(
                    [start + seat] * 2, [low, high], color=colour, linewidth=1.5 if seats_fit else 1
                )
                (marks[verdict],) = axes.plot(
                    start + seat, value, marker, color=colour, markersize=6 if seats_fit else 3
                )
                seat_ticks.append((start + seat, str(seat + 1)))
            width = len(seat_edges) if seats_fit else max(len(seat_edges), 7)
            middles.append(start + (len(seat_edges) - 1) / 2)
            start += width + 1
        axes.set_xlim(-1, seat_ticks[-1][0] + 1)
        axes.set_xticks(middles, map(str, edges), weight="bold")
        axes.tick_params(axis="x", length=0, pad=17 if seats_fit else 4)
        if seats_fit:
            axes.xaxis.remove_overlapping_locs = False
            axes.set_xticks(*zip(*seat_ticks, strict=True), minor=True, size=9)
        x_label = (
            "Seat, and number of players" if seats_fit else "Number of players (seats in order)"
        )
        style.style_axes(axes, x_label, axis)
        style.legend(axes, marks)

    return ChartSpec(draw, 3.3)


def lengths(counts: Mapping[int, int], median: float) -> ChartSpec:
    """A histogram of turns. The longest 0.1% of games are counted in the last bar."""

    def draw(axes: Axes) -> None:
        turns = np.array(sorted(counts))
        shares = np.array([counts[each] for each in turns]) / sum(counts.values())
        last = turns[np.searchsorted(np.cumsum(shares), 0.999)]
        step = math.ceil((last - turns[0] + 1) / MAX_BARS)
        bins = np.arange(turns[0], last + step + 1, step) - 0.5
        axes.hist(np.minimum(turns, last), bins.tolist(), weights=shares, color=style.SKY)
        line = axes.axvline(median, color=style.BLACK, linestyle="--", linewidth=1.2)
        axes.set_xlim(min(bins[0], max(median - 3, 0)), max(bins[-1], median + 3))
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        x_label = f"Turns ({step} to a bar)" if step > 1 else "Turns"
        style.style_axes(axes, x_label, "Share of games")
        style.legend(axes, {"typical": line})

    return ChartSpec(draw)


def lines(
    series: Mapping[str, Mapping[int, Span]], x: str, y: str, even: float | None = None
) -> ChartSpec:
    """If `even` is given, the values are shares, and a dashed line marks the even share."""

    def draw(axes: Axes) -> None:
        marks = {}
        for number, (name, spans) in enumerate(series.items()):
            values, lows, highs = zip(*spans.values(), strict=True)
            line_style = style.series(number)
            axes.vlines(list(spans), lows, highs, color=line_style["color"])
            (marks[name],) = axes.plot(list(spans), values, markersize=4, **line_style)
        if even is not None:
            marks["even share"] = axes.axhline(even, color=style.GREY, linestyle="--")
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.set_ylim(0, None if even is None else 1.02)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        style.style_axes(axes, x, y)
        style.legend(axes, marks)

    return ChartSpec(draw)


def dots(
    rows: Mapping[str, Span],
    axis: str,
    reference: float | None = 0,
    margin: float = 0,
    verdicts: Sequence[str] = (),
) -> ChartSpec:
    """One estimate per row. What lies within `margin` of the reference is shaded."""
    labels, verdict_by_row = (
        [_wrapped(name) for name in rows],
        dict(zip(rows, verdicts, strict=False)),
    )
    band = (reference - margin, reference + margin) if margin and reference is not None else None

    def draw(axes: Axes) -> None:
        axis_lines = textwrap.fill(axis, AXIS_LETTERS)
        intervals.draw(axes, intervals.Panel(axis_lines, rows, reference, verdicts=verdict_by_row))
        if band:
            axes.axvspan(*band, color=style.GREEN, alpha=0.13, linewidth=0)
        shown = labels[: intervals.MAX_ROWS]
        axes.set_yticks(range(len(shown)), shown)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))

    tallest = max(label.count("\n") for label in labels)
    height = 1.1 + min(len(rows), intervals.MAX_ROWS) * (0.27 + 0.17 * tallest)
    return ChartSpec(
        draw, height, _dot_plot_layout(intervals.Panel(axis, rows, reference, band, verdict_by_row))
    )


def _dot_plot_layout(panel: intervals.Panel) -> DotPlotLayout:
    ends = [
        *(end for span in panel.rows.values() for end in span),
        panel.reference,
        *(panel.band or ()),
    ]
    finite = [end for end in ends if end is not None and math.isfinite(end)] or [0]
    padding = (max(finite) - min(finite)) / 12 or 1
    left, right = min(finite) - padding, max(finite) + padding

    def percent(value: float, otherwise: float = 0) -> float:
        return (
            round(100 * (value - left) / (right - left), 2) if math.isfinite(value) else otherwise
        )

    rows = [
        (
            name,
            None if math.isnan(value) else (percent(value), percent(low), percent(high, 100)),
            panel.verdicts.get(name),
        )
        for name, (value, low, high) in panel.rows.items()
    ]
    marks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(left, right)
    ticks = [
        (percent(n), f"{round(n, 9) + 0:,.8g}".replace("-", "−"))
        for n in marks
        if left <= n <= right
    ]
    line = None if panel.reference is None else percent(panel.reference)
    return DotPlotLayout(
        rows,
        ticks,
        panel.axis,
        line,
        panel.band and (percent(panel.band[0]), percent(panel.band[1])),
    )


def as_svg(spec: ChartSpec, name: str) -> str:
    """Markup to put inside a page. `name` keeps its ids apart from those of other charts."""
    text = io.StringIO()
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": name}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        chart = Chart((WIDTH, spec.height), layout="constrained")
        spec.draw(chart.subplots())
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        chart.savefig(text, format="svg", metadata=no_metadata)
    markup = text.getvalue()
    markup = markup[markup.index("<svg") :]
    for colour, variable in CSS_VARIABLES.items():
        markup = re.sub(rf"(?<=fill: ){colour}|(?<=stroke: ){colour}", f"var(--{variable})", markup)
    return re.sub(r'(?<=<g) id="[^"]*"| xmlns(:xlink)?="http[^"]*"|<style.*?</style>', "", markup)


def overview(title: str, specs: Mapping[str, ChartSpec]) -> Chart:
    """Charts in two columns, each under its own title."""
    heights = [spec.height + 0.5 for spec in specs.values()]
    rows = [max(heights[first : first + 2]) for first in range(0, len(heights), 2)]
    chart = style.figure(title, sum(rows), 2 * WIDTH + 1)
    cells = chart.subfigures(len(rows), min(len(heights), 2), False, height_ratios=rows)
    for cell, (name, spec) in zip(cells.flat, specs.items(), strict=False):
        cell.suptitle(style.escape_label(textwrap.fill(name, 55)), size=10, weight="bold")
        spec.draw(cell.subplots())
    return chart


def _wrapped(label: str) -> str:
    parts = (
        textwrap.wrap(part, LABEL_LETTERS, max_lines=3, placeholder="…")
        for part in label.split("\n")
    )
    return style.escape_label("\n".join(line for part in parts for line in part))
