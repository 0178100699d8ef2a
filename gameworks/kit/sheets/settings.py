"""A sheet's cells as settings: `cards.smithy.cost`, or `buildings.farm.cost.wood`.

They are not pydantic fields. A model for each card would take seconds to build, and could not have
a card called `copy` or `7`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from types import SimpleNamespace
from typing import Annotated, Any, ClassVar, Literal, Self, cast

import pydantic
from pydantic.fields import FieldInfo

from gameworks.files.errors import InputError, unknown
from gameworks.kit.bags.costs import MAX_AMOUNT
from gameworks.kit.names import NONE
from gameworks.kit.records import Record
from gameworks.kit.settings import Options, Settings, dotted, setting
from gameworks.kit.sheets.columns import MAX_CARDS, ColumnValues
from gameworks.kit.sheets.reading import CardSheet, check_total
from gameworks.kit.words import words_of


@dataclass(frozen=True, repr=False)
class CardValues:
    """`settings.cards`. Read it as `cards.smithy.cost` or `cards[Card.SMITHY].cost`."""

    _labels: tuple[str, ...]
    _columns: dict[str, ColumnValues] = field(compare=False)
    _rows: tuple[tuple[Any, ...], ...]

    def __getitem__(self, card: int) -> SimpleNamespace:
        """Its cells as the rules read them."""
        cells: dict[str, Any] = {}
        for (key, column), cell in zip(self._columns.items(), self._rows[card], strict=True):
            name = key.partition(".")[0]
            if column.names and column.resource is not None:
                amounts = list(cells.get(name, [0] * len(column.names)))
                amounts[column.resource] = cell
                cells[name] = tuple(amounts)
            elif column.names:
                cells[name] = column.words.index(cell) + NONE  # the blank comes first
            else:
                cells[name] = (
                    words_of(column.words)[column.words.index(cell)] if column.words else cell
                )
        return SimpleNamespace(**cells)

    def __getattr__(self, label: str) -> SimpleNamespace:
        if label.startswith("_"):
            raise AttributeError(label)
        if label not in self._labels:
            raise AttributeError(str(unknown("card", label, self._labels)))
        return self[self._labels.index(label)]

    def __len__(self) -> int:
        return len(self._rows)

    def __repr__(self) -> str:
        return f"<{len(self)} kinds of card: {', '.join(self._columns)}>"


class CardGroup:
    """Declares a sheet's group of settings, such as `cards`, and checks changes to it."""

    def __init__(self, name: str, sheet: CardSheet, read: frozenset[str]) -> None:
        self.name, self.sheet, self.read = name, sheet, read
        self.columns = sheet.values(read)
        cells = [values.each for values in self.columns.values()]
        rows = tuple(tuple(each[row] for each in cells) for row in range(len(sheet.labels)))
        self.defaults = CardValues(sheet.labels, self.columns, rows)

    def __reduce__(self) -> Any:
        return CardGroup, (self.name, self.sheet, self.read)

    @cached_property
    def leaves(self) -> dict[str, FieldInfo]:
        """A setting for each cell, ordered by card and then by column."""
        headings = {name: column.heading for column in self.sheet.columns for name in column.names}
        for column in self.sheet.typed:
            headings |= {
                key: key.replace(column.name, column.heading, 1).replace(".", ", ")
                for key in column.parts
            }
        leaves = {}
        for card, label in enumerate(self.sheet.labels):
            for name, values in self.columns.items():
                meaning = f"{self.sheet.titles[card]}: {headings.get(name, name)}."
                leaves[f"{self.name}.{label}.{name}"] = _leaf(
                    name, values, values.each[card], meaning
                )
        return leaves

    def validated(self, given: Any) -> CardValues:
        """`given` has all the values, or the changes as nested mappings."""
        is_whole = isinstance(given, CardValues)
        changes = self.flat(given) if is_whole else dotted(given, {}, f"{self.name}.")
        cells = {key: leaf.default for key, leaf in self.leaves.items()}
        for key, value in changes.items():
            if key not in cells:
                raise unknown("setting", key, cells)
            if type(value) is not type(cells[key]) or value != cells[key]:
                cells[key] = self._checked(key, value)
        flat, width = tuple(cells.values()), len(self.columns)
        rows = tuple(flat[row * width : (row + 1) * width] for row in range(len(self.defaults)))
        if self.sheet.copies:
            check_total((row[0] for row in rows), "That makes")
        return replace(self.defaults, _rows=rows)

    def flat(self, cards: CardValues) -> dict[str, Any]:
        return {
            f"{self.name}.{label}.{name}": value
            for label, row in _nested(cards).items()
            for name, value in row.items()
        }

    def explain_unknown(self, key: str) -> None:
        """Raises an error if the key names a column of this sheet that is no setting."""
        group, _, name = [*key.split("."), "", ""][:3]
        if group != self.name or name not in self.sheet.column_names:
            return
        parts = [each for each in self.columns if each.startswith(f"{name}.")]
        if parts and key.count(".") == 2:
            example = key.removesuffix(name) + parts[0]
            raise InputError(f"{key} has a setting for each resource, such as {example}.")
        if not parts and name not in self.columns:
            raise InputError(
                f"{key} is not a setting, since the rules never read the column {name}."
            )

    @cached_property
    def _checkers(self) -> dict[str, Any]:
        """For each column a model of one cell, which reads a value as any setting is read."""
        leaves = {name: _leaf(name, each, each.each[0], "") for name, each in self.columns.items()}
        fields: dict[str, Any] = {name: (leaf.annotation, leaf) for name, leaf in leaves.items()}
        return {
            name: pydantic.create_model("Cell", __base__=Options, value=field)
            for name, field in fields.items()
        }

    def _checked(self, key: str, value: Any) -> Any:
        _, label, name = key.split(".", 2)
        try:
            return self._checkers[name](value=value).value
        except pydantic.ValidationError as error:
            relocated: Any = {**error.errors()[0], "loc": (label, name)}
            raise pydantic.ValidationError.from_exception_data(key, [relocated]) from None


class WithCards(Options):
    """Mixed into a game's settings."""

    _without_cards: ClassVar[type[Settings]]
    _groups: ClassVar[dict[str, CardGroup]]

    @classmethod
    def leaves(cls) -> Iterator[tuple[str, FieldInfo]]:
        others = list(cls._without_cards.leaves())
        yield from (leaf for leaf in others if leaf[0] not in Settings.model_fields)
        for group in cls._groups.values():
            yield from group.leaves.items()
        yield from (leaf for leaf in others if leaf[0] in Settings.model_fields)

    @classmethod
    def read(cls, values: Mapping[str, Any], kind: str = "setting") -> Self:
        known = dict(cls.leaves())
        for key in dotted(values, known).keys() - known.keys():
            for group in cls._groups.values():
                group.explain_unknown(key)
        return super().read(values, kind)

    def flat(self) -> dict[str, Any]:
        cells: dict[str, Any] = {}
        for name, group in self._groups.items():
            cells |= group.flat(getattr(self, name))
        return {
            key: cells[key] if key in cells else attrgetter(key)(self) for key, _ in self.leaves()
        }

    @classmethod
    def record_type(cls) -> type[Record]:
        """Each sheet has a record of its own."""
        return cls._without_cards.record_type()


def with_cards(base: type[Settings], group: CardGroup) -> type[Settings]:
    """`base` with one more sheet."""
    groups = getattr(base, "_groups", {}) | {group.name: group}
    base = getattr(base, "_without_cards", base)
    if group.name in base.model_fields or hasattr(base, group.name):
        raise InputError(
            f"{base.__name__}.{group.name} is in the way of the card sheet, whose settings are "
            f"called {group.name}.NAME.COLUMN. Give one of them another name."
        )
    write = pydantic.PlainSerializer(_nested)
    fields: dict[str, Any] = {
        name: (Annotated[Any, pydantic.PlainValidator(each.validated), write], each.defaults)
        for name, each in groups.items()
    }
    model: Any = pydantic.create_model(
        base.__name__, __base__=(WithCards, base), __doc__=base.__doc__, **fields
    )
    model._without_cards, model._groups = base, groups
    return cast(type[Settings], model)


def is_cell(settings: Settings, key: str) -> bool:
    """Whether this setting is a cell of a sheet."""
    return key.partition(".")[0] in getattr(settings, "_groups", ())


def _leaf(name: str, values: ColumnValues, default: Any, meaning: str) -> FieldInfo:
    low, high = (0, MAX_CARDS) if name == "copies" else (None, None)
    if values.resource is not None:
        low, high = 0, MAX_AMOUNT
    leaf: FieldInfo = setting(default, meaning, low=low, high=high)
    choice: Any = Literal
    leaf.annotation = choice[values.words] if values.words else values.kind
    return leaf


def _nested(cards: CardValues) -> dict[str, dict[str, Any]]:
    rows = zip(cards._labels, cards._rows, strict=True)
    return {label: dict(zip(cards._columns, row, strict=True)) for label, row in rows}
