"""Runs that the first release stored, beside the files that they name. Never write them again."""

import json
import shutil
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import gameworks as gw
from tests.runs.samples import contents, edit
from tests.wording import mentions

STORED = Path(__file__).parent / "first_release"
RUNS = sorted(path.name for path in (STORED / "runs").iterdir() if path.name != "neighbour")


@pytest.fixture
def runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(STORED, tmp_path / "players=4") / "runs"


@pytest.mark.parametrize("name", RUNS)
def test_it_shows_replays_verifies_and_goes_on(runs, cli, name):
    folder, before = runs / name, contents(runs / name)
    table = gw.load(folder).table
    assert f"{len(table)} simulated games" in cli("show", folder).out
    assert f"after {table.turns[7]} turns" in cli("replay", folder, 7).out
    assert f"again: {len(table)}. All match." in cli("verify", folder).out
    assert contents(folder) == before

    assert cli("resume", folder, "--games", 45).code == 0
    assert_frame_equal(gw.load(folder).table[: len(table)], table)
    assert "again: 45. All match." in cli("verify", folder).out


def test_the_same_command_finishes_it(runs):
    run = gw.simulate("pig", "hold:at=20", out=runs / "unfinished")
    assert_frame_equal(run.table, gw.simulate("pig", "hold", 50, seed=1).table)
    with pytest.raises(gw.InputError, match="seat 1 is hold:at=9, not hold"):
        gw.simulate("pig", "hold", out=runs / "pig")


def test_an_edit_shows_in_the_sample(runs, cli):
    edit(runs.parent / "bots.py", "total < 10", "total < 11")
    outcome = cli("resume", runs / "own_policy", "--games", 45)
    assert outcome.code == 2 and "other games" in outcome.err


def test_once_it_has_gone_on_it_has_fingerprints(runs, cli):
    cli("resume", runs / "own_policy", "--games", 45)
    assert json.loads((runs / "own_policy/_manifest.json").read_text())["format_version"] == 2
    edit(runs.parent / "bots.py", "total < 10", "total <= 9")
    assert "bots.py:timid has changed" in cli("resume", runs / "own_policy").err


def test_a_setting_that_it_does_not_know_had_its_default(runs):
    game = gw.game("gigantomaskmarade", settings={"rulings.tunnels": "one_hop"})
    with pytest.raises(gw.InputError, match=r"another run.*rulings\.tunnels"):
        gw.simulate(game, out=runs / "gigantomaskmarade")


def test_a_run_of_a_corrected_pitfall_opens_and_says_why_it_cannot_go_on(runs, cli):
    folder, before = runs / "neighbour", contents(runs / "neighbour")
    assert len(gw.load(folder).table) == 30 and cli("show", folder).code == 0
    for command in (["replay", folder, 0], ["verify", folder], ["resume", folder, "--games", 45]):
        outcome = cli(*command)
        assert outcome.code and mentions(outcome.out + outcome.err, "negative index ... `score`")
    assert before.items() <= contents(folder).items()
