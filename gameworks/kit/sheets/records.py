"""A sheet's values as rules and bots read them: `state.cards[card].cost`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar

from gameworks.files.errors import unknown
from gameworks.kit.records import Field, Record, add_field, make_record
from gameworks.kit.sheets.columns import ColumnValues
from gameworks.kit.sheets.reading import CardSheet

T = TypeVar("T")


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


class Sheet(CardRows, Generic[T]):
    """`goals: Sheet[Goal]` lets the rules read that sheet, as `state.goals[goal].points`."""

    if not TYPE_CHECKING:

        def __class_getitem__(cls, cards):
            return Annotated[cls, "link", cards]


def missing_column(row: type[CardRow], name: str) -> str:
    """Why a card has no such field."""
    if name in row._column_names:
        return f"{row._where}: the column {name} was not read, as no rule spells out `.{name}`."
    return f"{row._where}: {unknown('column', name, row._column_names)}"


def rows_type(sheet: CardSheet, read: frozenset[str], deck: str) -> type[CardRows]:
    """`deck` names the column, if any, that `fill_decks` goes by."""
    columns = {key.partition(".")[0]: values for key, values in sheet.values(read).items()}
    row = make_record("CardRow", CardRow, [_field(*column) for column in columns.items()])
    if deck:
        add_field(row, replace(row._fields[deck], name="_deck", role="alias"))
    row._where, row._column_names = sheet.where, sheet.column_names
    return make_record("Cards", CardRows, [Field("rows", record=row, shape=(len(sheet.labels),))])


def filled_rows(kind: type[CardRows], values: Any) -> CardRows:
    """`values` is the sheet's group of settings."""
    rows = kind()
    for card in range(len(rows)):
        row = rows[card]
        for name, cell in vars(values[card]).items():
            if isinstance(cell, tuple):
                getattr(row, name)[:] = cell
            else:
                setattr(row, name, cell)
    return rows


def _field(name: str, values: ColumnValues) -> Field:
    if values.names and values.resource is not None:
        return Field(name, "h", shape=(len(values.names),), axes=(values.names,))
    if values.names:
        return Field(name, "h", meaning=values.names)
    if values.words:
        code = "b" if len(values.words) < 128 else "h"
        return Field(name, code, labels=values.words, role="choice")
    return Field(name, {int: "i", float: "d", bool: "?"}[values.kind])
