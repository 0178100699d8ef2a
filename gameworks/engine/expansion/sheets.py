"""A game's sheets: their fields in the state, and their cells among the settings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gameworks.engine.expansion.pieces import spec_of
from gameworks.engine.expansion.roles import with_role
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.places.maps import room_column
from gameworks.kit.records import Field, make_record
from gameworks.kit.sheets.names import SheetType
from gameworks.kit.sheets.records import CardRows
from gameworks.kit.sheets.slugs import attribute


def sheets_of(rules: Rules) -> dict[str, SheetType]:
    """Each sheet by its field, which is also the first part of its settings' names."""
    declared: dict[str, Any] = {
        field.name: field.meaning for field in _sheet_fields(rules.state) if field.meaning
    }
    for places, _ in room_columns(rules):
        if places not in (rules.cards, *declared.values()):
            declared[f"{places.__name__.lower()}_sheet"] = places
    if rules.cards and rules.cards not in declared.values():
        return {"cards": rules.cards, **declared}
    return declared


def room_columns(rules: Rules) -> Iterator[tuple[Any, str]]:
    """Each map and column that says how many pieces fit on a place. No rule need mention them."""
    for field in with_role(rules.state, "pieces"):
        if isinstance(heading := spec_of(field).per_place, str):
            yield field.meaning, attribute(room_column(field.meaning, heading).heading)


def main_sheet_name(rules: Rules) -> str | None:
    """The field of the sheet that the Rules have as `cards=`."""
    return next((name for name, sheet in sheets_of(rules).items() if sheet is rules.cards), None)


def check_sheets(rules: Rules) -> None:
    sheets = sheets_of(rules)
    if rules.cards and not isinstance(rules.cards, SheetType):
        raise InputError(f"{rules.name}: `cards` takes a sheet, as kit.cards(path) gives it.")
    if rules.cards and not main_sheet_name(rules):
        raise InputError(f"{rules.name}: the engine fills State.cards. Rename yours.")
    by_noun: dict[str, str] = {}
    for name, sheet in sheets.items():
        if not isinstance(sheet, SheetType):
            raise InputError(f"{rules.name}: in {name}, Sheet[...] takes what kit.cards gives.")
        first = by_noun.setdefault(sheet.__name__.lower(), name)
        if first != name and sheets[first] is sheet:
            raise InputError(f"{rules.name}: {first} and {name} are the same sheet. Keep one.")
        if first != name:
            raise InputError(
                f"{rules.name}: the cards of {sheets[first]._sheet.where} and of "
                f"{sheet._sheet.where} are both called {sheet.__name__}. Give the second a name "
                f'of its own, as in kit.cards(..., name="{name.removesuffix("s").title()}").'
            )


def deck_column(rules: Rules, sheet: SheetType) -> str:
    """The column that says in which of some `piles` a card starts, if there is just one."""
    fields = rules.state._fields.values()
    axes = [f.axes for f in fields if f.role == "pile" and (f.meaning or rules.cards) is sheet]
    columns = [
        column.name
        for column in sheet._sheet.typed
        if column.name in column.parts and (column.parts[column.name].names,) in axes
    ]
    return columns[0] if len(columns) == 1 else ""


def sheet_field(rules: Rules, name: str, read: frozenset[str]) -> Field:
    sheet = sheets_of(rules)[name]
    record = sheet._record_type(read, deck_column(rules, sheet))
    return Field(name, "q", record, role="link", meaning=sheet)


def with_sheet_records(record: Any, rules: Rules, read: frozenset[str]) -> Any:
    """The state or the observation, with the type of each sheet's rows filled in."""
    names = [field.name for field in _sheet_fields(record)] if record else []
    for name in set(names) - sheets_of(rules).keys():
        raise InputError(f"{rules.name}: write `{name}: Sheet[...]` in the State, with its cards.")
    fields = [
        replace(sheet_field(rules, name, read), hidden=record._fields[name].hidden)
        for name in names
    ]
    return make_record(record.__name__, record, fields) if fields else record


def _sheet_fields(record: Any) -> list[Field]:
    fields = record._fields.values()
    return [field for field in fields if field.record and issubclass(field.record, CardRows)]
