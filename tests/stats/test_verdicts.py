"""Is there a difference, and is it larger than the margin?"""

import numpy as np
import pytest

import gameworks as gw
from gameworks.stats.intervals import Estimate, z_score
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import judge
from tests.analysis.helpers import lottery, quest
from tests.wording import mentions


def judged(value, error, among=1, games=10_000):
    half = z_score(among, confidence=0.95) * error
    return judge(Estimate(value, value - half, value + half), among, games, 0.01, confidence=0.95)


@pytest.mark.parametrize(
    ("value", "error", "among", "answer"),
    [
        (0.017, 0.005, 1, "differs by 1.7 points ... whether ... margin of 1 point"),
        (0.011, 0.002, 1, "differs by 1.1 points ... about ... margin of 1 point"),
        (0.005, 0.001, 1, "differs by 0.5 points ... within ... 1 point"),
        (0.021, 0.01, 20, "differs by 2.1 points ... comparisons ... chance"),
        (0.01, 0.01, 1, "not shown"),
    ],
)
@pytest.mark.quick
def test_an_interval_that_leaves_out_zero_is_said_to_differ(value, error, among, answer):
    assert mentions(
        PayoffMetric(confidence=0.95).answer(judged(value, error, among), value), answer
    )


@pytest.mark.quick
def test_the_games_that_are_advised_settle_it_four_times_in_five():
    games = judged(0.017, 0.005).games_to_settle
    error = 0.005 * (10_000 / games) ** 0.5
    again = np.random.default_rng(1).normal(0.017, error, 4000)
    settled = np.mean([judged(value, error).word == "favoured" for value in again])
    assert settled == pytest.approx(0.8, abs=0.03)


def test_near_the_margin_no_seed_advises_a_number_of_games():
    for value in np.random.default_rng(1).normal(0.0095, 0.0011, 200):
        verdict = judged(value, 0.0011, 4)
        assert verdict.games_to_settle is None
        assert verdict.word != "undecided" or mentions(verdict, "about ... margin")


def test_where_many_games_are_cut_off_fairness_and_length_get_no_verdict():
    short = gw.game("pig", settings={"max_turns": 12})
    run = gw.simulate(short, games=2000, seed=1)
    assert run.win_rates().verdict.isna().all() and "no verdict" in str(run)
    compared = gw.compare("pig", {"max_turns": 12}, games=2000, seed=1)
    verdicts = compared.verdicts.set_index("measure").verdict
    assert {verdicts["turns"], verdicts["win_0"]} == {"no verdict"} and verdicts[
        "truncated"
    ] == "higher"
    swept = gw.sweep("pig", {"max_turns": [12, 1000]}, games=2000, seed=1)
    assert mentions(swept.finding, "5% ... cut off with max_turns=12")
    assert set(swept.verdicts.query("max_turns == 12").verdict) == {"no verdict"}
    assert not gw.tune("pig", {"max_turns": [1]}, "seat_spread<0.02", games=500, seed=1).met
    assert "cut off" in gw.matchups(quest(max_turns=1), games=100, seed=1).finding


def test_a_card_without_which_games_do_not_end_gets_no_verdict_on_length():
    found = gw.card_impact(
        gw.game("gigantomaskmarade", settings={"max_turns": 70}), games=400, seed=1
    )
    assert found.verdicts.length["masque"] == "no verdict" != found.verdicts.length["desert"]
    assert mentions(found.finding, "Without Masque, many games do not end")


def test_a_list_of_names_says_nothing_of_copies():
    found = gw.card_impact(lottery(cards=True), games=200, seed=1)
    assert found.table[["copies", "one_turns_effect"]].isna().all().all()
    assert "one copy" not in str(found) and "lander" not in str(found)
