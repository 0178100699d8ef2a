"""How a game describes its board, for heat maps and for replays that can be stepped through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Spot:
    """A square's place. Neighbours are about 1 apart, and y grows downwards."""

    x: float
    y: float
    label: str = ""
    colour: str = ""


@dataclass(frozen=True)
class Layout:
    """A board: a spot for each square, in order, and the lines between squares."""

    spots: Sequence[Spot]
    edges: Sequence[tuple[int, int]] = ()

    @staticmethod
    def loop(count: int) -> list[tuple[float, float]]:
        """Places for `count` squares, clockwise round a square frame from its top left."""
        side = -(-count // 4)
        places: list[tuple[float, float]] = []
        for step in range(count):
            edge, along = divmod(step, side)
            back = side - along
            places.append([(along, 0), (side, along), (back, side), (0, back)][edge])
        return places


@dataclass(frozen=True)
class Scene:
    """The table at one moment."""

    pawns: Sequence[int] = ()
    """The square of each seat's pawn, or of the one pawn that all share."""
    labels: Mapping[int, str] = field(default_factory=dict)
    """What lies on a square, where that differs from the layout."""
    notes: Sequence[str] = ()
    """A few words for each seat."""


@dataclass(frozen=True)
class Drawing:
    layout: Callable[[Any], Layout]
    """From the settings."""
    scene: Callable[[Any], Scene]
    """From a state."""
    landing: str = ""
    """The event whose `square` field the heat map counts."""
