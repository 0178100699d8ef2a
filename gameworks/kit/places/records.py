"""The record that holds a field of pieces, for its places and for a game's most players."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from gameworks.kit.names import NONE, SEAT
from gameworks.kit.places.derived import EdgesType
from gameworks.kit.places.lookups import constant
from gameworks.kit.places.names import PlacesType
from gameworks.kit.places.pieces import Pieces, PiecesSpec, SinglePieces, StackedPieces
from gameworks.kit.records import Field, make_record

MAX_INT8 = 127


@cache
def pieces_record(places: PlacesType, spec: PiecesSpec, seats: int) -> type[Pieces[Any]]:
    kinds, count = len(spec.kinds) if spec.kinds else 1, len(places)
    by_seat: Any = {"players_at": 0}
    fields = [
        Field("players", "i"),
        Field("supply", "h", shape=(seats, kinds), axes=(SEAT, spec.kinds), **by_seat),
    ]
    if spec.per_place == 1:
        axes = spec.kinds, places
        fields.append(Field("owners", "b", shape=(kinds, count), axes=axes, meaning=SEAT))
    else:
        code = "b" if isinstance(spec.per_place, int) and spec.per_place <= MAX_INT8 else "h"
        shape = seats, kinds, count
        fields.append(
            Field("counts", code, shape=shape, axes=(SEAT, spec.kinds, places), **by_seat)
        )
        fields.append(Field("room", code, shape=(count,), axes=(places,)))
    record = make_record("Pieces", SinglePieces if spec.per_place == 1 else StackedPieces, fields)
    record._places, record._kinds, record._is_limited = places, spec.kinds, bool(spec.each)
    record._spec = spec

    def _place_count(self: Any) -> int:
        return count

    def _kind_count(self: Any) -> int:
        return kinds

    for method in (_place_count, _kind_count, *_geometry_methods(places)):
        setattr(record, method.__name__, method)
    return record


def _geometry_methods(places: PlacesType) -> list[Callable[..., Any]]:
    """What the functions in patterns.py need to know of the places.

    A path goes from joint to joint. The joints of an edge are its two ends, and any other place
    is its own one joint.
    """
    neighbours, steps = places.neighbours, places._geometry.steps
    ways = len(steps[0]) if steps else 0
    step_table = constant([step for row in steps for step in row] or [NONE], "h")

    def _neighbours(self: Any, place: int) -> Sequence[int]:
        return neighbours(place)

    def _way_count(self: Any) -> int:
        return ways

    def _step(self: Any, place: int, way: int) -> int:
        step: int = step_table[place * ways + way] + 0  # the sum has 64 bits
        return step

    if isinstance(places, EdgesType):
        around, ends = places.around, places.ends

        def _joint(self: Any, place: int, end: int) -> int:
            return ends(place)[end]

        def _beyond(self: Any, joint: int) -> Sequence[int]:
            return around(joint)
    else:

        def _joint(self: Any, place: int, end: int) -> int:
            return place

        def _beyond(self: Any, joint: int) -> Sequence[int]:
            return neighbours(joint)

    return [_neighbours, _way_count, _step, _joint, _beyond]


def set_up(pieces: Any, supply: Sequence[int], room: Sequence[int]) -> None:
    """Empty the places of a blank record. NONE stands for no limit."""
    pieces.supply[:] = supply
    if isinstance(pieces, SinglePieces):
        pieces.owners[:] = NONE  # type: ignore[index,assignment]
    else:
        pieces.room[:] = room
