"""Faults that are planted in real games, at full size."""

import pytest

import gameworks as gw
from benchmarks.learning.measures import share
from tests.analysis.helpers import row
from tests.wording import mentions

pytestmark = pytest.mark.slow

KINGDOM = "cellar,market,merchant,militia,laboratory,moat,remodel,smithy,village,workshop"


def with_laboratory(cost):
    return gw.game("dominion", 2, {"kingdom": KINGDOM, "cards.laboratory.cost": cost})


def test_a_laboratory_at_2_comes_first_and_the_advice_fixes_it():
    report = gw.report(with_laboratory(2), seed=1)
    assert report.finding.startswith("Laboratory is too cheap.")
    for game in (
        with_laboratory(2).with_settings(report.changes[0]["settings"]),
        with_laboratory(5),
    ):
        assert gw.price(game, "laboratory", seed=2).table.verdict[0] != "must"


def test_two_cards_that_take_the_place_of_gold_are_both_too_strong():
    game = gw.game("dominion", 2, {"cards.village.coins": 3, "cards.militia.coins": 5})
    table = gw.choices(game, games=4000, seed=1).table
    assert set(table.query("verdict == 'too strong'").option) == {"village", "militia"}


def test_a_smithy_is_dead_at_9_and_not_at_4():
    table = gw.price("dominion", ["smithy"], {"cost": [3, 4, 9]}, seed=1).table
    assert table.verdict.tolist() == ["fair", "fair", "dead"]


def test_wasabi_combines_with_a_nigiri():
    table = gw.combos("sushi_go", ["salmon", "wasabi", "pudding"], seed=1).table
    assert row(table, first="salmon", second="wasabi").verdict == "combine"
    assert row(table, first="wasabi", second="pudding").verdict != "combine"


def test_in_a_kingdom_of_smithy_a_plan_matches_the_smithy_bot():
    game = gw.game("dominion", 2, {"kingdom": "smithy"})
    found = gw.strategies(game, seed=1)
    assert "Smithy" in found.table.words[0]
    assert share(game, found.policies["A"], "smithy", 40_000).value > 48


def test_blackouts_child_is_marked_as_assumed_and_gets_a_handicap():
    report = gw.report("blackout", seed=1)
    assert mentions(report.finding, "child ... hardly") and "assumed" in report.finding
    family = [f"human:profile={each}" for each in ("child", "teen", "adult", "senior")]
    run = gw.simulate(gw.game("blackout", 4, report.changes[0]["settings"]), family, 20_000, seed=2)
    assert run.win_rates().share.between(0.15, 0.4).all()
    assert not [text for text in report.findings if "age rank" in text]
