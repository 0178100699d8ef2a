"""Editing an ods file's XML."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from gameworks.files import open_document
from gameworks.files.edits.archive import (
    Archive,
    children,
    descendants,
    new_element,
    remove,
    remove_attributes,
)
from gameworks.files.edits.cells import Address, Area, Edit

OFFICE, TABLE = open_document.OFFICE.strip("{}"), open_document.TABLE.strip("{}")
CELLS = "table-cell", "covered-table-cell"
VALUES = "value-type", "value", "boolean-value", "string-value", "date-value", "time-value"
REFERENCE = re.compile(r"\[\$?('(?:[^']|'')+'|[^.\]]*)\.([$\w]+)(?::\.([$\w]+))?\]")


class OdsFile:
    def __init__(self, archive: Archive) -> None:
        (self.body,) = descendants(archive.edit("content.xml"), "spreadsheet")
        self.tables = {t.getAttributeNS(TABLE, "name"): t for t in children(self.body, "table")}
        self.formulas: dict[Address, str] = {}
        self.arrays: list[Area] = []
        for worksheet in self.tables:
            for area, cell in self._cells_in(worksheet):
                if formula := cell.getAttributeNS(TABLE, "formula"):
                    if cell.hasAttributeNS(TABLE, "number-matrix-rows-spanned"):
                        self.arrays.append(area := _spanned(area, cell, "matrix-"))
                    self.formulas |= dict.fromkeys(area.cells(), _as_in_xlsx(formula))

    def merges(self, worksheet: str) -> list[Area]:
        areas = (_spanned(area, cell) for area, cell in self._cells_in(worksheet))
        return [area for area in areas if len(area.rows) * len(area.columns) > 1]

    def unmerge(self, area: Area) -> None:
        first, *others = map(self._cell, area.cells())
        remove_attributes(first, "number-rows-spanned", "number-columns-spanned")
        for covered in others:
            cell = first.cloneNode(False)
            remove_attributes(cell, "formula")
            covered.parentNode.replaceChild(cell, covered)

    def write(self, address: Address, edit: Edit) -> None:
        cell = self._cell(address)
        old_type = cell.getAttributeNS(OFFICE, "value-type")
        remove(*children(cell, "p"))
        remove_attributes(cell, *VALUES, *(() if edit.keeps_formula else ("formula",)))
        if not edit.new:
            return
        number_type = old_type if old_type in ("percentage", "currency") else "float"
        attributes = {
            "number": {"value-type": number_type, "value": edit.new},
            "boolean": {"value-type": "boolean", "boolean-value": edit.new.lower()},
            "text": {"value-type": "string"},
        }
        for name, value in attributes[edit.kind(old_type == "string")].items():
            cell.setAttributeNS(OFFICE, f"{self.body.prefix}:{name}", value)
        paragraph = next(descendants(self.body, "p"))
        for line in edit.new.split("\n"):
            cell.appendChild(new_element(paragraph, "p", line))

    def _cells_in(self, worksheet: str) -> Iterator[tuple[Area, Any]]:
        """Each cell's element, with the area over which it repeats."""
        for rows, row in _numbered(descendants(self.tables[worksheet], "table-row"), "rows", 1):
            for columns, cell in _numbered(children(row, *CELLS), "columns", 0):
                yield Area(worksheet, rows, columns), cell

    def _cell(self, address: Address) -> Any:
        rows = descendants(self.tables[address.worksheet], "table-row")
        row = _single(rows, "rows", address.row - 1)
        width = sum(_count(cell, "columns-repeated") for cell in children(row, *CELLS))
        for _ in range(width, address.column + 1):
            row.appendChild(new_element(row, "table-cell"))
        return _single(children(row, *CELLS), "columns", address.column)


def _count(element: Any, what: str) -> int:
    return int(element.getAttributeNS(TABLE, f"number-{what}") or 1)


def _numbered(elements: Iterable[Any], axis: str, start: int) -> Iterator[tuple[range, Any]]:
    for element in elements:
        numbers = range(start, start + _count(element, f"{axis}-repeated"))
        yield numbers, element
        start = numbers.stop


def _single(elements: Iterable[Any], axis: str, index: int) -> Any:
    """The row or cell at this index, split off from those that repeat it."""
    numbers, element = next(each for each in _numbered(elements, axis, 0) if index in each[0])
    name = f"number-{axis}-repeated"
    remove_attributes(element, name)
    before, after = index - numbers.start, numbers.stop - index - 1
    for count, following in ((before, element), (after, element.nextSibling)):
        if count:
            rest = element.parentNode.insertBefore(element.cloneNode(True), following)
            rest.setAttributeNS(TABLE, f"{element.prefix}:{name}", str(count))
    return element


def _spanned(area: Area, cell: Any, kind: str = "") -> Area:
    top, left = area.rows.start, area.columns.start
    height, width = _count(cell, f"{kind}rows-spanned"), _count(cell, f"{kind}columns-spanned")
    return Area(area.worksheet, range(top, top + height), range(left, left + width))


def _as_in_xlsx(formula: str) -> str:
    """`of:=SUM([$Prices.A1:.A9])` gives `SUM(Prices!A1:A9)`."""

    def reference(found: re.Match[str]) -> str:
        worksheet, first, last = found.groups()
        return f"{worksheet}!{first}:{last or first}".removeprefix("!")

    return REFERENCE.sub(reference, formula.partition("=")[2])
