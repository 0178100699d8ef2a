"""`balance`, its edits and its search."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gameworks as gw
from gameworks.analysis.balancing.edits import Edit, edits_of_a_row
from gameworks.analysis.shared.search import best_steps
from gameworks.engine.game import rules_of
from tests.analysis.helpers import QUICK_LEARNER, bazaar, keenest, quest
from tests.wording import mentions


def balanced(game, policy=keenest, seed=1, **more):
    return gw.balance(game, policy, 4000, seed, **more)


@pytest.fixture(scope="module")
def mended():
    return balanced(bazaar(wine_points=12, rag_points=1))


def test_a_card_that_is_too_strong_gets_one_edit_and_no_other_does(mended):
    ((key, _),) = mended.changes.items()
    assert key.startswith("cards.wine.") and mended.is_balanced
    verdicts = dict(zip(mended.verdicts.fault, mended.verdicts.verdict, strict=True))
    assert verdicts.pop("wine too strong") == "mended" and set(verdicts.values()) == {"gone"}
    assert mentions(mended, "Wine is too cheap ... Change Wine's ... Then players take it")
    assert mended.plot().axes and json.dumps(mended.to_dict(), allow_nan=False)


def test_a_card_that_is_far_too_strong_is_not_mended_by_making_it_the_dearest(mended):
    assert mended.game.settings.flat()["cards.wine.points"] <= 4


def test_its_own_result_is_sound_and_gets_no_edits(mended):
    again = balanced(mended.game, seed=2)
    assert again.changes == {} and again.is_balanced and "no edits" in again.finding


@pytest.mark.slow
def test_what_is_locked_stays_and_bounds_hold():
    cheap = bazaar(bread_points=4, rag_points=1)
    changes = balanced(cheap, lock="cards.*.points").changes
    assert changes["cards.bread.cost"] > 1 and all(key.endswith(".cost") for key in changes)
    game = bazaar(wine_points=12, rag_points=1)
    bounded = balanced(game, lock=["cards.Wine.cost"], bounds={"cards.*.points": "7..20"})
    assert bounded.changes.get("cards.wine.points", 12) >= 7 and not bounded.is_balanced
    locked = balanced(game, lock="cards.wine")
    assert not any("wine" in key for key in locked.changes) and not locked.is_balanced
    assert mentions(locked, "Left: Wine is too cheap ... new rule")


def test_a_faction_and_a_seat_are_both_mended():
    found = balanced(quest(might=6, head_start=[4, 0]), "keen")
    first, second = found.changes["head_start"]
    assert found.changes["might"] <= 1 and abs(first - second) <= 1 and found.is_balanced


def test_no_card_is_made_cheaper_than_the_cheapest_that_is_no_staple():
    game = gw.game("dominion")
    mine, cellar = (
        edits_of_a_row(game, rules_of(game).cards, n, False)[0] for n in ("mine", "cellar")
    )
    assert mine.after(mine.most_steps) == {"cards.mine.cost": 2} and not cellar.most_steps


def test_a_target_is_met():
    found = gw.balance("pig", "hold", 1000, 1, targets={"median_turns": (8, 10)}, margin=0.2)
    turns = gw.simulate(found.game, "hold", 2000, seed=2).table.turns.median()
    assert list(found.changes) == ["goal"] and 8 <= turns <= 10


@pytest.mark.slow
def test_the_command_writes_a_copy_that_a_fresh_bot_confirms(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(Path(__file__).with_name("bazaar.py"), "bazaar.py")
    sheet = "name;copies;cost;points\nBread;1;1;1\nWine;1;3;12\n"
    sheet += "Short Sword;1;2;1\nShield;1;2;1\nJewel;1;6;4\n"
    Path("bazaar.csv").write_text(sheet)
    done = cli("balance", "bazaar.py", "--policy", QUICK_LEARNER, "--games", 4000, "--seed", 1)
    assert mentions(done.out, "fresh bot confirms") and Path("bazaar.csv").read_text() == sheet
    lines = zip(sheet.split("\n"), Path("bazaar-balanced.csv").read_text().split("\n"), strict=True)
    assert [old for old, new in lines if old != new] == ["Wine;1;3;12"]


@pytest.mark.quick
@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lock", "cards.smity"], "cards.smithy"),
        (["--bound", "cards.*.cost=8..1"], "low to high"),
        (["--bound", "cards.*.cost"], "KEY=VALUE"),
        (["--minutes", "soon"], "minutes must be a number"),
        (["--target", "length<3"], "Unknown measure"),
    ],
)
def test_bad_input_is_refused_before_any_training(cli, words, message):
    done = cli("balance", "dominion", *words)
    assert (done.code, message in done.err, "Training" in done.err) == (2, True, False), done.err


@pytest.mark.quick
def test_a_cost_falls_from_its_largest_resource_and_never_below_nothing():
    edit = Edit({"wood": 1, "stone": 3}, -1)
    assert [edit.after(n) for n in (2, 9)] == [{"stone": 1}, {"wood": 0, "stone": 0}]


@pytest.mark.quick
@given(st.integers(1, 200), st.integers(0, 30))
def test_the_search_finds_the_fewest_steps_that_are_good_enough(needed, width):
    """The score falls to a stretch that is good enough, and then rises again."""

    def score(steps):
        return max(needed - steps, steps - needed - width, 0)

    assert best_steps(score, 300, good_enough=0) == needed


@pytest.mark.quick
def test_a_cell_moves_the_way_that_helps_and_stays_like_its_column():
    game = gw.game("dominion")
    kind = rules_of(game).cards

    def furthest(card, is_too_strong):
        edits = edits_of_a_row(game, kind, card, is_too_strong)
        return {k: v for each in edits for k, v in each.after(each.most_steps).items()}

    assert furthest("remodel", False)["cards.remodel.actions"] == 2
    weakened = furthest("market", True)
    assert weakened.pop("cards.market.cost") > 5 and set(weakened.values()) == {0}
