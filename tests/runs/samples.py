"""Users' files, and ways to run commands in other processes."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager

GAMEWORKS = [sys.executable, "-m", "gameworks"]

RACE = """
from __future__ import annotations

import die

from gameworks import kit
from gameworks.kit import Array, Counter, Names, begin_turn, named, next_seat, setting, win


class Settings(kit.Settings):
    goal: int = setting(20, "The square that wins.", low=1, high=1000)


class Action(Names):
    WALK = named()
    ROLL = named()


class Team(Names):
    RED = named()
    BLUE = named()
    NOBODY = named()


class Track(kit.Record):
    end: int


class State(kit.State):
    settings: Settings
    tables: kit.Link[Track]
    rolls: Counter
    team: Array[int] = kit.trait(Team)


def prepare(settings, players):
    track = Track()
    track.end = settings.goal
    return track


def setup(state):
    for seat in range(state.players):
        state.team[seat] = state.chance.below(2)
    begin_turn(state, 0)


def legal(state, legal):
    legal.add(Action.WALK)
    legal.add(Action.ROLL)


def apply(state, action):
    seat = state.seat  # whoever is to move
    state.rolls += action == Action.ROLL
    state.score[seat] += die.roll(state.chance) if action == Action.ROLL else 2
    if state.score[seat] >= state.tables.end:
        win(state, seat)
    begin_turn(state, next_seat(state, seat))


GAME = kit.Rules(
    name="race", players=range(2, 5), settings=Settings, state=State, actions=Action,
    prepare=prepare, setup=setup, legal=legal, apply=apply,
)
"""

DIE = """
SIDES = 6


def roll(chance):
    return chance.below(SIDES)
"""

BOTS = """
import time
from functools import cache
from pathlib import Path

from gameworks import kit


def timid(observation, legal, rng):
    return 0 if observation.total < 10 else 1  # roll, or hold


def cheat(observation, legal, rng):
    return 7


def slow(observation, legal, rng):
    time.sleep(0.002)
    return timid(observation, legal, rng)


@cache
def limit(turn):
    return 5 if turn < 2 else limit(turn // 2) + 3


def growing(observation, legal, rng):
    return 0 if observation.total < limit(observation.turn) else 1


class Source(kit.Options):
    file: str = kit.setting("nerve.txt", "Holds the total at which to hold.")


class Nerve(kit.Record):
    at: int


def read_nerve(source, settings):
    nerve = Nerve()
    nerve.at = int(Path(source.file).read_text())
    return nerve


def by_nerve(observation, legal, rng, nerve):
    return 0 if observation.total < nerve.at else 1


taught = kit.Bot(by_nerve, Source, read_nerve)
"""

BOARD = """
squares = 45
edges = [[%s, 0]]
tunnels = [3, 20]
desert = 7
pause_pipi = 15
rendez_vous = 30
doors = [0, 9, 18, 27, 36]
""" % ", ".join(map(str, range(45)))  # noqa: UP031


def write_samples(folder):
    files = {"race.py": RACE, "die.py": DIE, "bots.py": BOTS, "loop.toml": BOARD, "nerve.txt": "13"}
    for name, text in files.items():
        (folder / name).write_text(text)


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


@contextmanager
def started(*command, env=None, **more):
    """A process that does not outlive the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    environment = os.environ | {key: str(value) for key, value in (env or {}).items()}
    with subprocess.Popen(list(map(str, command)), env=environment, **pipes, **more) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return out


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
