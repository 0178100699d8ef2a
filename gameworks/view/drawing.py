"""The board of a game's `Drawing`, with what its scene puts on each square."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gameworks.engine.field_descriptions import axes_of, describe_value, is_numbered
from gameworks.engine.game import Game, has_secrets, rules_of
from gameworks.engine.story.picked import NUMBER
from gameworks.kit.drawing import Scene
from gameworks.kit.names import SEAT
from gameworks.kit.places.names import PlacesType
from gameworks.kit.records import Field
from gameworks.view.model import Board, Drawn, Piece, Place

HALF_SIDE = 0.48


def drawn_board(game: Game, state: Any, seen: Any, fields: Iterable[Field]) -> Drawn:
    if not (board := empty_board(game)):
        return Drawn()
    squares, fields = board.places[0].name[0], list(fields)
    scene = _scene(game, state, seen) or _scene_from_fields(game, seen, fields, squares)
    places, is_shared = list(board.places), len(scene.pawns) == 1 < game.players
    for square, label in scene.labels.items():
        if 0 <= square < len(places) and label != places[square].label:
            places[square] = replace(places[square], label=str(label))
    for seat, square in enumerate(scene.pawns):
        if 0 <= square < len(places):
            pieces = (*places[square].pieces, Piece(None if is_shared else seat))
            places[square] = replace(places[square], pieces=pieces)
    shown = {
        field.name
        for field in fields
        if field.meaning is squares or (field.shape and (scene.notes or SEAT not in field.axes))
    }
    notes = tuple(map(str, scene.notes))
    return Drawn((replace(board, places=tuple(places)),), frozenset(shown), notes)


@lru_cache(maxsize=64)
def empty_board(game: Game) -> Board | None:
    drawing = rules_of(game).drawing
    layout = drawing.layout(game.settings) if drawing else None
    if layout is None or not layout.spots:
        return None
    from matplotlib.colors import is_color_like, to_hex

    squares, places = _squares_of(game, len(layout.spots)), []
    for number, spot in enumerate(layout.spots):
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        outline = tuple((spot.x + HALF_SIDE * x, spot.y + HALF_SIDE * y) for x, y in signs)
        colour = to_hex(spot.colour) if is_color_like(spot.colour) else ""
        name, title = (squares, number), f"square {number}"
        place = Place(name, title, "square", spot.x, spot.y, outline, tag=str(number))
        places.append(replace(place, label=spot.label, colour=colour))
    centres = [(spot.x, spot.y) for spot in layout.spots]
    return Board(tuple(places), tuple((centres[a], centres[b]) for a, b in layout.edges))


def _squares_of(game: Game, count: int) -> Any:
    """The class of `Names` that numbers the spots of the drawing, if there is one."""
    meanings = [each[0] for each in game.actions._meanings if each]
    for field in rules_of(game).state._fields.values():
        meanings += [field.meaning, *field.axes]
    fitting = (each for each in meanings if _numbers_spots(each, count))
    return next(fitting, NUMBER)


def _numbers_spots(meaning: Any, count: int) -> bool:
    if isinstance(meaning, PlacesType):
        return len(meaning) == count
    return is_numbered(meaning) and len(meaning) >= count


def _scene(game: Game, state: Any, seen: Any) -> Scene | None:
    """In a game with secrets, `scene` gets the observation. None if it needs more than that."""
    drawing: Any = rules_of(game).drawing
    if seen is state or not has_secrets(game):
        whole: Scene = drawing.scene(state)
        return whole
    try:
        partial: Scene = drawing.scene(seen)
    except (AttributeError, TypeError, LookupError):
        return None
    return partial


def _scene_from_fields(game: Game, seen: Any, fields: list[Field], squares: Any) -> Scene:
    pawns, labels = list[int](), dict[int, str]()
    for field in (field for field in fields if field.code and not field.as_bits):
        value, axes = getattr(seen, field.name), axes_of(field)
        if field.meaning is squares and axes in ([], [SEAT]) and not pawns:
            pawns = value.tolist()[: game.players] if axes else [value]
        elif axes == [squares] and field.meaning:
            named = ((square, each) for square, each in enumerate(value.tolist()) if each >= 0)
            labels |= {square: str(describe_value(field.meaning, each)) for square, each in named}
    return Scene(pawns, labels)
