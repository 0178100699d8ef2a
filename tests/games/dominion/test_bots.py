"""The reference bots' lists."""

import pytest

from gameworks.games.dominion.bots import big_money, big_money_ultimate, smithy, witch
from tests.games.dominion.scenario import moment, shopping
from tests.games.tables import choice_of

RICH = "gold " * 7


@pytest.mark.parametrize(
    ("bot", "coins", "left", "owned", "purchase"),
    [
        (big_money, 8, 8, "", "province"),
        (big_money, 7, 2, "", "gold"),
        (big_money, 5, 2, "", "silver"),
        (big_money, 2, 2, "", "pass"),
        (big_money_ultimate, 8, 8, "gold " * 6 + "copper", "province"),
        (big_money_ultimate, 8, 8, "gold " * 6, "gold"),
        (big_money_ultimate, 6, 4, RICH, "duchy"),
        (big_money_ultimate, 6, 5, RICH, "gold"),
        (big_money_ultimate, 4, 2, RICH, "estate"),
        (big_money_ultimate, 4, 3, RICH, "silver"),
        (big_money_ultimate, 5, 6, RICH, "duchy"),
        (big_money_ultimate, 5, 7, RICH, "silver"),
        (smithy, 8, 8, "silver " * 8, "province"),
        (smithy, 8, 8, "gold " * 5, "gold"),
        (smithy, 5, 6, RICH, "duchy"),
        (smithy, 4, 8, "copper", "smithy"),
        (smithy, 4, 8, "smithy" + " copper" * 11, "silver"),
        (smithy, 4, 8, "smithy" + " copper" * 12, "smithy"),
        (witch, 8, 8, "gold", "province"),
        (witch, 8, 8, "", "witch"),
        (witch, 6, 5, "", "duchy"),
        (witch, 4, 2, "", "estate"),
        (witch, 4, 3, "", "silver"),
        (witch, 6, 6, "witch", "gold"),
        (witch, 5, 6, "witch", "witch"),
        (witch, 5, 6, "witch witch", "silver"),
    ],
)
def test_a_bot_buys_the_first_card_of_its_list_that_it_can(bot, coins, left, owned, purchase):
    table = shopping(coins, deck=owned, kingdom="smithy witch", supply={"province": left})
    assert choice_of(bot, table) == purchase


def test_it_passes_over_a_card_that_the_supply_lacks():
    assert choice_of(witch, shopping(5)) == "silver"


@pytest.mark.parametrize(
    ("rivals_points", "rivals_turns", "purchase"),
    [(5, 0, "province"), (6, 0, "gold"), (6, 1, "province"), (7, 1, "gold")],
)
def test_it_does_not_end_the_game_to_lose_it(rivals_points, rivals_turns, purchase):
    fields = {"score": [0, rivals_points], "turns_taken": [1, rivals_turns]}
    assert choice_of(big_money, shopping(8, supply={"province": 1}, **fields)) == purchase


def test_nor_by_a_third_pile():
    table = shopping(6, supply={"gold": 1}, empty_piles=2, score=[0, 1])
    assert choice_of(big_money, table) == "silver"


def test_it_plays_an_action_card_whenever_it_can():
    assert choice_of(big_money, moment("smithy copper")) == "smithy"


def test_it_gives_up_dead_cards_then_coppers_then_the_cheapest():
    table = moment("militia", rivals=["gold silver copper province curse gold witch"])
    table.choose("militia")
    while table.asked == (1, "discard"):
        table.choose(choice_of(big_money, table))
    assert table.discard[1] == ["curse", "province", "copper", "silver"]


def test_to_a_bandit_it_gives_silver_before_gold():
    table = moment("bandit", rivals=["/ gold silver"]).choose("bandit")
    assert choice_of(big_money, table) == "silver"
