"""Floats that round otherwise, and file systems without locks."""

import errno
import os
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.runs.storage.folder import RunFolder
from tests.runs.samples import contents, edit

pytestmark = pytest.mark.usefixtures("home")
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
