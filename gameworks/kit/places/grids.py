"""Places in a regular pattern: grids of squares or hexes, and tracks."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal

from gameworks.files.errors import InputError
from gameworks.files.tables import column_letters
from gameworks.kit.drawing import Layout
from gameworks.kit.names import NONE, checked_count
from gameworks.kit.places.geometry import Geometry, Point, check_count, links_of
from gameworks.kit.places.lookups import check_place, constant, number_lookup
from gameworks.kit.places.names import PlacesType, make_places

# Changes of column and row. On a grid of squares, the last two directions are the diagonals.
SQUARE_DIRECTIONS = (1, 0), (0, 1), (1, 1), (1, -1)
HEX_DIRECTIONS = (1, 0), (0, 1), (1, -1)
HEX_SIDE = 1 / math.sqrt(3)
CORNERS = {
    "square": {"nw": (-0.5, -0.5), "ne": (0.5, -0.5), "se": (0.5, 0.5), "sw": (-0.5, 0.5)},
    "hex": {
        "n": (0, -HEX_SIDE),
        "ne": (0.5, -HEX_SIDE / 2),
        "se": (0.5, HEX_SIDE / 2),
        "s": (0, HEX_SIDE),
        "sw": (-0.5, HEX_SIDE / 2),
        "nw": (-0.5, -HEX_SIDE / 2),
    },
}
"""From a cell's centre, clockwise."""
TRACK_WIDTH = 10
"""A track that is no loop is drawn back and forth, in rows of this length."""


class GridType(PlacesType):
    @property
    @cache  # noqa: B019 (a class lasts as long as its game)
    def at(cls) -> Callable[[int, int], int]:
        cells = {where: cell for cell, where in enumerate(cls._geometry.coordinates)}
        columns, rows = (max(axis) + 1 for axis in zip(*cells, strict=True))
        table = constant([cells.get((c, r), NONE) for r in range(rows) for c in range(columns)])

        def at(column: int, row: int) -> int:
            is_inside = 0 <= column < columns and 0 <= row < rows
            return table[row * columns + column] if is_inside else NONE

        return at

    @property
    @cache  # noqa: B019
    def column(cls) -> Callable[[int], int]:
        return number_lookup([column for column, _ in cls._geometry.coordinates])

    @property
    @cache  # noqa: B019
    def row(cls) -> Callable[[int], int]:
        return number_lookup([row for _, row in cls._geometry.coordinates])


class TrackType(PlacesType):
    @property
    @cache  # noqa: B019
    def ahead(cls) -> Callable[..., int]:
        count, is_loop = len(cls), NONE not in cls._geometry.steps[0]

        def ahead(space: int, steps: int = 1) -> int:
            check_place(space, count)
            return (space + steps) % count if is_loop else min(max(space + steps, 0), count - 1)

        return ahead


def grid(columns: int, rows: int, *, diagonals: bool = False, name: str = "Cell") -> Any:
    """A grid of squares, named as on a chessboard: `a1` is at the bottom left.

    With `diagonals`, cells that touch at a corner are neighbours too.
    """
    check_count("kit.grid", checked_count("grid", columns) * checked_count("grid", rows))
    cells = [(column, row) for row in range(rows) for column in range(columns)]
    centres = [(column, rows - 1 - row) for column, row in cells]
    return _cells(name, "square", cells, centres, SQUARE_DIRECTIONS, 4 if diagonals else 2)


def hexes(
    columns: int | None = None,
    rows: int | None = None,
    *,
    radius: int | None = None,
    name: str = "Hex",
) -> Any:
    """A grid of hexes: a rhombus of columns and rows, or so many rings round one hex.

    Rows are level, and columns lean to the right. Cells are named as on a grid of squares.
    """
    if radius is not None and columns is None and rows is None:
        check_count("kit.hexes", 1 + 3 * checked_count("hexes", radius) * (radius + 1))
        span = range(2 * radius + 1)
        cells = [(c, r) for r in span for c in span if radius <= c + r <= 3 * radius]
    elif radius is None and columns is not None and rows is not None:
        check_count("kit.hexes", checked_count("hexes", columns) * checked_count("hexes", rows))
        cells = [(column, row) for row in range(rows) for column in range(columns)]
    else:
        raise InputError(
            "Give kit.hexes a radius, as in kit.hexes(radius=2), or else columns and rows, as in "
            "kit.hexes(11, 11)."
        )
    left, top = min(column + row / 2 for column, row in cells), cells[-1][1]
    centres = [(column + row / 2 - left, (top - row) * 1.5 * HEX_SIDE) for column, row in cells]
    return _cells(name, "hex", cells, centres, HEX_DIRECTIONS, 3)


def track(length: int, *, loop: bool = False, name: str = "Space") -> Any:
    """Spaces in a row, from `space_0`. On a `loop`, the first follows the last."""
    check_count("kit.track", checked_count("track", length))
    spaces = range(length)
    centres: Sequence[Point]
    if loop:
        steps = [((space + 1) % length, (space - 1) % length) for space in spaces]
        centres = Layout.loop(length)
    else:
        steps = [(space + 1 if space + 1 < length else NONE, space - 1) for space in spaces]
        turns = (divmod(space, TRACK_WIDTH) for space in spaces)
        centres = [(TRACK_WIDTH - 1 - along if row % 2 else along, row) for row, along in turns]
    links = links_of(((space, steps[space][0]) for space in spaces), length)
    geometry = Geometry("square", centres, links, _outlines("square", centres), steps=steps)
    labels = [f"{name.lower()}_{space}" for space in spaces]
    titles = [f"{name.lower()} {space}" for space in spaces]
    return make_places(TrackType, name, labels, titles, geometry)


def _cells(
    name: str,
    shape: Literal["square", "hex"],
    cells: Sequence[tuple[int, int]],
    centres: Sequence[Point],
    directions: Sequence[tuple[int, int]],
    linked: int,
) -> Any:
    """Neighbours lie in the first `linked` directions."""
    numbers = {where: cell for cell, where in enumerate(cells)}
    ways = [(sign * across, sign * up) for across, up in directions for sign in (1, -1)]
    steps = [[numbers.get((c + across, r + up), NONE) for across, up in ways] for c, r in cells]
    pairs = ((cell, other) for cell, row in enumerate(steps) for other in row[: 2 * linked])
    links, outlines = links_of(pairs, len(cells)), _outlines(shape, centres)
    geometry = Geometry(shape, centres, links, outlines, steps=steps, coordinates=cells)
    labels = [f"{column_letters(column).lower()}{row + 1}" for column, row in cells]
    return make_places(GridType, name, labels, labels, geometry)


def _outlines(shape: str, centres: Sequence[Point]) -> list[list[Point]]:
    return [[(x + dx, y + dy) for dx, dy in CORNERS[shape].values()] for x, y in centres]
