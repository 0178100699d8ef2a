"""Search plays for what the game says."""

from dataclasses import replace

import pytest

import gameworks as gw
from tests.analysis.wagers import FINES, WAGERS

SAFE, BOLD = {5}, {3, 23}


def searchers_scores(rules, **settings):
    game = gw.game(rules, 2, settings)
    run = gw.simulate(game, ["search:budget=200", "safe"], 12, seed=1, compiled=False)
    return set(run.table.score_0)


def test_search_seeks_the_win_the_high_score_or_the_low_one():
    assert searchers_scores(replace(WAGERS, aim="win")) == SAFE
    assert searchers_scores(WAGERS) == BOLD
    assert searchers_scores(FINES) == SAFE
    assert searchers_scores(FINES, prize=4) == {3, 7}


@pytest.mark.quick
def test_a_playout_that_is_cut_short_is_worth_the_score_so_far():
    assert searchers_scores(WAGERS, max_turns=1) == BOLD


@pytest.mark.quick
def test_an_outlook_guesses_the_score_as_the_game_counts_it():
    def upside_down(state, seat):
        return 100.0 - state.score[seat]

    assert searchers_scores(replace(WAGERS, outlook=upside_down), max_turns=1) == SAFE
    assert searchers_scores(replace(FINES, outlook=upside_down), max_turns=1) == BOLD


@pytest.mark.quick
def test_an_unknown_aim_is_refused():
    with pytest.raises(gw.InputError, match=r'"win", "score" or "turns".*points'):
        gw.game(replace(WAGERS, aim="points"))
