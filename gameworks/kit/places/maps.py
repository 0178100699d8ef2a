"""`kit.map`: places from a sheet, with their links and their regions."""

import dataclasses
import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Any

from gameworks.files.errors import InputError, unknown
from gameworks.files.paths import PathName
from gameworks.kit.names import NONE, Names
from gameworks.kit.places.geometry import (
    MAX_PIECES,
    Geometry,
    Point,
    Rows,
    inverted,
    links_of,
    middle_of,
)
from gameworks.kit.places.lookups import number_lookup, row_lookup
from gameworks.kit.places.names import PlacesType, make_places
from gameworks.kit.sheets.arguments import PLACES, USUAL, checked_arguments, heading_key
from gameworks.kit.sheets.columns import Column, number_in
from gameworks.kit.sheets.names import SheetType, class_body, find_file
from gameworks.kit.sheets.reading import CardSheet, read_sheet
from gameworks.kit.sheets.slugs import card_label
from gameworks.kit.sheets.sources import with_source
from gameworks.kit.typed_text import collapse_spaces

SEPARATOR = re.compile("[,;]")


class MapType(PlacesType, SheetType):
    """Places that are the rows of a sheet."""


class RegionsType(PlacesType):
    @property
    @cache  # noqa: B019 (a class lasts as long as its game)
    def places(cls) -> Callable[[int], Sequence[int]]:
        return row_lookup(cls._geometry.parts)

    @property
    @cache  # noqa: B019
    def of(cls) -> Callable[[int], int]:
        geometry: Any = cls._geometry
        holders = inverted(geometry.parts, len(geometry.base))
        return number_lookup([regions[0] if regions else NONE for regions in holders])


def map(
    path: PathName,
    *,
    links: str | None = None,
    at: Sequence[str] | None = None,
    both_ways: bool = False,
    worksheet: str | None = None,
    name: str = "Place",
    name_column: str | Sequence[str] | None = USUAL,
    cost: Any = None,
    columns: Mapping[str, Any] | None = None,
    numbers: Sequence[str] = (),
    replace: Mapping[str, Any] | None = None,
    skip: Sequence[str | int] = (),
    keep: Sequence[str | int] = (),
) -> Any:
    """The places of a CSV, xlsx or ods sheet, one to a row: "Old Mill" gives `Place.OLD_MILL`.

    `links` is the heading of the column that lists each place's neighbours, with commas between
    them. A link is listed at both its ends, unless you give `both_ways=True`. `at` has the two
    headings of the coordinates at which places are drawn. The other arguments are those of
    `cards`.
    """
    if at is not None and (isinstance(at, str) or len(at) != 2):
        raise InputError(f'`at` takes two headings, as in at=("X", "Y"), not {at!r}.')
    layout = {"name_column": name_column, "skip": skip, "keep": keep}
    cells = {"cost": cost, "columns": columns, "numbers": numbers, "replace": replace}
    file = find_file(path, sys._getframe(1).f_globals.get("__file__"))
    sheet, source = read_sheet(file, worksheet, checked_arguments(PLACES, name, **layout, **cells))
    count = len(sheet.labels)
    linked: Rows = [()] * count
    if links is not None:
        column = column_headed(sheet, "links", links)
        linked = _read_links(sheet, column, both_ways)
        # Otherwise a field such as `state.roads` would make settings of its cells.
        others = tuple(each for each in sheet.columns if each is not column)
        sheet = dataclasses.replace(sheet, columns=others)
    if at is not None:
        centres = _read_centres(sheet, *(column_headed(sheet, "at", heading) for heading in at))
    else:
        centres = _in_rows(count) if links is None else _in_a_circle(linked)
    geometry = Geometry("point", centres, linked, [()] * count)
    return with_source(MapType(name, (Names,), class_body(sheet) | {"_geometry": geometry}), source)


def regions(places: Any, heading: str, *, name: str = "Region") -> Any:
    """The regions that a column of a map names. A place with a blank cell is in none.

    Two regions are neighbours if a link leads from one to the other.
    """
    if not isinstance(places, MapType):
        raise InputError("kit.regions reads a column of a sheet, so give it what kit.map returns.")
    column = column_headed(places._sheet, "kit.regions", heading)
    column.check_formulas()
    titles: dict[str, str] = {}
    for cell in column.cells:
        titles.setdefault(card_label(cell.text), collapse_spaces(cell.text))
    labels = [label for label in titles if label]
    if not labels:
        raise InputError(f"{column.place} is blank. Write each place's region in it.")
    numbers = {label: region for region, label in enumerate(labels)}
    region_of = [numbers.get(card_label(cell.text), NONE) for cell in column.cells]
    parts = inverted([[] if each == NONE else [each] for each in region_of], len(labels))
    base = places._geometry
    borders = ((region_of[a], region_of[b]) for a, row in enumerate(base.links) for b in row)
    centres = [middle_of([base.centres[place] for place in part]) for part in parts]
    links = links_of(borders, len(labels))
    geometry = Geometry("region", centres, links, [()] * len(labels), places, parts)
    return make_places(RegionsType, name, labels, [titles[label] for label in labels], geometry)


def room_column(places: Any, heading: str) -> Column:
    """The column that says how many pieces fit on each place."""
    if not isinstance(places, MapType):
        raise InputError(
            f"per_place={heading!r} names a column, but {places.__name__} comes from no sheet. "
            "Give a number."
        )
    column = column_headed(places._sheet, "per_place", heading)
    for cell, room in zip(column.cells, column.values().each, strict=True):
        is_count = not isinstance(room, str | bool) and 0 <= room <= MAX_PIECES and room % 1 == 0
        if not (is_count and collapse_spaces(cell.text)):
            raise column.fault(
                cell, f"does not say how many pieces fit. Write a number from 0 to {MAX_PIECES:,}."
            )
    return column


def column_headed(sheet: CardSheet, argument: str, heading: str) -> Column:
    columns = [*sheet.columns, *(source for typed in sheet.typed for source in typed.sources)]
    found = [each for each in columns if heading_key(each.heading) == heading_key(str(heading))]
    if not found:
        cause = unknown("heading", heading, (column.heading for column in columns))
        raise InputError(f"{sheet.where}, in `{argument}`: {cause}")
    if len(found) > 1:
        raise found[1].fault(found[1].cells[0], f"is in a second column {heading}. Rename one.")
    return found[0]


def _read_links(sheet: CardSheet, column: Column, both_ways: bool) -> list[list[int]]:
    column.check_formulas()
    numbers, titles = {label: place for place, label in enumerate(sheet.labels)}, sheet.titles
    with_commas = sorted(filter(SEPARATOR.search, titles), key=len, reverse=True)
    listed: list[list[int]] = []
    for place, cell in enumerate(column.cells):
        listed.append([])
        for text in _names_in(cell.text, with_commas):
            other = numbers.get(card_label(text))
            if other is None:
                cause = unknown("place", collapse_spaces(text), titles)
                raise column.fault(cell, f"has a link to nowhere. {cause}")
            if other == place:
                raise column.fault(cell, f"links {titles[place]} to itself. Take that name out.")
            if other in listed[place]:
                raise column.fault(cell, f"has {titles[other]} twice. Take one out.")
            listed[place].append(other)
    pairs = [(place, other) for place, row in enumerate(listed) for other in row]
    for place, other in pairs:
        if not both_ways and place not in listed[other]:
            raise column.fault(
                column.cells[place],
                f"has a one-way link from {titles[place]} to {titles[other]}. Add {titles[place]} "
                f"to cell {column.letters}{column.cells[other].row}. If the sheet lists each link "
                "only once, add `both_ways=True` to kit.map.",
            )
    return links_of(pairs, len(listed))


def _names_in(text: str, with_commas: Sequence[str]) -> list[str]:
    """The names in a list. A comma does not split a name that has one, such as "Paris, Texas"."""
    text = collapse_spaces(text.replace("\n", ";"))
    for title in with_commas:
        text = text.replace(title, SEPARATOR.sub(" ", title))
    return list(filter(card_label, SEPARATOR.split(text)))


def _read_centres(sheet: CardSheet, across: Column, down: Column) -> list[Point]:
    """Scaled, so that the two nearest places are 1 apart."""
    for column in (across, down):
        column.check_formulas()
        for cell in column.cells:
            if not column.ignores_marks and number_in(cell.text) is None:
                raise column.fault(cell, "is not a number. Give each place one to be drawn at.")
    points = list(zip(across.values().each, down.values().each, strict=True))
    firsts: dict[Point, int] = {}
    for place, point in enumerate(points):
        if (first := firsts.setdefault(point, place)) != place:
            both = f"{sheet.titles[place]} where {sheet.titles[first]} is"
            raise across.fault(across.cells[place], f"puts {both}. Move one of them.")
    unit = min((math.dist(*pair) for pair in combinations(points, 2)), default=1)
    left, top = min(x for x, _ in points), min(y for _, y in points)
    return [((x - left) / unit, (y - top) / unit) for x, y in points]


def _in_rows(count: int) -> list[Point]:
    width = math.ceil(math.sqrt(count))
    return [(place % width, place // width) for place in range(count)]


def _in_a_circle(links: Rows) -> list[Point]:
    """There no link passes through a third place."""
    angle = math.tau / max(len(links), 2)
    radius = 0.5 / math.sin(angle / 2)
    return [
        (radius * (1 + math.sin(place * angle)), radius * (1 - math.cos(place * angle)))
        for place in range(len(links))
    ]
