import sys

import pytest

import gameworks as gw
from gameworks.analysis.shared.plans import REPLAY
from gameworks.analysis.tuning.optimiser import lowest_first
from gameworks.analysis.tuning.targets import read_targets
from gameworks.runs.arguments import derive_seed
from tests.analysis.helpers import lottery, row


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_planted_optimum_is_found(seed):
    vary = {"dial": (0, 100), "padding": (0, 100)}
    targets = {"seat_spread": "<0.03", "median_turns": (70, 74)}
    result = gw.tune(lottery(dial=0), vary, targets, games=5000, seed=seed)
    assert result.met
    assert abs(result.best["dial"] - 37) <= 2
    assert 68 <= result.best["padding"] <= 72


def test_a_span_of_a_setting_that_takes_fractions_runs_over_them():
    result = gw.tune(lottery(), {"knob": "0..1"}, "seat_spread<1%", games=50_000, seed=1, trials=30)
    assert result.best["knob"] == pytest.approx(0.6, abs=0.02)


def test_only_fresh_games_are_reported_and_all_of_it_repeats():
    def tuned(workers):
        targets = ["win_0=0.6..0.7"]
        return gw.tune(
            lottery(), {"dial": (0, 100)}, targets, None, 300, 5, trials=20, workers=workers
        )

    result = tuned(1)
    assert result.to_dict() == tuned(3).to_dict()
    fresh = gw.simulate(lottery(**result.best), games=3000, seed=derive_seed(5, REPLAY))
    assert result.games == 3000
    assert row(result.table, measure="win_0").value == fresh.win_rates().share[0]


def test_targets_that_cannot_be_met_are_said_to_be_missed():
    result = gw.tune(lottery(), {"padding": [0, 5, 9]}, {"turns": ">50"}, games=100, seed=1)
    assert (result.met, result.best) == (False, {"padding": 9})
    assert result.finding.startswith("No candidate")


def test_a_target_is_not_met_until_its_whole_interval_is():
    result = gw.tune(lottery(), {"padding": [0]}, {"win_0": (0.45, 0.55)}, games=20, seed=1)
    assert 0.45 < row(result.table, measure="win_0").value < 0.55
    assert (result.met, result.verdicts.verdict[0]) == (False, "undecided")


def test_cutting_games_short_does_not_meet_a_target_on_length():
    result = gw.tune(lottery(padding=9), {"max_turns": [3, 50]}, "turns<5", games=50, seed=1)
    assert not result.met
    assert "lower bound" in str(result)


def test_candidates_that_cannot_be_played_are_left_out():
    game, targets = gw.game("gigantomaskmarade"), "turns<10"
    result = gw.tune(game, {"deck.bokado": [1, 2, 9]}, targets, "random", games=200, seed=1)
    assert result.best == {"deck.bokado": 2}
    assert "unplayable: 1" in str(result)
    with pytest.raises(gw.InputError, match=r"None.*can be played"):
        gw.tune(game, {"deck.bokado": [8, 9]}, targets, "random")


@pytest.mark.quick
def test_no_more_points_are_scored_than_there_are_trials():
    scored = []

    def score(point):
        scored.append(point)
        return abs(point[0] - 123) + 50 * (point[1] != 2)

    assert lowest_first(score, [(500, True), (4, False)], 50, seed=1)[0] == (123, 2)
    assert len(set(scored)) == len(scored) <= 50


@pytest.mark.parametrize(
    "targets",
    ["tie=0.02..0.05", "Tie = 2% .. 5%", ["tie>2%", "tie<=0.05"], {"tie": (0.02, 0.05)}],
)
@pytest.mark.quick
def test_a_target_can_be_written_in_several_ways(targets):
    (target,) = read_targets(targets, ["tie"])
    assert (target.measure, target.low, target.high) == ("tie", 0.02, 0.05)


@pytest.mark.parametrize(
    ("vary", "targets", "message"),
    [
        ({"dial": (0, 9)}, "spread<0.1", "Did you mean 'seat_spread'"),
        ({"dial": (0, 9)}, "seat_spread<2", "0.02 or 2%"),
        ({"dial": (0, 9)}, "turns=5", "target.*range"),
        ({"dial": (0, 9)}, {"turns": (1, 2, 3)}, "target.*range"),
        ({"dial": (0, 9)}, "turns", "Cannot read"),
        ({"dial": (0, 9)}, "turns=9..5", "empty"),
        ({"dial": (0, 9)}, None, "one target"),
        ({"dial": (9, 0)}, "turns<5", "low to high"),
        ({"dial": (0, 200)}, "turns<5", "out of range"),
        ({"dial": "0.5..3"}, "turns<5", "not a whole number"),
        ({"players": [2, 7]}, "turns<5", "cannot be played"),
    ],
)
@pytest.mark.quick
def test_bad_input_is_refused(vary, targets, message):
    with pytest.raises(gw.InputError, match=message):
        gw.tune(lottery(), vary, targets)


def test_without_optuna_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "optuna", None)
    with pytest.raises(gw.InputError, match="pip install optuna"):
        gw.tune(lottery(), {"dial": (0, 9)}, "turns<5")
