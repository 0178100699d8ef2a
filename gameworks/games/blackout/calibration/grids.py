"""The cells of a CSV or xlsx file, however it was saved."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from gameworks.games.blackout.calibration.tasks import REQUIRED
from gameworks.games.blackout.people import same
from gameworks.kit import InputError, read_text

MAX_ROWS = 1_000_000
MAX_COLUMNS = 200
MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 5 * MAX_BYTES
HEADER_WITHIN = 200
SEPARATORS = ",;\t|"
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Grid = Iterator[Sequence[str]]


def grids(path: Path) -> Iterator[tuple[str, Grid]]:
    """Each worksheet's title and rows. A CSV file is one worksheet without a title."""
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except (OSError, ValueError):
        start = b""  # read_text gives the cause
    if start == OLD_EXCEL:
        raise InputError(f"{path} is an old or locked Excel file. Save it as plain xlsx, or CSV.")
    if start == ZIP:
        yield from _worksheets(path)
    else:
        yield "", _csv_rows(path)


def headings_in(row: Sequence[str]) -> int:
    """How many of the required columns a row names."""
    return len({*map(same, row)} & {*REQUIRED})


def openpyxl() -> Any:
    try:
        import openpyxl
    except ImportError:
        raise InputError(
            "An xlsx file needs openpyxl: `pip install openpyxl`, or in a clone "
            '`pip install ".[xlsx]"`. A CSV file works without it.'
        ) from None
    return openpyxl


def _csv_rows(path: Path) -> Grid:
    def split(lines: Any, separator: str) -> Any:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def fit(separator: str) -> int:
        return max((headings_in(next(split([line], separator))) for line in top), default=0)

    text = read_text(path, MAX_BYTES)
    if text.count("\n") > MAX_ROWS + HEADER_WITHIN:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows.")
    top, number = list(islice(io.StringIO(text), HEADER_WITHIN)), 0
    try:
        # A quotation mark that is left open swallows the rest of the file, and this mark with it.
        for row in split(chain(io.StringIO(text), ["\0"]), max(SEPARATORS, key=fit)):
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
                break
            number += 1
            yield row
    except csv.Error:
        pass
    raise InputError(
        f"{path}, row {number + 1}: a cell never ends. Close its quotation mark, or take that out."
    )


def _worksheets(path: Path) -> Iterator[tuple[str, Grid]]:
    def damaged(error: Exception) -> InputError:
        return InputError(f"{path} cannot be read as a workbook ({error}). Save it as xlsx or CSV.")

    def rows(sheet: Any) -> Grid:
        sheet.reset_dimensions()  # some programs state them wrongly
        try:
            for row in sheet.iter_rows(values_only=True):
                yield ["" if cell is None else str(cell) for cell in row[:MAX_COLUMNS]]
        except Exception as error:
            raise damaged(error) from None

    load = openpyxl().load_workbook
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it would drop
        try:
            unpacked = sum(part.file_size for part in zipfile.ZipFile(file).infolist())
            if unpacked > MAX_UNPACKED_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes")
            book = load(file, read_only=True, data_only=True)
        except Exception as error:  # openpyxl passes on whatever its parsers raise
            raise damaged(error) from None
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, rows(sheet)
