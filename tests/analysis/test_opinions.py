import math

import pytest

import gameworks as gw
from gameworks.analysis.bots.opinions import OverBots, with_second_opinion
from gameworks.stats.intervals import Estimate, pooled
from tests.wording import mentions

LEARNED = "learned:decisions=20000"


def test_a_second_bot_checks_the_finding():
    found = gw.compare("pig", {"goal": 20}, LEARNED, games=300, seed=1)
    first, second = found.by_bot
    assert not first.table.equals(second.table) and found.table.equals(first.table)
    assert "second bot" in found.finding
    assert "A second bot" in str(found) and found.sides.equals(first.sides)


def test_it_says_where_the_bots_disagree():
    def compared(goal):
        return gw.compare("pig", {"goal": goal}, "hold", games=2000, seed=1)

    assert with_second_opinion(compared(60), compared(60)).finding.endswith("agrees.")
    opposed = with_second_opinion(compared(60), compared(150)).finding
    assert mentions(opposed, "turns ... higher, not lower") and "disagrees" in opposed


@pytest.mark.parametrize(
    ("ask", "first", "second"),
    [
        (lambda goal: gw.compare("pig", {"goal": goal}, "hold", 2000, 1), 60, 150),
        (lambda margin: gw.sweep("pig", {"goal": [9]}, "hold", 2000, 1, margin=margin), 0.01, 0.9),
        (lambda bot: gw.tune("pig", {"goal": [100]}, "turns<25", bot, 200, 1), "hold", "random"),
        (
            lambda margin: gw.card_impact("love_letter", "sensible", 300, 1, margin=margin),
            0.9,
            0.01,
        ),
        (
            lambda margin: gw.matchups("blackout", None, 300, 1, trait="age_rank", margin=margin),
            0.9,
            0.01,
        ),
    ],
)
def test_a_verdict_stands_only_if_the_second_bot_confirms_it(ask, first, second):
    one, other = ask(first), ask(second)
    own, both = one.verdicts.verdict.tolist(), with_second_opinion(one, other)
    wanted = [
        ours if ours in (theirs, "no data") else "undecided"
        for ours, theirs in zip(own, other.verdicts.verdict, strict=True)
    ]
    assert both.verdicts.verdict.tolist() == wanted != own
    assert [each["verdict"] for each in both.to_dict()["verdicts"]] == wanted
    assert str(both).count("undecided") > str(one).count("undecided")
    assert list(both.table.get("verdict", wanted)) == wanted
    assert not both.to_dict().get("met")
    assert with_second_opinion(one, one).verdicts.verdict.tolist() == own
    assert both.by_bot[0].verdicts.verdict.tolist() == own
    assert type(both) is type(one) and both.by_bot == [one, other] and one.by_bot == [one]
    assert "second bot" in both.finding and "second bot" not in one.finding
    pooled_result = OverBots([one, other], "")
    for name in {name for name in dir(one) if not name.startswith("_")}:
        assert hasattr(pooled_result, name), name


def test_thorough_intervals_include_the_spread_between_bots():
    found = gw.sweep("pig", {"goal": [20]}, LEARNED, games=300, seed=1, thorough=True)
    each = [result.table.set_index("measure").loc["turns"] for result in found.by_bot]
    turns = found.table.set_index("measure").loc["turns"]
    assert turns["value"] == pytest.approx(sum(one["value"] for one in each) / 5)
    assert turns["high"] - turns["low"] > sum(one["high"] - one["low"] for one in each) / 5
    assert found.table["low"].min() >= 0 and "Over 5 bots" in str(found)


def test_pooling_adds_students_interval_in_quadrature():
    repeats = [Estimate(value, value - 1, value + 1) for value in (1, 2, 3)]
    half = math.hypot(1, 4.3027 / math.sqrt(3))
    assert pooled(repeats, confidence=0.95) == pytest.approx((2, 2 - half, 2 + half), abs=1e-3)


def test_tune_plays_its_winner_again_with_the_second_bot():
    found = gw.tune("pig", {"goal": [20, 100]}, "turns<9", LEARNED, games=30, seed=1)
    assert [result.best for result in found.by_bot] == [found.best] * 2 == [{"goal": 20}] * 2


def test_thorough_needs_a_policy_that_trains():
    with pytest.raises(gw.InputError, match=r"needs.*learned"):
        gw.compare("pig", {"goal": 20}, "hold", thorough=True)
