import json
from dataclasses import replace

import pytest

import gameworks as gw
from gameworks import kit
from tests.analysis.helpers import QUICK_LEARNER, bazaar, row
from tests.wording import mentions


@pytest.fixture(scope="module")
def printed():
    return gw.price(bazaar(), policy=QUICK_LEARNER, games=4000, seed=1)


def test_a_card_that_only_costs_points_is_dead_and_the_others_are_fair(printed):
    table = printed.table.set_index("card")
    assert table.verdict.to_dict() == dict.fromkeys(table.index, "fair") | {"rag": "dead"}
    assert table.cost["jewel"] == 6
    assert table.take_rate["rag"] < 0.05 and table.forced_high["rag"] < -0.1
    assert mentions(printed.finding, "Rag is dead ... Jewel are fair")
    assert mentions(printed.finding, "second bot ... , agrees on Rag")


def test_a_card_is_taken_as_often_as_it_can_be_had(printed):
    jewel = row(printed.table, card="jewel")  # the best buy, on a 6 in any of four rounds
    assert jewel.take_rate == pytest.approx(1 - (5 / 6) ** 4, abs=0.06)
    assert jewel.low > 0


@pytest.mark.slow
def test_a_price_runs_from_a_must_to_dead():
    found = gw.price(bazaar(jewel_points=6), "Jewel", {"cost": [1, 6, 7]}, QUICK_LEARNER, 4000, 1)
    assert found.table[["cost", "verdict"]].values.tolist() == [
        [1, "must"],
        [6, "fair"],
        [7, "dead"],
    ]
    assert found.table.take_rate.is_monotonic_decreasing
    assert mentions(found.finding, "Jewel ... must at 1 ... fair at 6 ... dead at 7")
    assert found.plot().axes and json.dumps(found.to_dict(), allow_nan=False)


@pytest.mark.slow
def test_a_card_that_was_shunned_is_tried_again_when_any_number_on_it_changes():
    found = gw.price(
        bazaar(), ["rag"], {"points": "-2,9"}, "learned:decisions=2000000", games=2000, seed=1
    )
    assert found.table[["cost", "points", "verdict"]].values.tolist() == [
        [1, -2, "dead"],
        [1, 9, "must"],
    ]


def test_a_good_card_that_the_player_overlooks_is_not_dead():
    blind = "plan:take=wine; bread,rest=random"
    found = gw.price(bazaar(), ["jewel"], policy=blind, games=4000, seed=1)
    jewel = row(found.table)
    assert (jewel.take_rate, jewel.verdict) == (0, "fair") and jewel.forced_low > 0
    assert "does not learn" in found.finding


def test_a_verdict_that_a_second_bot_disputes_is_undecided(printed):
    rag = printed._offers[-1]
    assert (rag.verdict, replace(rag, second_verdict="fair").verdict) == ("dead", "undecided")


def test_too_few_games_leave_every_card_undecided():
    found = gw.price(bazaar(), policy=QUICK_LEARNER, games=10, seed=1)
    assert set(found.verdicts.verdict) == {"undecided"} and "fair" not in found.finding


class Card(kit.Names):
    CROWN = kit.named()
    PEBBLE = kit.named()


class Move(kit.Names):
    SHOP = kit.named()
    REST = kit.named()


class Decision(kit.Names):
    MOVE = kit.picks(Move)
    BUY = kit.picks(Card)


class Settings(kit.Settings):
    chance: float = kit.setting(1.0, "That the shop has the Crown, and not a Pebble.")
    blind: bool = kit.setting(False, "Whether the shop's card is drawn after the seat goes in.")


class Shop(kit.State):
    settings: Settings
    on_sale: Card


def stock(state):
    state.on_sale = Card.CROWN if state.chance.random() < state.settings.chance else Card.PEBBLE


async def shop_or_rest(state):
    for seat in range(state.players):
        kit.begin_turn(state, seat)
        stock(state)
        state.score[seat] += state.chance.below(6)
        if await kit.choose(state, seat, Decision.MOVE) == Move.SHOP:
            if state.settings.blind:
                stock(state)
            card = await kit.choose(state, seat, Decision.BUY, [state.on_sale])
            state.score[seat] += 100 if card == Card.CROWN else 0
    kit.best_score_wins(state)


def keen(seen, legal, rng):
    return legal.argmax()


SHOP = kit.Rules(
    name="shop",
    players=range(2, 5),
    settings=Settings,
    state=Shop,
    decisions=Decision,
    play=shop_or_rest,
    bots={"keen": keen},
)


def crown(players, **settings):
    return row(gw.price(gw.game(SHOP, players, settings), "crown", None, "keen", 4000, 1).table)


def test_the_only_card_behind_a_menu_is_counted_and_barred():
    found = crown(2)
    assert (found.take_rate, found.verdict) == (1, "must")
    assert found.worth == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(("players", "chance"), [(2, 0.2), (4, 0.1), (4, 0.03)])
def test_a_card_that_seldom_turns_up_and_then_wins_is_a_must(players, chance):
    found = crown(players, chance=chance)
    assert found.take_rate == pytest.approx(chance, abs=0.02)
    assert found.verdict == "must" and found.low > 0.4


def test_a_card_that_a_seat_cannot_see_coming_is_not_called_fair():
    found = crown(2, chance=0.3, blind=True)
    assert found.verdict == "undecided"


def test_workers_change_nothing(printed):
    alone = gw.price(bazaar(), policy=QUICK_LEARNER, games=4000, seed=1, workers=1)
    assert alone.table.equals(printed.table)


@pytest.mark.parametrize("ask", [gw.price, gw.combos, gw.strategies])
@pytest.mark.parametrize("game", ["pig", "gigantomaskmarade", "kuhn_poker", "snakes_and_ladders"])
def test_where_no_card_is_chosen_the_question_has_no_meaning(ask, game):
    found = ask(game, seed=1)
    assert "no meaning" in found.finding in " ".join(str(found).split())
    assert found.table.empty and found.verdicts.empty and found.to_dict()["table"] == []
    found.plot()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["smity"], "Did you mean 'smithy'"),
        (["witch"], "no copy"),
        (["smithy", "--vary", "weight=1,2"], "no number called weight"),
        (["smithy", "--vary", "cost=1", "--vary", "cards=2"], "Vary one number"),
        (["smithy", "--vary", "cost=cheap"], "not a whole number"),
        (["--vary", "cost=0..500"], "the limit is 1,000"),
        (["--policy", "random"], "Random play"),
        (["--games", "1e7"], "out of range"),
    ],
)
def test_bad_input_is_refused_before_any_training(cli, words, message):
    done = cli("price", "dominion", *words)
    assert (done.code, message in done.err, "Training" in done.err) == (2, True, False), done.err
