"""Finds numbers in the wrong column, where a count would silently be read as 1."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from gameworks.files.tables import Row
from gameworks.games.blackout.people import normalise_name

AMOUNT = re.compile(r"[x×]? ?\d[\d.,]* ?[x×]?")
THOUSANDS, UNITS = re.compile(r"[1-9]\d{0,2}"), re.compile(r"\d{3}(\.\d+)?( ?ms)?")
MIN_CONSISTENT_ROWS = 3


class MisplacedNumber(NamedTuple):
    row: int
    column: int
    found: str
    expected: str


class MisplacedNumberFinder:
    """Checks the attempts under one header. Some cases can be decided only after later rows."""

    def __init__(self, header: Sequence[str], commas: bool) -> None:
        self.header = header
        columns = {name: column for column, name in enumerate(header)}
        self.count, self.result = columns.get("count"), columns["result"]
        self.name_columns = [columns[name] for name in ("roller", "placer") if name in columns]
        self.may_split = [
            columns[name] for name in ("result", "count") if commas and name in columns
        ]
        self.rows = 0
        self.unheaded: list[MisplacedNumber] = []
        self.as_names: dict[str, MisplacedNumber] = {}
        self.splits: dict[int, list[MisplacedNumber]] = defaultdict(list)
        self.alone: Counter[int] = Counter()
        """How often three digits follow each of these columns and cannot be part of it."""

    def check_row(self, row: Row) -> None:
        self.rows += 1
        if any(self._is_split(row, column) for column in self.may_split):
            return
        if self.count is not None and row.cell(self.count).strip():
            return
        advice = "If it is a count, it goes in the column count"
        for column in range(min([self.result + 1, *self.name_columns]), len(row.cells)):
            if not row.cells[column] or not AMOUNT.fullmatch(
                text := normalise_name(row.cells[column])
            ):
                continue
            if column in self.name_columns:
                number = MisplacedNumber(row.number, column, text, f"a player's name. {advice}")
                self.as_names.setdefault(text, number)
            elif not self._has_heading(column):
                expected = f"no number. {advice}; if not, give this column a heading"
                self.unheaded.append(MisplacedNumber(row.number, column, text, expected))

    def found(self, players: Container[str]) -> Iterator[MisplacedNumber]:
        yield from self.unheaded
        yield from (number for name, number in self.as_names.items() if name not in players)
        for column, numbers in self.splits.items():
            # The next column may really hold three digits, as where games are numbered from 101.
            is_separate_cell = (
                self.alone[column] or len(numbers) == self.rows >= MIN_CONSISTENT_ROWS
            )
            if not (is_separate_cell and self._has_heading(column + 1)):
                yield from numbers

    def _is_split(self, row: Row, column: int) -> bool:
        """Without quotation marks, 1,200 is two cells."""
        before, after = row.cell(column).strip(), row.cell(column + 1).strip()
        if not UNITS.fullmatch(after):
            return False
        if not THOUSANDS.fullmatch(before):
            self.alone[column] += 1
            return False
        expected = (
            f"{before}{after} without its comma. If these are two cells, write the first as "
            f"{before}.0"
        )
        self.splits[column].append(
            MisplacedNumber(row.number, column, f"{before},{after}", expected)
        )
        return True

    def _has_heading(self, column: int) -> bool:
        return column < len(self.header) and bool(self.header[column])
