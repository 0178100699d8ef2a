"""A scenario for each clause of Catan's rules."""

from collections import Counter

import pytest

import gameworks as gw
from gameworks.games.catan import board
from gameworks.games.catan.state import Corner, Hex, Path
from tests.games.catan.table import corner, moment, offered, paths, pave, ring, settle

pytestmark = pytest.mark.quick

ROAD, SETTLEMENT = "1 lumber, 1 brick", "1 lumber, 1 brick, 1 wool, 1 grain"
CITY, CARD = "3 ore, 2 grain", "1 ore, 1 wool, 1 grain"


def road(*corners):
    return f"road_{Path[paths(*corners)[0]]}"


def at(kind, name):
    return f"{kind}_{Corner[corner(name)]}"


def rolled(table, total):
    return table.set(has_rolled=False).roll(total // 2, total - total // 2).choose("roll")


def next_round(table):
    """Every seat ends its turn, with rolls that give nothing, until seat 0 is to roll."""
    for _ in range(3):
        table.choose("end").roll(1, 1).choose("roll")
    return table.choose("end")


# Set-up


@pytest.mark.parametrize("seed", range(3))
def test_the_island_has_the_tiles_numbers_and_harbours_of_the_box(seed):
    table = gw.scenario("catan", seed)
    terrain = {"lumber": 4, "wool": 4, "grain": 4, "brick": 3, "ore": 3, None: 1}
    assert Counter(table.terrain.values()) == terrain and table.terrain[table.robber] is None
    assert sorted(table.number.values()) == [0, 2, *sorted([3, 4, 5, 6, 8, 9, 10, 11] * 2), 12]
    red = [Hex[tile] for tile, number in table.number.items() if number in (6, 8)]
    assert all(Hex.distance(one, other) != 1 for one in red for other in red)
    harbours = Counter(filter(None, table.harbour.values()))
    assert harbours == {"any": 8, "lumber": 2, "brick": 2, "wool": 2, "grain": 2, "ore": 2}
    assert all(len(Corner.cells(Corner[c])) < 3 for c, kind in table.harbour.items() if kind)
    assert Counter(table.deck) == {
        "knight": 14, "victory_point": 5, "road_building": 2, "year_of_plenty": 2, "monopoly": 2
    }  # fmt: skip
    assert set(table.bank.values()) == {19}


def test_the_numbers_are_laid_in_a_spiral():
    assert sorted(board.SPIRAL) == list(range(19))
    assert set(map(Hex.distance, board.SPIRAL, board.SPIRAL[1:])) == {1}


@pytest.mark.parametrize("order", [[0, 1, 2, 2, 1, 0], [0, 1, 2, 3, 3, 2, 1, 0]])
def test_seats_found_two_settlements_there_and_back_and_the_second_pays(order):
    table = gw.scenario(gw.game("catan", len(order) // 2), stop_at_forced=True)
    for turn, seat in enumerate(order):
        assert table.asked == (seat, "place") and not table.hand[seat]
        name = sorted(offered(table, "settlement"))[5]
        table.choose(f"settlement_{name}")
        assert offered(table, "road") == {Path[path] for path in Path.around(Corner[name])}
        tiles = Counter(filter(None, (table.terrain[Hex[t]] for t in Corner.cells(Corner[name]))))
        assert table.hand[seat] == (tiles if 2 * turn >= len(order) else {})
        table.choose(table.legal[0])
    assert (table.asked, table.legal, set(table.score)) == ((0, "turn"), ["roll"], {2})


def test_the_distance_rule_holds_in_the_set_up():
    table = gw.scenario("catan").choose(at("settlement", "c3 n"), road("c3 n", "c3 ne"))
    closed = set(Corner) - offered(table, "settlement")
    assert closed == {Corner[corner(name)] for name in ("c3 n", "c3 ne", "c3 nw", "c4 nw")}


# Production


def forest(**fields):
    table = moment(terrain={"c3": "lumber", "d3": "ore"}, number={"c3": 8, "d3": 8}, **fields)
    return settle(settle(table, 1, "c3 ne"), 2, "c3 sw", city=True)


def test_a_roll_pays_one_for_a_settlement_and_two_for_a_city():
    table = rolled(forest(), 8)
    assert table.hand == [{}, {"lumber": 1, "ore": 1}, {"lumber": 2}, {}]
    assert (table.bank["lumber"], rolled(forest(), 9).hand) == (16, [{}] * 4)


def test_the_robbers_hex_gives_nothing():
    assert rolled(forest(robber="c3"), 8).hand == [{}, {"ore": 1}, {}, {}]


def test_a_bank_that_is_short_of_a_resource_pays_nobody_that_one():
    assert rolled(forest(bank="2 lumber, 5 ore"), 8).hand == [{}, {"ore": 1}, {}, {}]
    assert rolled(forest(bank="3 lumber"), 8).hand == [{}, {"lumber": 1}, {"lumber": 2}, {}]


def test_a_seat_that_alone_is_owed_a_resource_gets_what_is_left():
    table = moment(terrain={"c3": "wool"}, number={"c3": 8}, bank="1 wool")
    assert rolled(settle(table, 2, "c3 n", city=True), 8).hand[2] == {"wool": 1}


# The robber


def test_on_a_seven_each_seat_with_more_than_seven_discards_half_rounded_down():
    table = rolled(moment(hand=["7 ore", "5 wool, 4 ore", {}, "8 brick"]), 7)
    assert table.asked == (1, "discard")
    table.choose("wool", "ore", "ore", "ore", "pass", *["brick"] * 4, "pass")
    assert table.hand == [{"ore": 7}, {"wool": 4, "ore": 1}, {}, {"brick": 4}]
    assert (table.asked, table.bank["ore"]) == ((0, "robber"), 22)


def test_with_the_setting_the_discards_are_random():
    table = rolled(moment({"discards": "random"}, hand={1: "5 wool, 4 ore"}), 7)
    assert (table.asked, sum(table.hand[1].values())) == ((0, "robber"), 5)


def test_the_robber_must_move_and_robs_a_neighbour_with_cards():
    table = moment(hand=["1 brick", "1 ore", {}, "1 wool"])
    for seat, name in enumerate(["c3 n", "c3 se", "c3 sw", "e1 s"]):
        settle(table, seat, name)
    assert set(rolled(table, 7).legal) == set(Hex) - {"a5"}
    assert table.choose("c3").legal == ["seat_1"]
    assert table.choose("seat_1").hand[:2] == [{"brick": 1, "ore": 1}, {}]


def test_only_the_two_seats_learn_what_was_stolen():
    table = settle(moment(hand={1: "1 ore, 1 wool"}), 1, "c3 n")
    rolled(table, 7).choose("c3", "seat_1")
    assert [table.seen_by(seat).hand[0].unknown for seat in range(4)] == [0, 0, 1, 1]


# Trade


def test_nothing_is_built_or_traded_before_the_roll():
    table = settle(moment(hand=["5 lumber, 5 brick, 5 ore, 5 grain, 5 wool"]), 0, "c3 n")
    assert table.set(has_rolled=False).legal == ["roll"]


@pytest.mark.parametrize(("harbour", "rate"), [(None, 4), ("any", 3), ("wool", 2), ("ore", 4)])
def test_the_bank_asks_four_and_a_harbour_three_or_two(harbour, rate):
    table = settle(moment(harbour={corner("a3 nw"): harbour}), 0, "a3 nw")
    assert not offered(table.set(hand=[{"wool": rate - 1}]), "trade")
    assert offered(table.set(hand=[{"wool": rate}]), "trade") == {"lumber", "brick", "grain", "ore"}
    assert table.choose("trade_grain", "wool").hand[0] == {"grain": 1}
    assert (table.bank["wool"], table.bank["grain"], table.rate[1]["wool"]) == (19 + rate, 18, 4)


def test_the_better_of_two_harbours_counts():
    table = moment(harbour={corner("a3 nw"): "wool", corner("e1 s"): "any"})
    assert list(settle(table, 0, "a3 nw", "e1 s").rate[0].values()) == [3, 3, 2, 3, 3]


def test_the_bank_trades_only_what_it_has():
    assert offered(moment(hand=["4 wool"], bank="1 ore, 1 wool"), "trade") == {"ore"}


# Building


def test_a_road_costs_lumber_and_brick_and_joins_ones_own_pieces():
    table = pave(settle(moment(hand=[ROAD]), 0, "c3 n"), 0, "c3 n", "c3 ne")
    pave(table, 1, "c3 n", "c3 nw")
    free = [("c3 n", "c4 nw"), ("c3 ne", "c3 se"), ("c3 ne", "d3 n")]
    assert {f"road_{name}" for name in offered(table, "road")} == {road(*ends) for ends in free}
    assert (table.choose(road(*free[1])).hand[0], table.legal) == ({}, ["end"])


def test_a_road_does_not_go_on_past_a_rivals_building():
    table = settle(pave(moment(hand=[ROAD]), 0, "c3 n", "c3 ne"), 1, "c3 ne")
    assert road("c3 n", "c3 nw") in table.legal and road("c3 ne", "c3 se") not in table.legal


def test_a_settlement_needs_a_road_and_no_building_next_to_it():
    table = pave(settle(moment(hand=[SETTLEMENT]), 0, "c3 n"), 0, *ring("c3")[:4])
    assert offered(table, "settlement") == {Corner[corner("c3 se")], Corner[corner("c3 s")]}
    assert offered(settle(table, 1, "c3 sw"), "settlement") == {Corner[corner("c3 se")]}
    assert (table.choose(at("settlement", "c3 se")).hand[0], table.score[0]) == ({}, 2)


def test_a_city_replaces_ones_own_settlement_which_returns_to_the_supply():
    table = settle(settle(moment(hand=[CITY]), 0, "c3 n"), 1, "c3 s")
    assert table.legal == [at("city", "c3 n"), "end"]
    table.choose(at("city", "c3 n"))
    assert (table.hand[0], table.score[0], list(table.buildings[0])) == ({}, 2, ["city"])
    assert [table.state.buildings.left(0, kind) for kind in range(2)] == [5, 3]


@pytest.mark.parametrize(
    ("kind", "supply", "count"),
    [
        ("road", "roads_supply", 15),
        ("settlement", "buildings_settlement_supply", 5),
        ("city", "buildings_city_supply", 4),
    ],
)
def test_pieces_run_out(kind, supply, count):
    table = moment(hand=["3 lumber, 3 brick, 3 wool, 3 grain, 3 ore"])
    pave(settle(table, 0, "c3 n"), 0, *ring("c3")[:3])
    assert offered(table, kind) and table.game.settings.flat()[supply] == count
    pieces = table.state.roads if kind == "road" else table.state.buildings
    number = int(kind == "city")
    pieces.add_to_supply(0, -pieces.left(0, number), number)
    assert not offered(table, kind)


# Development cards


def test_a_card_is_bought_in_secret_and_played_in_a_later_turn():
    table = moment(hand=[CARD], deck=["monopoly", "knight"]).choose("buy")
    assert (table.hand[0], table.bought[0], table.legal) == ({}, ["knight"], ["end"])
    assert table.seen_by(1).bought[0].unknown == 1
    assert next_round(table).legal == ["roll", "play_knight"]


def test_no_card_is_sold_from_an_empty_deck():
    assert "buy" not in moment(hand=[CARD], deck=[]).legal


def test_one_card_is_played_in_a_turn_and_a_victory_point_never():
    table = moment(held=[["monopoly", "monopoly", "victory_point"]])
    assert table.choose("play_monopoly", "ore").legal == ["end"]
    assert offered(next_round(table), "play") == {"monopoly"}


def test_a_knight_moves_the_robber_and_nobody_discards():
    table = settle(moment(held=[["knight"]], hand={1: "9 ore"}, has_rolled=False), 1, "c3 n")
    table.choose("play_knight", "c3", "seat_1")
    assert (table.hand[:2], table.knights[0], table.legal) == (
        [{"ore": 1}, {"ore": 8}],
        1,
        ["roll"],
    )


def test_road_building_gives_two_free_roads_or_as_many_as_are_left():
    for left, moves in (5, 2), (1, 1):
        table = settle(moment(held=[["road_building"]]), 0, "c3 n")
        table.state.roads.add_to_supply(0, left - 15)
        table.choose("play_road_building", *[road("c3 n", "c3 ne"), road("c3 ne", "c3 se")][:moves])
        assert (len(table.roads[0]), table.asked) == (moves, (0, "turn"))
    assert "play_road_building" not in table.set(held=[["road_building"]], has_played=False).legal


def test_year_of_plenty_takes_two_resources_that_the_bank_has():
    table = moment(held=[["year_of_plenty"]], bank="1 ore, 3 wool").choose("play_year_of_plenty")
    assert table.choose("ore").legal == ["wool"]
    assert table.choose("wool").hand[0] == {"wool": 1, "ore": 1}


def test_monopoly_takes_all_of_one_resource():
    table = moment(held=[["monopoly"]], hand=["1 ore", "2 ore, 1 wool", {}, "3 ore"])
    assert table.choose("play_monopoly", "ore").hand == [{"ore": 6}, {"wool": 1}, {}, {}]


@pytest.mark.parametrize(
    ("knights", "before", "after"),
    [([1, 0], None, None), ([2, 0], None, 0), ([2, 3], 1, 1), ([3, 3], 1, 0)],
)
def test_the_largest_army_needs_three_knights_and_more_than_its_holder(knights, before, after):
    points = [[2 * (seat == holder) for seat in range(4)] for holder in (before, after)]
    table = moment(held=[["knight"]], knights=knights, largest_army=before, score=points[0])
    assert (table.choose("play_knight").largest_army, table.score) == (after, points[1])


# The longest road


def test_the_longest_road_needs_five_in_a_row_and_branches_do_not_count():
    table = pave(pave(moment(), 0, *ring("c3")[:5]), 0, "c3 se", "d3 s")
    assert (table.road_length[0], table.longest_road) == (4, None)
    assert (pave(table, 0, *ring("c3")[4:6]).longest_road, table.score[0]) == (0, 2)
    assert pave(table, 0, *ring("c3")[5:]).road_length[0] == 7


def test_it_passes_only_to_a_longer_road():
    table = pave(pave(moment(), 0, *ring("a5")[:6]), 1, *ring("e1")[:6])
    assert table.longest_road == 0
    assert (pave(table, 1, *ring("e1")[5:]).longest_road, table.score) == (1, [0, 2, 0, 0])


@pytest.mark.parametrize(
    ("rivals", "broken_at", "holder"),
    [([], "c3 s", None), (["a5"], "c3 s", 1), (["a5", "e1"], "c3 s", None), (["a5"], "c3 nw", 0)],
    ids=["too short", "passes on", "others tie", "still ties"],
)
def test_a_rivals_settlement_breaks_a_road(rivals, broken_at, holder):
    table = pave(moment(), 0, *ring("c3")[:6], "b3 n")
    for seat, tile in enumerate(rivals, 1):
        pave(table, seat, *ring(tile)[:6])
    assert settle(table, 3, broken_at).longest_road == holder
    assert table.score == [2 * (seat == holder) for seat in range(3)] + [1]


def test_ones_own_settlement_breaks_none():
    assert settle(pave(moment(), 0, *ring("c3")[:6]), 0, "c3 s").road_length[0] == 5


# The end


def test_ten_points_win_at_once():
    table = settle(moment(hand=[CITY], score=[8]), 0, "c3 n")
    assert (table.outcome, table.choose(at("city", "c3 n")).winners) == (None, [0])


def test_victory_point_cards_are_secret_and_count_even_when_just_bought():
    held = [["victory_point"], ["victory_point"]]
    table = moment(hand=[CARD], score=[8], held=held, deck=["victory_point"])
    assert list(table.seen_by(1).score) == [8, 0, 0, 0]
    assert (table.choose("buy").winners, table.score) == ([0], [10, 1, 0, 0])


def test_a_seat_wins_only_in_its_own_turn():
    table = moment(score=[0, 0, 10]).choose("end")
    assert table.roll(1, 1).choose("roll").outcome is None
    assert table.choose("end").winners == [2]


def test_a_price_is_a_setting():
    table = settle(moment({"prices.city.cost.ore": 1}, hand=["1 ore, 2 grain"]), 0, "c3 n")
    assert table.choose(at("city", "c3 n")).hand[0] == {}
