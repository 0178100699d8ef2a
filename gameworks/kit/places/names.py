"""Places are `Names` that know their neighbours."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from gameworks.files.errors import InputError, unknown
from gameworks.kit.names import Names, NamesType
from gameworks.kit.places.geometry import Geometry, distances_from
from gameworks.kit.places.lookups import check_place, constant, row_lookup
from gameworks.kit.sheets.slugs import constant_name


class PlacesType(NamesType):
    """The type of a class of places.

    Each property is a function for the rules to call, as in `Town.neighbours(town)`. It is made
    when it is first used, around the tables that it needs.
    """

    _geometry: Geometry
    _titles: tuple[str, ...]

    @property
    @cache  # noqa: B019 (a class lasts as long as its game)
    def neighbours(cls) -> Callable[[int], Sequence[int]]:
        return row_lookup(cls._geometry.links)

    @property
    @cache  # noqa: B019
    def distance(cls) -> Callable[[int, int], int]:
        count, links = len(cls), cls._geometry.links
        table = constant([distances_from(links, start) for start in range(count)], np.int16)

        def distance(one: int, other: int) -> int:
            check_place(one, count)
            check_place(other, count)
            steps: int = table[one, other] + 0  # the sum has 64 bits, as the rules' numbers do
            return steps

        return distance

    @property
    @cache  # noqa: B019
    def reachable(cls) -> Callable[..., list[int]]:
        count, neighbours = len(cls), cls.neighbours

        def reachable(start: int, steps: int = count, avoiding: Any = None) -> list[int]:
            check_place(start, count)
            is_found, found, done = [False] * count, [start], 0
            is_found[start] = True
            while steps > 0 and done < len(found):
                first, done, steps = done, len(found), steps - 1
                for index in range(first, done):
                    for place in neighbours(found[index]):
                        if not is_found[place] and (avoiding is None or place not in avoiding):
                            is_found[place] = True
                            found.append(place)
            return found[1:]

        return reachable

    if not TYPE_CHECKING:

        def __getattr__(cls, name: str) -> int:
            if name.islower() and not name.startswith("_") and name not in cls._labels:
                kind = type(cls)
                functions = [
                    key for key in dir(kind) if isinstance(getattr(kind, key, 0), property)
                ]
                raise AttributeError(str(unknown(f"function of {cls.__name__}", name, functions)))
            return super().__getattr__(name)


def make_places(
    kind: type[PlacesType],
    name: str,
    labels: Sequence[str],
    titles: Sequence[str],
    geometry: Geometry,
) -> Any:
    members = {constant_name(label): place for place, label in enumerate(labels)}
    data = {
        "_labels": tuple(labels),
        "_texts": ("",) * len(labels),
        "_meanings": (None,) * len(labels),
        "_picks": (None,) * len(labels),
        "_titles": tuple(titles),
        "_geometry": geometry,
    }
    return kind(name, (Names,), {"__module__": __name__, **members, **data})


def checked_places(call: str, places: Any) -> PlacesType:
    if not isinstance(places, PlacesType):
        raise InputError(
            f"{call} takes places, as kit.map, kit.grid, kit.hexes and kit.track give them, and "
            f"not {getattr(places, '__name__', repr(places))}."
        )
    return places
