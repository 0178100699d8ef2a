"""Copies and pickles of a Batch, and of the PettingZoo environment that is built on one."""

import copy
import gc
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

import gameworks as gw
from gameworks.adapters.pettingzoo import env
from gameworks.runs import pickling
from tests.analysis.helpers import lottery
from tests.runs.samples import edit, write_samples


def pickled(original):
    return pickle.loads(pickle.dumps(original))


WAYS = [copy.copy, copy.deepcopy, pickled]


def batch_trajectory(batch, steps):
    """Steps on, into new games too, and lists all that the caller sees."""
    seen = []
    for _ in range(steps):
        views = [batch.observation[name].tobytes().hex() for name in ("seat", "turn")]
        seen.append([*views, batch.legal.tolist(), batch.scores.tolist(), batch.index.tolist()])
        batch.step(batch.legal.argmax(axis=1))
        batch.reset(batch.done)
    return seen


def environment_trajectory(table, steps):
    seen = []
    for _ in range(steps):
        if not table.agents:
            table.reset()
        view, reward, over, cut_off, _ = table.last()
        seen.append([table.agent_selection, view["observation"].tolist(), reward, over])
        table.step(None if over or cut_off else view["action_mask"].argmax())
    return seen


def batch_in_mid_game(game="gigantomaskmarade", **more):
    batch = gw.Batch(game, 3, seed=1, **more)
    batch_trajectory(batch, 4)
    return batch


def environment_in_mid_game(game="gigantomaskmarade", **more):
    table = env(game, **more)
    table.reset(seed=1)
    environment_trajectory(table, 4)
    return table


@pytest.mark.parametrize("compiled", [True, False])
@pytest.mark.parametrize("way", WAYS)
def test_a_batch_and_its_copy_go_on_alike_and_apart(way, compiled):
    expected = batch_trajectory(batch_in_mid_game(compiled=compiled), 90)
    assert max(expected[-1][-1]) >= 3  # new games were dealt
    original = batch_in_mid_game(compiled=compiled)
    first, second = way(original), way(original)
    assert batch_trajectory(first, 90) == expected
    assert batch_trajectory(original, 90) == expected
    del original, first
    gc.collect()
    assert batch_trajectory(second, 90) == expected


@pytest.mark.parametrize("unwrapped", [False, True])
@pytest.mark.parametrize("way", WAYS)
def test_an_environment_and_its_copy_go_on_alike_and_apart(way, unwrapped):
    original = environment_in_mid_game(seats={1: "greedy"}, decisions={"peek": "random"})
    original = original.unwrapped if unwrapped else original
    twin = way(original)
    trajectory = environment_trajectory(twin, 90)
    assert any(over for *_, over in trajectory)
    assert environment_trajectory(original, 90) == trajectory


@pytest.mark.parametrize("way", WAYS)
def test_an_environment_is_copied_before_its_first_reset(way):
    twin = way(env("pig", compiled=False))
    twin.reset(seed=1)
    environment_trajectory(twin, 4)
    expected = environment_trajectory(environment_in_mid_game("pig", compiled=False), 20)
    assert environment_trajectory(twin, 20) == expected


class Alternating:
    def __init__(self):
        self.calls = 0

    def __call__(self, observation, legal, rng):
        self.calls += 1
        return int(self.calls % 4 == 0)


@pytest.mark.parametrize("way", WAYS)
def test_a_copy_of_an_environment_has_its_own_copy_of_a_policys_memory(way):
    rival = Alternating()
    original = environment_in_mid_game("pig", seats={1: rival}, compiled=False)
    twin, calls = way(original), rival.calls
    trajectory = environment_trajectory(twin, 60)
    assert rival.calls == calls
    assert environment_trajectory(original, 60) == trajectory


GO_ON = """
import json, pickle, sys
from tests.runs.test_copies import batch_trajectory, environment_trajectory

trajectories = []
for batch, table in pickle.load(sys.stdin.buffer):
    trajectories.append([batch_trajectory(batch, 40), environment_trajectory(table, 40)])
print(json.dumps(trajectories))
"""


def test_another_process_goes_on_without_the_users_files(tmp_path):
    write_samples(tmp_path)
    games = [
        (gw.game("gigantomaskmarade", 3, {"board": tmp_path / "loop.toml"}), "greedy", True),
        (gw.game(tmp_path / "race.py", 3, {"goal": 30}), "random", False),
        (lottery(3), "random", False),  # its bot's parameters are not used, and travel all the same
        ("pig", f"{tmp_path / 'bots.py'}:growing:mode=python", False),
    ]
    pairs = [
        (
            batch_in_mid_game(game, compiled=compiled),
            environment_in_mid_game(game, seats={1: rival}, compiled=compiled),
        )
        for game, rival, compiled in games
    ]
    for file in tmp_path.iterdir():
        file.unlink()
    command, root = [sys.executable, "-c", GO_ON], Path(__file__).parents[2]
    there = subprocess.run(command, input=pickle.dumps(pairs), capture_output=True, cwd=root)
    assert there.returncode == 0, there.stderr.decode()
    here = [
        [batch_trajectory(batch, 40), environment_trajectory(table, 40)] for batch, table in pairs
    ]
    assert json.loads(there.stdout) == here


def test_a_users_game_is_unpickled_in_its_own_process(tmp_path):
    write_samples(tmp_path)
    original = batch_in_mid_game(tmp_path / "race.py", compiled=False)
    assert batch_trajectory(pickled(original), 40) == batch_trajectory(original, 40)


def test_a_pickle_is_refused_by_another_version(monkeypatch):
    sent = pickle.dumps(gw.Batch("pig", compiled=False))
    monkeypatch.setattr(pickling, "__version__", "99")
    with pytest.raises(gw.InputError, match=r"version of Gameworks \(99, not"):
        pickle.loads(sent)


def test_a_pickle_keeps_its_tables_when_the_data_behind_them_changes(tmp_path):
    write_samples(tmp_path)
    goal = tmp_path / "nerve.txt"
    edit(tmp_path / "race.py", "= settings.goal", f"= int(open({str(goal)!r}).read())")
    batch = gw.Batch(tmp_path / "race.py", 5, seed=1, compiled=False)
    sent = pickle.dumps(batch)
    goal.write_text("99")
    twin = pickle.loads(sent)
    for each in (batch, twin):
        while not each.done.all():
            each.step(each.legal.argmax(axis=1))
    assert (twin.scores == batch.scores).all()
