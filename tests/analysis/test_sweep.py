import pytest

import gameworks as gw
from gameworks.engine.match import Match
from tests.analysis.helpers import CARELESS, lottery, near, row


def test_there_is_a_row_for_each_cell_and_measure():
    result = gw.sweep(lottery(), {"players": [2, 4], "dial": [37, 57]}, games=40_000, seed=1)
    table = result.table
    assert list(table.columns) == ["players", "dial", "measure", "value", "low", "high"]
    assert not table.duplicated(["players", "dial", "measure"]).any()
    assert near(row(table, players=4, dial=57, measure="win_0"), 0.2 + 0.8 / 4)
    run = gw.simulate(lottery(4, dial=57), games=40_000, seed=1)
    assert row(table, players=4, dial=57, measure="win_3").low == run.win_rates().low[3]
    verdicts = result.verdicts.set_index(["players", "dial", "seat"]).verdict
    assert list(verdicts[2, 57]) == ["favoured", "handicapped"]
    assert not {"favoured", "handicapped"} & set(verdicts[:, 37])


def test_verdicts_are_widened_for_the_whole_grid():
    game = lottery(dial=57)
    # Three standard errors clear of the margin: enough for two verdicts, but not for 200.
    margin = gw.simulate(game, games=2000, seed=3).win_rates().share[0] - 0.5 - 3 * 0.011

    def verdict(paddings):
        return gw.sweep(game, {"padding": paddings}, None, 2000, 3, margin=margin).verdicts.verdict[
            0
        ]

    assert (verdict([0]), verdict(range(100))) == ("favoured", "undecided")


def test_unlike_policies_get_no_verdict():
    result = gw.sweep(lottery(), {"padding": [0, 1]}, ["careful", CARELESS], games=100, seed=1)
    assert result.verdicts.empty
    assert "unlike policies" in str(result)


def test_a_policy_parameter_can_be_varied():
    result = gw.sweep(lottery(together=True), {"policy.care": "0,0.5"}, games=5000, seed=1)
    assert near(row(result.table, **{"policy.care": 0.5}, measure="loss"), 1 / 3)
    assert "lost by all" in result.finding.partition(":")[0]


@pytest.mark.parametrize("values", ["1,2,3", " 1, 2 ,3,", "1..3", range(1, 4), (1, 2, 3.0)])
def test_values_can_be_given_in_several_ways(values):
    table = gw.sweep(lottery(), {"Padding": values}, games=10, seed=1).table
    assert table[table.measure == "turns"][["padding", "value"]].values.tolist() == [
        [1, 3],
        [2, 4],
        [3, 5],
    ]


def test_a_list_among_the_values_goes_in_brackets():
    table = gw.sweep(lottery(cards=True), {"muted": "[],dud,[dud,delay]"}, games=10, seed=1).table
    turns = table[table.measure == "turns"].set_index("muted").value
    assert turns.to_dict() == {"": 4, "dud": 4, "dud,delay": 2}


def test_what_was_varied_is_not_listed_as_fixed():
    vary = {"rulings.tunnels": ["mid_move", "from_stop"]}
    rulings = gw.sweep("gigantomaskmarade", vary, "random", 10, 1).to_dict()["rulings"]
    assert "rulings.tunnels" not in rulings
    assert "rulings.head_from" in rulings


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"dial": [1, 2, 101]}, "dial=101.*out of range"),
        ({"dial": []}, "no values"),
        ({"dial": "5..1"}, "no values"),
        ({"dial": [1, "1"]}, "twice"),
        ({"knob": "0.1..0.5"}, "List the values"),
        ({"muted": "[dud,delay"}, "brackets"),
        ({"dial": range(100), "padding": range(100)}, "10,000.*limit.*2,000"),
        ({"dial": "0..999999999999"}, "the limit is 2,000"),
        ({}, "Name the settings"),
        (["dial"], "Name the settings"),
    ],
)
@pytest.mark.quick
def test_every_cell_is_checked_before_any_is_played(vary, message, monkeypatch):
    monkeypatch.delattr(Match, "play")
    with pytest.raises(gw.InputError, match=message):
        gw.sweep(lottery(), vary)


def test_a_cell_in_which_nobody_wins_gets_no_verdict():
    result = gw.sweep(lottery(padding=5), {"max_turns": [2, 1000]}, games=2000, seed=1)
    assert set(result.verdicts.max_turns) == {1000}


def test_a_sweep_of_one_seats_policy_leads_with_that_seat():
    result = gw.sweep(lottery(), {"policy_1.care": [0, 1]}, games=2000, seed=1)
    careless, careful = (row(result.table, **{"policy_1.care": n}, measure="win_1") for n in (0, 1))
    assert near(careless, 1 / 4) and near(careful, 1 / 2)
    assert result.finding.startswith(
        f"Seat 1's win share: from {careless.value:.1%} (policy_1.care=0) "
        f"to {careful.value:.1%} (policy_1.care=1)."
    )
