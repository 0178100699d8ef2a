"""The arguments of `kit.cards` and `kit.map`, once they are checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.bags.bag import Bag
from gameworks.kit.bags.costs import checked_resources
from gameworks.kit.names import NamesType
from gameworks.kit.sheets.slugs import slug
from gameworks.kit.typed_text import as_word


class Default(Enum):
    USUAL = "the column with a usual heading"

    def __repr__(self) -> str:
        return self.name


USUAL: Any = Default.USUAL


@dataclass(frozen=True)
class SheetKind:
    """What a sheet lists, in the words of its messages."""

    call: str
    row: str
    has_copies: bool


CARDS, PLACES = SheetKind("kit.cards", "card", True), SheetKind("kit.map", "place", False)


@dataclass(frozen=True)
class Arguments:
    name_columns: tuple[str, ...] | None
    copies_columns: tuple[str, ...] | None
    """Both are None if the usual headings decide, and empty if the sheet has no such column."""
    numbers: tuple[str, ...]
    replace: dict[str, str]
    skip: tuple[str | int, ...]
    keep: tuple[str | int, ...]
    names: dict[str, NamesType]
    """By heading: the `Names` that a column holds one of."""
    costs: dict[str, NamesType]
    """By heading: the resources that a column holds amounts of."""
    noun: str
    """What one row is called."""
    kind: SheetKind


def checked_arguments(
    kind: SheetKind,
    noun: Any,
    *,
    name_column: Any = USUAL,
    copies_column: Any = None,
    numbers: Any = (),
    replace: Any = None,
    skip: Any = (),
    keep: Any = (),
    cost: Any = None,
    columns: Any = None,
) -> Arguments:
    if not (copies_column is USUAL or isinstance(copies_column, str | None)):
        raise InputError(f"copies_column takes one heading or None, not {copies_column!r}.")
    if not isinstance(replace, Mapping | None):
        raise InputError(f'replace takes a dict, such as {{"X": 0}}, not {replace!r}.')
    if not (isinstance(noun, str) and slug(noun)):
        raise InputError(f'name takes what one row is called, such as "Tile", not {noun!r}.')
    return Arguments(
        None if name_column is USUAL else _as_tuple("name_column", name_column, "headings", str),
        None if copies_column is USUAL else _as_tuple("copies_column", copies_column, "", str),
        _as_tuple("numbers", numbers, "headings", str),
        {as_word(str(text)): str(value) for text, value in (replace or {}).items()},
        _as_tuple("skip", skip, "the names or numbers of rows", str | int),
        _as_tuple("keep", keep, "the names or numbers of rows", str | int),
        *_column_types(cost, columns),
        noun,
        kind,
    )


def _column_types(cost: Any, columns: Any) -> tuple[dict[str, NamesType], dict[str, NamesType]]:
    if not isinstance(columns, Mapping | None):
        raise InputError(f'columns takes a dict, such as {{"Suit": Suit}}, not {columns!r}.')
    names, costs = {}, {} if cost is None else {"Cost": checked_resources(cost, "cost")}
    for heading, kind in (columns or {}).items():
        if not (isinstance(heading, str) and slug(heading)):
            raise InputError(f"columns takes headings as its keys, not {heading!r}.")
        if isinstance(kind, NamesType):
            names[heading] = kind
        elif isinstance(kind, type) and issubclass(kind, Bag) and kind is not Bag:
            costs[heading] = kind._fields["counts"].axes[0]  # type: ignore[assignment]
        else:
            raise InputError(
                f"In columns, {heading!r} takes a class of Names, or Bag[Resource] for amounts of "
                f"resources, not {kind!r}."
            )
    return names, costs


def heading_key(heading: str) -> str:
    """A key that is the same for all spellings of a heading. One such as `#` has no slug."""
    return slug(heading) or heading.strip()


def _as_tuple(argument: str, given: Any, wanted: str, kind: Any) -> tuple[Any, ...]:
    if given is None:
        return ()
    items = tuple(given) if isinstance(given, list | tuple | range) else (given,)
    if not all(isinstance(item, kind) and item != "" for item in items):
        raise InputError(f"{argument} takes {wanted or 'a heading'}, not {given!r}.")
    return items
