"""Columns whose type the rules declare: one of some `Names`, or an amount of each resource."""

from collections.abc import Sequence
from dataclasses import dataclass

from gameworks.files.errors import InputError, unknown
from gameworks.kit.bags.costs import FREE, MAX_AMOUNT, read_cost, resource_named
from gameworks.kit.names import NamesType
from gameworks.kit.sheets.columns import Column, ColumnValues, number_in
from gameworks.kit.sheets.slugs import attribute, card_label, slug
from gameworks.kit.typed_text import as_word

BLANK = tuple(word for word in FREE if word not in ("0", "free"))


@dataclass(frozen=True)
class TypedColumn:
    heading: str
    parts: dict[str, ColumnValues]
    """By the end of a setting's name: one such as `level`, or several such as `cost.wood`."""
    sources: tuple[Column, ...]
    """The columns of the file that it is read from."""

    @property
    def name(self) -> str:
        return attribute(self.heading)


def names_column(column: Column, names: NamesType) -> TypedColumn:
    column.check_formulas()
    spellings = _spellings(names)
    labels = []
    for cell in column.cells:
        number = number_in(cell.text)
        typed = card_label(cell.text) if number is None else f"{number:g}"
        if typed not in spellings and as_word(cell.text) not in BLANK:
            cause = unknown(names.__name__.lower(), cell.text.strip(), spellings)
            raise column.fault(cell, f"cannot be read. {cause}")
        labels.append(spellings.get(typed, ""))
    values = ColumnValues(str, tuple(labels), ("", *names), names)
    return TypedColumn(column.heading, {attribute(column.heading): values}, (column,))


def _spellings(names: NamesType) -> dict[str, str]:
    """Each label by what a cell may hold for it. `level_2` may also be written 2."""
    spellings = {slug(label): label for label in names}
    numbers = [label.rpartition("_")[2] for label in names]
    if all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers):
        spellings |= dict(zip(numbers, names, strict=True))
    return spellings


def cost_column(
    heading: str, kinds: NamesType, columns: Sequence[Column], where: str
) -> TypedColumn:
    """From the column with this heading, or else from a column for each resource."""
    name = attribute(heading)
    whole = [column for column in columns if name in column.names]
    split = _columns_by_resource(slug(heading), kinds, columns)
    if not (whole or split) and name == "cost":
        split = _columns_by_resource("", kinds, columns)
    if len(whole) + bool(split) > 1:
        listed = " and ".join(f"{c.letters} ({c.heading})" for c in [*whole, *split.values()][:2])
        raise InputError(f"{where}: columns {listed} both give the {name}. Rename one of them.")
    if whole:
        amounts = dict(enumerate(zip(*_costs_in(whole[0], kinds), strict=True)))
    elif split:
        amounts = {resource: _amounts_in(split[resource]) for resource in sorted(split)}
    else:
        raise InputError(
            f"{where} has no column for the {name}. Head one {heading}, with cells such as "
            f"'2 {kinds[0]}', or head one for each resource, such as '{heading} {kinds[0]}'."
        )
    parts = {
        f"{name}.{kinds[resource]}": ColumnValues(int, each, (), kinds, resource)
        for resource, each in amounts.items()
    }
    return TypedColumn(heading, parts, (*whole, *split.values()))


def _columns_by_resource(
    word: str, kinds: NamesType, columns: Sequence[Column]
) -> dict[int, Column]:
    """Those headed by a resource, with this word before or after it."""
    found: dict[int, Column] = {}
    for column in columns:
        heading = slug(column.heading)
        rest = heading.removeprefix(f"{word}_").removesuffix(f"_{word}")
        resource = resource_named(kinds, rest)
        if resource is None or (word and rest == heading):
            continue
        if (first := found.setdefault(resource, column)) is not column:
            raise InputError(
                f"{column.where}: columns {first.letters} ({first.heading}) and {column.letters} "
                f"({column.heading}) mean the same. Rename one of them."
            )
    return found


def _costs_in(column: Column, kinds: NamesType) -> list[tuple[int, ...]]:
    column.check_formulas()
    costs = []
    for cell in column.cells:
        try:
            costs.append(read_cost(kinds, cell.text))
        except ValueError as error:
            raise column.fault(cell, f"cannot be read as resources. {error}") from None
    return costs


def _amounts_in(column: Column) -> tuple[int, ...]:
    advice = f"Write a whole number from 0 to {MAX_AMOUNT:,}, or leave it blank for 0."
    return column.whole_numbers(0, MAX_AMOUNT, "an amount", advice)
