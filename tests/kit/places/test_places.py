"""Grids, tracks, maps, and the places that are made from them."""

import math
from pathlib import Path

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.kit import NONE
from tests.wording import mentions

pytestmark = pytest.mark.quick

TOWNS = (Path(__file__).parent / "towns.csv").read_text()
Town = kit.map("towns.csv", links="Roads", at=("X", "Y"), name="Town")


def names(kind, places):
    return [kind[place] for place in places]


def refusal(make):
    with pytest.raises(gw.InputError) as error:
        make()
    return str(error.value)


def test_a_grid_is_named_like_a_chessboard():
    cell = kit.grid(3, 2)
    assert list(cell) == ["a1", "b1", "c1", "a2", "b2", "c2"]
    assert (cell.at(2, 1), cell.column(cell.C2), cell.row(cell.C2)) == (cell.C2, 2, 1)
    assert {cell.at(3, 0), cell.at(-1, 1), cell.at(0, 2), cell.at(0, -1)} == {NONE}
    assert cell._geometry.centres[cell.A1] == (0, 1)
    assert names(cell, cell.neighbours(cell.B1)) == ["a1", "c1", "b2"]
    assert len(kit.grid(3, 2, diagonals=True).neighbours(cell.B1)) == 5


def test_distances_follow_the_known_formulas():
    squares, kings, hexes = kit.grid(5, 4), kit.grid(5, 4, diagonals=True), kit.hexes(radius=3)
    for cells, formula in (
        (squares, lambda c, r: abs(c) + abs(r)),
        (kings, lambda c, r: max(abs(c), abs(r))),
        (hexes, lambda c, r: max(abs(c), abs(r), abs(c + r))),
    ):
        for one in range(len(cells)):
            for other in range(len(cells)):
                apart = cells.column(one) - cells.column(other), cells.row(one) - cells.row(other)
                assert cells.distance(one, other) == formula(*apart)


@pytest.mark.parametrize(
    ("cells", "counts"),
    [
        (kit.hexes(radius=0), (1, 6, 6)),
        (kit.hexes(radius=2), (19, 54, 72)),
        (kit.hexes(11, 11), (121, 286, 406)),
        (kit.grid(8, 8), (64, 81, 144)),
    ],
)
def test_cells_corners_and_sides_fit_together(cells, counts):
    corner = kit.corners(cells)
    side, centres = kit.edges(corner), cells._geometry.centres
    assert (len(cells), len(corner), len(side)) == counts
    assert len(set(corner)) == len(corner) and len(set(side)) == len(side)
    for cell in range(len(cells)):
        for other in cells.neighbours(cell):
            assert math.dist(centres[cell], centres[other]) == pytest.approx(1)
            one, two = set(corner.around(cell)) & set(corner.around(other))
            assert sorted(side.ends(side.between(one, two))) == sorted((one, two))
        assert all(cell in corner.cells(each) for each in corner.around(cell))
    for edge in range(len(side)):
        touching = {other for end in side.ends(edge) for other in side.around(end)}
        assert set(side.neighbours(edge)) == touching - {edge}


def test_a_track_stops_at_its_ends_unless_it_is_a_loop():
    line, loop = kit.track(25), kit.track(25, loop=True)
    assert [line.ahead(23, steps) for steps in (1, 5, -30)] == [24, 24, 0]
    assert [loop.ahead(23, steps) for steps in (1, 5, -30)] == [24, 3, 18]
    assert (line.distance(0, 24), loop.distance(0, 24)) == (24, 1)
    assert len(set(line._geometry.centres)) == len(set(loop._geometry.centres)) == 25


def test_a_map_has_the_links_and_regions_of_its_sheet():
    road, region = kit.edges(Town), kit.regions(Town, "Region")
    assert names(Town, Town.neighbours(Town.OLD_MILL)) == ["ashford", "brill", "dale"]
    assert (Town.distance(Town.BRILL, Town.DALE), Town.distance(Town.BRILL, Town.ISLE)) == (2, NONE)
    assert Town._geometry.centres[Town.DALE] == (0.5, 2)
    assert road[road.between(Town.DALE, Town.OLD_MILL)] == "old_mill_to_dale"
    assert road.between(Town.DALE, Town.BRILL) == NONE
    assert names(Town, region.places(region.SOUTH)) == ["old_mill", "dale"]
    assert [region.of(town) for town in range(5)] == [0, 0, 1, 1, NONE]
    assert list(region.neighbours(region.NORTH)) == [region.SOUTH]


def test_what_is_reachable_is_listed_nearest_first():
    assert names(Town, Town.reachable(Town.DALE)) == ["old_mill", "ashford", "brill"]
    assert names(Town, Town.reachable(Town.DALE, 1)) == ["old_mill"]
    assert names(Town, Town.reachable(Town.BRILL, avoiding=[Town.OLD_MILL])) == ["ashford"]
    assert Town.reachable(Town.DALE, 0) == Town.reachable(Town.ISLE) == []


@pytest.mark.parametrize("links", [None, "Roads"])
def test_a_map_with_no_coordinates_is_still_drawn_apart(links):
    centres = kit.map("towns.csv", links=links)._geometry.centres
    apart = [math.dist(one, other) for one in centres for other in centres if one is not other]
    assert min(apart) == pytest.approx(1)


def edited(tmp_path, old, new, **arguments):
    assert old in TOWNS
    (tmp_path / "towns.csv").write_text(TOWNS.replace(old, new, 1))
    return kit.map(tmp_path / "towns.csv", **{"links": "Roads", "at": ("X", "Y")} | arguments)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Dale,Old Mill", "Dale,Old Mil", "row 5, column B ... link to nowhere ... Old Mill"),
        (
            "Isle,,",
            "Isle,Dale,",
            "row 6, column B ... one-way ... Add Isle to cell B5 ... both_ways",
        ),
        ("Isle,,", "Isle,Isle,", "row 6, column B ... to itself"),
        ("Dale,Old Mill", "Dale,Old Mill; old mill", "row 5, column B ... Old Mill twice"),
        ("Isle,,", "brill,,", "row 6, column A ... row 3 ... Rename one, or ... kit.map"),
        ("40,40", "10,40", "row 6, column C ... Isle where Dale is"),
        ("40,40", ",40", "row 6, column C ... not a number"),
        ("40,40", "far,40", "row 6, column C ... not a number"),
        ("Roads", "Road", "links ... Road"),
    ],
)
def test_a_fault_in_a_map_is_given_with_its_cell(tmp_path, old, new, words):
    message = refusal(lambda: edited(tmp_path, old, new))
    assert mentions(message, words), message


def test_each_link_may_be_listed_once(tmp_path):
    town = edited(tmp_path, "Isle,,", "Isle,Dale,", both_ways=True)
    assert list(town.neighbours(town.DALE)) == [town.OLD_MILL, town.ISLE]


def test_a_name_may_hold_a_comma(tmp_path):
    rows = 'Name,To\n"Paris, Texas",\nParis,\nDover,"Paris, Texas, Paris"\n'
    (tmp_path / "cities.csv").write_text(rows)
    city = kit.map(tmp_path / "cities.csv", links="To", both_ways=True)
    assert names(city, city.neighbours(city.DOVER)) == ["paris_texas", "paris"]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: kit.grid(50, 50), "2,500 places ... 2,000"),
        (lambda: kit.grid(0, 5), "0 places"),
        (lambda: kit.track(2.5), "whole number"),
        (lambda: kit.hexes(2), "radius=2"),
        (lambda: kit.corners(Town), "no corners"),
        (lambda: kit.edges(kit.Names), "takes places"),
        (lambda: kit.regions(kit.grid(2, 2), "Region"), "kit.map"),
        (lambda: kit.map("towns.csv", at="XY"), "two headings"),
        (lambda: Town.neighbours(NONE), "no place ... NONE"),
        (lambda: Town.distance(0, 5), "no place"),
    ],
)
def test_a_wrong_argument_gets_its_fix(make, words):
    assert mentions(refusal(make), words)


def test_a_misspelt_function_is_suggested():
    with pytest.raises(AttributeError, match="neighbours"):
        Town.neighbors(0)
