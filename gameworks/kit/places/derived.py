"""Places that are made from others: the corners of cells, and the edges between any places."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.places.geometry import (
    Geometry,
    Point,
    check_count,
    inverted,
    links_of,
    middle_of,
)
from gameworks.kit.places.grids import CORNERS, GridType
from gameworks.kit.places.lookups import row_lookup
from gameworks.kit.places.names import PlacesType, checked_places, make_places


class DerivedType(PlacesType):
    @property
    @cache  # noqa: B019 (a class lasts as long as its game)
    def around(cls) -> Callable[[int], Sequence[int]]:
        geometry: Any = cls._geometry
        return row_lookup(inverted(geometry.parts, len(geometry.base)))


class CornersType(DerivedType):
    @property
    @cache  # noqa: B019
    def cells(cls) -> Callable[[int], Sequence[int]]:
        return row_lookup(cls._geometry.parts)


class EdgesType(DerivedType):
    @property
    @cache  # noqa: B019
    def ends(cls) -> Callable[[int], Sequence[int]]:
        return row_lookup(cls._geometry.parts)

    @property
    @cache  # noqa: B019
    def between(cls) -> Callable[[int, int], int]:
        around, ends = cls.around, cls.ends

        def between(one: int, other: int) -> int:
            for edge in around(one):
                if ends(edge)[0] + ends(edge)[1] == one + other:
                    return edge
            return NONE

        return between


def corners(cells: Any, *, name: str = "Corner") -> Any:
    """The corners of a grid's cells. Two are neighbours if the side of a cell joins them.

    Each is named after one of its cells: `b2_ne` is the north-east corner of `b2`.
    """
    if not isinstance(checked_places("kit.corners", cells), GridType):
        raise InputError(
            f"{cells.__name__} has no corners. Give kit.corners the cells of kit.grid or kit.hexes."
        )
    numbers: dict[Point, int] = {}
    titles: list[str] = []
    centres, rings = [], []
    for cell, outline in zip(cells, cells._geometry.outlines, strict=True):
        ring = []
        for compass, (x, y) in zip(CORNERS[cells._geometry.shape], outline, strict=True):
            ring.append(numbers.setdefault((round(x, 3), round(y, 3)), len(numbers)))
            if ring[-1] == len(titles):
                titles.append(f"{cell} {compass.upper()}")
                centres.append((x, y))
        rings.append(ring)
    count = len(titles)
    check_count("kit.corners", count)
    links = links_of((side for ring in rings for side in pairwise([*ring, ring[0]])), count)
    geometry = Geometry("corner", centres, links, [()] * count, cells, inverted(rings, count))
    labels = [title.lower().replace(" ", "_") for title in titles]
    return make_places(CornersType, name, labels, titles, geometry)


def edges(places: Any, *, name: str = "Edge") -> Any:
    """A place for each link between these places, such as a road: `ashford_to_brill`.

    Two edges are neighbours if they share an end. For the sides of cells, give it their corners.
    """
    base = checked_places("kit.edges", places)._geometry
    ends = [(one, other) for one, row in enumerate(base.links) for other in row if one < other]
    check_count("kit.edges", len(ends))
    meeting = (pair for row in inverted(ends, len(places)) for pair in combinations(row, 2))
    outlines = [(base.centres[one], base.centres[other]) for one, other in ends]
    centres = list(map(middle_of, outlines))
    geometry = Geometry("edge", centres, links_of(meeting, len(ends)), outlines, places, ends)
    labels = [f"{places[one]}_to_{places[other]}" for one, other in ends]
    titles = [f"{places._titles[one]}–{places._titles[other]}" for one, other in ends]
    return make_places(EdgesType, name, labels, titles, geometry)
