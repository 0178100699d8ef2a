"""The rows under the header that are cards."""

import re
from collections.abc import Sequence

from gameworks.files.errors import InputError, unknown
from gameworks.files.tables import Merged, Row, Table
from gameworks.kit.sheets.arguments import Arguments
from gameworks.kit.sheets.columns import FAILED_FORMULA
from gameworks.kit.sheets.doubtful_rows import Line, Lines
from gameworks.kit.sheets.header import COMMENT, own_cells
from gameworks.kit.sheets.slugs import card_label, slug
from gameworks.kit.typed_text import collapse_spaces

MAX_KINDS = 1_000
MAX_LINES = 5 * MAX_KINDS
TOTAL = re.compile(r"(sub|grand_)?totals?")
COLOUR = re.compile(r"#([0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})", re.IGNORECASE)


def title_of(row: Row, names_at: Sequence[int]) -> str:
    return collapse_spaces(" ".join(row.cell(at) for at in names_at))


def card_rows(
    table: Table, header: Row, names_at: Sequence[int], copies_at: int | None, arguments: Arguments
) -> tuple[list[Row], list[Row]]:
    """The cards, and the rows of totals.

    Rows that may or may not be cards are refused, unless `skip` or `keep` lists them.
    """
    every = _lines(table, header, names_at, arguments)
    skipped = _row_numbers(table, every, "skip", arguments.skip)
    kept = _row_numbers(table, every, "keep", arguments.keep)
    unskipped = [line for line in every if line.row.number not in skipped]
    lines = Lines(unskipped, copies_at, len(own_cells(header)))
    cards, totals, doubts, noun = [], [], [], arguments.kind.row
    for at, line in enumerate(unskipped):
        is_nameless = bool(names_at) and not line.title
        is_called_total = TOTAL.fullmatch(slug(line.title))
        if line.row.number in kept and not is_nameless:
            doubt = ""
        elif (is_nameless or is_called_total) and lines.adds_up(at):
            totals.append(line.row)
            continue
        elif is_nameless:
            if not _has_values(line, names_at[0], copies_at):
                continue
            doubt = "has numbers and no name"
        elif _has_merged_name(line.row, names_at, title_of(header, names_at)):
            doubt = "is a second row of headings, and only the first is read"
        else:
            doubt = "may be a total" if is_called_total else lines.doubt(at)
        if doubt:
            doubts.append((line, doubt))
        else:
            _check_width(table, header, line.row)
            cards.append(line.row)
    if len(cards) > MAX_KINDS:
        raise _too_long(table, arguments)
    if doubts:
        raise _doubtful_rows_error(table, doubts, arguments, needs_names=bool(names_at))
    if not cards:
        raise InputError(f"{table.where} has no {noun}s. Write one to a row, under the header.")
    return cards, totals


def _lines(table: Table, header: Row, names_at: Sequence[int], arguments: Arguments) -> list[Line]:
    lines: list[Line] = []
    headings, previous = own_cells(header), header.number
    for row in table.rows:
        if not (filled := own_cells(row)):
            continue
        if len(filled) == 1 and _has_merged_name(row, names_at, filled[0]):
            row = Row(row.number, [])  # a section's heading, which starts left of the names
        if filled != headings and not _is_comment(row, names_at):
            lines.append(Line.of(row, title_of(row, names_at), names_at, row.number > previous + 1))
        previous = row.number
        if len(lines) > MAX_LINES:
            raise _too_long(table, arguments)
    return lines


def _row_numbers(
    table: Table, lines: Sequence[Line], argument: str, given: Sequence[str | int]
) -> set[int]:
    """The numbers of the rows that an argument lists."""
    numbers = set()
    for each in given:
        if isinstance(each, int):
            found = {each} & {line.row.number for line in lines}
        else:
            wanted = card_label(each) or collapse_spaces(each)
            found = {n.row.number for n in lines if wanted == (card_label(n.title) or n.title)}
        if not found:
            titles = [line.title for line in lines if line.title]
            cause = unknown("name", each, titles)
            reason = f"Row {each} holds no card." if isinstance(each, int) else cause
            raise InputError(f"{table.where}, in `{argument}`: {reason}")
        numbers |= found
    return numbers


def _has_merged_name(row: Row, names_at: Sequence[int], text: str) -> bool:
    return any(
        isinstance(row.cell(at), Merged) and collapse_spaces(row.cell(at)) == text
        for at in names_at
    )


def _has_values(line: Line, name_at: int, copies_at: int | None) -> bool:
    """Whether a row has data. An unused row may hold a serial number, or formulas giving 0."""
    columns = [at for at, number in line.numbers.items() if number]
    is_serial = columns == [0] and name_at > 0 and copies_at != 0
    return bool(columns) and not is_serial


def _doubtful_rows_error(
    table: Table, doubts: Sequence[tuple[Line, str]], arguments: Arguments, needs_names: bool
) -> InputError:
    (first, doubt), *others = doubts
    named = f": {first.title!r}" if first.title else ""
    message = f"{table.where}, row {first.row.number}{named} {doubt}."
    if others:
        message += f" Also in doubt: row {', '.join(str(line.row.number) for line, _ in others)}."
    rows = list(dict.fromkeys(line.title or line.row.number for line, _ in doubts))
    skip, keep = [*arguments.skip, *rows], [*arguments.keep, *rows]
    noun, call = arguments.kind.row, arguments.kind.call
    message += f" To leave out rows that are not {noun}s, add `skip={skip!r}` to {call}."
    if needs_names and not all(line.title for line, _ in doubts):
        return InputError(f"{message} Give each {noun} a name.")
    return InputError(f"{message} If they are {noun}s, add `keep={keep!r}`.")


def _too_long(table: Table, arguments: Arguments) -> InputError:
    rows = "kinds of card" if arguments.kind.has_copies else f"{arguments.kind.row}s"
    return InputError(f"{table.where} has more than the limit of {MAX_KINDS:,} {rows}.")


def _check_width(table: Table, header: Row, row: Row) -> None:
    """A stray separator would shift numbers into the wrong columns."""
    beyond = "".join(row.cells[len(header.cells) :]).strip()
    if table.separator and beyond and not COMMENT.match(beyond):
        raise InputError(
            f"{table.where}, row {row.number} has more cells than the header. Put quotation marks "
            f"around a cell that holds {table.separator!r}, or give the last column a heading."
        )


def _is_comment(row: Row, names_at: Sequence[int]) -> bool:
    first, name = row.cell(0).strip(), title_of(row, names_at)
    marked = [name] if COLOUR.fullmatch(first) else [first, name]
    return any(COMMENT.match(text) and not FAILED_FORMULA.fullmatch(text) for text in marked)
