"""Runs that were stored while their rules' pitfalls were not yet errors. Never write them again."""

import shutil
from pathlib import Path

import pytest

import gameworks as gw
from tests.runs.samples import contents, edit

STORED = Path(__file__).parent / "slips"
RUNS = sorted(path.stem for path in STORED.glob("*.py"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy") / "runs")


@pytest.mark.parametrize("name", RUNS)
def test_the_rows_and_summaries_open(cli, name):
    run = gw.load(name)
    assert run.table.to_csv().splitlines() == Path(f"{name}.csv").read_text().splitlines()
    assert run.win_rates().share.sum() == pytest.approx(1)
    assert "30 simulated games" in cli("show", name, "--out", "rows.csv").out
    assert len(Path("rows.csv").read_text().splitlines()) == 31


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("halves", "fraction"),
        ("next_seat", "state.score[seat + 1]"),
        ("total_as_card", "a total"),
        ("debts", "score_0 was -4 and is now -3"),
    ],
)
def test_no_game_is_played_and_the_cause_is_named(cli, name, cause):
    before = contents(Path(name))
    for command in (["replay", name, 3], ["verify", name], ["resume", name, "--games", 40]):
        outcome = cli(*command)
        assert outcome.code and cause in outcome.out + outcome.err
        assert "wins" not in outcome.out
    assert before.items() <= contents(Path(name)).items()


def test_no_events_are_given_of_other_games():
    with pytest.raises(gw.InputError, match="other games"):
        gw.load("debts").events()


def test_a_total_that_was_always_skipped_still_is(cli):
    assert "again: 30. All match." in cli("verify", "total_row").out


def test_a_run_follows_the_arguments_of_its_sheet(cli):
    rules = Path("../total_as_card.py")
    edit(rules, '.csv")', '.csv", keep=["Whole deck"])')
    assert "again: 30. All match." in cli("verify", "total_as_card").out
    edit(rules, "keep=", "skip=")
    outcome = cli("replay", "total_as_card")
    assert outcome.code == 2 and "no longer take" in outcome.err and "whole_deck" in outcome.err
