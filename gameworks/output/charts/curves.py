"""Measures across a grid of settings."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from gameworks.output.charts import style
from gameworks.output.charts.intervals import Panel, stacked
from gameworks.output.charts.style import Chart

EstimatesBySettings = Mapping[tuple[Any, ...], tuple[float, float, float]]
"""A value, low and high for each combination of settings."""

MAX_LINES = 8
MAX_TICKS = 12
PANEL_HEIGHT = 2.3


def curves(title: str, keys: Sequence[str], panels: Mapping[str, EstimatesBySettings]) -> Chart:
    """The x axis is the setting with the most values. Each combination of the rest is a line."""
    cells = list(dict.fromkeys(cell for panel in panels.values() for cell in panel))
    columns = [list(dict.fromkeys(column)) for column in zip(*cells, strict=True)]
    x_key = max(range(len(keys)), key=lambda n: (_are_numbers(columns[n]), len(columns[n])))

    def label(cell: tuple[Any, ...], without: int = -1) -> str:
        return ", ".join(f"{keys[n]}={value}" for n, value in enumerate(cell) if n != without)

    lines = list(dict.fromkeys(label(cell, x_key) for cell in cells))
    if len(lines) > MAX_LINES or not _are_numbers(columns[x_key]):
        rows = {axis: {label(c): each for c, each in p.items()} for axis, p in panels.items()}
        return stacked(title, [Panel(axis, each, None) for axis, each in rows.items()])

    chart = style.figure(title, PANEL_HEIGHT * len(panels) + 0.5 + 0.12 * len(lines))
    grid = chart.subplots(len(panels), squeeze=False, sharex=True)[:, 0]
    handles = {}
    for axes, (axis, panel) in zip(grid, panels.items(), strict=True):
        for number, line in enumerate(lines):
            dots = [(c[x_key], *each) for c, each in panel.items() if label(c, x_key) == line]
            if dots:
                handles[style.escape_label(line, 50)] = _line(axes, sorted(dots), number)
        style.style_axes(axes, keys[x_key] if axes is grid[-1] else "", axis)
    if len(columns[x_key]) <= MAX_TICKS:
        grid[-1].set_xticks(columns[x_key])
    if len(keys) > 1:
        location: Any = "outside lower center"
        chart.legend(list(handles.values()), list(handles), loc=location, ncols=2, frameon=False)
    return chart


def _line(axes: Axes, dots: Sequence[Sequence[float]], number: int) -> Any:
    x, value, low, high = np.array(dots).T
    bars = np.maximum([value - low, high - value], 0)
    return axes.errorbar(x, value, bars, capsize=3, markersize=5, **style.series(number))


def _are_numbers(values: Sequence[Any]) -> bool:
    return all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
