"""How a result shows itself: as text, in a notebook, as JSON and as CSV."""

import html
import json
import math
import re
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from gameworks.files.terminal import for_terminal
from gameworks.stats.intervals import Estimate

if TYPE_CHECKING:
    import pandas as pd

WIDTH = 100


@dataclass(frozen=True)
class TextTable:
    """A small table whose cells are already text."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def without(self, column: str) -> "TextTable":
        at = self.header.index(column)
        header, *rows = ([*line[:at], *line[at + 1 :]] for line in (self.header, *self.rows))
        return TextTable(header, rows)


class Panel(NamedTuple):
    """One part of a chart of estimates."""

    axis: str
    rows: Mapping[str, tuple[float, float, float]]
    """The value, low and high of each row, from the top."""
    reference: float | None = 0.0
    """Where a line marks no effect."""
    band: tuple[float, float] | None = None
    """A range to shade, such as a target. Either end may be infinite."""
    verdicts: Mapping[str, str] = {}
    """Each row's verdict, which decides its colour."""


class Verbatim(str):
    """A line that is not wrapped, so that it can be copied."""


Block = str | TextTable


class Result(ABC):
    """What a run and every analysis have in common."""

    @property
    @abstractmethod
    def table(self) -> "pd.DataFrame": ...

    @abstractmethod
    def _blocks(self) -> list[Block]:
        """Paragraphs and tables, starting with a heading."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """The result as plain data, as `--json` prints it."""

    def __str__(self) -> str:
        return as_text(self._blocks())

    __repr__ = __str__

    def _repr_html_(self) -> str:
        heading, *blocks = self._blocks()
        return f"<h4>{html.escape(str(heading))}</h4>" + "".join(map(_as_html, blocks))


def as_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(
        _wrapped(block) if isinstance(block, str) else _aligned(block) for block in blocks
    )


def _wrapped(text: str) -> str:
    if isinstance(text, Verbatim):
        return for_terminal(text)
    lines = for_terminal(text).split("\n")
    whole_words = {"break_long_words": False, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(line, WIDTH, **whole_words) for line in lines)  # type: ignore[arg-type]


def _aligned(grid: TextTable) -> str:
    # By hand, since Rich takes as many lines for this, and slows both the start and long tables.
    lines = [
        [for_terminal(" ".join(cell.split())) for cell in line]
        for line in (grid.header, *grid.rows)
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    numeric = [
        all(re.match(r"(>=)?[-+≥ ]*\d|(no data)?$", line[column]) for line in lines[1:])
        and column > 0
        for column in range(len(widths))
    ]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if is_numeric else cell.ljust(width)
            for cell, width, is_numeric in zip(line, widths, numeric, strict=True)
        ).rstrip()
        for line in lines
    )


def _as_html(block: Block) -> str:
    if isinstance(block, str):
        return f"<p>{html.escape(block).replace(chr(10), '<br>')}</p>"

    def line(cells: Sequence[str], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

    body = "".join(line(row, "td") for row in block.rows)
    return f"<table><thead>{line(block.header, 'th')}</thead><tbody>{body}</tbody></table>"


def with_interval(estimate: Estimate, form: str) -> list[str]:
    """Two cells of a table: the value and its interval, in the format `form`."""
    value, low, high = estimate
    if math.isnan(value):
        return ["no data", ""]
    return [f"{value:{form}}", "" if math.isnan(low) else f"{low:{form}} to {high:{form}}"]


def counted(number: int, noun: str) -> str:
    """Such as "1 player" or "2,000 games"."""
    return f"{number:,} {noun}s" if number > 1 else f"{number} {noun}"


def data_frame(rows: Iterable[Sequence[Any]], columns: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(columns))


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """A table as plain data, with None for what is missing."""
    named = table.reset_index() if table.index.name else table
    rows: list[dict[str, Any]] = json.loads(named.to_json(orient="records", double_precision=15))
    return rows


def as_csv(table: "pd.DataFrame", header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    from pandas.api.types import is_numeric_dtype

    def escape_formula(cell: Any) -> Any:
        is_formula = isinstance(cell, str) and re.match(r"[\t\r]|\s*[-=+@]", cell)
        return f"'{cell}" if is_formula else cell

    safe = table.reset_index() if table.index.name else table.copy(deep=False)
    for name in safe.columns:
        if not is_numeric_dtype(safe[name]):
            safe[name] = safe[name].map(escape_formula)
    text: str = safe.rename(columns=escape_formula).to_csv(
        index=False, header=header, lineterminator="\n"
    )
    return text
