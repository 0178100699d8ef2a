import errno
import itertools
import os
import shutil
import signal
import sys

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import gameworks as gw
from gameworks.output.progress import Progress
from gameworks.runs.chunks import Chunker
from gameworks.runs.storage import recording
from tests.runs.samples import GAMEWORKS, contents, started, wait_until

pytestmark = pytest.mark.usefixtures("home")


def test_a_crash_at_any_write_leaves_a_folder_that_reads_and_goes_on(
    home, small_parts, monkeypatch
):
    crashes, sync = [], os.fsync

    def copy_the_folder(descriptor):
        crashes.append(shutil.copytree("run", home / f"crash {len(crashes)}"))
        sync(descriptor)

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", copy_the_folder)  # called before and after each rename
        patch.setattr(recording, "SAVE_SECONDS", 0)
        unbroken = gw.simulate("pig", "hold", 230, out="run")
    assert len(crashes) >= 14
    for folder in crashes:
        if list(folder.glob("*.parquet")):
            so_far = pd.read_parquet(folder)
            assert_frame_equal(so_far, unbroken.table[: len(so_far)])
            assert gw.load(folder).games == len(so_far)
        seed = None if (folder / "_manifest.json").exists() else unbroken.seed
        gw.simulate("pig", "hold", 230, seed, out=folder)
        assert contents(folder) == contents(home / "run")


@pytest.mark.parametrize("room", [0, 3, 9])
def test_after_a_full_disk_the_same_command_goes_on(home, cli, small_parts, monkeypatch, room):
    writes = itertools.count()

    def fill_up(descriptor):
        if next(writes) >= room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    command = ["simulate", "pig", "--games", 450, "--seed", 1, "--out"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        outcome = cli(*command, "run")
    assert outcome.code == 1 and "No space left" in outcome.err and "goes on" in outcome.err
    assert cli(*command, "run").out == cli(*command, "unbroken").out
    assert contents(home / "run") == contents(home / "unbroken")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("how", "policy"),
    [("SIGINT", "hold"), ("SIGINT", "bots.py:slow:mode=python"), ("SIGKILL", "hold")],
)
def test_a_stopped_process_is_taken_up_without_its_seed(home, cli, how, policy):
    command = ["simulate", "pig", "--policy", policy, "--workers", 1, "--out", "run", "--games"]

    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with started(*GAMEWORKS, *command, "1e9", preexec_fn=hear_ctrl_c) as process:
        wait_until(lambda: list(home.glob("run/*.parquet")) or process.poll() is not None)
        assert "in progress" in cli(*command, "1e9").err
        process.send_signal(getattr(signal, how))
        _, complaints = process.communicate(timeout=60)
    if how == "SIGINT":
        assert process.returncode == 130 and "Traceback" not in complaints
    stopped = gw.load("run")
    assert cli(*command, stopped.games + 2).code == 0
    unbroken = gw.simulate("pig", policy.replace("slow", "timid"), stopped.games + 2, stopped.seed)
    assert_frame_equal(gw.load("run").table, unbroken.table)


def test_ctrl_c_keeps_the_games_that_were_played(monkeypatch, capsys):
    played = []

    def press_ctrl_c(progress, games):
        if len(played) == 5:
            raise KeyboardInterrupt
        played.append(games)

    monkeypatch.setattr(Progress, "advance", press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        gw.simulate("pig", "hold", 10**9, seed=4, workers=1, out="run")
    assert f"holds {sum(played):,} of 1,000,000,000 games, seed 4" in capsys.readouterr().err
    assert gw.load("run").games == sum(played)
    assert "run is unfinished" in capsys.readouterr().err


def chunk_sizes(seconds_for, **more):
    chunker, sizes = Chunker(range(10**6), 1, 10**5, **more), []
    for chunk in itertools.islice(chunker, 12):
        chunker.record_duration(len(chunk), seconds_for(len(chunk)))
        sizes.append(len(chunk))
    return sizes


def test_slow_games_go_one_by_one_so_that_little_is_lost():
    assert set(chunk_sizes(lambda games: 2.0 * games)) == {1}


def test_a_slow_policy_over_arrays_still_gets_many_games_at_once():
    assert chunk_sizes(lambda games: 2 + games / 1000, batched=True)[-1] > 2000


@pytest.mark.quick
@pytest.mark.parametrize("matches", [25, 100, 1000])
def test_chunks_outgrow_the_fixed_cost_of_many_matches(matches):
    """As in `cards`, with a match for each card. One costs as much to start as 500 of its games."""
    sizes = chunk_sizes(lambda games: matches * (0.005 + games / 100_000), matches=matches)
    assert min(sizes[6:]) > 4000
