"""The cells of a CSV, xlsx or ods file, as text, however it was saved."""

import csv
import io
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, islice
from typing import Any, NamedTuple

from gameworks.files.errors import InputError
from gameworks.files.open_document import Merge, worksheets_in
from gameworks.files.paths import PathName
from gameworks.files.text import decode_text, read_bytes

MAX_ROWS = 1_000_000
MAX_COLUMNS = 200
MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 5 * MAX_BYTES
HEADER_WITHIN = 200
SEPARATORS = ",;\t|"
OLD_EXCEL, ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"

HeadingsIn = Callable[[Sequence[str]], int]
"""How many of the headings that a caller looks for are among a row's cells."""


class Formula(str):
    """The text of a formula whose value the workbook does not hold."""


class Merged(str):
    """The text that a merged cell shows in each cell that it covers, but the first."""


class Row(NamedTuple):
    number: int
    """As a spreadsheet counts: from 1, with empty rows, and a cell of several lines in one row."""
    cells: Sequence[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


@dataclass
class Table:
    """A worksheet, or a whole CSV file. Its rows can be iterated only once."""

    where: str
    """The file and worksheet, for messages."""
    rows: Iterator[Row]
    title: str = ""
    hidden: bool = False
    separator: str = ""
    merges: Callable[[], list[Merge]] = list

    def with_merged_cells(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The rows, in which a merged cell's text is in every cell that it covers."""
        texts = dict.fromkeys(self.merges(), "")
        for row in rows:
            cells = list(row.cells)
            for merge in (merge for merge in texts if row.number in merge.rows):
                columns = merge.columns[:MAX_COLUMNS]
                if row.number == merge.rows[0]:
                    texts[merge], columns = row.cell(columns[0]), columns[1:]
                for column in columns if texts[merge] else ():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = Merged(texts[merge])
            yield Row(row.number, cells)

    def find_header(self, headings_in: HeadingsIn, wanted: int) -> Row:
        """The first row with `wanted` headings or, if there is none, the row with the most.

        `rows` then goes on below a header that was found.
        """
        best = Row(0, [])
        for row in islice(self.rows, HEADER_WITHIN):
            if headings_in(row.cells) >= wanted:
                return row
            if headings_in(row.cells) > headings_in(best.cells):
                best = row
        return best


def open_tables(path: PathName, headings_in: HeadingsIn) -> AbstractContextManager[list[Table]]:
    return tables_in(read_bytes(path, MAX_BYTES), path, headings_in)


@contextmanager
def tables_in(content: bytes, path: PathName, headings_in: HeadingsIn) -> Iterator[list[Table]]:
    """Each table in the file. The format is detected from the content, not from the name."""
    if content.startswith(OLD_EXCEL):
        raise InputError(f"{path} is an old or locked Excel file. Save it as plain xlsx, or CSV.")
    if not content.startswith(ZIP):
        yield [_csv_table(str(path), decode_text(content, path), headings_in)]
        return
    with _reading(path), zipfile.ZipFile(io.BytesIO(content)) as parts:
        if sum(part.file_size for part in parts.infolist()) > MAX_UNPACKED_BYTES:
            raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
        is_ods = "content.xml" in parts.namelist()
        tables = _ods_tables(str(path), parts.read("content.xml")) if is_ods else []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it would drop
        yield tables if is_ods else _xlsx_tables(str(path), content)


def column_letters(column: int) -> str:
    """A column as a spreadsheet names it: 0 is A."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def column_number(letters: str) -> int:
    """The reverse of `column_letters`."""
    return (column_number(letters[:-1]) + 1) * 26 + ord(letters[-1]) - ord("A") if letters else -1


def openpyxl() -> Any:
    try:
        import openpyxl
    except ImportError:
        raise InputError(
            "An xlsx file needs openpyxl: `pip install openpyxl`, or in a clone "
            '`pip install ".[xlsx]"`. A CSV file works without it.'
        ) from None
    return openpyxl


def _csv_table(path: str, text: str, headings_in: HeadingsIn) -> Table:
    """pandas is not used, because it takes the separator and the width from the first line.

    That fails on a title above the header, and on a row that is longer than the header.
    """

    def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def headings_found(separator: str) -> int:
        heads = (next(split([line[: csv.field_size_limit()]], separator)) for line in top)
        return max(map(headings_in, heads), default=0)

    def rows() -> Iterator[Row]:
        number = 1
        try:
            # A quotation mark that is left open takes in the rest of the file, with this end mark.
            for cells in split(chain(io.StringIO(text), ["\0"]), separator):
                if cells == ["\0"]:
                    return
                if cells and cells[-1].endswith("\0"):
                    break
                yield Row(number, cells)
                number += 1
        except csv.Error:
            pass
        raise InputError(
            f"{path}, row {number}: a cell never ends. Close its quotation mark, or take that out."
        )

    if text.count("\n") > MAX_ROWS + HEADER_WITHIN:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    top = list(islice(io.StringIO(text), HEADER_WITHIN))
    separator = max(SEPARATORS, key=headings_found)
    return Table(path, rows(), separator=separator)


@contextmanager
def _reading(path: PathName) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl passes on whatever its parsers raise
        advice = "Save it as xlsx or CSV."
        raise InputError(f"{path} cannot be read as a workbook ({error}). {advice}") from None


def _ods_tables(path: str, content_xml: bytes) -> list[Table]:
    return [
        Table(
            f"{path}, worksheet {sheet.title}",
            (Row(number, cells) for numbers, cells in sheet.rows for number in numbers[:MAX_ROWS]),
            sheet.title,
            sheet.hidden,
            merges=sheet.merges.copy,
        )
        for sheet in worksheets_in(content_xml, MAX_COLUMNS)
    ]


def _xlsx_tables(path: str, content: bytes) -> list[Table]:
    @cache
    def book(values: bool) -> Any:
        """openpyxl gives either the formulas or their values."""
        return load(io.BytesIO(content), read_only=True, data_only=values)

    def numbered(title: str, values: bool) -> Iterator[tuple[int, Sequence[Any]]]:
        sheet = book(values)[title]
        sheet.reset_dimensions()  # some programs state them wrongly
        yield from enumerate((row[:MAX_COLUMNS] for row in sheet.iter_rows()), 1)

    def rows(title: str) -> Iterator[Row]:
        formulas = numbered(title, values=False)  # read only as far as a cell lacks its value
        with _reading(path):
            for number, cells in numbered(title, values=True):
                texts = [_text_of(cell.value) for cell in cells]
                if without_value := [
                    column for column, cell in enumerate(cells) if _lacks_value(cell)
                ]:
                    formula_row = next(row for at, row in formulas if at == number)
                    for column in without_value:
                        if (formula := formula_row[column].value) is not None:
                            texts[column] = Formula(getattr(formula, "text", formula))
                yield Row(number, texts)

    def merges(title: str) -> list[Merge]:
        with _reading(path):  # a workbook that is opened read-only does not give them
            found = load(io.BytesIO(content))[title].merged_cells.ranges
        return [
            Merge(range(each.min_row, each.max_row + 1), range(each.min_col - 1, each.max_col))
            for each in found
        ]

    load = openpyxl().load_workbook
    with _reading(path):
        states = {sheet.title: sheet.sheet_state for sheet in book(True).worksheets}
    return [
        Table(
            f"{path}, worksheet {title}",
            rows(title),
            title,
            hidden=state != "visible",
            merges=partial(merges, title),
        )
        for title, state in states.items()
    ]


def _text_of(value: Any) -> str:
    # Excel spells out the carriage return in a cell of several lines.
    return "" if value is None else str(value).replace("_x000D_", "")


def _lacks_value(cell: Any) -> bool:
    """Whether the file has the cell but no value for it, as with a formula never calculated."""
    return cell.value is None and cell.data_type != "str" and hasattr(cell, "row")
