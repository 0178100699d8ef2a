"""Finding the cards in a file: its worksheet, its header, and the rows that are cards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from gameworks.files.errors import InputError, unknown
from gameworks.files.paths import PathName
from gameworks.files.tables import HEADER_WITHIN, Row, Table, column_letters, open_tables
from gameworks.kit.sheets.columns import (
    DRESSED_NUMBER,
    FAILED_FORMULA,
    MAX_CARDS,
    Cell,
    Column,
    Values,
)
from gameworks.kit.sheets.slugs import card_label, constant, slug, tidy

MAX_KINDS = 1_000
NAME_HEADINGS = ("name", "card_name", "title", "card")
"""The first that a sheet has holds the names."""
COPIES_HEADINGS = ("copies", "qty", "quantity", "count", "duplication")
TOTALS = ("total", "totals", "subtotal", "grand_total")
COMMENT = re.compile(r"//|#(?!\d)")
COLOUR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


@dataclass(frozen=True)
class Sheet:
    """All that is kept of the file."""

    where: str
    labels: tuple[str, ...]
    titles: tuple[str, ...]
    copies: tuple[int, ...]
    columns: tuple[Column, ...]
    """Those beside the names and the copies."""
    notes: tuple[str, ...]

    @property
    def column_names(self) -> list[str]:
        return ["copies", *dict.fromkeys(slug(column.heading) for column in self.columns)]

    def values(self, read: Iterable[str]) -> dict[str, Values]:
        """The copies and the columns named in `read`. No other cell is looked at."""
        values = {"copies": Values(int, self.copies)}
        for name in sorted(set(self.column_names[1:]).intersection(read)):
            values[name] = _only(_headed(self.columns, name), "Rename one of them.").values()
        return values


def read_sheet(path: PathName, worksheet: str | None = None) -> Sheet:
    with open_tables(path, _header_width) as tables:
        table, header = _table_of_cards(path, tables, worksheet)
        headings = [slug(cell) for cell in header.cells]
        name_at = next(headings.index(name) for name in NAME_HEADINGS if name in headings)
        rows, notes = _card_rows(table, header, name_at)
    columns = [_column(table, header, at, rows) for at, name in enumerate(headings) if name]
    names = _only(_headed(columns, headings[name_at]), "Rename the one that holds no names.")
    counts = _headed(columns, "copies") or _headed(columns, *COPIES_HEADINGS)
    others = tuple(column for column in columns if column is not names and column not in counts)
    if counts:
        copies = _only(counts, "Let only the number of copies be headed Copies.").copies()
    else:
        copies = (1,) * len(rows)
        notes += _notes_on_likely_copies(others)
    check_total(copies, f"{table.where} has")
    titles = tuple(tidy(cell.text) for cell in names.cells)
    return Sheet(table.where, _labels(names), titles, copies, others, tuple(notes))


def check_total(copies: Iterable[int], subject: str) -> None:
    if (total := sum(copies)) > MAX_CARDS:
        raise InputError(f"{subject} {total:,} cards in all. The limit is {MAX_CARDS:,}.")


def _table_of_cards(
    path: PathName, tables: Sequence[Table], worksheet: str | None
) -> tuple[Table, Row]:
    if worksheet is None:
        wanted = [table for table in tables if not table.hidden]
    elif any(table.separator for table in tables):
        raise InputError(f"{path} is a CSV file, which has no worksheets. Leave out `worksheet`.")
    else:
        wanted = [each for each in tables if tidy(each.title).lower() == tidy(worksheet).lower()]
        if not wanted:
            raise unknown("worksheet", worksheet, (table.title for table in tables))
    found = [(table, header) for table in wanted if (header := _find_header(table))]
    if not found:
        raise InputError(
            f"{wanted[0].where if len(wanted) == 1 else path} has no column of card names. "
            f"Head it Name, Title or Card, within the first {HEADER_WITHIN} rows."
        )
    if len(found) > 1:
        titles = [table.title for table, _ in found]
        raise InputError(
            f"{path} has cards in several worksheets: {', '.join(titles)}. "
            f"Choose one, as in `kit.cards(..., worksheet={titles[0]!r})`."
        )
    return found[0]


def _header_width(cells: Sequence[str]) -> int:
    """0 for a row that cannot be the header."""
    return len(cells) if any(len(c) < 40 and slug(c) in NAME_HEADINGS for c in cells) else 0


def _find_header(table: Table) -> Row | None:
    """`table.rows` then goes on below it.

    A title may say "Card" too, so a row of words that is wider than all above it takes over.
    """
    top = list(islice(table.rows, HEADER_WITHIN))
    header, widest = None, 0
    for row in [row for row in top if not _is_remark(row)]:
        width = len(_filled(row))
        takes_over = width > widest and not _holds_numbers(row)
        if (header is None or takes_over) and _header_width(row.cells):
            header = row
        widest = max(widest, width)
    header = header or next((row for row in reversed(top) if _header_width(row.cells)), None)
    if header:
        table.rows = chain(top[top.index(header) + 1 :], table.rows)
    return header


def _card_rows(table: Table, header: Row, name_at: int) -> tuple[list[Row], list[str]]:
    rows: list[Row] = []
    nameless, totals, bare = [], [], []
    headings = _filled(header)
    for row in table.rows:
        filled, name = _filled(row), tidy(row.cell(name_at))
        if not filled or filled == headings or _is_comment(row, name_at):
            continue
        if not name:
            nameless += [row.number] * _holds_numbers(row)
        elif slug(name) in TOTALS:
            totals.append(row.number)
        else:
            _check_width(table, header, row)
            bare += [row.number] * (len(filled) == 1 and len(headings) > 2)
            rows.append(row)
        if len(rows) > MAX_KINDS:
            raise InputError(
                f"{table.where} has more than the limit of {MAX_KINDS:,} kinds of card."
            )
    if not rows:
        raise InputError(f"{table.where} has no cards. Write one to a row, under the header.")
    remarks = (
        (nameless, "skipped for want of a name, though there are numbers"),
        (totals, "skipped as a total. If it is a card, give it another name"),
        (bare, "a name alone counts as a card. Give its copies, or start it with # to skip it"),
    )
    return rows, [f"{table.where}, {_listed(at)}: {remark}." for at, remark in remarks if at]


def _check_width(table: Table, header: Row, row: Row) -> None:
    """A stray separator would shift numbers into the wrong columns."""
    beyond = "".join(row.cells[len(header.cells) :]).strip()
    if table.separator and beyond and not COMMENT.match(beyond):
        raise InputError(
            f"{table.where}, row {row.number} has more cells than the header. Put quotation marks "
            f"around a cell that holds {table.separator!r}, or give the last column a heading."
        )


def _column(table: Table, header: Row, at: int, rows: Sequence[Row]) -> Column:
    cells = tuple(Cell(row.cell(at), row.number) for row in rows)
    points = table.separator in ("", ",")
    return Column(table.where, column_letters(at), tidy(header.cell(at)), cells, points)


def _labels(names: Column) -> tuple[str, ...]:
    names.check_formulas()
    labels, taken = [], dict[str, Cell]()
    for cell in names.cells:
        if not (label := card_label(cell.text)):
            raise names.fault(cell, "has no letter or digit. Give the card a name with one.")
        if (first := taken.setdefault(constant(label), cell)) is not cell:
            raise names.fault(
                cell,
                f"and {tidy(first.text)!r} in row {first.row} would both be {label}. "
                "Rename one, or make them one row with more copies.",
            )
        labels.append(label)
    return tuple(labels)


def _notes_on_likely_copies(columns: Iterable[Column]) -> list[str]:
    return [
        f"{column.where}: each card has one copy. If column {column.letters} ({column.heading}) "
        "holds the number of copies, head it Copies."
        for column in columns
        if {*COPIES_HEADINGS, "amount"} & set(slug(column.heading).split("_"))
    ]


def _headed(columns: Iterable[Column], *names: str) -> list[Column]:
    return [column for column in columns if slug(column.heading) in names]


def _only(columns: Sequence[Column], advice: str) -> Column:
    if len(columns) > 1:
        both = " and ".join(f"{column.letters} ({column.heading})" for column in columns)
        raise InputError(f"{columns[0].where}: columns {both} mean the same. {advice}")
    return columns[0]


def _is_remark(row: Row) -> bool:
    """Where the header is sought, a lone # is the heading of the cards' numbers."""
    first = row.cell(0).strip()
    return first != "#" and bool(COMMENT.match(first))


def _is_comment(row: Row, name_at: int) -> bool:
    first, name = row.cell(0).strip(), row.cell(name_at).strip()
    marked = [name] if COLOUR.fullmatch(first) else [first, name]
    return any(COMMENT.match(text) and not FAILED_FORMULA.fullmatch(text) for text in marked)


def _filled(row: Row) -> list[str]:
    return [text for cell in row.cells if (text := cell.strip())]


def _holds_numbers(row: Row) -> bool:
    return any(DRESSED_NUMBER.fullmatch(text) for text in _filled(row))


def _listed(rows: Sequence[int]) -> str:
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"
