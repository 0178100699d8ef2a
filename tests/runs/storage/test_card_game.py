"""A user's card game, with the runs, bot and position of a release. Never write them again."""

import re
import shutil
from pathlib import Path

import pytest

import gameworks as gw

STORED = Path(__file__).parent / "card_game"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "copy"))


def assert_rows_are(run, file):
    stored = Path(file).read_text().splitlines()
    assert run.table.to_csv().splitlines() == stored


@pytest.mark.parametrize(
    ("name", "rows"), [("run", "run.csv"), ("run_from_position", "position_redealt.csv")]
)
def test_a_run_opens_verifies_and_goes_on(cli, name, rows):
    assert_rows_are(gw.load(name), rows)
    assert "again: 40. All match." in cli("verify", name, "--workers", 1).out
    assert cli("resume", name, "--games", 50, "--workers", 1).code == 0
    assert len(gw.load(name).table) == 50


def test_a_replay_tells_the_same_game():
    """That release listed the piles after each turn, in brackets. Now each draw has a line."""
    stored = [line for line in Path("replay.txt").read_text().splitlines() if "[" not in line]
    told = str(gw.load("run").replay(3)).splitlines()
    assert [line for line in told if not re.match(r"  (Seat \d draws|From) ", line)] == stored


def test_the_bot_plays_the_same_games():
    game = gw.game("harbour.py", players=3)
    assert_rows_are(gw.simulate(game, "harbour.bot", 40, seed=2, workers=1), "bot.csv")


def test_the_position_goes_on_with_the_local_that_waited():
    position = gw.position("doubling.position")
    assert position.legal == ["no", "yes"]
    assert_rows_are(gw.simulate(position, "harbour.bot", 40, seed=3, workers=1), "position.csv")
    before, after = gw.scenario(position), gw.scenario(position).choose("yes")
    assert after.score[2] - before.score[2] == 6
