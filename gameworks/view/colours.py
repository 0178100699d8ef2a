"""A colour for each name, and a colour and a shape for each seat."""

import colorsys
import math
import re

from gameworks.view.model import Point

BY_WORD = {
    word: colour
    for colour, words in {
        "#d64541": "red ruby fire",
        "#c8643b": "brick clay hill copper",
        "#ee8a2f": "orange",
        "#e9c23b": "yellow gold coin money treasure wheat grain field",
        "#3f9d5b": "green emerald wood lumber timber forest jungle victory",
        "#a3cf62": "sheep wool pasture grass meadow plain",
        "#3b7dd8": "blue sapphire water sea ocean lake river",
        "#8e5bc4": "purple violet curse",
        "#e58bb6": "pink",
        "#8a6240": "brown earth mud peat marsh swamp",
        "#8d97a3": "grey gray silver stone ore iron mountain",
        "#e3d2a2": "sand desert",
        "#f2efe6": "white diamond ice snow",
        "#33363d": "black onyx coal",
    }.items()
    for word in words.split()
}
GOLDEN_TURN = 0.381966  # of the colour wheel, which keeps the first few hues far apart


def _polygon(corners: int, radius: float, turn: float = 0, inner: float = 0) -> list[Point]:
    radii = [radius, inner] * corners if inner else [radius] * corners
    angles = [2 * math.pi * (step / len(radii) + turn) for step in range(len(radii))]
    return [(r * math.sin(a), -r * math.cos(a)) for r, a in zip(radii, angles, strict=True)]


# Okabe and Ito's colours, which colour-blind eyes tell apart.
SEAT_COLOURS = (
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#55585f",
)  # fmt: skip
SHAPES = {
    "●": _polygon(20, 0.95),
    "■": _polygon(4, 1.2, 1 / 8),
    "▲": [(0, -1.2), (1.15, 0.8), (-1.15, 0.8)],
    "◆": _polygon(4, 1.15),
    "★": _polygon(5, 1.25, inner=0.7),
    "⬢": _polygon(6, 1.05),
    "▼": [(0, 1.2), (1.15, -0.8), (-1.15, -0.8)],
    "✸": _polygon(8, 1.15, inner=0.78),
}


def suggested_colour(name: str) -> str:
    """That of the first word in the name that has one; otherwise empty."""
    words = re.findall(r"[a-z]+", name.lower())
    found = (BY_WORD.get(word) or BY_WORD.get(word.removesuffix("s")) for word in words)
    return next(filter(None, found), "")


def colour_of(name: str, number: int) -> str:
    """The colour that the name suggests, or else one by its number."""
    if suggested := suggested_colour(name):
        return suggested
    channels = colorsys.hls_to_rgb((0.58 + GOLDEN_TURN * number) % 1, 0.56, 0.5)
    return "#" + "".join(f"{round(255 * each):02x}" for each in channels)


def ink_on(colour: str) -> str:
    """Black or white, whichever stands out more on a colour written as #rrggbb."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:7]))
    return "#000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#fff"


def seat_colour(seat: int) -> str:
    return SEAT_COLOURS[seat % len(SEAT_COLOURS)]


def seat_symbol(seat: int) -> str:
    """From the ninth seat on, the colours come again with other shapes."""
    return list(SHAPES)[(seat + seat // len(SHAPES)) % len(SHAPES)]


def seat_outline(seat: int) -> str:
    """The points of an SVG polygon round the origin, of a radius of about 10."""
    return " ".join(f"{10 * x:.1f},{10 * y:.1f}" for x, y in SHAPES[seat_symbol(seat)])
