"""The report, on games whose faults are known."""

import csv
import json
import shlex
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import gameworks as gw
from tests.analysis.helpers import LOTTERY, lottery, quest
from tests.wording import mentions

BRIEF = "learned:decisions=50000"


def finding(report, words):
    (found,) = [text for text in report.findings if words in text]
    return found


@pytest.mark.slow
def test_an_unfair_seat_comes_first_with_a_change_that_helps():
    report = gw.report(lottery(knob=0.8), games=20_000, seed=1, strongest=BRIEF)
    assert "first player has an advantage" in report.finding
    assert report.changes[0]["settings"]["knob"] == pytest.approx(0.6, abs=0.05)
    assert mentions(report.changes[0]["effect"], "Then the first player wins 5")
    seats = report.table.query("topic == 'seats' and players == 2").set_index("name")
    assert seats.value["seat 0"] == pytest.approx(0.6, abs=0.012)


def test_a_fair_game_is_called_fair_and_its_idle_cards_are_named():
    report = gw.report(lottery(cards=True), games=100_000, seed=1, strongest=BRIEF)
    assert "are fair" in finding(report, "2 players, the seats")
    assert "dud" in finding(report, "almost nothing").lower()
    assert "unseen" in finding(report, "Nobody set off")
    assert "jackpot" in finding(report, "largest effect").lower()


@pytest.mark.slow
def test_a_finding_that_rests_on_an_assumption_flips_with_it(tmp_path):
    rules = tmp_path / "shaky.py"
    other = 'alternatives=[{"dial": 90}, {"padding": 0, "knob": 0.6001}], bots='
    rules.write_text(Path(LOTTERY).read_text().replace("bots=", other))
    verdicts = gw.report(rules, games=400_000, seed=1, strongest=BRIEF).verdicts
    fair = (
        verdicts.query("finding == 'No seat has more than a slight advantage'")
        .set_index("change")
        .verdict
    )
    assert fair["dial=90"] == "flips"
    assert fair.filter(like="knob").tolist() == ["holds"]


def test_its_command_repeats_it(cli):
    report = gw.report(gw.game("pig", 3, {"goal": 30}), "hold:at=9", games=100)
    again = cli(*shlex.split(report.command)[1:], "--json")
    assert json.loads(again.out) == json.loads(json.dumps(report.to_dict()))


@pytest.mark.slow
def test_thorough_plays_five_times_as_many_and_workers_change_nothing():
    thorough = gw.report(lottery(), games=100, seed=1, thorough=True, workers=1)
    assert_frame_equal(thorough.table, gw.report(lottery(), games=500, seed=1, workers=2).table)


@pytest.mark.slow
@pytest.mark.parametrize(
    "game",
    [
        "tic_tac_toe",
        "snakes_and_ladders",
        gw.game("pig", 1),
        gw.game("pig", settings={"max_turns": 1}),
        lottery(together=True),
    ],
    ids=["ties", "no decisions", "alone", "never ends", "co-operative"],
)
@pytest.mark.parametrize("games", [1, 500])
def test_every_kind_of_game_gets_a_page(game, games, tmp_path):
    report = gw.report(game, games=games, seed=1)
    report.save(tmp_path / "page.html")
    assert "nan" not in " ".join(report.findings).replace("%", " ").split()
    assert report.plot().axes


def test_a_name_is_no_formula_in_the_table(tmp_path):
    bot = gw.policy(lambda seen, legal, rng: rng.choice(legal), name="=1+1")
    gw.report(lottery(), bot, games=200, seed=1).save(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert any("=1+1" in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)


def test_a_bad_file_name_is_refused_before_any_game_is_played(cli, tmp_path):
    done = cli("report", "pig", "--games", "1e9", "--out", tmp_path / "report.pdf")
    assert (done.code, ".html" in done.err) == (2, True)


def test_a_co_operative_game_that_is_always_won_is_a_problem():
    report = gw.report(quest(together=True, head_start=12), "keen", 2000, 1, strongest="keen")
    assert "too easy" in report.finding and "Nothing needs" not in str(report)
