"""Dominion's set-up, turn and end, and its settings."""

import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.engine.game import components_of
from gameworks.games.dominion.supply import BASIC, FIRST_GAME, Card
from tests.games.dominion.scenario import moment, shopping


def supply(game, seed=0):
    table = gw.scenario(game, seed, stop_at_forced=True)
    return {card: copies for card, copies in table.supply.items() if copies}


def test_each_seat_draws_five_of_seven_coppers_and_three_estates():
    table = gw.scenario(gw.game("dominion", 3), stop_at_forced=True)
    for hand, deck in zip(table.hand, table.deck, strict=True):
        assert (len(hand), Counter(hand + deck)) == (5, {"copper": 7, "estate": 3})
    assert (table.asked, table.actions, table.buys, table.coins) == ((0, "play"), 1, 1, 0)


@pytest.mark.parametrize(("players", "victory", "curses"), [(2, 8, 10), (3, 12, 20), (4, 12, 30)])
def test_the_supply_and_the_components_follow_the_players(players, victory, curses):
    game = gw.game("dominion", players, {"kingdom": "Throne Room, gardens"})
    piles = {"copper": 60 - 7 * players, "silver": 40, "gold": 30, "curse": curses}
    piles |= dict.fromkeys(["estate", "duchy", "province", "gardens"], victory)
    assert supply(game) == piles | {"throne_room": 10}
    copies = {card.name: card.copies for card in components_of(game) if card.copies}
    assert copies == supply(game) | {"copper": 60, "estate": victory + 3 * players}


def test_the_first_game_is_the_default():
    kingdom = "cellar market merchant militia mine moat remodel smithy village workshop"
    assert {c for c in supply("dominion") if Card[c] not in BASIC} == set(kingdom.split())


def test_a_random_kingdom_is_ten_of_the_cards_that_have_copies():
    game = gw.game("dominion", 2, {"kingdom": "random", "cards.witch.copies": 0})
    drawn = [[card for card in supply(game, seed) if Card[card] not in BASIC] for seed in range(20)]
    assert set(map(len, drawn)) == {10}
    assert len({card for kingdom in drawn for card in kingdom} - {"witch"}) == 25


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"kingdom": "smithee"}, "smithy"),
        ({"kingdom": "gold"}, "in the supply already"),
        ({"kingdom": "moat, Moat"}, "in the supply already"),
        ({"kingdom": f"{FIRST_GAME}, witch"}, "has 11 cards"),
        ({"kingdom": []}, "kingdom"),
        ({"cards.province.copies": 1}, "no Province"),
        ({"cards.silver.copies": 181}, "391 cards.*390"),
    ],
)
def test_a_supply_that_cannot_be_played_is_refused(settings, complaint):
    with pytest.raises(gw.InputError, match=complaint):
        gw.game("dominion", 2, settings)


def test_a_seat_has_room_for_the_whole_of_the_largest_supply():
    table = gw.scenario(gw.game("dominion", 2, {"cards.silver.copies": 180}), stop_at_forced=True)
    every = [card for card, copies in table.supply.items() for _ in range(copies)]
    table.set(discard=[every + table.deck[0]], deck=[[]]).choose("pass", "pass")
    assert len(table.deck[0]) == 395


def test_each_action_card_spends_an_action():
    table = moment("village smithy smithy smithy").choose("village", "smithy", "smithy")
    assert (table.asked, table.hand[0]) == ((0, "buy"), ["smithy"])


def test_each_purchase_spends_a_buy_and_its_coins():
    table = shopping(8, buys=2).choose("gold")
    assert table.legal == ["copper", "estate", "curse", "pass"]
    assert (table.choose("copper").asked, table.supply["gold"]) == ((1, "play"), 29)
    assert (table.bought[0]["gold"], table.bought[1]["gold"]) == (1, 0)
    assert (table.actions, table.buys, table.coins) == (1, 1, 0)


def test_an_empty_pile_cannot_be_bought_from():
    assert "gold" not in shopping(8, supply={"gold": 0}).legal


def test_the_hand_and_the_cards_in_play_are_discarded_and_five_drawn():
    table = moment("festival copper estate", "gold " * 6).choose("festival", "pass", "pass")
    assert sorted(table.discard[0]) == ["copper", "estate", "festival"]
    assert (table.hand[0], table.in_play, table.turn) == (["gold"] * 5, [], 2)


def test_the_discards_are_shuffled_only_when_a_card_must_be_taken():
    assert moment("smithy", "estate " * 3, "duchy").choose("smithy").discard[0] == ["duchy"]
    table = moment("smithy", "estate", "duchy").choose("smithy")
    assert (table.hand[0], table.in_play) == (["estate", "duchy"], ["smithy"])


def test_who_sees_what():
    seen = moment("copper", "gold", "duchy", rivals=["silver estate / gold / curse"]).seen_by(0)
    assert [pile.unknown for pile in (*seen.hand, *seen.deck, *seen.discard)] == [0, 2, 1, 1, 0, 0]
    assert (seen.owned[1][Card.SILVER], len(seen.hand[1])) == (1, 2)


def test_the_game_ends_after_the_turn_that_takes_the_last_province():
    table = shopping(10, buys=2, supply={"province": 1}).choose("province")
    assert table.outcome is None
    assert (table.choose("estate").winners, table.score) == ([0], [7, 0])


@pytest.mark.parametrize(("empty", "outcome"), [(1, None), (2, "win")])
def test_or_that_empties_a_third_pile(empty, outcome):
    assert shopping(2, supply={"estate": 1}, empty_piles=empty).choose("estate").outcome == outcome


def test_level_points_go_to_the_fewest_turns_and_then_it_is_a_tie():
    assert shopping(8, rivals=["province"], supply={"province": 1}).choose("province").winners == [
        1
    ]
    table = moment("province", rivals=["gold gold gold"], supply={"province": 1})
    assert table.choose("pass", "pass", "pass", "province").outcome == "tie"


NEW_ROWS = """
import gameworks as gw
table = gw.scenario(gw.game("dominion", 2, {"kingdom": "bazaar, platinum, colony"}),
    stop_at_forced=True, hand=[["bazaar", "platinum", "platinum"]], deck=[["curse"]])
table.choose("bazaar")
print(table.actions, table.choose("pass").coins, end=" ")
print(table.choose("colony").score[0], table.supply["colony"])
table = gw.scenario(gw.game("sushi_go", 2), hand=[["eel", "eel"], ["eel", "egg"]])
print(table.choose("egg").score)
table = gw.scenario("love_letter", hand=[["baron", "bishop"], ["princess"]])
print(table.choose("baron").score)
"""


def test_a_new_row_of_a_sheet_needs_no_new_code(tmp_path):
    games = shutil.copytree(Path(gw.__file__).parent, tmp_path / "gameworks") / "games"
    for game, rows in {
        "dominion": "Bazaar,action,10,5,1,2,,1,\nPlatinum,treasure,12,9,,,,5,\n"
        "Colony,victory,12,11,,,,,10\n",
        "sushi_go": "Eel,8,7,2,,\n",
        "love_letter": "Bishop,9,1\n",
    }.items():
        header, others = (games / game / "cards.csv").read_text().split("\n", 1)
        (games / game / "cards.csv").write_text(f"{header}\n{rows}{others}")
    done = subprocess.run(
        [sys.executable, "-c", NEW_ROWS], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.splitlines() == ["2 11 13 7", "[7, 1]", "[1, 0]"], done.stderr
