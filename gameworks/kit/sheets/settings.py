"""A sheet's cells as settings: `cards.smithy.cost`.

They are not pydantic fields. A model for each card would take seconds to build, and could not have
a card called `copy` or `7`.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, ClassVar, Literal, Self, cast

import pydantic
from pydantic.fields import FieldInfo

from gameworks.files.errors import InputError, unknown
from gameworks.kit.records import Record
from gameworks.kit.settings import Options, Settings, dotted, setting
from gameworks.kit.sheets.columns import MAX_CARDS, ColumnValues
from gameworks.kit.sheets.reading import CardSheet, check_total
from gameworks.kit.words import words_of


@dataclass(frozen=True, repr=False)
class CardValues:
    """`settings.cards`. Read it as `cards.smithy.cost` or `cards[Card.SMITHY].cost`."""

    _labels: tuple[str, ...]
    _columns: tuple[str, ...]
    _rows: tuple[tuple[Any, ...], ...]
    _choices: dict[str, tuple[str, ...]] = field(compare=False)
    """The words of each column that holds words."""

    def __getitem__(self, card: int) -> SimpleNamespace:
        cells = dict(zip(self._columns, self._rows[card], strict=True))
        for name, choices in self._choices.items():
            cells[name] = words_of(choices)[choices.index(cells[name])]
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
    """Declares the group `cards`, and checks changes to it."""

    def __init__(self, sheet: CardSheet, read: frozenset[str]) -> None:
        self.sheet, self.read = sheet, read
        self.columns = sheet.values(read)
        rows = tuple(zip(*(values.each for values in self.columns.values()), strict=True))
        choices = {name: values.words for name, values in self.columns.items() if values.words}
        self.defaults = CardValues(sheet.labels, tuple(self.columns), rows, choices)

    def __reduce__(self) -> Any:
        return CardGroup, (self.sheet, self.read)

    @cached_property
    def leaves(self) -> dict[str, FieldInfo]:
        """A setting for each cell, ordered by card and then by column."""
        headings = {name: column.heading for column in self.sheet.columns for name in column.names}
        leaves = {}
        for card, label in enumerate(self.sheet.labels):
            for name, values in self.columns.items():
                meaning = f"{self.sheet.titles[card]}: {headings.get(name, name)}."
                leaves[f"cards.{label}.{name}"] = _leaf(name, values, values.each[card], meaning)
        return leaves

    def changed(self, changes: Mapping[str, Any]) -> CardValues:
        """`changes` has dotted names."""
        cells = {key: leaf.default for key, leaf in self.leaves.items()}
        for key, value in changes.items():
            if key not in cells:
                raise unknown("setting", key, cells)
            if type(value) is not type(cells[key]) or value != cells[key]:
                cells[key] = self._checked(key, value)
        flat, width = tuple(cells.values()), len(self.columns)
        rows = tuple(flat[start : start + width] for start in range(0, len(flat), width))
        check_total((cells[f"cards.{label}.copies"] for label in self.sheet.labels), "That makes")
        return replace(self.defaults, _rows=rows)

    def refuse_unread(self, key: str) -> None:
        name = key.rpartition(".")[2]
        is_unread = name in self.sheet.column_names and name not in self.columns
        if key.startswith("cards.") and is_unread:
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
        _, label, name = key.split(".")
        try:
            return self._checkers[name](value=value).value
        except pydantic.ValidationError as error:
            relocated: Any = {**error.errors()[0], "loc": (label, name)}
            raise pydantic.ValidationError.from_exception_data(key, [relocated]) from None


class WithCards(Options):
    """Mixed into a game's settings."""

    _without_cards: ClassVar[type[Settings]]
    _group: ClassVar[CardGroup]

    cards: Any = None

    @pydantic.field_validator("cards", mode="plain")
    @classmethod
    def _read_cards(cls, value: Any) -> CardValues:
        is_whole = isinstance(value, CardValues)
        return cls._group.changed(_flat(value) if is_whole else dotted(value, {}, "cards."))

    @pydantic.field_serializer("cards")
    def _write_cards(self, cards: CardValues) -> dict[str, dict[str, Any]]:
        rows = zip(cards._labels, cards._rows, strict=True)
        return {label: dict(zip(cards._columns, row, strict=True)) for label, row in rows}

    @classmethod
    def leaves(cls) -> Iterator[tuple[str, FieldInfo]]:
        others = list(cls._without_cards.leaves())
        yield from (leaf for leaf in others if leaf[0] not in Settings.model_fields)
        yield from cls._group.leaves.items()
        yield from (leaf for leaf in others if leaf[0] in Settings.model_fields)

    @classmethod
    def read(cls, values: Mapping[str, Any], kind: str = "setting") -> Self:
        known = dict(cls.leaves())
        for key in dotted(values, known).keys() - known.keys():
            cls._group.refuse_unread(key)
        return super().read(values, kind)

    def flat(self) -> dict[str, Any]:
        cells = _flat(self.cards)
        return {
            key: cells[key] if key in cells else attrgetter(key)(self) for key, _ in self.leaves()
        }

    @classmethod
    def record_type(cls) -> type[Record]:
        """The cards have a record of their own."""
        return cls._without_cards.record_type()


def with_cards(base: type[Settings], sheet: CardSheet, read: frozenset[str]) -> type[Settings]:
    if issubclass(base, WithCards):
        base = base._without_cards
    if "cards" in base.model_fields:
        raise InputError(
            f"{base.__name__}.cards is in the way of the card sheet, whose settings are called "
            "cards.NAME.COLUMN. Give yours another name."
        )
    group = CardGroup(sheet, read)
    model: Any = pydantic.create_model(
        base.__name__, __base__=(WithCards, base), __doc__=base.__doc__, cards=(Any, group.defaults)
    )
    model._without_cards, model._group = base, group
    return cast(type[Settings], model)


def deck_size(settings: Settings) -> str:
    """Such as "24 cards of 3 kinds". It is empty for a game with no sheet."""
    if not isinstance(settings, WithCards):
        return ""
    kinds = len(settings.cards)
    cards = sum(settings.cards[card].copies for card in range(kinds))
    return (
        f"{cards:,} {'card' if cards == 1 else 'cards'} of "
        f"{kinds:,} {'kind' if kinds == 1 else 'kinds'}"
    )


def _leaf(name: str, values: ColumnValues, default: Any, meaning: str) -> FieldInfo:
    low, high = (0, MAX_CARDS) if name == "copies" else (None, None)
    leaf: FieldInfo = setting(default, meaning, low=low, high=high)
    choice: Any = Literal
    leaf.annotation = choice[values.words] if values.words else values.kind
    return leaf


def _flat(cards: CardValues) -> dict[str, Any]:
    return {
        f"cards.{label}.{name}": value
        for label, row in zip(cards._labels, cards._rows, strict=True)
        for name, value in zip(cards._columns, row, strict=True)
    }
