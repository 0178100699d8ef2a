"""The places of cells, and changes to them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gameworks.files.tables import column_letters

Kind = Literal["number", "boolean", "text"]
PLAIN_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")


class Address(NamedTuple):
    """Rows count from 1, and columns from 0. A CSV file's worksheet is called ""."""

    worksheet: str
    row: int
    column: int

    @property
    def name(self) -> str:
        return f"{column_letters(self.column)}{self.row}"


class Area(NamedTuple):
    worksheet: str
    rows: range
    columns: range

    def holds(self, cell: Address) -> bool:
        is_inside = cell.row in self.rows and cell.column in self.columns
        return is_inside and cell.worksheet.casefold() == self.worksheet.casefold()

    def cells(self) -> Iterator[Address]:
        return (Address(self.worksheet, row, at) for row in self.rows for at in self.columns)


class Edit(NamedTuple):
    old: str
    new: str
    keeps_formula: bool = False
    """If so, and the cell has a formula, the new text is that formula's saved value."""

    def kind(self, was_text: bool) -> Kind:
        """How a workbook stores the new value. A number that was stored as text stays text."""
        return "text" if was_text and _kind_of(self.old) != "text" else _kind_of(self.new)


def _kind_of(text: str) -> Kind:
    if PLAIN_NUMBER.fullmatch(text):
        return "number"
    return "boolean" if text.lower() in ("true", "false") else "text"
