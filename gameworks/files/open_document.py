"""The worksheets of an `.ods` file, as LibreOffice saves them.

python-calamine is not used, because it does not give an `.ods` file's merged cells.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)


class Merge(NamedTuple):
    """Cells that a spreadsheet shows as one. Rows count from 1, and columns from 0."""

    rows: range
    columns: range


@dataclass
class Worksheet:
    title: str
    hidden: bool
    rows: list[tuple[range, list[str]]] = field(default_factory=list)
    """For each row that is not empty: the row numbers at which it repeats, and its cells."""
    merges: list[Merge] = field(default_factory=list)


def worksheets_in(content_xml: bytes, max_columns: int) -> Iterator[Worksheet]:
    document = fromstring(content_xml)
    hidden_styles = {
        style.get(f"{STYLE}name")
        for style in document.iterfind(f".//{STYLE}table-properties[@{TABLE}display='false']/..")
    }
    for table in document.iterfind(f".//{OFFICE}spreadsheet/{TABLE}table"):
        hidden = table.get(f"{TABLE}style-name") in hidden_styles
        sheet, number = Worksheet(table.get(f"{TABLE}name", ""), hidden), 1
        for row in table.iter(f"{TABLE}table-row"):
            cells: list[str] = []
            for cell in row:
                height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if height * width > 1:
                    columns = range(len(cells), len(cells) + width)
                    sheet.merges.append(Merge(range(number, number + height), columns))
                repeats = min(_count(cell, "columns-repeated"), max_columns - len(cells))
                cells += [_value(cell)] * repeats
            while cells and not cells[-1]:
                cells.pop()
            numbers = range(number, number + _count(row, "rows-repeated"))
            if cells:
                sheet.rows.append((numbers, cells))
            number = numbers.stop
        yield sheet


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{TABLE}number-{what}", 1))


def _value(cell: Element) -> str:
    if cell.tag != f"{TABLE}table-cell":  # it lies under a merged cell
        return ""
    shown = "\n".join(map(_text, cell.iterfind(f"{TEXT}p")))
    if shown.startswith("#"):  # a formula that failed may have a value of 0
        return shown
    exact = (cell.get(f"{OFFICE}{name}") for name in ("value", "boolean-value", "date-value"))
    return next(filter(None, exact), shown)


def _text(element: Element) -> str:
    if element.tag in (f"{TEXT}s", f"{TEXT}tab", f"{TEXT}line-break"):
        return " "
    return (element.text or "") + "".join(_text(part) + (part.tail or "") for part in element)
