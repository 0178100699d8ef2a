"""A game's `Layout`, fitted into a box whose sides run from 0 to 100."""

from collections.abc import Mapping
from dataclasses import dataclass

from matplotlib import colormaps
from matplotlib.colors import is_color_like, to_hex, to_rgb

from gameworks.engine.game import Game, rules_of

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


def board_of(game: Game, heat: Mapping[int, float] | None = None) -> Board | None:
    """The game's board, if it has a drawing. With `heat`, each square shows its share of that."""
    drawing = rules_of(game).drawing
    layout = drawing.layout(game.settings) if drawing else None
    if layout is None or not layout.spots:
        return None
    xs, ys = [spot.x for spot in layout.spots], [spot.y for spot in layout.spots]
    left, top = min(xs) - 0.5, min(ys) - 0.5
    columns, rows = max(xs) + 0.5 - left, max(ys) + 0.5 - top
    hottest, total = (max(heat.values()), sum(heat.values())) if heat else (0, 0)
    squares = []
    for number, spot in enumerate(layout.spots):
        colour, figure = to_hex(spot.colour) if is_color_like(spot.colour) else PLAIN_SQUARE, ""
        if heat:
            own = heat.get(number, 0)
            colour = heat_colour(own / hottest) if own else PLAIN_SQUARE
            figure = f"{100 * own / total:.{int(own < 0.0995 * total)}f}" if own else "0"
        x, y = 100 * (spot.x - left) / columns, 100 * (spot.y - top) / rows
        squares.append(Square(round(x, 2), round(y, 2), spot.label, colour, figure))
    return Board(columns, rows, squares, [(squares[a], squares[b]) for a, b in layout.edges])


def heat_colour(level: float) -> str:
    return to_hex(colormaps[HEAT](float(level)))


def ink_on(colour: str) -> str:
    """Black or white, whichever stands out more."""
    red, green, blue = (channel**2.2 for channel in to_rgb(colour))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#fff"
