"""Columns whose type the rules declare: one of some `Names`, or an amount of each resource."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from gameworks.files.errors import InputError, unknown
from gameworks.kit.bags.costs import FREE, MAX_AMOUNT, label_of, read_cost, resource_named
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
    lookalikes: tuple[tuple[Column, str], ...] = ()
    """Other columns whose headings are nearly that of a resource which has none, and its label."""

    @property
    def name(self) -> str:
        return attribute(self.heading)

    def source_of(self, part: ColumnValues) -> Column:
        if len(self.sources) == 1:
            return self.sources[0]
        assert part.names is not None and part.resource is not None
        split = _columns_by_resource(_words_of(self.heading), part.names, self.sources)
        return (split or _columns_by_resource("", part.names, self.sources))[part.resource]


def names_column(column: Column, names: NamesType) -> TypedColumn:
    column.check_formulas()
    spellings = label_spellings(names)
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


def label_spellings(names: NamesType) -> dict[str, str]:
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
    word = _words_of(heading)
    if name == "cost" and not (whole or _columns_by_resource(word, kinds, columns)):
        word = ""
    split = _columns_by_resource(word, kinds, columns)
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
    missing = [label for resource, label in enumerate(kinds) if resource not in amounts]
    lookalikes = (
        (column, label)
        for column in columns
        if column not in split.values()
        for label in get_close_matches(_resource_part(word, column), missing, 1, cutoff=0.7)
    )
    return TypedColumn(heading, parts, (*whole, *split.values()), tuple(lookalikes))


def _words_of(heading: str) -> str:
    return label_of(re.sub(r"\W", " ", as_word(heading)))


def _resource_part(word: str, column: Column) -> str:
    """Its heading without this word, which must come first or last. Empty if it does not."""
    heading = _words_of(column.heading)
    rest = heading.removeprefix(f"{word}_").removesuffix(f"_{word}")
    return "" if word and rest == heading else rest


def _columns_by_resource(
    word: str, kinds: NamesType, columns: Sequence[Column]
) -> dict[int, Column]:
    found: dict[int, Column] = {}
    for column in columns:
        if (resource := resource_named(kinds, _resource_part(word, column))) is None:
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
