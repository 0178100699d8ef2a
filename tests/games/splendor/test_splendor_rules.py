"""A scenario for each clause of the rules, and for each ruling."""

from collections import Counter

import pytest

import gameworks as gw
from gameworks.games.splendor.bots import greedy
from gameworks.games.splendor.gems import Gem
from gameworks.games.splendor.rules import Card
from gameworks.kit import cost
from tests.games.tables import choice_of

pytestmark = pytest.mark.quick

GAMES = {players: gw.game("splendor", players) for players in (2, 3, 4)}
CELLS, NOBLES = GAMES[2].settings.cards, GAMES[2].settings.nobles
COLOURS = ["white", "blue", "green", "red", "black"]
PRICES = [[33, 33, 33, 33, 33], [41, 41, 41, 41, 41], [43, 43, 43, 43, 43]]
"""By level and colour: the sum of all costs in the list of the solver splendimax."""


def card_costing(price):
    (number,) = (n for n in range(len(Card)) if CELLS[n].cost == cost(Gem, price))
    return Card[number]


CHEAP = card_costing("2 red, 1 black")  # level 1, no points, a white bonus
DEAR = card_costing("4 green")  # level 1, 1 point, a white bonus
OTHER = card_costing("3 black")


def moment(players=2, **fields):
    """Seat 0 is to move, in the first round."""
    return gw.scenario(GAMES[players], 1, **{"rows": [[CHEAP, DEAR, OTHER], [], []], **fields})


def moves(table, kind):
    return [name.removeprefix(kind) for name in table.legal if name.startswith(kind)]


def test_the_cards_have_the_published_totals():
    by_level = [[row for row in CELLS if row.level == level] for level in range(3)]
    assert [len(rows) for rows in by_level] == [40, 30, 20]
    assert [Counter(row.points for row in rows) for rows in by_level] == [
        {0: 35, 1: 5},
        {1: 10, 2: 15, 3: 5},
        {3: 5, 4: 10, 5: 5},
    ]
    for rows, price in zip(by_level, PRICES, strict=True):
        assert Counter(row.bonus for row in rows) == dict.fromkeys(range(5), len(rows) // 5)
        assert [sum(row.cost[gem] for row in rows) for gem in range(6)] == [*price, 0]


def test_the_nobles_want_neighbouring_colours():
    def round_the_ring(amounts):
        return {(*amounts[shift:], *amounts[:shift], 0) for shift in range(5)}

    assert [row.points for row in NOBLES] == [3] * 10
    wanted = round_the_ring((4, 4, 0, 0, 0)) | round_the_ring((3, 3, 3, 0, 0))
    assert {row.wants for row in NOBLES} == wanted


@pytest.mark.parametrize(("players", "gems"), [(2, 4), (3, 5), (4, 7)])
def test_the_set_up(players, gems):
    table = gw.scenario(GAMES[players])
    assert table.bank == dict.fromkeys(COLOURS, gems) | {"gold": 5}
    assert [len(deck) for deck in table.decks.values()] == [36, 26, 16]
    for level, row in enumerate(table.rows.values()):
        assert [CELLS[Card[card]].level for card in row] == [level] * 4
    assert len(set(table.waiting)) == players + 1


def test_three_different_gems_are_taken():
    table = moment()
    assert len(moves(table, "take_")) == 10 + 5
    table.choose("take_white_green_black")
    assert table.gems[0] == {"white": 1, "green": 1, "black": 1}
    assert (table.bank["white"], table.bank["blue"], table.asked) == (3, 4, (1, "turn"))


@pytest.mark.parametrize(
    ("bank", "mixes"),
    [
        ("white, blue, red, 5 gold", ["white_blue_red"]),
        ("3 white, red, 5 gold", ["white_red"]),
        ("3 red", ["red"]),
        ("5 gold", []),
    ],
)
def test_fewer_are_taken_only_if_the_bank_has_fewer_colours(bank, mixes):
    assert moves(moment(bank=bank), "take_") == mixes


def test_two_of_a_colour_need_four_in_the_bank():
    table = moment(bank="4 white, 3 blue, 5 gold")
    assert moves(table, "take_two_") == ["white"]
    assert table.choose("take_two_white").gems[0] == {"white": 2}


def test_a_face_up_card_is_reserved_with_a_gold_and_replaced():
    table = moment(rows=[[CHEAP, DEAR], [], []], decks=[[OTHER], [], []])
    table.choose(f"reserve_{CHEAP}")
    assert (table.reserved[0], table.gems[0], table.bank["gold"]) == ([CHEAP], {"gold": 1}, 4)
    assert table.rows["level_1"] == [OTHER, DEAR]
    assert Card[CHEAP] in table.seen_by(1).reserved[0]


def test_a_card_that_is_reserved_from_a_deck_is_secret():
    table = moment()
    top = table.decks["level_2"][-1]
    table.choose("reserve_from_level_2")
    assert (table.reserved[0], table.gems[0]) == ([top], {"gold": 1})
    assert Card[top] in table.seen_by(0).reserved[0]
    assert table.seen_by(1).reserved[0].unknown == 1


def test_nothing_is_reserved_from_an_empty_deck():
    assert moves(moment(decks={"level_2": []}), "reserve_from_") == ["level_1", "level_3"]


def test_a_card_may_be_reserved_when_no_gold_is_left():
    table = moment(bank="white").choose(f"reserve_{DEAR}")
    assert (table.reserved[0], table.gems[0]) == ([DEAR], {})


def test_no_more_than_three_cards_are_reserved():
    assert moves(moment(reserved=[[DEAR] * 2]), "reserve_")
    assert not moves(moment(reserved=[[DEAR] * 3]), "reserve_")


def test_a_card_is_paid_for_and_gives_its_bonus_and_points():
    table = moment(gems=["5 green, 2 red"], bank="white", decks=[[], [], []])
    assert moves(table, "buy_") == [DEAR]
    table.choose(f"buy_{DEAR}")
    assert (table.gems[0], table.bank) == ({"green": 1, "red": 2}, {"white": 1, "green": 4})
    assert (table.bonuses[0], table.score, table.bought) == ({"white": 1}, [1, 0], [1, 0])
    assert table.rows["level_1"] == [CHEAP, OTHER]


def test_bonuses_come_off_the_cost_and_are_kept():
    table = moment(gems=["3 green"], bonuses=["3 green, 5 red, 1 black"]).choose(f"buy_{DEAR}")
    assert (table.gems[0], table.bonuses[0]["green"]) == ({"green": 2}, 3)
    assert CHEAP in moves(moment(bonuses=["5 red, 1 black"]), "buy_")


def test_gold_is_spent_for_just_the_gems_that_are_lacking():
    assert not moves(moment(gems=["red, gold"]), "buy_")
    table = moment(gems=["red, 3 gold"], bank="white").choose(f"buy_{CHEAP}")
    assert (table.gems[0], table.bank) == ({"gold": 1}, {"white": 1, "red": 1, "gold": 2})


def test_a_seat_buys_its_own_reserved_card_and_no_other():
    table = moment(rows=[[], [], []], reserved=[[DEAR], [CHEAP]], gems=["4 gold"])
    assert moves(table, "buy_") == [f"reserved_{DEAR}"]
    table.choose(f"buy_reserved_{DEAR}")
    assert (table.reserved, table.score) == ([[], [CHEAP]], [1, 0])


def test_gems_above_ten_are_returned_and_gold_counts():
    table = moment(gems=["4 white, 3 blue, 2 gold"], bank="green, red, black")
    table.choose("take_green_red_black")
    assert table.asked == (0, "give_back")
    table.choose("red", "gold")
    assert (sum(table.gems[0].values()), table.bank) == (10, {"red": 1, "gold": 1})
    assert table.asked == (1, "turn")


def test_ten_gems_may_be_kept():
    assert moment(gems=["7 white"]).choose("take_green_red_black").asked == (1, "turn")


def test_a_noble_visits_for_bonuses_and_not_for_gems():
    table = moment(waiting=["noble_1"], bonuses=["3 white, 4 blue"], gems=["4 white, 4 green"])
    table.choose("take_two_red", "take_two_black")
    assert (table.waiting, table.score) == (["noble_1"], [0, 0])
    table.choose(f"buy_{DEAR}")
    assert (table.waiting, table.score) == ([], [1 + 3, 0])
    assert table.bonuses[0] == {"white": 4, "blue": 4}


def test_one_noble_visits_in_a_turn_and_the_seat_chooses():
    table = moment(waiting=["noble_1", "noble_2", "noble_3"], bonuses=["4 white, 4 blue, 4 green"])
    assert table.choose("take_two_red").legal == ["noble_1", "noble_2"]
    assert (table.choose("noble_2").score, table.asked) == ([3, 0], (1, "turn"))
    assert table.choose("take_two_black", "take_two_white").score == [6, 0]


def test_the_round_is_finished_after_fifteen_points():
    table = moment(3, score=[0, 14, 0], gems=["", "4 green"])
    table.choose("take_two_red", f"buy_{DEAR}")
    assert table.asked == (2, "turn")
    assert table.choose("take_two_black").winners == [1]


def test_fourteen_points_do_not_end_the_game():
    assert moment(score=[14, 14]).choose("take_two_red", "take_two_black").asked == (0, "turn")


@pytest.mark.parametrize(
    ("score", "bought", "winners"),
    [([15, 16], [5, 9], [1]), ([15, 15], [9, 8], [1]), ([15, 15], [8, 8], [0, 1])],
)
def test_the_most_points_win_and_then_the_fewest_cards(score, bought, winners):
    table = moment(score=score, bought=bought).choose("take_two_red", "take_two_black")
    assert table.winners == winners


def test_a_seat_passes_only_if_it_has_no_move():
    assert "pass" not in moment().legal
    assert moment(bank="", reserved=[[DEAR] * 3]).asked == (1, "turn")


def test_the_game_ends_when_every_seat_must_pass():
    table = moment(bank="", reserved=[[DEAR] * 3] * 2, score=[2, 1])
    assert (table.winners, table.turn) == ([0], 2)


def test_a_card_whose_effect_is_skipped_gives_nothing():
    game = gw.game("splendor", settings={"muted": [DEAR]})
    table = gw.scenario(game, rows=[[DEAR]], gems=["4 green"]).choose(f"buy_{DEAR}")
    assert (table.score, table.bonuses[0], table.gems[0]) == ([0, 0], {}, {})


def test_greedy_buys_the_most_points_or_else_takes_what_it_lacks():
    assert choice_of(greedy, moment(gems=["4 gold"])) == f"buy_{DEAR}"
    assert choice_of(greedy, moment(gems=["2 green"])) == "take_two_green"
