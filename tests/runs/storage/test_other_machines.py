"""Floats that round otherwise, and file systems without locks."""

import errno
import json
import os
import shutil
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.runs.storage.folder import RunFolder
from tests.runs.samples import contents, edit

pytestmark = pytest.mark.usefixtures("home")
WITH_FLOATS = Path(__file__).parent / "format_4"
TABLE = "1 / (1 + np.exp(-np.arange(6) / 7))"
DIE = f"""
import numpy as np

CHANCE = {TABLE}


def roll(chance):
    return 1 + 3 * (chance.random() < CHANCE[chance.below(6)])
"""


def play(games):
    return gw.simulate("race.py", "random", games, seed=1, out="run", compiled=False, workers=1)


@pytest.fixture
def die(home):
    (home / "die.py").write_text(DIE)
    play(20).position(3, turn=4).save("a.position")
    return home / "die.py"


def format_versions():
    files = Path("run/_manifest.json"), Path("a.position")
    return [json.loads(file.read_text())["format_version"] for file in files]


def test_fingerprints_of_floats_are_stored_in_the_formats_that_hold_them(die):
    assert format_versions() == [4, 2]


def test_files_without_floats_keep_the_earlier_formats():
    play(5).position(3, turn=4).save("a.position")
    assert format_versions() == [2, 1]
    for file in ("run/_manifest.json", "a.position"):
        assert '"without_floats"' not in Path(file).read_text()


def test_a_run_in_format_4_and_a_position_in_format_2_open(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(WITH_FLOATS, tmp_path / "copy"))
    assert format_versions() == [4, 2]
    stored = gw.load("run").table
    edit(Path("die.py"), TABLE, f"np.nextafter({TABLE}, 1)")
    assert gw.position("a.position").turn == 4
    assert play(30).table[:20].equals(stored)


def test_a_table_that_differs_in_its_last_digit_is_settled_by_play(die, cli, capsys):
    told = str(gw.load("run").replay(3))
    edit(die, TABLE, f"np.nextafter({TABLE}, 1)")
    assert str(gw.load("run").replay(3)) == told
    assert "All match" in cli("verify", "run", "--workers", 1).out
    assert gw.position("a.position").turn == 4
    assert play(30).games == 30 and "played and compared" in capsys.readouterr().err
    assert play(40).games == 40 and "played and compared" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [("/ 7", "/ 2", "other games"), ("chance.below(6)", "chance.below(6) + 0", "have changed")],
)
def test_an_edit_is_still_refused(die, old, new, reason):
    edit(die, old, new)
    before = contents(Path("run"))
    with pytest.raises(gw.InputError, match=reason):
        play(30)
    assert contents(Path("run")) == before


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.EOPNOTSUPP])
def test_a_run_is_stored_where_locks_fail(monkeypatch, number):
    def flock(*_):
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    assert play(5).games == 5
    with RunFolder("run").locked(), pytest.raises(gw.InputError, match="in progress"):
        play(10)
    assert play(10).games == gw.load("run").games == 10
