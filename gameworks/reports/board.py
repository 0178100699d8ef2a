"""The heat map of a game's `Drawing`, fitted into a box whose sides run from 0 to 100."""

from collections.abc import Mapping
from dataclasses import dataclass

from matplotlib import colormaps
from matplotlib.colors import to_hex

from gameworks.engine.game import Game, rules_of
from gameworks.view.colours import ink_on

PLAIN_SQUARE = "#ffffff"
HEAT = "YlGnBu"
"""It darkens steadily, so it reads the same to colour-blind eyes."""


@dataclass(frozen=True)
class Square:
    x: float
    y: float
    label: str
    colour: str
    figure: str

    @property
    def ink(self) -> str:
        return ink_on(self.colour)


@dataclass(frozen=True)
class Board:
    columns: float
    rows: float
    squares: list[Square]
    edges: list[tuple[Square, Square]]


def board_of(game: Game, heat: Mapping[int, float]) -> Board | None:
    """Each square shows its share of `heat`. None if the game has no drawing."""
    drawing = rules_of(game).drawing
    layout = drawing.layout(game.settings) if drawing else None
    if layout is None or not layout.spots:
        return None
    xs, ys = [spot.x for spot in layout.spots], [spot.y for spot in layout.spots]
    left, top = min(xs) - 0.5, min(ys) - 0.5
    columns, rows = max(xs) + 0.5 - left, max(ys) + 0.5 - top
    hottest, total = max(heat.values(), default=0), sum(heat.values())
    squares = []
    for number, spot in enumerate(layout.spots):
        own = heat.get(number, 0)
        colour = heat_colour(own / hottest) if own else PLAIN_SQUARE
        figure = f"{100 * own / total:.{int(own < 0.0995 * total)}f}" if own else "0"
        x, y = 100 * (spot.x - left) / columns, 100 * (spot.y - top) / rows
        squares.append(Square(round(x, 2), round(y, 2), spot.label, colour, figure))
    return Board(columns, rows, squares, [(squares[a], squares[b]) for a, b in layout.edges])


def heat_colour(level: float) -> str:
    return to_hex(colormaps[HEAT](float(level)))
