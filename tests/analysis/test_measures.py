"""Measures of one's own, designs of one's own, and the confidence of intervals."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import gameworks as gw
from gameworks.stats.moments import exact_sum
from tests.wording import mentions

PIG, SHORT = gw.game("pig"), gw.game("pig", settings={"goal": 50})


def close(table):
    return abs(table.score_0 - table.score_1) < 20


def ratio(table):
    return table.score_0 / (1 + table.turns)


def row(table, name):
    return table.set_index("measure").loc[name, ["value", "low", "high"]].tolist()


def paired(measure, after=SHORT):
    old, new = (measure(gw.simulate(game, None, 3000, 1).table) * 1.0 for game in (PIG, after))
    return [(new - old).mean(), *stats.ttest_rel(new, old).confidence_interval()]


@given(st.lists(st.floats(-1e100, 1e100), max_size=20))
def test_sums_are_exact(values):
    assert exact_sum(np.array(values, float)) == sum(map(Fraction, values))


def test_a_measure_gets_the_interval_of_its_paired_difference_whatever_the_workers():
    one, two = (
        gw.compare(PIG, {"goal": 50}, None, 3000, 1, measures=[close, ratio], workers=workers)
        for workers in (1, 2)
    )
    assert one.table.equals(two.table)
    for measure in (close, ratio):
        assert row(one.table, measure.__name__) == pytest.approx(paired(measure))
    assert "close rises" in one.finding


def test_a_sweep_pairs_each_cell_with_the_first():
    found = gw.sweep(PIG, {"goal": [100, 50]}, None, 3000, 1, measures={"mine": ratio})
    assert row(found.differences, "mine") == pytest.approx(paired(ratio))
    assert found.finding.startswith("mine: from")
    assert found.plot("mine") and json.dumps(found.to_dict(), allow_nan=False)


def test_the_reports_measures_are_those_of_the_scores_turn_by_turn():
    def changes(game):
        lead = np.sign(game.query("seat == 0").score.values - game.query("seat == 1").score.values)
        return np.count_nonzero(np.diff(lead[lead != 0]))

    scores = gw.simulate(PIG, None, 60, 1).scores(60)
    expected = np.mean([changes(game) for _, game in scores.groupby("game")])
    for rotate in (False, True):
        found = gw.sweep(PIG, {"goal": [100]}, None, 60, 1, measures="lead_changes", rotate=rotate)
        assert row(found.table, "lead_changes")[0] == pytest.approx(expected)


def test_a_measure_that_counts_only_some_games_changes_by_the_difference_of_its_means():
    found = gw.compare(PIG, {"goal": 30}, None, 2000, 1, measures=["half_time_leader_wins"])
    before, after = found.sides.query("measure == 'half_time_leader_wins'").value
    value, low, high = row(found.table, "half_time_leader_wins")
    assert value == pytest.approx(after - before) and 0.01 < high - low < 0.1


def test_own_measures_and_the_reports_can_be_targets():
    space = {"goal": [20, 100, 200]}
    assert gw.tune(PIG, space, "lead_changes=1.4..2", None, 300, 1).best == {"goal": 100}
    found = gw.tune(PIG, space, None, None, 300, 1, maximise="close", measures=[close])
    shares = gw.sweep(PIG, space, None, 3000, 2, measures=[close]).table.query("measure == 'close'")
    assert found.best == {"goal": shares.goal[shares.value.idxmax()]}


@pytest.mark.parametrize(
    ("measures", "complaint"),
    [
        ({"m": lambda t: t.points}, "(?s)measure m failed.*game, outcome"),
        ({"m": lambda t: t.turns.mean()}, "one number"),
        ({"m": lambda t: t.turns[:3]}, "3 numbers.*length"),
        ({"m": lambda t: t[["turns", "turns"]]}, "gave 1 × 2 numbers"),
        ({"m": lambda t: t.outcome}, "must return numbers"),
        ({"m": lambda t: None}, "must return numbers"),
        ({"m": lambda t: t.turns.where(t.game != 7)}, "nan.*game 7"),
        ({"m": lambda t: t.turns - t.turns.mean()}, "own row"),
        ({"turns": close}, "called turns already"),
        ({"comebacks": close}, "called comebacks already"),
        ({"m": 3}, "a function"),
        ([lambda t: t.turns], "needs a name"),
        (["lead_change"], "Did you mean 'lead_changes'"),
    ],
)
def test_a_faulty_measure_is_named(measures, complaint):
    with pytest.raises(gw.InputError, match=complaint):
        gw.compare(PIG, {"goal": 50}, None, 2000, 1, measures=measures)


def test_a_measure_may_sort_and_overwrite_its_table():
    def untidy(table):
        answer = ratio(table).sort_values()
        table.loc[:, "turns"] = 0
        return answer

    found = gw.compare(PIG, {"goal": 50}, None, 3000, 1, measures=[untidy])
    assert row(found.table, "untidy") == pytest.approx(paired(ratio))
    assert row(found.table, "turns") == pytest.approx(paired(lambda table: table.turns))


def test_points_are_the_cells_of_a_sweep(tmp_path, cli):
    points = pd.DataFrame({"goal": [50.0, 30.0], "policy.at": [10, 20]})
    grid = gw.sweep(PIG, {"goal": [50, 30], "policy.at": [10, 20]}, None, 300, 1).table
    expected = grid.merge(points.astype(int))
    assert gw.sweep(PIG, points=points, games=300, seed=1).table.equals(expected)

    sheet, own = tmp_path / "points.csv", tmp_path / "mine.py"
    sheet.write_text("My design;\n\n Goal ;POLICY.AT\n50;10\n;\n30;20\n", "utf-8-sig")
    own.write_text("def long(table):\n    return table.turns > 9\n")
    assert gw.sweep(PIG, points=sheet, games=300, seed=1).table.equals(expected)
    done = cli("sweep", "pig", "--points", sheet, "--measure", f"{own}:long", "--games", 300)
    assert "minus the first" in done.out


@pytest.mark.parametrize(
    ("points", "complaint"),
    [
        (pd.DataFrame({"goal": [50, None]}), "Row 1.*no value.*goal"),
        (pd.DataFrame({"goal": [50, 50]}), "repeats the point goal=50"),
        (pd.DataFrame({"gaol": [50]}), "Did you mean 'goal'"),
        (pd.DataFrame({"goal": [50.5]}), "With goal=50.5"),
        (pd.DataFrame({"goal": []}), "no points"),
        (pd.DataFrame({"goal": range(1, 3000)}), "over 2,000 points"),
        (np.ones((2, 2)), "points.*DataFrame"),
    ],
)
def test_faulty_points_are_named(points, complaint):
    with pytest.raises(gw.InputError, match=complaint):
        gw.sweep(PIG, points=points)


def test_a_policys_parameters_can_be_keywords():
    from gameworks.games.pig import hold

    expected = gw.simulate(PIG, "hold:at=7", 50, 1).table
    for policy in (
        gw.policy("hold", at=7),
        gw.policy(hold, at=7),
        gw.policy(gw.policy(hold), at=7),
    ):
        assert gw.simulate(PIG, policy, 50, 1).table.equals(expected)
    with pytest.raises(gw.InputError, match="Unknown parameter 'att'"):
        gw.policy(hold, att=7)


def test_two_policies_are_compared_at_one_seat():
    found = gw.compare(PIG, {"policy_1": "hold:at=8"}, "hold", 2000, 1)
    old, new = (gw.simulate(PIG, ["hold", each], 2000, 1).table for each in ("hold", "hold:at=8"))
    assert row(found.table, "win_1")[0] == pytest.approx((new.win_1 - old.win_1).mean())
    assert mentions(found.finding, "policy_1=hold:at=8 ... seat 1's win share falls")
    with pytest.raises(gw.InputError, match="no seat 2"):
        gw.compare(PIG, {"policy_2": "random"})


@pytest.mark.parametrize(
    "ask",
    [
        lambda **given: gw.compare(PIG, {"goal": 50}, games=2000, **given),
        lambda **given: gw.sweep(PIG, {"goal": [50]}, games=2000, **given),
        lambda **given: gw.tune(PIG, {"goal": [50]}, "turns>1", games=200, **given),
        lambda **given: gw.tournament(PIG, ["hold", "hold:at=9"], games=2000, **given),
        lambda **given: gw.skill(PIG, games=2000, ladder=["hold:at=9", "hold"], **given),
    ],
)
def test_an_analysis_keeps_the_confidence_that_it_was_asked_for(ask):
    usual, loose = ask(seed=1), ask(seed=1, confidence="80%")
    wide, narrow = (each.table.query("measure == 'turns'").iloc[0] for each in (usual, loose))
    assert narrow.value == wide.value
    assert (narrow.high - narrow.low) / (wide.high - wide.low) == pytest.approx(0.654, abs=0.001)
    assert "80% interval" in str(loose) and "95% interval" not in loose._repr_html_()
    assert "95% interval" in str(usual) and loose.to_dict()["confidence"] == 0.8


def test_a_run_takes_a_confidence_as_a_whole_or_for_one_summary(cli):
    run = gw.simulate(PIG, None, 500, 1)
    exact = stats.binomtest(int(run.table.win_0.sum()), 500).proportion_ci(0.99, "wilson")
    for rates in (
        run.win_rates(confidence=0.99),
        gw.simulate(PIG, None, 500, 1, confidence=0.99).win_rates(),
    ):
        assert (rates.low[0], rates.high[0]) == pytest.approx(exact)
    assert "95% interval" in str(run)
    assert "0.95 gives 95%" in cli("simulate", "pig", "--confidence", 95).err
