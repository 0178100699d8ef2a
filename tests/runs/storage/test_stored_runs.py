import json
import os
import shutil

import duckdb
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import gameworks as gw
from gameworks.engine.game import rules_of
from gameworks.runs.arguments import match_of
from gameworks.runs.storage import parts
from gameworks.runs.storage.folder import RunFolder
from gameworks.runs.storage.verification import _sample
from tests.runs.samples import contents, edit
from tests.wording import mentions

pytestmark = pytest.mark.usefixtures("home", "small_parts")
SECOND_PART = "part-0000000100.parquet"


@pytest.fixture
def run(home):
    gw.simulate("pig", "hold", 250, seed=1, out="run")
    return home / "run"


def refused(folder, message, game="pig", policy="hold", **more):
    before = contents(folder)
    with pytest.raises(gw.InputError, match=message):
        gw.simulate(game, policy, 300, out=folder, **more)
    assert contents(folder) == before


@pytest.mark.parametrize("name", ["race.py", "tic_tac_toe"])
def test_a_stored_run_is_the_run_itself(name):
    game = gw.game(name, settings={"max_turns": 8})
    kept = gw.simulate(game, "random", 250, seed=1)
    for stored in (gw.simulate(game, "random", 250, seed=1, out="a/b"), gw.load("a/b")):
        assert_frame_equal(stored.table, kept.table)
        assert_frame_equal(pd.concat(stored.chunks()), kept.table)
        assert (stored.to_dict(), str(stored)) == (kept.to_dict(), str(kept))
        assert str(stored.replay(249)) == str(kept.replay(249))
        assert_frame_equal(stored.events(5), kept.events(5))


def test_pandas_and_duckdb_read_the_folder():
    table = gw.simulate("race.py", "random", 250, seed=1, out="run").table
    assert_frame_equal(pd.read_parquet("run"), table)
    read = duckdb.sql("select * from 'run/*.parquet' order by game").df()
    assert_frame_equal(read.astype(table.dtypes), table)
    assert gw.load("run").win_rates("team").index.tolist() == ["red", "blue"]


def test_the_manifest_holds_a_boards_content(home):
    game = gw.game("gigantomaskmarade", 3, {"board": "loop.toml", "deck.de": 1})
    told = str(gw.simulate(game, "random", 20, seed=5, out="run").replay(3))
    text = (home / "run/_manifest.json").read_text()
    manifest = json.loads(text)
    assert manifest["format_version"] == 2 and manifest["package_version"] == gw.__version__
    assert manifest["rules_version"] == rules_of(game).version and manifest["seed"] == 5
    assert manifest["settings"].keys() == game.settings.flat().keys()
    assert manifest["settings"]["board"]["squares"] == 45 and "loop.toml" not in text
    assert [seat["name"] for seat in manifest["policies"]] == ["random"] * 3

    (home / "loop.toml").rename("renamed.toml")
    assert str(gw.load("run").replay(3)) == told
    gw.simulate(game.with_settings({"board": "renamed.toml"}), "random", 30, out="run")
    edit(home / "renamed.toml", "desert = 7", "desert = 8")
    other = game.with_settings({"board": "renamed.toml"})
    refused(home / "run", "board.*content", other, "random")


def test_more_games_extend_a_run_to_the_files_of_an_unbroken_one(run, home):
    first_part = (run / "part-0000000000.parquet").stat()
    assert gw.simulate("pig", "hold", 430, out=run).seed == 1
    gw.simulate("pig", "hold", 430, seed=1, out="unbroken")
    assert contents(run) == contents(home / "unbroken")
    assert (run / "part-0000000000.parquet").stat().st_mtime_ns == first_part.st_mtime_ns


def test_fewer_games_lose_nothing(run, capsys):
    before = contents(run)
    fewer = gw.simulate("pig", "hold", 130, out=run)
    assert fewer.to_dict() == gw.simulate("pig", "hold", 130, seed=1).to_dict()
    assert len(fewer.table) == 130 and contents(run) == before
    assert "keeps its 250 games" in capsys.readouterr().err
    assert gw.simulate("pig", "hold", out=run).games == 250


def test_precision_sizes_the_same_run_again():
    first = gw.simulate("pig", precision=0.05, out="run")
    assert gw.simulate("pig", precision=0.05, out="run").to_dict() == first.to_dict()


def test_another_run_is_refused(run):
    refused(run, "another run.*seed.*1, not 2", seed=2)
    refused(run, "pig, not tic_tac_toe", "tic_tac_toe", "random")
    refused(run, "2 players, not 3", gw.game("pig", 3))
    refused(run, "goal.*100, not 50", gw.game("pig", settings={"goal": 50}))
    refused(run, "seat 1.*hold, not hold:at=9", policy=["hold", "hold:at=9"])
    assert gw.simulate("pig", "hold:at=20", 260, out=run, compiled=False).games == 260


def test_a_users_files_are_refused(home, run):
    mine = home / "mine"
    mine.mkdir()
    (mine / ".DS_Store").touch()
    for name, message in (
        ("thesis.tex", "no part.* thesis.tex"),
        (".gitignore", "no part.* .gitignore"),
        ("_manifest.json", "is damaged"),
        (SECOND_PART, "_manifest.json is missing"),
    ):
        (mine / name).write_text("{}")
        refused(mine, message)
        (mine / name).unlink()
    assert gw.simulate("pig", games=5, out=mine).games == 5


def test_going_on_and_verifying_agree_about_stray_files(run, cli):
    (run / "notes.txt").write_text("mine")
    assert cli("verify", run).code == cli("resume", run, "--games", 260).code == 0
    assert (run / "notes.txt").read_text() == "mine"
    files = sorted(run.glob("part-*.parquet"))
    assert pd.concat(map(pd.read_parquet, files)).game.tolist() == list(range(260))
    (run / "notes.txt").rename(run / "_notes.txt")
    assert len(pd.read_parquet(run)) == 260
    (run / "copy.parquet").touch()
    refused(run, "copy.parquet")
    assert cli("verify", run).code == 1 and gw.load(run).games == 260


@pytest.mark.parametrize("out", ["bots.py", "bots.py/run", "", 7, "table.csv"])
def test_what_cannot_be_a_folder_is_refused(out, home):
    before = contents(home)
    with pytest.raises(gw.InputError, match="folder"):
        gw.simulate("pig", games=5, out=out)
    assert contents(home) == before


def test_a_run_in_progress_is_refused_but_opens(run):
    with RunFolder(run).locked():
        refused(run, "in progress")
        assert gw.load(run).games == 250


def test_a_policy_that_fails_at_once_leaves_the_folder_free():
    with pytest.raises(gw.IllegalActionError):
        gw.simulate("pig", "bots.py:cheat:mode=python", 10, out="run")
    assert gw.simulate("pig", "hold", 10, out="run").games == 10


def test_a_read_only_folder_opens_but_is_not_extended(run, monkeypatch):
    (run / "_gameworks.lock").unlink(missing_ok=True)
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions do not bind root
    before = contents(run)
    assert gw.simulate("pig", "hold", 250, out=run).games == gw.load(run).games == 250
    refused(run, "not open to writing")
    assert contents(run) == before
    with pytest.raises(gw.InputError, match="not open to writing"):
        gw.simulate("pig", games=5, out="new")


@pytest.mark.parametrize(
    ("file", "old", "new", "reason"),
    [
        ("race.py", "else 2", "else 3", "rules of race.*changed"),
        ("die.py", "SIDES = 6", "SIDES = 12", "rules of race.*changed"),
        ("race.py", 'name="race",', 'name="race", version=2,', "from version 1 to 2"),
        ("race.py", "= settings.goal", "= settings.goal + 1", "tables .* have changed"),
        ("bots.py", "return 0 * 7", "return 1", "bots.py:cheat.*changed"),
    ],
)
def test_after_a_change_the_rows_open_but_no_game_is_played(home, cli, file, old, new, reason):
    edit(home / "bots.py", "return 7", "return 0 * 7")
    table = gw.simulate("race.py", "bots.py:cheat", 20, out="run", compiled=False).table
    edit(home / file, old, new)
    refused(home / "run", reason, "race.py", "bots.py:cheat")
    loaded = gw.load("run")
    assert_frame_equal(loaded.table, table)
    assert "20 simulated games" in str(loaded)
    with pytest.raises(gw.InputError, match=reason):
        loaded.replay(0)
    assert cli("verify", "run").code == 2


def test_a_changed_data_file_is_a_changed_policy(home):
    gw.simulate("pig", "bots.py:taught", 10, out="run", compiled=False)
    (home / "nerve.txt").write_text("14")
    refused(home / "run", "bots.py:taught.*changed", policy="bots.py:taught")


def test_comments_and_layout_are_no_change(home):
    gw.simulate("race.py", "random", 20, out="run")
    edit(home / "race.py", "# whoever is to move", "# the mover\n\n    # and more")
    edit(home / "die.py", "(chance):", '(chance):\n    """One throw."""')
    assert gw.simulate("race.py", "random", 30, out="run").games == 30
    assert gw.load("run").replay(29).index == 29


def test_loading_runs_no_file_of_the_users(home):
    gw.simulate("race.py", "random", 20, out="run")
    edit(home / "race.py", "import die", "import die\nopen('was run', 'w').close()")
    loaded = gw.load("run")
    assert len(loaded.table) == 20 and str(loaded) and not (home / "was run").exists()
    loaded.replay(0)
    assert (home / "was run").exists()


def test_a_moved_folder_still_replays(home, monkeypatch):
    (home / "other.txt").write_text("9")
    policy = gw.mix("bots.py:timid", play="bots.py:taught:file=other.txt")
    told = str(gw.simulate("pig", policy, 20, out="run", compiled=False).replay(7))
    monkeypatch.chdir(home.parent)
    shutil.copytree(home / "run", "far/away")
    assert str(gw.load("far/away").replay(7)) == told
    home.rename("whole project")
    assert str(gw.load("whole project/run").replay(7)) == told
    with pytest.raises(gw.InputError, match=r"Cannot read bots\.py.*\n.*summaries still"):
        gw.load("far/away").replay(7)


def test_what_lived_in_a_notebook_is_handed_over():
    rules = rules_of(gw.game("race.py"))
    bold = gw.policy(lambda observation, legal, rng: 1, mode="python", name="bold")
    told = str(gw.simulate(rules, [bold, "random"], 20, out="run").replay(3))
    for given_back, message in (
        ({}, r"gw.load\(folder, game=...\)"),
        ({"game": rules}, r"gw.load\(folder, policy=...\)"),
        ({"game": rules, "policy": "random"}, "policy bold has changed"),
        ({"game": "pig"}, "race, not pig"),
    ):
        with pytest.raises(gw.InputError, match=message):
            gw.load("run", **given_back).replay(3)
    assert str(gw.load("run", game=rules, policy=bold).replay(3)) == told
    assert str(gw.load("run", game="race.py", policy=[bold, "random"]).replay(3)) == told


def flip_a_bit(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 3] ^= 1
    path.write_bytes(content)


def from_another_run(path):
    gw.simulate("pig", "hold", 200, seed=2, out="other")
    shutil.copy(f"other/{path.name}", path)


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        (flip_a_bit, "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "is damaged"),
        (lambda path: path.write_bytes(b""), "is damaged"),
        (lambda path: pd.read_parquet(path).assign(turns=1).to_parquet(path), "is damaged"),
        (from_another_run, "belongs to another run"),
        (lambda path: shutil.copy("run/part-0000000000.parquet", path), "holds the games of"),
    ],
)
def test_a_damaged_part_is_named_and_can_be_played_again(run, cli, harm, words):
    whole, opened = contents(run), gw.load(run)
    harm(run / SECOND_PART)
    message = f"{SECOND_PART} {words}"
    for reading in (lambda: gw.load(run), lambda: opened.table):
        with pytest.raises(gw.InputError, match=message):
            reading()
    refused(run, message)
    verdict = cli("verify", run)
    assert verdict.code == 1 and message in verdict.out
    (run / SECOND_PART).unlink()
    gw.simulate("pig", "hold", 250, out=run)
    assert contents(run) == whole


def test_a_missing_or_outdated_last_part_is_noticed(run):
    last = run / "part-0000000200.parquet"
    outdated = last.read_bytes()
    table = gw.simulate("pig", "hold", 280, out=run).table
    for harm, words in ((last.unlink, "is missing"), (lambda: last.write_bytes(outdated), "ends")):
        harm()
        with pytest.raises(gw.InputError, match=f"{last.name} {words}"):
            gw.load(run)
    assert_frame_equal(gw.simulate("pig", "hold", out=run).table, table)


def test_no_byte_of_a_part_can_change_unnoticed():
    rows = match_of("pig", None, 1).play(range(3))
    content = parts.encode(rows, "run")
    assert (parts.decode(content, rows.columns).rows().values == rows.values).all()
    for place in range(len(content)):
        changed = content[:place] + bytes([content[place] ^ 4]) + content[place + 1 :]
        assert parts.decode(changed, rows.columns) is None


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"seed": 1', '"seed": 2', "_manifest.json is damaged"),
        ("{", "[", "_manifest.json is damaged"),
        ('"format_version": 2', '"format_version": 5', "format version 5.*Upgrade"),
    ],
)
def test_a_manifest_that_cannot_be_trusted_is_refused(run, old, new, message):
    edit(run / "_manifest.json", old, new)
    refused(run, message)
    with pytest.raises(gw.InputError, match=message):
        gw.load(run)


def test_a_manifest_with_windows_line_ends_is_sound(run):
    manifest = run / "_manifest.json"
    manifest.write_bytes(b"\xef\xbb\xbf" + manifest.read_bytes().replace(b"\n", b"\r\n"))
    assert gw.load(run).games == 250


def test_verify_plays_a_sample_again(run, cli):
    verdict = json.loads(cli("verify", run, "--games", 40, "--json").out)
    assert (verdict["ok"], verdict["replayed"], verdict["parts"]) == (True, 40, 3)
    assert mentions(cli("verify", run).out, "250 ... all match")
    shutil.copy(run / SECOND_PART, run / "copy.parquet")
    assert mentions(cli("verify", run).out, "copy.parquet ... no part")


def test_verify_finds_games_that_do_not_repeat(home, cli):
    (home / "moody.py").write_text(
        "import os\ndef moody(observation, legal, rng):\n"
        "    return int(observation.total > 9 + 9 * os.path.exists('mood'))"
    )
    gw.simulate("pig", "moody.py:moody:mode=python", 10, seed=1, out="run")
    (home / "mood").touch()
    verdict = cli("verify", "run")
    assert verdict.code == 1 and "In game 0," in verdict.out


@given(st.integers(1, 400), st.integers(1, 500), st.integers(1, 90))
def test_a_sample_has_its_size_however_the_run_is_cut(games, size, part):
    cuts = range(0, games, part)
    sample = [n for start in cuts for n in _sample(start, min(start + part, games), size, games)]
    assert len(set(sample)) == len(sample) == min(size, games)
    assert size == 1 or (sample[0], sample[-1]) == (0, games - 1)


def test_the_commands(cli, home):
    played = cli("simulate", "race.py", "--set", "goal=9", "--games", 120, "--out", "run")
    assert cli("show", "run", "--out", "rows.csv").out == played.out
    assert len(pd.read_csv("rows.csv")) == 120
    assert json.loads(cli("resume", "run", "--games", 150, "--json").out)["games"] == 150
    cli("simulate", "pig", "--games", 7, "--out", "table.CSV")
    assert len(pd.read_csv("table.CSV")) == 7
    for words, message in (
        (["simulate", "pig", "--out", "table.xlsx"], "folder or a .csv"),
        (["verify", "nowhere"], "no folder nowhere"),
        (["show", "."], "no stored run"),
    ):
        outcome = cli(*words)
        assert outcome.code == 2 and message in outcome.err
