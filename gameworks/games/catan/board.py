"""The island: how it is laid out, and where a seat may build."""

from gameworks.games.catan.state import Building, Corner, Harbour, Hex, Path, Resource, State
from gameworks.kit import NONE, Seat

TERRAIN = (
    *(Resource.LUMBER, Resource.WOOL, Resource.GRAIN) * 4,
    *(Resource.BRICK, Resource.ORE) * 3,
    NONE,
)
NUMBERS = (5, 2, 6, 3, 8, 10, 9, 12, 11, 4, 8, 10, 9, 4, 5, 6, 3, 11)
SPIRAL = (
    Hex.A5, Hex.A4, Hex.A3, Hex.B2, Hex.C1, Hex.D1, Hex.E1, Hex.E2, Hex.E3, Hex.D4, Hex.C5, Hex.B5,
    Hex.B4, Hex.B3, Hex.C2, Hex.D2, Hex.D3, Hex.C4, Hex.C3,
)  # fmt: skip
HARBOURS = (*range(len(Resource)), *(Harbour.ANY,) * 4)
HARBOUR_SITES = (
    Path.A5_N_TO_A5_NW, Path.B5_N_TO_B5_NE, Path.D4_N_TO_D4_NE,
    Path.E3_NE_TO_E3_SE, Path.E1_NE_TO_E2_SE, Path.D1_SE_TO_D1_S,
    Path.C1_S_TO_C1_SW, Path.B2_SW_TO_B2_NW, Path.A3_N_TO_A4_NW,
)  # fmt: skip


def lay_out(state: State) -> None:
    for tile, resource in enumerate(TERRAIN):
        state.terrain[tile] = resource
    state.chance.shuffle(state.terrain, len(Hex))
    laid = 0
    for tile in SPIRAL:
        if state.terrain[tile] == NONE:
            state.robber = tile
        else:
            state.number[tile] = NUMBERS[laid]
            laid += 1
    for corner in range(len(Corner)):
        state.harbour[corner] = NONE
    harbours = list(HARBOURS)
    state.chance.shuffle(harbours, len(harbours))
    for site, path in enumerate(HARBOUR_SITES):
        for corner in Path.ends(path):
            state.harbour[corner] = harbours[site]


def is_far_enough(state: State, corner: int) -> bool:
    """The distance rule: no building stands here, or next to here."""
    buildings = state.buildings
    return corner not in buildings and not any(c in buildings for c in Corner.neighbours(corner))


def has_road_to(state: State, seat: Seat, corner: int) -> bool:
    return any(state.roads.owner(path) == seat for path in Path.around(corner))


def settlement_sites(state: State, seat: Seat) -> list[int]:
    """At the end of one of its roads, and far enough from every building."""
    sites: list[int] = []
    for road in state.roads.places(seat):
        for corner in Path.ends(road):
            if is_far_enough(state, corner) and corner not in sites:
                sites.append(corner)
    return sites


def road_sites(state: State, seat: Seat) -> list[int]:
    """Next to its buildings, or on from its roads where no rival's building is in the way."""
    starts = state.buildings.places(seat)
    for road in state.roads.places(seat):
        for corner in Path.ends(road):
            if corner not in state.buildings:
                starts.append(corner)
    return [path for corner in starts for path in Path.around(corner) if path not in state.roads]


def yield_at(state: State, corner: int) -> int:
    return 2 if state.buildings.kind(corner) == Building.CITY else 1
