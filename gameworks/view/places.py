"""The boards that follow from a game's maps, grids, hexes and tracks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gameworks.engine.field_descriptions import axes_of, describe_value
from gameworks.engine.game import Game
from gameworks.engine.story.piece_lines import piece_name, standing
from gameworks.kit.bags.bag import Amounts
from gameworks.kit.names import SEAT, NamesType
from gameworks.kit.places.geometry import middle_of
from gameworks.kit.places.names import PlacesType
from gameworks.kit.places.pieces import Pieces
from gameworks.kit.records import Field
from gameworks.view.cards import card_text, faces_of
from gameworks.view.colours import colour_of
from gameworks.view.field_values import content_of, value_in
from gameworks.view.model import Board, Drawn, Piece, Place, Point

DRAWING_ORDER = ("square", "hex", "edge", "point", "corner")

Places = dict[tuple[Any, int], Place]


def boards_of_places(game: Game, seen: Any, fields: Sequence[Field]) -> Drawn:
    """One board for all the places that were made from the same cells or towns."""
    placed = (f for f in fields if any(isinstance(k, PlacesType) for k in (f.meaning, *f.axes)))
    return _boards(game, tuple((field, content_of(seen, field)) for field in placed))


@lru_cache(maxsize=256)
def _boards(game: Game, contents: tuple[tuple[Field, bytes], ...]) -> Drawn:
    fields = {field: value_in(content, field) for field, content in contents}
    picked = [each[0] for each in game.actions._meanings if each]
    kinds = [*picked, *(each for field in fields for each in (field.meaning, *field.axes))]
    boards = _empty_boards(
        game, tuple(dict.fromkeys(k for k in kinds if isinstance(k, PlacesType)))
    )
    places = {place.name: place for board in boards for place in board.places}
    drawn_kinds = {kind for kind, _ in places}
    shown = {f.name for f in fields if _draw(game, places, drawn_kinds, f, fields[f])}
    shown -= {f.name for f in fields if isinstance(fields[f], Pieces)}  # their supplies
    if len({piece.label for place in places.values() for piece in _in_the_middle(place)}) > 1:
        for name, place in places.items():  # several kinds stand on like places, and need letters
            lettered = (replace(each, rank=each.rank or 0) for each in _in_the_middle(place))
            if pieces := tuple(lettered):
                places[name] = replace(place, pieces=pieces)
    filled = (replace(b, places=tuple(places[each.name] for each in b.places)) for b in boards)
    return Drawn(tuple(filled), frozenset(shown))


def _in_the_middle(place: Place) -> tuple[Piece, ...]:
    return () if place.shape == "edge" else place.pieces


@lru_cache(maxsize=64)
def _empty_boards(game: Game, kinds: tuple[PlacesType, ...]) -> tuple[Board, ...]:
    by_root: dict[Any, list[Any]] = {}
    for kind in kinds:
        chain: list[Any] = [kind]
        while chain[-1]._geometry.base:
            chain.append(chain[-1]._geometry.base)
        by_root.setdefault(chain[-1], []).extend(chain)
    boards = []
    for root, family in by_root.items():
        regions = next((each for each in family if each._geometry.shape == "region"), None)
        drawn = [
            k
            for shape in DRAWING_ORDER
            for k in dict.fromkeys(family)
            if k._geometry.shape == shape
        ]
        centres, links = root._geometry.centres, root._geometry.links
        lines = [(centres[a], centres[b]) for a, near in enumerate(links) for b in near if a < b]
        places = tuple(place for kind in drawn for place in _empty_places(game, kind, regions))
        boards.append(Board(places, tuple(lines) if root._geometry.shape == "point" else ()))
    return tuple(boards)


def _empty_places(game: Game, kind: Any, regions: Any) -> Iterator[Place]:
    geometry, colours = kind._geometry, dict[int, str]()
    if regions and regions._geometry.base is kind:
        for region, parts in enumerate(regions._geometry.parts):
            colours |= dict.fromkeys(parts, colour_of(regions[region], region))
    for number, (x, y) in enumerate(geometry.centres):
        title, outline = str(describe_value(kind, number)), tuple(geometry.outlines[number])
        tag = "" if geometry.base else title
        place = Place(
            (kind, number), title, geometry.shape, x, y, outline, _outward(geometry, number), tag
        )
        cells = card_text(faces_of(game, kind)[number]) if hasattr(kind, "_sheet") else ""
        yield replace(place, label=cells, colour=colours.get(number, ""))


def _outward(geometry: Any, place: int) -> Point:
    if geometry.shape == "corner":
        x, y = geometry.centres[place]
        inner_x, inner_y = middle_of(
            [geometry.base._geometry.centres[n] for n in geometry.parts[place]]
        )
        if (length := math.hypot(x - inner_x, y - inner_y)) > 0.01:
            return (x - inner_x) / length, (y - inner_y) / length
    return 0, 1


def _draw(game: Game, places: Places, kinds: set[Any], field: Field, value: Any) -> bool:
    """Put a field on its places. False if it has none."""
    axes, title = axes_of(field), field.name.replace("_", " ")

    def add(name: tuple[Any, int], piece: Piece) -> None:
        if name in places:
            places[name] = replace(places[name], pieces=(*places[name].pieces, piece))

    if field.meaning in kinds and isinstance(value, Pieces):
        has_kinds = field.nested._kinds is not None  # type: ignore[attr-defined]
        for (place, seat, kind), count in sorted(standing(value).items()):
            rank = kind if has_kinds else None
            add((field.meaning, place), Piece(seat, piece_name(field, kind), count, rank))
    elif field.meaning in kinds and field.code and not field.as_bits and axes in ([], [SEAT]):
        for seat, place in enumerate(value.tolist()[: game.players] if axes else [value]):
            add((field.meaning, place), Piece(seat if axes else None, title))
    elif len(axes) == 1 and axes[0] in kinds and field.code and field.meaning == SEAT:
        for place, seat in enumerate(value.tolist()):
            if 0 <= seat < game.players:
                add((axes[0], place), Piece(seat, title))
    elif len(axes) == 1 and axes[0] in kinds and _can_be_written(field):
        for place, entry in enumerate(value.tolist() if field.code else value):
            places[axes[0], place] = _with_entry(places[axes[0], place], field, entry)
    else:
        return False
    return True


def _can_be_written(field: Field) -> bool:
    return not field.as_bits if field.code else issubclass(field.nested, Amounts)


def _with_entry(place: Place, field: Field, entry: Any) -> Place:
    """A name also colours the place, and its first number goes on a disc."""
    colour, title = place.colour, field.name.replace("_", " ")
    if isinstance(entry, Amounts):
        kinds = entry._fields["counts"].axes[0]
        text = ", ".join(f"{entry[kind]} {describe_value(kinds, kind)}" for kind in entry.kinds())
    elif isinstance(field.meaning, NamesType):
        text = str(describe_value(field.meaning, entry)) if entry >= 0 else ""
        colour = colour or (text and colour_of(text, entry))
    elif not entry or field.code == "?":
        text = title if entry else ""
    elif not place.number and place.shape != "edge":
        return replace(place, number=f"{entry:g}", number_of=title)
    else:
        text = f"{title} {entry:g}"
    return replace(place, label=", ".join(filter(None, (place.label, text))), colour=colour)
