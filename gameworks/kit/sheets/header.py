"""Finding the worksheet that holds the cards, and its header."""

import re
from collections.abc import Sequence
from itertools import chain, islice, takewhile

from gameworks.files.errors import InputError, unknown
from gameworks.files.paths import PathName
from gameworks.files.tables import HEADER_WITHIN, SEPARATORS, Merged, Row, Table
from gameworks.kit.sheets.arguments import Arguments, heading_key
from gameworks.kit.sheets.columns import FORMATTED_NUMBER
from gameworks.kit.typed_text import collapse_spaces

NAME_HEADINGS = ("name", "card_name", "title", "card")
"""The first that a sheet has holds the names."""
COMMENT = re.compile(r"//|#(?!\d)")
MAX_HEADING = 80


def header_score(arguments: Arguments, cells: Sequence[str]) -> int:
    """How well a line that is split into these cells would do as the header."""
    if _has_wanted_heading(arguments, cells):
        return HEADER_WITHIN + len(cells)
    is_split = bool(cells) and not set(cells[0]) & set(SEPARATORS)
    return len(cells) if is_split and not _holds_numbers(Row(0, cells)) else 0


def table_of_cards(
    path: PathName, tables: Sequence[Table], worksheet: str | None, arguments: Arguments
) -> tuple[Table, Row]:
    """Find the table of cards and its header. The table's `rows` then start below the header.

    If no row has the heading of the names, the likeliest header is returned, for an error message.
    """
    first_rows = [
        (table, list(islice(table.rows, HEADER_WITHIN)))
        for table in _candidate_tables(tables, worksheet)
    ]
    found = [(*each, row) for each in first_rows if (row := _named_header(each[1], arguments))]
    found = found or [(*each, row) for each in first_rows if (row := _likely_header(each[1]))]
    if not found:
        raise InputError(
            f"{first_rows[0][0].where if len(first_rows) == 1 else path} has no header. "
            f"Put a row of headings, with Name among them, above the {arguments.kind.row}s."
        )
    if len(found) > 1:
        titles = [table.title for table, _, _ in found]
        raise InputError(
            f"{path} has {arguments.kind.row}s in several worksheets: {', '.join(titles)}. "
            f"Choose one, as in `{arguments.kind.call}(..., worksheet={titles[0]!r})`."
        )
    table, top, header = found[0]
    rows = table.with_merged_cells(chain(top, table.rows))
    table.rows = (row for row in rows if row.number > header.number)
    return table, header


def own_cells(row: Row) -> list[str]:
    """The text that was typed in this row."""
    return [text for cell in row.cells if not isinstance(cell, Merged) and (text := cell.strip())]


def _candidate_tables(tables: Sequence[Table], worksheet: str | None) -> list[Table]:
    if worksheet is None:
        return [table for table in tables if not table.hidden]
    if csv := next((table for table in tables if table.separator), None):
        raise InputError(
            f"{csv.where} is a CSV file, which has no worksheets. Leave out `worksheet`."
        )
    wanted = [
        each
        for each in tables
        if collapse_spaces(each.title).lower() == collapse_spaces(worksheet).lower()
    ]
    if not wanted:
        raise unknown("worksheet", worksheet, (table.title for table in tables))
    return wanted


def _has_wanted_heading(arguments: Arguments, cells: Sequence[str]) -> bool:
    headings = {heading_key(cell) for cell in cells if len(cell) < MAX_HEADING}
    if arguments.name_columns is None:
        return not headings.isdisjoint(NAME_HEADINGS)
    named = arguments.name_columns or arguments.copies_columns or ()
    return not headings.isdisjoint(map(heading_key, named))


def _named_header(top: Sequence[Row], arguments: Arguments) -> Row | None:
    """The row with the wanted heading. A wider row of words beats a title that also says "Card"."""
    header, widest = None, 0
    for row in (row for row in top if not _is_comment(row)):
        width = len(own_cells(row))
        takes_over = width > widest and not _holds_numbers(row)
        if (header is None or takes_over) and _has_wanted_heading(arguments, row.cells):
            header = row
        widest = max(widest, width)
    last = (row for row in reversed(top) if _has_wanted_heading(arguments, row.cells))
    return header or next(last, None)


def _likely_header(top: Sequence[Row]) -> Row | None:
    """The widest row above the first that is wide and holds numbers."""
    rows = [row for row in top if own_cells(row) and not _is_comment(row)]
    widest = max((len(own_cells(row)) for row in rows), default=0)
    wide = (row for row in rows if 2 * len(own_cells(row)) > widest)
    above = takewhile(lambda row: not _holds_numbers(row), wide)
    return max(above, key=lambda row: len(own_cells(row)), default=None)


def _is_comment(row: Row) -> bool:
    """A lone # is not a comment here: it may head a column of card numbers."""
    first = row.cell(0).strip()
    return first != "#" and bool(COMMENT.match(first))


def _holds_numbers(row: Row) -> bool:
    return any(FORMATTED_NUMBER.fullmatch(text) for text in own_cells(row))
