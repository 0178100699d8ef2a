"""Where a board's labels and pieces go in its picture, in which neighbours are 100 apart."""

import math
import unicodedata
from dataclasses import dataclass

from gameworks.view.model import Board, Piece, Place, Point

SCALE = 100
MARGIN = {"square": 0.52, "hex": 0.6, "point": 0.5, "corner": 0.4, "edge": 0.2}
PIECE_RADIUS = {"square": 30, "hex": 24, "point": 11, "corner": 13, "edge": 7}
LABEL_WIDTH = 88
FONT_SIZES = (56, 40, 30, 25, 22, 19, 16, 13, 10, 8)
LETTER_WIDTH = 0.6  # of the font's size


@dataclass(frozen=True)
class Label:
    size: int
    lines: tuple[str, ...]


def view_box(board: Board) -> tuple[int, int, int, int]:
    xs = [place.x + sign * MARGIN[place.shape] for place in board.places for sign in (-1, 1)]
    ys = [place.y + sign * MARGIN[place.shape] for place in board.places for sign in (-1, 1)]
    sides = min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)
    left, top, width, height = (round(SCALE * side) for side in sides)
    return left, top, width, height


def points(outline: tuple[Point, ...], centre: Place | None = None) -> str:
    x0, y0 = (centre.x, centre.y) if centre else (0, 0)
    return " ".join(f"{round(SCALE * (x - x0))},{round(SCALE * (y - y0))}" for x, y in outline)


def fitted(text: str, largest: int, height: int) -> Label:
    """At the largest size at which it fits a square, with no word broken."""
    for size in (size for size in FONT_SIZES if size <= largest):
        lines: list[str] = []
        for word in text.replace("-", "- ").split():
            joined = f"{lines[-1]} {word}".replace("- ", "-") if lines else ""
            if joined and _width(joined) * size <= LABEL_WIDTH:
                lines[-1] = joined
            else:
                lines.append(word)
        is_narrow = all(_width(line) * size <= LABEL_WIDTH for line in lines)
        if is_narrow and len(lines) * size <= height and size <= _largest(text):
            break
    return Label(size, tuple(lines))


def one_line(text: str) -> int:
    """The size of a place's name."""
    return min(15, int(0.9 * LABEL_WIDTH / max(_width(text), 1)))


def _largest(text: str) -> int:
    """A single letter stands for a piece, and fills its square."""
    return 25 if text[1:] else FONT_SIZES[0] if text.isalnum() else 30


def _width(text: str) -> float:
    return sum(1 if unicodedata.east_asian_width(c) in "WF" else LETTER_WIDTH for c in text)


def arranged(place: Place) -> list[tuple[Piece, int, int, float]]:
    """Each piece with its offset from the centre, and its scale. Several stand in a ring."""
    count, radius = len(place.pieces), float(PIECE_RADIUS[place.shape])
    if place.shape == "point":  # in a row along its lower edge
        step = min(2.3 * radius, 100 / max(count, 1))
        xs = (round(step * (number - (count - 1) / 2)) for number in range(count))
        return [
            (each, x, 30, round(step / 23, 2)) for each, x in zip(place.pieces, xs, strict=True)
        ]
    is_cell = place.shape in ("square", "hex")
    x0, y0 = 0, 0
    if (place.label or place.number) and is_cell and count == 1:  # the label stays legible
        radius, (x0, y0) = 0.8 * radius, (22, -22) if place.shape == "square" else (-27, 4)
    if place.shape == "hex" and place.label and not place.number:  # the label moves above them
        radius, x0, y0 = 19, 0, 6
    spread = 0 if count < 2 else 24 if is_cell else 1.1 * radius
    if count > 1:
        radius = min(radius, 1.25 * spread * math.sin(math.pi / count), 24)
    found = []
    for number, piece in enumerate(place.pieces):
        angle = 2 * math.pi * number / count - math.pi / 2
        x, y = round(x0 + spread * math.sin(angle)), round(y0 - spread * math.cos(angle))
        grown = radius * (1 + 0.3 * min(piece.rank or 0, 2)) if place.shape == "corner" else radius
        found.append((piece, x, y, round(grown / 10, 2)))
    return found
