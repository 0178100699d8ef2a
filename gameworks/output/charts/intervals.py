"""Estimates as dots, one to a row, with their intervals as bars."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from gameworks.output.charts import style
from gameworks.output.charts.style import Chart
from gameworks.output.display import Panel as Panel

ROW_HEIGHT, AXIS_HEIGHT = 0.26, 0.95
MAX_ROWS = 130
MAX_LABEL_LENGTH = 56


def stacked(title: str, panels: Sequence[Panel]) -> Chart:
    """Panels one above another. Panels with no rows are left out."""
    panels = [panel for panel in panels if panel.rows]
    heights = [ROW_HEIGHT * (min(len(panel.rows), MAX_ROWS) + 0.6) for panel in panels]
    chart = style.figure(title, sum(heights) + AXIS_HEIGHT * len(panels) + 0.2)
    if panels:
        grid = chart.subplots(len(panels), squeeze=False, height_ratios=heights)
        for axes, panel in zip(grid.flat, panels, strict=True):
            draw(axes, panel)
    return chart


def side_by_side(title: str, panels: Sequence[Panel]) -> Chart:
    """Panels that have the same rows."""
    if not panels[0].rows:
        return stacked(title, [])
    height = ROW_HEIGHT * min(len(panels[0].rows), MAX_ROWS) + AXIS_HEIGHT + 0.3
    chart = style.figure(title, height, style.WIDTH + 1.5)
    grid = chart.subplots(1, len(panels), squeeze=False, sharey=True)
    for axes, panel in zip(grid.flat, panels, strict=True):
        draw(axes, panel)
    return chart


def draw(axes: Axes, panel: Panel) -> None:
    rows = list(panel.rows.items())[:MAX_ROWS]
    marks = {}
    for y, (name, (value, low, high)) in enumerate(rows):
        if math.isnan(value):
            axes.text(0.02, y, "no data", transform=axes.get_yaxis_transform(), va="center")
            continue
        marker, colour = style.mark_of(panel.verdicts.get(name))
        axes.plot([low, high], [y, y], color=colour, linewidth=2)
        (dot,) = axes.plot(value, y, marker, color=colour, markersize=5)
        if name in panel.verdicts:
            marks[panel.verdicts[name]] = dot
    if marks:
        style.legend(axes, marks)
    if panel.reference is not None:
        axes.axvline(panel.reference, color=style.GREY, linewidth=1, zorder=1)
    if panel.band:
        _shade(axes, *panel.band)
    axes.set_yticks(
        range(len(rows)), [style.escape_label(name, MAX_LABEL_LENGTH) for name, _ in rows]
    )
    axes.set_ylim(len(rows) - 0.4, -0.6)
    left_out = len(panel.rows) - len(rows)
    label = f"{panel.axis}; {left_out} more are in the table" if left_out else panel.axis
    style.style_axes(axes, label, grid="both")


def _shade(axes: Axes, low: float, high: float) -> None:
    for end in filter(math.isfinite, (low, high)):
        axes.axvline(end, color=style.GREEN, linewidth=1)
    axes.margins(x=0.15)
    left, right = axes.get_xlim()
    axes.axvspan(max(low, left), min(high, right), color=style.GREEN, alpha=0.15, linewidth=0)
    axes.set_xlim(left, right)
