"""What a stored run depends on: the user's code and data, and our versions."""

import json
import shutil
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.policies.lookup import possible_files
from gameworks.runs.arguments import match_of
from gameworks.runs.storage import match_spec, reproducibility
from gameworks.runs.storage.manifest import Manifest, digest
from tests.runs.samples import contents, edit

pytestmark = pytest.mark.usefixtures("home")
FORMAT_2 = Path(__file__).parent / "format_2"


def play(policy, games, out="run"):
    return gw.simulate("pig", policy, games, seed=1, out=out, compiled=False)


def write_policy(home, top, limit):
    body = f"def mine(observation, legal, rng):\n    return int(observation.total >= {limit})\n"
    (home / "mine.py").write_text(f"{top}\n{body}")
    return "mine.py:mine:mode=python"


def test_a_run_in_format_2_has_the_fingerprints_of_today(cli):
    """Whatever has changed in Gameworks, and under any Python. Never write `format_2/` again."""
    folder = shutil.copytree(FORMAT_2, "kept") / Path("run")
    stored = Manifest.from_json((folder / "_manifest.json").read_bytes()).spec
    now = match_spec.MatchSpec.of(stored.match(folder), folder)
    assert (now.rules, now.tables) == (stored.rules, stored.tables)
    assert [seat.fingerprint for seat in now.policies] == [s.fingerprint for s in stored.policies]
    assert not any(seat.fingerprint.python or seat.fingerprint.unread for seat in now.policies)
    assert "again: 10. All match." in cli("verify", folder).out


@pytest.mark.parametrize(("name", "word"), [("kuhn_poker", "chips"), ("dominion", "bought_silver")])
def test_format_2_holds_a_game_for_the_score_and_one_with_a_sheet(name, word, monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    run = gw.load(shutil.copytree(FORMAT_2 / name, name))
    assert word in str(run)
    assert run.table.equals(gw.simulate(name, run.policies, games=4, seed=1).table)
    assert f"after {run.table.turns[3]} turns" in str(run.replay(3))


@pytest.mark.parametrize(
    ("top", "limit"),
    [
        ("import pandas as pd\nDF = pd.read_csv('limit.csv')", "DF['limit'][0]"),
        ("import pandas as pd\nDF = pd.read_csv('limit.csv')", "DF.loc[0, 'limit']"),
        ("import pandas as pd\nROWS = pd.read_csv('limit.csv').to_numpy()", "ROWS[0, 1]"),
        ("import pandas as pd\nROW = pd.read_csv('limit.csv').iloc[0]", "ROW.limit"),
        ("look_up = {0: TEXT}.get", "int(look_up(0)[-2:])"),
        ("class Held:\n    _text = TEXT", "int(Held._text[-2:])"),
    ],
)
def test_changed_data_is_a_changed_policy(home, top, limit):
    (home / "limit.csv").write_text("who,limit\nme,10")
    reading = "import pathlib\nTEXT = pathlib.Path('limit.csv').read_text()\n"
    policy = write_policy(home, reading + top, limit)
    play(policy, 2)
    assert play(policy, 3).games == 3
    edit(home / "limit.csv", "10", "30")
    for games in (3, 4):
        with pytest.raises(gw.InputError, match=r"policy mine\.py:mine has changed"):
            play(policy, games)


@pytest.mark.parametrize(
    ("top", "limit"),
    [
        ("import pathlib", "int(pathlib.Path('nerve.txt').read_text())"),
        ("import numpy as np", "np.loadtxt('nerve.txt')"),
        (
            "import sqlite3, pathlib\nDB = sqlite3.connect(':memory:')\n"
            "DB.execute('create table t as select ' + pathlib.Path('nerve.txt').read_text())",
            "DB.execute('select * from t').fetchone()[0]",
        ),
    ],
)
def test_data_that_no_fingerprint_covers_is_checked_by_play(home, capsys, top, limit):
    policy = write_policy(home, top, limit)
    play(policy, 2)
    assert play(policy, 3).games == 3 and "no fingerprint covers" in capsys.readouterr().err
    (home / "nerve.txt").write_text("30")
    for again in (lambda: play(policy, 3), lambda: gw.load("run").replay(0)):
        with pytest.raises(gw.InputError, match="other games"):
            again()


def test_a_librarys_object_that_pickles_otherwise_is_checked_by_play(home):
    policy = write_policy(home, "import collections\nQ = collections.deque([10, 0])", "Q[0]")
    play(policy, 2)
    edit(home / "mine.py", "[10, 0]", "[10, 1]")
    assert play(policy, 3).games == 3
    edit(home / "mine.py", "[10, 1]", "[30, 0]")
    with pytest.raises(gw.InputError, match="other games"):
        play(policy, 3)


def test_after_a_change_of_ours_a_sample_decides(home, monkeypatch):
    policy = write_policy(home, "import os", "9 + 9 * os.path.exists('mood')")
    play(policy, 3)
    monkeypatch.setattr(match_spec, "ENGINE_VERSION", 99)
    assert play(policy, 4).games == 4
    (home / "mood").touch()  # stands for an engine that plays otherwise
    before = contents(home / "run")
    with pytest.raises(gw.InputError, match=r"game 0.*engine, not 99"):
        play(policy, 5)
    assert contents(home / "run") == before


def test_a_replay_is_never_of_another_game_than_the_stored_one(home):
    policy = write_policy(home, "import os", "9 + 9 * os.path.exists('mood')")
    play(policy, 3)
    (home / "mood").touch()
    with pytest.raises(gw.InputError, match="In game 2, "):
        gw.load("run").replay(2)


def test_a_slow_sample_ends_in_time(monkeypatch):
    match, played = match_of("pig", ["hold", "random"], 1), []
    rows, real = match.play(range(5000)), match.play
    monkeypatch.setattr(reproducibility, "SAMPLE_SECONDS", 0)
    monkeypatch.setattr(match, "play", lambda some, stop: played.extend(some) or real(some))
    for every_game in (False, True):
        played.clear()
        with reproducibility.Pool(1) as pool:
            reproducibility.check_reproducible(
                iter([rows]), match, match_spec.ReplayCheck("", every_game), pool
            )
        assert len(played) >= 5000 if every_game else 20 <= len(played) < 5000


@pytest.mark.parametrize("policy", ["players=4/bots.py:timid", "search:base=bots.py:timid"])
def test_files_are_found_from_any_folder(home, monkeypatch, policy):
    (home / "players=4").mkdir()
    shutil.copy("bots.py", "players=4")
    game = gw.game("pig", settings={"goal": 10})
    told = str(gw.simulate(game, policy, 2, out="run").replay(1))
    monkeypatch.chdir(home.parent)
    home.rename("goal=10,players=4")
    assert str(gw.load("goal=10,players=4/run").replay(1)) == told


def test_a_windows_path_stays_whole():
    recipe = r"C:\work\bots.py:taught:file=D:\data\nerve.txt"
    assert list(possible_files(recipe)) == [r"C:\work\bots.py", r"D:\data\nerve.txt"]
    kept = Path(__file__).parent / "first_release/runs/own_policy/_manifest.json"
    content = json.loads(kept.read_text())
    content["policies"][0]["recipe"] = recipe
    del content["checksum"]
    read = Manifest.from_json(json.dumps(content | {"checksum": digest(content)}).encode())
    assert read.spec.policies[0].recipe == recipe and not read.spec.files
