"""A read-only install, processes that compile at once, threads, forks and edits."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

import gameworks as gw
from tests.runs.samples import GAMEWORKS, edit, output_of, started

pytestmark = pytest.mark.usefixtures("home")
PLAY = ["--games", 60, "--seed", 1, "--json"]


def expected(game, policy=None):
    """Plain Python has no compiled code that could be stale."""
    return gw.simulate(game, policy, 60, seed=1, compiled=False).to_dict()


@pytest.mark.slow
def test_a_read_only_install_with_no_home(tmp_path):
    site, scratch, no_folder = tmp_path / "site", tmp_path / "scratch", tmp_path / "a file"
    package = shutil.copytree(Path(gw.__file__).parent, site / "gameworks")
    scratch.mkdir()
    no_folder.touch()  # nothing can be written under it, even by root

    def files():
        return {p: p.stat().st_mtime_ns for p in site.rglob("*") if p.is_file()}

    before, folders = files(), [package, *filter(Path.is_dir, package.rglob("*"))]
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], no_folder)
    env |= dict.fromkeys(["GAMEWORKS_CACHE", "NUMBA_CACHE_DIR"], "")
    env |= {"PYTHONPATH": site, "TMPDIR": scratch, "PYTHONDONTWRITEBYTECODE": 1}
    for folder in folders:
        folder.chmod(0o555)
    try:
        for compiles in (True, False):
            with started(*GAMEWORKS, "simulate", "pig", *PLAY, env=env) as process:
                out, err = process.communicate(timeout=300)
            assert json.loads(out or "null") == expected("pig"), err
            assert ("Compiling" in err) == compiles
    finally:
        for folder in folders:
            folder.chmod(0o755)
    assert files() == before


@pytest.mark.slow
def test_several_processes_compile_at_once_and_a_damaged_cache_is_rebuilt(tmp_path):
    command, env = [*GAMEWORKS, "simulate", "race.py", *PLAY], {"GAMEWORKS_CACHE": tmp_path / "c"}
    with ExitStack() as stack:
        processes = [stack.enter_context(started(*command, env=env)) for _ in range(3)]
        assert [json.loads(output_of(each)) for each in processes] == [expected("race.py")] * 3
    largest = max(tmp_path.glob("c/gameworks_*"), key=lambda path: path.stat().st_size)
    largest.write_bytes(largest.read_bytes()[:500])
    with started(*command, env=env) as process:
        out, err = process.communicate(timeout=300)
    assert json.loads(out) == expected("race.py")
    assert err.count("Compiling") == 1


@pytest.mark.slow
def test_several_threads_play_compile_and_store_at_once(home):
    edit(home / "die.py", "SIDES = 6", "SIDES = 7")
    jobs = [("race.py", "random"), ("pig", "hold"), ("pig", "bots.py:timid:mode=python")] * 2

    def play(number):
        return gw.simulate(*jobs[number], 60, seed=1, out=f"run {number}").to_dict()

    with ThreadPoolExecutor(len(jobs)) as threads:
        assert list(threads.map(play, range(len(jobs)))) == [expected(*job) for job in jobs]


FORKS = """
import json, multiprocessing
import gameworks as gw

def play(game):
    return gw.simulate(game, None, 60, seed=1, workers=2, out=game + " run").to_dict()

def fork(games):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        return pool.map_async(play, games).get(200)

play("pig")
print(json.dumps(fork(["pig", "race.py"])))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_plays_and_compiles(home):
    edit(home / "die.py", "SIDES = 6", "SIDES = 8")
    with started(sys.executable, "-c", FORKS) as process:
        assert json.loads(output_of(process)) == [expected("pig"), expected("race.py")]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("race.py", "else 2", "else 3"),
        ("die.py", "SIDES = 6", "SIDES = 9"),
        ("die.py", "below(SIDES)", "below(3 + 1)"),
    ],
)
def test_an_edit_never_leaves_stale_code(home, monkeypatch, file, old, new):
    """Not even an edit that keeps the file's size and time, which fools Python's own cache."""
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    before = gw.simulate("race.py", games=60, seed=1).table
    written = (home / file).stat()
    edit(home / file, old, new)
    os.utime(home / file, ns=(written.st_atime_ns, written.st_mtime_ns))
    after = gw.simulate("race.py", games=60, seed=1)
    assert not after.table.equals(before)
    assert_frame_equal(after.table, gw.simulate("race.py", None, 60, 1, compiled=False).table)


def test_an_edit_reaches_the_next_process(home):
    gw.simulate("race.py", games=1)
    before = expected("race.py")
    edit(home / "die.py", "SIDES = 6", "SIDES = 12")
    with started(*GAMEWORKS, "simulate", "race.py", *PLAY) as process:
        assert json.loads(output_of(process)) == expected("race.py") != before
