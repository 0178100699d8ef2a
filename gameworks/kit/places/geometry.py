"""Which places are next to which, and where each is drawn."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from gameworks.files.errors import InputError
from gameworks.kit.names import NONE, NamesType

MAX_PLACES = 2_000
MAX_PIECES = 10_000
"""Of one kind and one seat, and on one place."""

Point = tuple[float, float]
Rows = Sequence[Sequence[int]]
"""Some numbers for each place."""


@dataclass(frozen=True, eq=False)
class Geometry:
    """Each sequence has an entry for each place."""

    shape: Literal["point", "square", "hex", "corner", "edge", "region"]
    centres: Sequence[Point]
    """Neighbouring cells are about 1 apart, and y grows downwards."""
    links: Rows
    outlines: Sequence[Sequence[Point]]
    """A cell's corners, clockwise; the two ends of an edge; otherwise nothing."""
    base: NamesType | None = None
    """The places from which these were made. Both have the same coordinates."""
    parts: Rows = ()
    """The places of `base` that each one touches or holds."""
    steps: Rows = ()
    """The next place in each direction, or NONE. Opposite directions are listed in pairs."""
    coordinates: Sequence[tuple[int, int]] = ()
    """A cell's column and row."""


def check_count(call: str, count: int) -> None:
    if not 1 <= count <= MAX_PLACES:
        raise InputError(f"{call} would have {count:,} places. It may have 1 to {MAX_PLACES:,}.")


def inverted(rows: Rows, count: int) -> list[list[int]]:
    """For each number below `count`, the rows that hold it."""
    holders: list[list[int]] = [[] for _ in range(count)]
    for index, row in enumerate(rows):
        for number in row:
            holders[number].append(index)
    return holders


def links_of(pairs: Iterable[tuple[int, int]], count: int) -> list[list[int]]:
    """Each place's neighbours, where each pair is linked both ways."""
    linked: list[set[int]] = [set() for _ in range(count)]
    for one, other in pairs:
        if one != other and NONE not in (one, other):
            linked[one].add(other)
            linked[other].add(one)
    return list(map(sorted, linked))


def middle_of(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def distances_from(links: Rows, start: int) -> list[int]:
    """By breadth-first search. NONE for a place that no path leads to."""
    distances, found = [NONE] * len(links), [start]
    distances[start] = 0
    for place in found:
        for neighbour in links[place]:
            if distances[neighbour] == NONE:
                distances[neighbour] = distances[place] + 1
                found.append(neighbour)
    return distances
