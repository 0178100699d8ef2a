import math

import pytest

import gameworks as gw
from gameworks.analysis.bots.opinions import SecondOpinion
from gameworks.stats.intervals import Estimate, pooled

LEARNED = "learned:decisions=20000"


def test_a_second_bot_checks_the_finding():
    found = gw.compare("pig", {"goal": 20}, LEARNED, games=300, seed=1)
    first, second = found.by_bot
    assert not first.table.equals(second.table) and found.table.equals(first.table)
    assert found.finding.startswith(first.finding + " A second bot, trained from another seed,")
    assert "A second bot" in str(found) and found.sides.equals(first.sides)


def test_it_says_where_the_bots_disagree():
    def compared(goal):
        return gw.compare("pig", {"goal": goal}, "hold", games=2000, seed=1)

    assert SecondOpinion([compared(60), compared(60)]).finding.endswith("agrees.")
    opposed = SecondOpinion([compared(60), compared(150)]).finding
    assert "the change in turns (higher, not lower)" in opposed and "disagrees" in opposed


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
    assert pooled(repeats) == pytest.approx((2, 2 - half, 2 + half), abs=1e-3)


def test_tune_plays_its_winner_again_with_the_second_bot():
    found = gw.tune("pig", {"goal": [20, 100]}, "turns<9", LEARNED, games=30, seed=1)
    assert [result.best for result in found.by_bot] == [found.best] * 2 == [{"goal": 20}] * 2


def test_thorough_needs_a_policy_that_trains():
    with pytest.raises(gw.InputError, match="needs the policy learned"):
        gw.compare("pig", {"goal": 20}, "hold", thorough=True)
