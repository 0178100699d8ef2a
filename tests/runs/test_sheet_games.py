"""Every way of playing takes a user's game with a sheet."""

import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest

import gameworks as gw
from gameworks.adapters import pettingzoo
from gameworks.analysis.cards import forks
from gameworks.compiler.native import building
from gameworks.runs.arguments import match_of
from gameworks.runs.pool import Pool
from tests.runs.samples import edit
from tests.runs.sheet_games import write_duel

# The last card has most of the copies, so that it comes up.
LARGE = "name,value,copies\n" + "".join(f"c{n},1,1\n" for n in range(1, 500)) + "c500,7,500\n"
FINISH = """
import pickle, sys
batch = pickle.load(sys.stdin.buffer)
while not batch.done.all():
    batch.step(batch.legal.argmax(axis=1))
print(batch.scores.tolist())
"""


@pytest.fixture
def duel(home):
    write_duel(home)
    return home


@pytest.fixture
def plain(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")


def finished(batch):
    while not batch.done.all():
        batch.step(batch.legal.argmax(axis=1))
    return batch.scores.tolist()


def test_a_stored_run_keeps_its_own_numbers(duel, plain):
    run = gw.simulate("duel.py", games=10, seed=1, out="run")
    told = str(run.replay(3))
    edit(duel / "duel.csv", "Queen,9", "Queen,5")
    stored = gw.load("run")
    told = told.replace("\n\nSet-up", "\nSettings: cards.queen.value=9\n\nSet-up")
    assert (str(stored), str(stored.replay(3))) == (str(run), told)
    assert repr(stored.game).endswith("settings={'cards.queen.value': 9})")
    with pytest.raises(gw.InputError, match=r"cards\.queen\.value is 9, not 5"):
        gw.simulate("duel.py", games=20, out="run")


def test_a_batch_goes_on_in_a_copy_and_where_its_files_are_not(duel):
    batch = gw.Batch("duel.py", 6, seed=1, compiled=False)
    twin, pickled = copy.copy(batch), pickle.dumps(batch)
    for name in ("duel.py", "duel.csv"):
        (duel / name).unlink()
    there = subprocess.run([sys.executable, "-c", FINISH], input=pickled, capture_output=True)
    assert str(finished(batch)) == str(finished(twin)) == there.stdout.decode().strip(), (
        there.stderr
    )


def test_an_agent_sees_piles_as_numbers(duel):
    table = pettingzoo.env("duel.py", compiled=False)
    table.reset(seed=1)
    seen = {agent: table.observe(agent) for agent in table.agents}
    assert all(table.observation_space(agent).contains(seen[agent]) for agent in seen)
    assert (seen["player_0"]["observation"][1:] != seen["player_1"]["observation"][1:]).any()


def test_changing_a_number_in_the_sheet_compiles_nothing(duel, monkeypatch):
    before = gw.simulate("duel.py", games=20, seed=1).table
    edit(duel / "duel.csv", "Queen,9,1", "Queen,5,3")
    monkeypatch.setattr(building, "build", None)
    after = gw.simulate("duel.py", games=20, seed=1).table
    assert before.score_1.max() > 15 >= after.score_1.max()


@pytest.mark.slow
def test_a_remedy_that_empties_the_deck_is_passed_over(duel):
    report = gw.report("duel.py", games=100, seed=1)
    assert "second player has an advantage" in report.finding
    assert "with blanks" not in report._page
    assert "counts for each player" in report._page


@pytest.mark.slow
def test_a_sheet_of_500_kinds(home, plain):
    write_duel(home, LARGE)
    game = gw.game("duel.py")
    run = gw.simulate(game, games=12, seed=1)
    muted = gw.simulate(game.with_settings({"muted": ["c500"]}), games=12, seed=1)
    assert run.table.played_c500_0.any()
    assert (run.table.score_0 - muted.table.score_0 == 7 * run.table.played_c500_0).all()
    assert "played_c500 " in str(run)
    assert len(str(run).splitlines()) < 50

    hands = gw.Batch(game, 12, seed=1).observation["hand"]
    assert hands["counts"].shape == (12, 2, 500)
    assert hands["counts"][:, :, 499].any()

    with Pool() as pool:
        found = forks.fork_unplanned(pool, match_of(game, None, 1), 12, np.ones(500), 1)
    assert found[499].effect().value == 7

    doubled = game.with_settings({f"cards.c{n}.value": 2 for n in range(1, 301)})
    assert "cards.c7.value=2; 293 more cells" in " ".join(
        str(gw.simulate(doubled, games=1)).split()
    )
    assert len(str(gw.compare(game, doubled, games=12, seed=1)).splitlines()) < 40
