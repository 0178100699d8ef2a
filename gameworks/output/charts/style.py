"""The look that all charts share."""

import io
import textwrap
from collections.abc import Mapping
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gameworks.files.terminal import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, YELLOW, BLACK = "#CC79A7", "#56B4E9", "#F0E442", "#000000"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, BLACK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
GREY, FAINT = "#666666", "#E4E4E4"

ABOVE = (
    "favoured", "helps", "stronger", "higher", "longer", "matters", "beats the table", "must",
    "combine", "easier", "too strong",
)  # fmt: skip
BELOW = (
    "handicapped", "hurts", "weaker", "lower", "shorter", "better at random", "loses", "dead",
    "clash", "harder", "too weak",
)  # fmt: skip
LEVEL = ("fair", "negligible", "even", "same", "independent", "fine", "slight")
MARKS = {
    "plain": ("o", BLACK),
    "above": ("^", BLUE),
    "below": ("v", VERMILION),
    "level": ("o", GREEN),
    "open": ("s", GREY),
}
WIDTH = 8.0
TITLE_LETTERS_PER_INCH = 10.5
TITLE_LINE = 0.22


class Chart(Figure):
    """A figure that pyplot does not know of, so a notebook shows it once: as a cell's value."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def escape_label(text: Any, longest: int | None = None) -> str:
    """Escapes dollar signs, between which matplotlib would read a formula, and shortens."""
    shown = printable(text).replace("\t", " ")
    if longest and len(shown) > longest:
        shown = f"{shown[: longest // 2]}…{shown[-(longest // 2) :]}"
    return shown.replace("$", r"\$")


def figure(title: str, height: float, width: float = WIDTH) -> Chart:
    """An empty figure, with `height` inches below a title that states the finding."""
    lines = textwrap.wrap(title, int(TITLE_LETTERS_PER_INCH * width))
    chart = Chart((width, height + TITLE_LINE * len(lines)), 100, layout="constrained")
    chart.suptitle(escape_label("\n".join(lines)), x=0.01, ha="left", size=11, weight="bold")
    return chart


def style_axes(axes: Axes, x: str = "", y: str = "", grid: Any = "y") -> None:
    """Label the axes, add a faint grid and remove the top and right borders."""
    axes.set_xlabel(escape_label(x))
    axes.set_ylabel(escape_label(y))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis=grid, color=FAINT)
    axes.set_axisbelow(True)


def series(number: int) -> dict[str, Any]:
    """A colour and a marker, so that lines differ in print too."""
    return {"color": PALETTE[number % len(PALETTE)], "marker": MARKERS[number % len(MARKERS)]}


def tone_of(verdict: str | None) -> str:
    """One verdict has one colour, in every chart and table."""
    tones = {"plain": (None,), "above": ABOVE, "below": BELOW, "level": LEVEL}
    return next((tone for tone, words in tones.items() if verdict in words), "open")


def mark_of(verdict: str | None) -> tuple[str, str]:
    return MARKS[tone_of(verdict)]


def legend(axes: Axes, marks: Mapping[str, Any]) -> None:
    axes.legend(
        marks.values(),
        marks,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=3,
        frameon=False,
        borderaxespad=0,
        handletextpad=0.3,
        columnspacing=0.8,
    )
