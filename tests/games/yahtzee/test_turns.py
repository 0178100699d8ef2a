"""A scenario for each clause of Yahtzee's rules."""

import pytest

import gameworks as gw
from gameworks.games.yahtzee.rules import Box

pytestmark = pytest.mark.quick

UPPER, LOWER = list(Box)[:6], list(Box)[6:]


def scoring(dice, filled=(), players=2, settings=None, **fields):
    """Seat 0 has kept these five dice, and must fill a box."""
    game = gw.game("yahtzee", players, settings)
    card = [dict.fromkeys(filled, True)]
    table = gw.scenario(game, stop_at_forced=True, dice=dice, filled=card, **fields)
    return table.choose("keep_" + "_".join(map(str, sorted(dice))))


def test_a_turn_starts_with_a_roll_of_five_dice():
    table = gw.scenario("yahtzee", rolls=[6, 1, 3, 3, 2])
    assert (table.dice, table.asked) == ([1, 2, 3, 3, 6], (0, "keep"))


def test_any_of_the_dice_may_be_kept():
    kept = {name.removeprefix("keep_") for name in gw.scenario("yahtzee", dice=[2] * 4 + [5]).legal}
    twos = ["_".join("2" * count) for count in range(1, 5)]
    assert kept == {"nothing", "5", *twos, *(f"{each}_5" for each in twos)}


def test_a_box_is_filled_after_the_third_roll_and_a_kept_die_may_be_rolled_again():
    table = gw.scenario("yahtzee", dice=[1, 1, 2, 3, 4]).roll(5, 5, 5, 6, 6)
    assert table.choose("keep_1_1").dice == [1, 1, 5, 5, 5]
    assert table.choose("keep_5_5_5").dice == [5, 5, 5, 6, 6]
    assert table.asked == (0, "box")


def test_a_seat_may_stop_after_any_roll():
    assert scoring([1, 2, 3, 4, 5]).asked == (0, "box")
    table = gw.scenario("yahtzee", dice=[1, 2, 3, 4, 6]).roll(5)
    assert table.choose("keep_1_2_3_4", "keep_1_2_3_4_5").asked == (0, "box")


@pytest.mark.parametrize(
    ("dice", "box", "points"),
    [
        *(([face] * 3 + [face % 6 + 1] * 2, UPPER[face - 1], 3 * face) for face in range(1, 7)),
        ([2, 3, 4, 5, 6], "ones", 0),
        ([5, 5, 5, 2, 1], "three_of_a_kind", 18),
        ([5, 5, 5, 5, 1], "three_of_a_kind", 21),
        ([5, 5, 2, 2, 1], "three_of_a_kind", 0),
        ([2, 2, 2, 2, 5], "four_of_a_kind", 13),
        ([2, 2, 2, 5, 5], "four_of_a_kind", 0),
        ([3, 3, 3, 5, 5], "full_house", 25),
        ([3, 3, 4, 5, 5], "full_house", 0),
        ([3, 3, 3, 3, 3], "full_house", 0),
        ([1, 3, 4, 5, 6], "small_straight", 30),
        ([1, 2, 3, 4, 5], "small_straight", 30),
        ([1, 2, 3, 5, 6], "small_straight", 0),
        ([2, 3, 4, 5, 6], "large_straight", 40),
        ([1, 3, 4, 5, 6], "large_straight", 0),
        ([4, 4, 4, 4, 4], "yahtzee", 50),
        ([4, 4, 4, 4, 1], "yahtzee", 0),
        ([1, 2, 4, 6, 6], "chance", 19),
    ],
)
def test_what_each_box_gives(dice, box, points):
    assert scoring(dice).choose(box).score == [points, 0]


def test_a_box_is_filled_only_once():
    assert scoring([1, 1, 1, 2, 3], filled=LOWER).legal == UPPER


@pytest.mark.parametrize(("before", "points"), [(50, 12), (51, 47), (62, 47), (63, 12)])
def test_63_in_the_upper_boxes_give_35_once(before, points):
    assert scoring([4, 4, 4, 1, 2], upper_total=[before]).choose("fours").score[0] == points


def test_a_lower_box_does_not_count_towards_that_bonus():
    table = scoring([4, 4, 4, 1, 2], upper_total=[62]).choose("chance")
    assert (table.score[0], table.upper_total[0]) == (15, 62)


def test_a_first_yahtzee_may_go_anywhere_and_is_no_joker():
    table = scoring([4] * 5)
    assert table.legal == list(Box)
    assert table.choose("large_straight").score[0] == 0


@pytest.mark.parametrize(("first", "points"), [([2] * 5, 50 + 100 + 20), ([1, 2, 2, 2, 2], 20)])
def test_a_further_yahtzee_gives_100_only_if_the_first_gave_50(first, points):
    table = scoring(first, players=1).roll(4, 4, 4, 4, 4).choose("yahtzee")
    assert table.choose("keep_4_4_4_4_4", "fours").score == [points]


def test_a_joker_must_go_in_its_own_upper_box():
    assert scoring([4] * 5, filled=["yahtzee"]).legal == ["fours"]


@pytest.mark.parametrize(
    ("box", "points"),
    [
        ("three_of_a_kind", 20),
        ("four_of_a_kind", 20),
        ("full_house", 25),
        ("small_straight", 30),
        ("large_straight", 40),
        ("chance", 20),
    ],
)
def test_or_else_in_any_lower_box_for_its_full_points(box, points):
    table = scoring([4] * 5, filled=["yahtzee", "fours"])
    assert table.legal == [name for name in LOWER if name != "yahtzee"]
    assert table.choose(box).score[0] == points


def test_or_else_in_an_upper_box_for_nothing_but_the_bonus():
    table = scoring([4] * 5, filled=[*LOWER, "fours"], scored_yahtzee=[True])
    assert table.legal == ["ones", "twos", "threes", "fives", "sixes"]
    assert table.choose("ones").score[0] == 100


@pytest.mark.parametrize(("last", "winners"), [(6, [1]), (2, [0, 1]), (1, [0])])
def test_after_13_rounds_the_highest_total_wins_and_a_tie_is_shared(last, winners):
    table = gw.scenario(gw.game("yahtzee", 2, {"rolls": 1}), stop_at_forced=True)
    for turn in range(26):
        assert table.asked == (turn % 2, "box")
        table.set(dice=[1, 3, 4, 5, last if turn == 25 else 2] if turn > 23 else [1, 1, 2, 2, 3])
        table.choose(Box[turn // 2])
    assert table.winners == winners


def test_the_bonuses_are_settings():
    settings = {"upper_target": 20, "upper_bonus": 7, "yahtzee_bonus": 1000}
    table = scoring([4] * 5, ["yahtzee"], settings=settings, scored_yahtzee=[True])
    assert table.choose("fours").score[0] == 1027
