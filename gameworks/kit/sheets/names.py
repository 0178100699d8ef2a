"""`kit.cards`: the cards of a sheet as `Names`, which carry the sheet with them."""

import os
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from gameworks.files.paths import PathName, user_path
from gameworks.kit.contract import Component
from gameworks.kit.names import Names, NamesType
from gameworks.kit.settings import Settings
from gameworks.kit.sheets.arguments import CARDS, USUAL, checked_arguments
from gameworks.kit.sheets.reading import CardSheet, read_sheet
from gameworks.kit.sheets.records import CardRows, rows_type
from gameworks.kit.sheets.settings import CardGroup, with_cards
from gameworks.kit.sheets.slugs import card_label, constant_name
from gameworks.kit.sheets.sources import with_source


class SheetType(NamesType):
    """The type of a sheet's `Names`.

    Its data is in attributes that start with `_`, so that editing a cell does not recompile the
    rules. In its methods, `read` is the set of attribute names that the game's rules and bots
    mention.
    """

    _sheet: CardSheet
    _titles: tuple[str, ...]
    _copies: tuple[int, ...]
    _record_types: dict[tuple[frozenset[str], str], type[CardRows]]
    """Kept on the class, so that another process gets the very types that the state links to."""

    def __getitem__(cls, key: Any) -> Any:
        """The number of a card, by its label or its name as typed, or the label of a number."""
        if isinstance(key, str) and card_label(key) in cls._labels:
            key = card_label(key)
        return super().__getitem__(key)

    def _settings(
        cls, base: type[Settings], read: frozenset[str], group: str = "cards"
    ) -> type[Settings]:
        """`base` with a group for this sheet's cells."""
        return with_cards(base, CardGroup(group, cls._sheet, read))

    def _record_type(cls, read: frozenset[str], deck: str = "") -> type[CardRows]:
        key = cls._sheet.names_among(read), deck
        if key not in cls._record_types:
            cls._record_types[key] = rows_type(cls._sheet, *key)
        return cls._record_types[key]

    def _group_in(cls, settings: Any) -> str:
        """The first part of the names of this sheet's settings."""
        return next(name for name, each in settings._groups.items() if each.sheet is cls._sheet)  # type: ignore[no-any-return]

    def _components(cls, settings: Any) -> list[Component]:
        rows = getattr(settings, cls._group_in(settings))
        return [
            Component(label, getattr(rows[card], "copies", 1), title=cls._titles[card])
            for card, label in enumerate(cls._labels)
        ]


def cards(
    path: PathName,
    *,
    worksheet: str | None = None,
    name: str = "Card",
    name_column: str | Sequence[str] | None = USUAL,
    copies_column: str | None = USUAL,
    cost: Any = None,
    columns: Mapping[str, Any] | None = None,
    numbers: Sequence[str] = (),
    replace: Mapping[str, Any] | None = None,
    skip: Sequence[str | int] = (),
    keep: Sequence[str | int] = (),
) -> Any:
    """The cards of a CSV, xlsx or ods sheet, as `Names`: "Throne Room" gives `Card.THRONE_ROOM`.

    A relative path starts from the calling file's folder, else from the current folder.
    `name_column` is the heading of the names, several headings that make a name together, or
    None to number the cards. `copies_column` is the heading of the copies, or None for one of
    each. In the columns listed in `numbers`, `$2*` is read as 2. `replace` gives the values of
    cells such as "X". `skip` and `keep` list rows that are not cards, and rows that are, by their
    names or their numbers.

    `cost=Resource` reads each card's cost, from cells such as "2 wood, 1 stone" or from a column
    for each resource. `columns` gives other headings a type: a class of `Names`, or `Bag[Resource]`
    for amounts of resources.
    """
    arguments = checked_arguments(
        CARDS,
        name,
        name_column=name_column,
        copies_column=copies_column,
        numbers=numbers,
        replace=replace,
        skip=skip,
        keep=keep,
        cost=cost,
        columns=columns,
    )
    file = find_file(path, sys._getframe(1).f_globals.get("__file__"))
    sheet, source = read_sheet(file, worksheet, arguments)
    return with_source(SheetType(name, (Names,), class_body(sheet)), source)


def class_body(sheet: CardSheet) -> dict[str, Any]:
    """The attributes of a sheet's `Names`."""
    members = {constant_name(label): card for card, label in enumerate(sheet.labels)}
    data = {
        "_labels": sheet.labels,
        "_texts": ("",) * len(sheet.labels),
        "_meanings": (None,) * len(sheet.labels),
        "_picks": (None,) * len(sheet.labels),
        "_titles": sheet.titles,
        "_copies": sheet.copies,
        "_sheet": sheet,
        "_record_types": {},
    }
    return {"__module__": __name__, **members, **data}


def find_file(path: PathName, caller: str | None) -> Path:
    given = user_path(path)
    beside = Path(caller).parent / given if caller else given
    return given if os.path.lexists(given) and not os.path.lexists(beside) else beside
