"""Catan set up by hand."""

from copy import copy
from functools import cache

import gameworks as gw
from gameworks.games.catan import rules
from gameworks.games.catan.state import Corner, Hex, Path, Resource

COMPASS = ["n", "ne", "se", "s", "sw", "nw"]


def corner(name):
    """A corner by any of its hexes, such as "c3 ne"."""
    tile, compass = name.split()
    x, y = Hex._geometry.outlines[Hex[tile]][COMPASS.index(compass)]
    return min(range(54), key=lambda c: abs(complex(*Corner._geometry.centres[c]) - complex(x, y)))


def paths(*corners):
    numbers = list(map(corner, corners))
    return list(map(Path.between, numbers, numbers[1:]))


def ring(tile):
    """The six corners of a hex, and the first again."""
    return [f"{tile} {compass}" for compass in [*COMPASS, "n"]]


@cache
def _first_turn(**settings):
    table = gw.scenario(gw.game("catan", 4, settings), stop_at_forced=True)
    while table.asked[1] == "place":
        table.choose(table.legal[0])
    return table.set(
        terrain=[None] * 19,
        number=[0] * 19,
        harbour=[None] * 54,
        robber="a5",
        buildings=[{}] * 4,
        roads=[[]] * 4,
        score=[0] * 4,
        road_length=[0] * 4,
        rate=[[4] * 5] * 4,
        hand=[{}] * 4,
        bank=dict.fromkeys(Resource, 19),
    )


def moment(settings=None, **fields):
    """Seat 0 has rolled, on an island of bare hexes. Nobody has built or holds anything."""
    return copy(_first_turn(**settings or {})).set(**{"has_rolled": True} | fields)


def settle(table, seat, *names, city=False):
    for name in names:
        table.call(rules.build_settlement, seat, corner(name))
        if city:
            table.call(rules.build_city, seat, corner(name))
    return table


def pave(table, seat, *corners):
    for path in paths(*corners):
        table.call(rules.build_road, seat, path)
    return table


def offered(table, kind):
    """The places or things that this kind of move may pick."""
    return {name.removeprefix(f"{kind}_") for name in table.legal if name.startswith(f"{kind}_")}
