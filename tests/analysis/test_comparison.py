import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import gameworks as gw
from tests.analysis.helpers import lottery, near, row
from tests.wording import mentions


def test_the_interval_is_that_of_the_paired_difference():
    game = gw.game("pig", 2)
    changed = game.with_settings({"goal": 110})
    before, after = (gw.simulate(each, games=3000, seed=4).table for each in (game, changed))
    table = gw.compare(game, {"goal": 110}, games=3000, seed=4).table
    assert list(table.columns) == ["measure", "value", "low", "high"]
    for name in ("turns", "win_0", "score_1"):
        expected = stats.ttest_rel(after[name], before[name]).confidence_interval()
        found = row(table, measure=name)
        assert (found.low, found.high) == pytest.approx(expected)
    assert table.equals(gw.compare(game, changed, games=3000, seed=4).table)


def test_a_known_change_is_found_and_said():
    result = gw.compare(lottery(), {"dial": 57, "padding": 3}, games=20_000, seed=1)
    assert near(row(result.table, measure="win_0"), 0.1)
    assert near(row(result.table, measure="seat_spread"), 0.2)
    assert row(result.sides, side="after", measure="turns").value == 5
    verdicts = result.verdicts.set_index("measure").verdict
    assert list(verdicts[["win_0", "win_1", "decisions"]]) == ["higher", "lower", "same"]
    assert result.finding.startswith("With dial=57, padding=3, ")
    assert mentions(result.finding, "length rises ... 3.0 turns")


def test_no_change_is_no_difference():
    result = gw.compare(lottery(), {"dial": 37}, games=500, seed=1)
    assert (result.table[["value", "low", "high"]] == 0).all(axis=None)
    assert "no game differed" in result.finding


def test_the_players_can_change():
    table = gw.compare(lottery(4), {"players": 2}, games=5000, seed=1).table
    assert near(row(table, measure="win_1"), 0.25)
    assert "win_2" not in set(table.measure)


def test_a_parameter_changes_at_every_seat_or_at_one():
    everywhere = gw.compare(lottery(), {"policy.care": 0}, games=5000, seed=1)
    assert near(row(everywhere.table, measure="win_0"), 0)
    one = gw.compare(lottery(), {"policy_1.care": 0}, games=5000, seed=1)
    assert near(row(one.table, measure="win_0"), 0.25)


def test_two_different_games_share_their_common_measures():
    result = gw.compare("pig", "tic_tac_toe", games=200, seed=1)
    assert "game=tic_tac_toe" in result.finding
    assert row(result.table, measure="tie").low > 0


def test_truncated_games_are_counted_and_their_lengths_marked():
    result = gw.compare(lottery(), {"max_turns": 1}, games=100, seed=1)
    assert row(result.table, measure="truncated").value == 1
    assert "≥ 1.00" in str(result)


@given(st.integers(1, 4), st.integers(1, 4), st.integers(0, 100), st.integers(2, 300))
def test_a_change_is_after_minus_before_and_lies_in_its_interval(old, new, dial, games):
    result = gw.compare(lottery(old), {"players": new, "dial": dial}, games=games, seed=games)
    table, sides = result.table.set_index("measure"), result.sides.set_index(["side", "measure"])
    expected = (sides.value["after"] - sides.value["before"])[table.index]
    assert np.allclose(table.value, expected)
    assert ((table.low <= table.value) & (table.value <= table.high)).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"dail": 3}, "Did you mean 'dial'"),
        ({"policy.car": 1}, "Did you mean 'policy.care'"),
        ({"policy.care": 2}, "out of range"),
        ({"policy_5.care": 1}, "Valid seats: 0, 1"),
        ({"players": 9}, "cannot be played"),
    ],
)
def test_a_bad_change_is_refused(change, message):
    with pytest.raises(gw.InputError, match=message):
        gw.compare(lottery(), change)


def test_a_share_that_rises_with_the_even_one_is_no_finding():
    assert "win share" not in gw.compare(lottery(4), {"players": 3}, games=5000, seed=1).finding
