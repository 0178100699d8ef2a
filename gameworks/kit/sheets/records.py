"""A sheet's values as rules and bots read them: `state.cards[card].cost`."""

from typing import TYPE_CHECKING, Any, ClassVar

from gameworks.files.errors import unknown
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.sheets.columns import ColumnValues
from gameworks.kit.sheets.reading import CardSheet


class CardRow(Record):
    """One card. Its fields are the columns that are read."""

    _where: ClassVar[str]
    _column_names: ClassVar[list[str]]

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(name if name.startswith("_") else missing_column(type(self), name))


class CardRows(Record):
    if TYPE_CHECKING:
        rows: Any

    def __getitem__(self, card: int) -> Any:
        return self.rows[card]

    def __len__(self) -> int:
        return len(self.rows)


def missing_column(row: type[CardRow], name: str) -> str:
    """Why a card has no such field."""
    if name in row._column_names:
        return f"{row._where}: the column {name} was not read, as no rule spells out `.{name}`."
    return f"{row._where}: {unknown('column', name, row._column_names)}"


def rows_type(sheet: CardSheet, read: frozenset[str]) -> type[CardRows]:
    fields = [_field(name, values) for name, values in sheet.values(read).items()]
    row = make_record("CardRow", CardRow, fields)
    row._where, row._column_names = sheet.where, sheet.column_names
    return make_record("Cards", CardRows, [Field("rows", record=row, shape=(len(sheet.labels),))])


def _field(name: str, values: ColumnValues) -> Field:
    if values.words:
        code = "b" if len(values.words) < 128 else "h"
        return Field(name, code, labels=values.words, role="choice")
    return Field(name, {int: "i", float: "d", bool: "?"}[values.kind])
