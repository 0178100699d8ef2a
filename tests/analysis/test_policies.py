"""Tournaments and skill."""

import numpy as np
import pytest

import gameworks as gw
from gameworks.analysis.shared.rotation import Rotation
from gameworks.analysis.skill.skill import SkillPlan
from gameworks.stats.fairness import share_of
from tests.analysis.helpers import CARELESS, lottery, near, row
from tests.wording import mentions


def test_a_tournament_credits_the_policy_and_not_the_seat():
    # Seat 0 takes a fifth of all games whoever sits there.
    result = gw.tournament(lottery(3, dial=57), [CARELESS, "careful"], games=10_000, seed=1)
    assert list(result.table.columns) == ["policy", "against", "measure", "value", "low", "high"]
    share = 0.2 / 3 + 0.8 * 3 / 5
    assert near(row(result.table, policy="careful", measure="win_share"), share)
    assert near(row(result.table, policy="careful", measure="edge"), share - 1 / 3)
    assert list(result.verdicts.verdict) == ["weaker", "stronger"]
    assert result.ranking.policy[0] == "careful"
    assert result.finding.startswith("careful is best")


def test_the_games_that_share_a_seed_are_one_unit_of_error():
    tables = ["hold", "random"], ["random", "hold"]
    wins = [gw.simulate("pig", t, 2000, 1).table[f"win_{n}"] for n, t in enumerate(tables)]
    expected = share_of(*np.unique(np.mean(wins, axis=0), return_counts=True), confidence=0.95)[1:]
    table = gw.tournament("pig", ["hold", "random"], 2000, 1).table
    found = row(table, policy="hold", measure="win_share")
    assert (found.low, found.high) == pytest.approx(expected)


def test_games_that_nobody_wins_are_shown_and_lower_the_even_share():
    game = gw.game("pig", 2, {"max_turns": 20})
    result = gw.tournament(game, ["hold", "hold:at=21"], 2000, 1)
    found = result.table[result.table.policy == "hold"].set_index("measure").value
    assert found.edge == pytest.approx(found.win_share - (1 - found.no_winner) / 2)
    assert 0.1 < found.no_winner < 0.9
    assert "no winner" in str(result)


def test_in_a_cooperative_game_a_policy_is_judged_by_what_it_adds():
    result = gw.tournament(lottery(together=True), ["careful", CARELESS], 5000, 1)
    assert near(row(result.table, policy="careful", measure="edge"), (4 / 6 - 2 / 6) / 2)
    assert "as one" in str(result)
    solitaire = gw.skill(lottery(1, together=True), games=2000, seed=1)
    assert near(row(solitaire.table, name="guess", measure="share_lost"), 1 / 3)


def test_functions_that_share_a_name_are_told_apart():
    bots = [gw.policy(lambda seen, legal, rng, n=n: n, "python") for n in (0, 1)]
    result = gw.tournament(lottery(), bots, games=300, seed=1)
    assert result.finding.startswith("<lambda> #2 is best")


@pytest.mark.parametrize(
    ("policies", "message"),
    [
        (["careful"], "two policies"),
        ("careful", "two policies"),
        (["careful", "Careful"], "given twice"),
        (["careful", "carful"], "Did you mean"),
        ([f"careful:care={n / 100}" for n in range(40)], "the limit is 32"),
    ],
)
def test_a_bad_field_is_refused(policies, message):
    with pytest.raises(gw.InputError, match=message):
        gw.tournament(lottery(), policies)


@pytest.fixture(scope="module")
def skill():
    return gw.skill(lottery(), games=10_000, seed=1)


def test_each_rung_sits_at_a_table_of_the_one_below(skill):
    for name, against in (("random", CARELESS), ("careful", "random")):
        cell = {"part": "ladder", "name": name, "against": against}
        assert near(row(skill.table, **cell, measure="win_share"), 5 / 8)
        assert row(skill.verdicts, **cell).verdict == "stronger"


def test_restricted_play_finds_the_decision_that_matters(skill):
    assert near(row(skill.table, name="guess", measure="share_lost"), 1 / 8)
    assert row(skill.table, name="fuss", measure="share_lost").value == 0
    assert row(skill.verdicts, name="fuss").verdict == "negligible"
    assert "matters most is “guess”" in skill.finding


def test_a_tactic_that_beats_the_table_is_called_out(skill):
    assert row(skill.verdicts, part="tactic").verdict == "loses"
    flawed = gw.skill(lottery(), CARELESS, 2000, 1, ladder=[], tactics=["careful"])
    assert row(flawed.verdicts, part="tactic").verdict == "beats the table"
    assert row(flawed.verdicts, name="guess").verdict == "better at random"
    assert mentions(flawed.finding, "tactic beats normal play: careful ... careful wins 7")


def test_only_free_choices_are_taken_at_random():
    decisions = {name for part, name, _ in SkillPlan("blackout").order if part == "decision"}
    assert "command" in decisions
    assert "watch" not in decisions


def test_a_game_with_no_bots_is_studied_with_search():
    result = gw.skill("tic_tac_toe", seed=1, search_games=60)
    assert list(result.verdicts.verdict) == ["stronger", "matters"]
    assert result.games == 60


def test_the_usual_size_shrinks_for_search_but_a_given_one_stands(monkeypatch):
    def size(*arguments, **more):
        monkeypatch.setattr(Rotation, "run", lambda *_: {})  # plays nothing
        return gw.tournament(*arguments, **more).games

    quick, slow = ["random", "careful"], ["random", "search"]
    assert size("tic_tac_toe", slow) < size(lottery(), quick) / 10
    assert size("tic_tac_toe", slow, games=50_000) == 50_000
