"""Reading a sheet: its cards' names, their copies, and the other columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from pathlib import Path

from gameworks.files.errors import InputError, unknown
from gameworks.files.tables import MAX_BYTES, Row, Table, column_letters, tables_in
from gameworks.files.text import read_bytes
from gameworks.kit.sheets.arguments import Arguments, SheetKind, heading_key
from gameworks.kit.sheets.columns import MAX_CARDS, Column, ColumnValues, SheetCell, number_in
from gameworks.kit.sheets.header import NAME_HEADINGS, header_score, table_of_cards
from gameworks.kit.sheets.rows import card_rows, title_of
from gameworks.kit.sheets.slugs import attribute, card_label, constant_name
from gameworks.kit.sheets.sources import SheetLayout, SheetSource, checksum_of
from gameworks.kit.sheets.typed_columns import TypedColumn, cost_column, names_column
from gameworks.kit.typed_text import as_word, collapse_spaces

COPIES_HEADINGS = ("copies", "qty", "quantity", "count", "duplication")
MAX_NAME_LENGTH = 40
"""A column is only suggested as `name_column` if no cell of it is longer than this."""


@dataclass(frozen=True)
class CardSheet:
    """All that a game keeps of the file."""

    where: str
    labels: tuple[str, ...]
    titles: tuple[str, ...]
    copies: tuple[int, ...]
    """Empty for the places of a map."""
    columns: tuple[Column, ...]
    """The columns other than the names, the copies and the typed ones."""
    typed: tuple[TypedColumn, ...]
    possible_copies: tuple[Column, ...]
    """The columns that could hold the copies, if no heading or argument says which does."""

    @property
    def column_names(self) -> list[str]:
        names = (attribute(column.heading) for column in self.columns if column.names)
        return [*self.values(()), *dict.fromkeys(names), *(column.name for column in self.typed)]

    def names_among(self, read: Iterable[str]) -> frozenset[str]:
        plain = frozenset(name for column in self.columns for name in column.names)
        return plain.union(column.name for column in self.typed) & {*read}

    def column(self, name: str) -> Column:
        return _only([each for each in self.columns if name in each.names], "Rename one of them.")

    def values(self, read: Iterable[str]) -> dict[str, ColumnValues]:
        """The copies and the columns named in `read`, with a cost split by resource."""
        found = {"copies": ColumnValues(int, self.copies)} if self.copies else {}
        typed = {column.name: column.parts for column in self.typed}
        for name in sorted(self.names_among(read)):
            found |= typed.get(name) or {name: self.column(name).values()}
        return found

    def check_headings(self, read: Iterable[str]) -> None:
        """Refuse a column that the rules never read, if it may be a misspelt part of a cost."""
        for typed in self.typed:
            for column, label in typed.lookalikes:
                if column.names.isdisjoint(read):
                    raise InputError(
                        f"{column.place} is never read, and the {typed.name} has no column for "
                        f"{label}. If this is that column, spell it {label!r}. If not, rename it."
                    )

    def check_decks(self, name: str) -> None:
        """A card whose cell was left blank by mistake would be missing from the game."""
        (column,) = next(each.sources for each in self.typed if each.name == name)
        for cell in column.cells:
            if not collapse_spaces(cell.text):
                raise column.fault(cell, "names no deck. Fill it in, or write - for none.")

    def check_copies(self, read: Iterable[str]) -> None:
        """Refuse a column of counts that the rules never read, since it may well be the copies."""
        unread = [column for column in self.possible_copies if column.names.isdisjoint(read)]
        if unread:
            arguments = " or ".join(f"`copies_column={each.heading!r}`" for each in unread[:5])
            raise InputError(
                f"{self.where} has no column headed Copies, but has counts that the rules never "
                f"read. If they are the copies of each card, add {arguments} to kit.cards. "
                "If there is one of each card, add `copies_column=None`."
            )


def read_sheet(
    path: Path, worksheet: str | None, arguments: Arguments
) -> tuple[CardSheet, SheetSource]:
    return sheet_in(read_bytes(path, MAX_BYTES), path, worksheet, arguments)


def sheet_in(
    content: bytes, path: Path, worksheet: str | None, arguments: Arguments
) -> tuple[CardSheet, SheetSource]:
    with tables_in(content, path, partial(header_score, arguments)) as tables:
        table, header = table_of_cards(path, tables, worksheet, arguments)
        names_at = _names_at(table, header, arguments)
        copies_at = _copies_at(table, header, arguments)
        rows, totals = card_rows(table, header, names_at, copies_at, arguments)
    call = arguments.kind.call
    marked = [_index_of(table, header, "numbers", heading) for heading in arguments.numbers]
    columns = {
        at: _column(
            table, header, at, rows, {} if at in names_at else arguments.replace, marked, call
        )
        for at, heading in enumerate(header.cells)
        if collapse_spaces(heading)
    }
    copies = (1,) * len(rows) if arguments.kind.has_copies else ()
    if copies_column := None if copies_at is None else columns.pop(copies_at):
        copies = copies_column.copies()
    check_total(copies, f"{table.where} has")
    titles = tuple(
        title_of(row, names_at) or f"{arguments.noun} {n}" for n, row in enumerate(rows, 1)
    )
    names = [columns[at] for at in names_at]
    labels = _labels(titles, names, header, rows, arguments.kind)
    if len(names) == 1 and heading_key(names[0].heading) in NAME_HEADINGS:
        del columns[names_at[0]]
    typed = _typed_columns(table, header, columns, arguments)
    is_settled = copies_at is not None or arguments.copies_columns is not None
    possible = (each for at, each in columns.items() if not is_settled and at not in names_at)
    counts = tuple(filter(Column.could_be_copies, possible))
    sheet = CardSheet(table.where, labels, titles, copies, tuple(columns.values()), typed, counts)
    layout = SheetLayout(table.title, table.separator, header, rows, totals, copies_column)
    return sheet, SheetSource(path.absolute(), checksum_of(content), worksheet, arguments, layout)


def _typed_columns(
    table: Table, header: Row, columns: dict[int, Column], arguments: Arguments
) -> tuple[TypedColumn, ...]:
    """Takes the columns that they are read from out of `columns`."""
    typed = []
    for heading, names in arguments.names.items():
        at = _index_of(table, header, "columns", heading)
        if at not in columns:
            raise InputError(
                f"{table.where}, in `columns`: {heading} holds the names or the copies, or is "
                "listed twice. Take it out."
            )
        typed.append(names_column(columns.pop(at), names))
    for heading, kinds in arguments.costs.items():
        typed.append(cost_column(heading, kinds, list(columns.values()), table.where))
        for at in [at for at, column in columns.items() if column in typed[-1].sources]:
            del columns[at]
    return tuple(typed)


def check_total(copies: Iterable[int], subject: str) -> None:
    if (total := sum(copies)) > MAX_CARDS:
        raise InputError(f"{subject} {total:,} cards in all. The limit is {MAX_CARDS:,}.")


def _names_at(table: Table, header: Row, arguments: Arguments) -> list[int]:
    if arguments.name_columns is not None:
        return [_index_of(table, header, "name_column", each) for each in arguments.name_columns]
    for heading in NAME_HEADINGS:
        if indices := _indices_of(header, heading):
            return [_only_index(table, header, indices, "Rename the one that holds no names.")]
    rows = [row for row in table.rows if sum(map(bool, row.cells)) > 1]
    example = _suggest_name_column(header, rows, []) or next(
        filter(None, map(collapse_spaces, header.cells))
    )
    raise InputError(
        f"{table.where} has no column headed Name, Title or Card. Its headings are "
        f"{', '.join(filter(None, map(collapse_spaces, header.cells)))}. Tell "
        f"{arguments.kind.call} which holds the names, as in `name_column={example!r}`, or add "
        f"`name_column=None` to number the {arguments.kind.row}s."
    )


def _copies_at(table: Table, header: Row, arguments: Arguments) -> int | None:
    if arguments.copies_columns is not None:
        given = (
            _index_of(table, header, "copies_column", each) for each in arguments.copies_columns
        )
        return next(given, None)
    if indices := _indices_of(header, "copies") or _indices_of(header, *COPIES_HEADINGS):
        argument = f"copies_column={collapse_spaces(header.cell(indices[0]))!r}"
        advice = f"Tell kit.cards which holds the copies, as in `{argument}`, or rename the other."
        return _only_index(table, header, indices, advice)
    return None


def _indices_of(header: Row, *keys: str) -> list[int]:
    return [at for at, heading in enumerate(header.cells) if heading_key(heading) in keys]


def _index_of(table: Table, header: Row, argument: str, heading: str) -> int:
    exact = [
        at
        for at, cell in enumerate(header.cells)
        if collapse_spaces(cell) == collapse_spaces(heading)
    ]
    if not (indices := exact or _indices_of(header, heading_key(heading))):
        cause = unknown("heading", heading, filter(None, map(collapse_spaces, header.cells)))
        raise InputError(f"{table.where}, in `{argument}`: {cause}")
    return _only_index(table, header, indices, "Rename one of them.")


def _only_index(table: Table, header: Row, indices: Sequence[int], advice: str) -> int:
    _only([_column(table, header, at, [], {}, []) for at in indices], advice)
    return indices[0]


def _only(columns: Sequence[Column], advice: str) -> Column:
    if len(columns) > 1:
        both = " and ".join(f"{column.letters} ({column.heading})" for column in columns)
        raise InputError(f"{columns[0].where}: columns {both} mean the same. {advice}")
    return columns[0]


def _column(
    table: Table,
    header: Row,
    at: int,
    rows: Sequence[Row],
    replace: dict[str, str],
    marked: Sequence[int],
    call: str = "",
) -> Column:
    texts = [row.cell(at) for row in rows]
    if replace:
        texts = [replace.get(as_word(text), text) for text in texts]
    cells = tuple(SheetCell(text, row.number) for text, row in zip(texts, rows, strict=True))
    heading, points = collapse_spaces(header.cell(at)), table.separator in ("", ",")
    return Column(table.where, column_letters(at), heading, cells, points, at in marked, call)


def _labels(
    titles: Sequence[str],
    names: Sequence[Column],
    header: Row,
    rows: Sequence[Row],
    kind: SheetKind,
) -> tuple[str, ...]:
    for column in names:
        column.check_formulas()
    labels, taken = [], dict[str, SheetCell]()
    for title, row in zip(titles, rows, strict=True):
        cell = SheetCell(title, row.number)
        if not (label := card_label(title)):
            raise names[0].fault(
                cell, f"has no letter or digit. Give the {kind.row} a name with one."
            )
        if (first := taken.setdefault(constant_name(label), cell)) is not cell:
            suggestion = _suggest_name_column(header, rows, [column.heading for column in names])
            merging = " make them one row with more copies," if kind.has_copies else ""
            raise names[0].fault(
                cell,
                f"and {first.text!r} in row {first.row} would both be {label}. Rename one,"
                f"{merging} or add `name_column={suggestion!r}` to {kind.call}.",
            )
        labels.append(label)
    return tuple(labels)


def _suggest_name_column(
    header: Row, rows: Sequence[Row], given: list[str]
) -> str | list[str] | None:
    """A `name_column` that adds to these headings, and gives each row a name of its own."""
    cells = {
        heading: [row.cell(at) for row in rows]
        for at, heading in enumerate(map(collapse_spaces, header.cells))
        if heading
    }
    short = [
        heading
        for heading, texts in cells.items()
        if heading not in given
        and heading_key(heading) not in COPIES_HEADINGS
        and all(len(text) <= MAX_NAME_LENGTH for text in texts)
    ]
    short.sort(key=lambda heading: any(number_in(text) is not None for text in cells[heading]))
    for more in (*combinations(short, 1), *combinations(short[:10], 2)):
        headings = [*given, *more]
        titles = zip(*(cells[heading] for heading in headings), strict=True)
        if len({card_label(" ".join(parts)) for parts in titles} - {""}) == len(rows):
            return headings if len(headings) > 1 else headings[0]
    return None
