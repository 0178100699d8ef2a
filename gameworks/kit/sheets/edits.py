"""The cells of a sheet's file that must change for it to give a game's settings."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from gameworks.files.edits.cells import Address, Edit
from gameworks.files.errors import InputError
from gameworks.files.tables import Row, column_number
from gameworks.kit.sheets.columns import Column, number_in
from gameworks.kit.sheets.cost_spelling import cost_text
from gameworks.kit.sheets.reading import sheet_in
from gameworks.kit.sheets.settings import CardGroup, CardValues
from gameworks.kit.sheets.sources import SheetSource
from gameworks.kit.sheets.spelling import choice_text, number_text


class EditedSheet:
    """A sheet under some settings. A `key` is the end of a setting's name, such as `cost.wood`."""

    def __init__(self, group: CardGroup, values: CardValues, source: SheetSource) -> None:
        self.group, self.values, self.source, self.layout = group, values, source, source.layout
        self.wanted = dict(zip(group.columns, zip(*values._rows, strict=True), strict=True))
        self.changes = self._unlike({key: each.each for key, each in group.columns.items()})

    def edits(self) -> dict[Address, Edit]:
        edits, columns = {}, {}
        for card, key in self.changes:
            if column := self._column(key):
                cell = self._address(card, key)
                old = self.layout.cards[card].cell(cell.column)
                edits[cell] = Edit(old, self._text(card, key, column))
                columns[cell.column] = column
        for column in columns.values():
            edits |= self._totals(column, edits)
        if not self.layout.copies and any(key == "copies" for _, key in self.changes):
            edits |= self._new_copies_column()
        return edits

    def cells_read(self) -> dict[Address, str]:
        """The text of each cell that is a setting."""
        cells = [self._address(0, key) for key in self.wanted if self._column(key)]
        return {
            cell._replace(row=row.number): row.cell(cell.column)
            for cell in cells
            for row in self.layout.cards
        }

    def check_copy(self, content: bytes) -> None:
        """Reads the copy as the original was read, and compares each cell with its setting."""
        source = self.source
        sheet, _ = sheet_in(content, source.file, source.worksheet, source.arguments)
        if sheet.labels != self.group.sheet.labels:
            raise InputError(f"The {source.arguments.kind.row}s would have other names.")
        found = {key: each.each for key, each in sheet.values(self.group.read).items()}
        for card, key in self._unlike(found):
            raise InputError(f"{self._setting(card, key)} would be read as {found[key][card]!r}.")

    def describe_changes(self) -> list[str]:
        places = (
            f"cell {self._address(card, key).name}" if self._column(key) else "a new column"
            for card, key in self.changes
        )
        return [
            f"{self._setting(card, key)} = {self.wanted[key][card]!r} in {place}"
            for (card, key), place in zip(self.changes, places, strict=True)
        ]

    def _unlike(self, columns: Mapping[str, Sequence[Any]]) -> list[tuple[int, str]]:
        return [
            (card, key)
            for card in range(len(self.values))
            for key, wanted in self.wanted.items()
            if not _is_same(columns[key][card], wanted[card])
        ]

    def _setting(self, card: int, key: str) -> str:
        return f"{self.group.name}.{self.group.sheet.labels[card]}.{key}"

    def _column(self, key: str) -> Column | None:
        """None if the file has no column of copies."""
        if key == "copies":
            return self.layout.copies
        for typed in self.group.sheet.typed:
            if key in typed.parts:
                return typed.source_of(typed.parts[key])
        return self.group.sheet.column(key)

    def _address(self, card: int, key: str) -> Address:
        column = self._column(key)
        at = column_number(column.letters) if column else self._first_free_column
        return Address(self.layout.worksheet, self.layout.cards[card].number, at)

    def _text(self, card: int, key: str, column: Column) -> str:
        values, value = self.group.columns[key], self.wanted[key][card]
        name, old = key.partition(".")[0], column.cells[card].text
        if values.names and values.resource is not None and name in column.names:
            cost = getattr(self.values[card], name)
            return cost_text(cost, old, values.names, [cell.text for cell in column.cells])
        if values.kind in (int, float):
            return number_text(value, old, column, self.layout.separator)
        typed = [row.cell(column_number(column.letters)) for row in self.layout.cards]
        return choice_text(value, typed[card], values, typed)

    def _totals(self, column: Column, edits: Mapping[Address, Edit]) -> dict[Address, Edit]:
        """A total that no longer added up would be taken for a card."""
        worksheet, at = self.layout.worksheet, column_number(column.letters)

        def new_text(row: Row) -> str:
            edit = edits.get(Address(worksheet, row.number, at))
            return edit.new if edit else row.cell(at)

        totals = {}
        for total in self.layout.totals:
            old = number_in(text := total.cell(at))
            for rows in self._summed_by(total) if old is not None else ():
                if _is_same(old, _sum([row.cell(at) for row in rows])):
                    if not _is_same(old, new := _sum([new_text(row) for row in rows])):
                        spelled = number_text(new, text, column, self.layout.separator)
                        totals[Address(worksheet, total.number, at)] = Edit(text, spelled, True)
                    break
        return totals

    def _summed_by(self, total: Row) -> Iterator[Sequence[Row]]:
        """The cards that it may be the sum of: its section, all above it, or all."""
        above = [row for row in self.layout.cards if row.number < total.number]
        earlier = [row.number for row in self.layout.totals if row.number < total.number]
        numbers = {row.number for row in above}
        gaps = [row.number - 1 for row in above if row.number - 1 not in numbers]
        for start in (max(earlier, default=0), max(gaps, default=0), 0):
            if section := [row for row in above if row.number > start]:
                yield section
        yield self.layout.cards

    def _new_copies_column(self) -> dict[Address, Edit]:
        if self.source.arguments.copies_columns is not None:
            raise InputError("kit.cards has `copies_column=None`, so it reads no copies.")
        heading = Address(self.layout.worksheet, self.layout.header.number, self._first_free_column)
        return {heading: Edit("", "Copies")} | {
            self._address(card, "copies"): Edit("", str(count))
            for card, count in enumerate(self.wanted["copies"])
        }

    @cached_property
    def _first_free_column(self) -> int:
        rows = self.layout.header, *self.layout.cards, *self.layout.totals
        return 1 + max(at for row in rows for at, text in enumerate(row.cells) if text)


def _sum(texts: Sequence[str]) -> float:
    return math.fsum(number_in(text) or 0 for text in texts)


def _is_same(first: Any, second: Any) -> bool:
    """A cell holds 15 digits."""
    if isinstance(first, float) and isinstance(second, float):
        return f"{first + 0:.15g}" == f"{second + 0:.15g}"
    return bool(first == second)
