"""`gw.scenario`: setting a position, fixing the dice, playing on, and reading the result."""

import copy
from typing import Annotated

import pytest

import gameworks as gw
from gameworks import kit
from gameworks.kit import Array, BitSet, Int8, PerSeat, Pile, Seat, array, named

pytestmark = pytest.mark.quick


class Fruit(kit.Names):
    APPLE = named()
    PEAR = named()


class Stall(kit.Names):
    STALL = named(3)


class Decision(kit.Names):
    SELL = kit.picks(Fruit)


class Till(kit.Record):
    coins: Array[Int8] = array(2)


class State(kit.State):
    basket: PerSeat[Pile[Fruit]] = kit.pile(seen_by="owner")
    price: Array[Int8] = array(Fruit)
    on_show: Array[Annotated[Int8, Fruit]] = array(Stall)
    visiting: PerSeat[Stall]
    ripe: Annotated[BitSet, Fruit]
    keeper: Seat
    is_open: bool
    weather: float
    die: int
    till: Till


async def play(state):
    state.die, state.weather = 1 + state.chance.below(6), state.chance.random()
    for seat in range(state.players):
        kit.add(Fruit.APPLE, state.basket[seat])
    for seat in range(state.players):
        await sell(state, seat)
    kit.best_score_wins(state)


async def sell(state, seat):
    kit.begin_turn(state, seat)
    fruit = await kit.choose(state, seat, Decision.SELL, state.basket[seat])
    state.score[seat] += state.price[fruit]


MARKET = kit.Rules(name="market", players=range(2, 3), state=State, decisions=Decision, play=play)


def test_a_scenario_is_game_0_of_its_seed():
    for seed in (0, 7, 2**64 - 1):
        (row,) = gw.simulate("snakes_and_ladders", None, 1, seed, compiled=False).table.itertuples()
        table = gw.scenario("snakes_and_ladders", seed)
        assert (table.turn, table.square) == (row.turns, [row.score_0, row.score_1])


def test_fields_are_set_and_read_in_words():
    table = gw.scenario(MARKET, basket={1: ["pear", "apple"]}, price={"pear": 3}, ripe=["pear"])
    assert table.basket == [["apple"], ["pear", "apple"]]
    assert (table.price, table.ripe) == ({"apple": 0, "pear": 3}, {"pear"})
    assert table.set(keeper=None).keeper is None
    table.keeper = 1
    assert table.state.keeper == 1
    assert list(table.set(till={"coins": [4, 5]}).till.coins) == [4, 5]


def test_names_that_are_only_numbered_are_read_as_numbers():
    table = gw.scenario(MARKET, visiting=["stall_2", 1], on_show={1: "pear", 2: None})
    assert (table.visiting, table.on_show) == ([2, 1], ["apple", "pear", None])


def test_actions_are_taken_by_name_or_number_until_the_game_ends():
    table = gw.scenario("tic_tac_toe").choose("square_0", 3, 1, 4)
    assert (table.asked, table.outcome, table.winners) == ((0, "play"), None, [])
    assert table.legal == [f"square_{square}" for square in (2, 5, 6, 7, 8)]
    table.choose("Square_2")
    assert (table.asked, table.legal, table.outcome, table.winners) == (None, [], "win", [0])


def test_a_forced_action_is_taken_unless_the_scenario_stops_there():
    baskets = [["apple"], ["apple", "pear"]]
    assert gw.scenario(MARKET, basket=baskets).asked == (1, "sell")
    assert gw.scenario(MARKET, basket=baskets, stop_at_forced=True).asked == (0, "sell")


def test_the_dice_of_the_set_up_can_be_fixed():
    table = gw.scenario(MARKET, rolls=[4, 0.25])
    assert (table.die, table.weather) == (4, 0.25)


def test_fixed_rolls_come_in_order_and_only_for_a_die_of_their_sides():
    table = gw.scenario("pig").roll(5, 6, 1)
    assert table.choose("roll", "roll").total == 11
    assert (table.choose("roll").total, table.seat) == (0, 1)
    table.roll(20, sides=20).choose("roll")
    assert table.state.chance.below(20) == 19


def test_a_copy_plays_on_by_itself_with_the_same_dice():
    table = gw.scenario("pig").roll(2, 3, 4)
    twin = copy.copy(table)
    assert (twin.choose("roll", "roll", "roll").total, table.total) == (9, 0)
    assert table.choose("roll").total == 2


def test_a_seat_sees_only_its_own_secrets():
    one, other = (gw.scenario(MARKET, basket={1: [fruit]}) for fruit in Fruit)
    assert one.seen_by(0).basket[1] == other.seen_by(0).basket[1]
    assert one.seen_by(1).basket[1] != other.seen_by(1).basket[1]


def test_a_game_is_truncated_at_max_steps():
    table = gw.scenario(gw.game("pig", 2, {"max_steps": 2})).choose("hold", "hold")
    assert table.outcome == "truncated"


def test_a_plain_rule_can_be_called():
    assert gw.scenario("pig").call(kit.win, 1).winners == [1]
    with pytest.raises(gw.InputError, match="Reach it by `choose`"):
        gw.scenario(MARKET).call(sell, 0)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"prize": [1]}, "Did you mean 'price'"),
        ({"players": 3}, r"gw\.game\(name, players, settings\)"),
        ({"price": 3}, "price takes a list"),
        ({"price": [1, 2, 3]}, "no entry 2"),
        ({"price": {"peer": 1}}, "Did you mean 'pear'"),
        ({"price": [200]}, "200.*-128 to 127"),
        ({"price": [1.5]}, "whole numbers, not 1.5"),
        ({"score": [1, 2, 3]}, "no seat 2"),
        ({"score": {-1: 2}}, "no seat -1"),
        ({"score": {"me": 2}}, "no seat 'me'"),
        ({"keeper": 2}, "cannot hold 2"),
        ({"die": "six"}, "whole number.*'six'"),
        ({"die": [6]}, r"whole numbers, not \[6\]"),
        ({"is_open": "no"}, "True or False"),
        ({"is_open": None}, "True or False"),
        ({"basket": ["apple", "pear"]}, "list.*not 'apple'"),
        ({"basket": [["plum"]]}, "Unknown fruit 'plum'"),
        ({"basket": [[2]]}, "cannot hold 2"),
        ({"ripe": [-1]}, "cannot hold -1"),
        ({"till": 3}, "takes a dict"),
        ({"till": {"coin": [1]}}, "Did you mean 'coins'"),
        ({"rolls": [7]}, "1 to 6.* 7"),
        ({"rolls": [0]}, "Cannot roll 0"),
        ({"rolls": [3.0]}, "Cannot roll 3.0"),
        ({"rolls": ["3"]}, "Cannot roll '3'"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_position_is_explained(fields, message):
    with pytest.raises(gw.InputError, match=message):
        gw.scenario(MARKET, **fields)


@pytest.mark.parametrize(
    ("step", "error", "message"),
    [
        (lambda table: table.choose("squar_1"), gw.InputError, "Did you mean 'square_1'"),
        (lambda table: table.choose(9), gw.InputError, "a number below 9"),
        (lambda table: table.choose(-1), gw.InputError, "a number below 9"),
        (lambda table: table.choose([0, 1]), gw.InputError, "is no action"),
        (lambda table: table.choose(0, 0), gw.IllegalActionError, "seat 1 may choose square_1"),
        (lambda table: table.choose(0, 3, 1, 4, 2, 5), gw.IllegalActionError, "game is over"),
        (lambda table: table.roll(7, sides=6), gw.InputError, "from 1 to 6"),
        (lambda table: table.seen_by(2), gw.InputError, "no seat 2"),
        (lambda table: table.mark, AttributeError, "Did you mean 'marks'"),
    ],
)
def test_a_bad_step_is_explained(step, error, message):
    with pytest.raises(error, match=message):
        step(gw.scenario("tic_tac_toe"))


def test_settings_are_given_to_the_game():
    with pytest.raises(gw.InputError, match="settings is fixed"):
        gw.scenario("pig", settings={"goal": 10})
