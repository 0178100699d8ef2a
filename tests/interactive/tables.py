"""Tables without a server."""

import random
import shutil
from functools import partial
from pathlib import Path

import gameworks as gw
from benchmarks.served import random_answer
from gameworks.interactive.server.screen import screen_of
from gameworks.interactive.server.setup import Setup
from gameworks.interactive.server.table import Device, Table

FIXTURES = Path(__file__).parents[1] / "runs" / "playtests" / "format_1"
APPLE, PEAR, MELON, BASKET = range(4)


def orchard(folder):
    for name in ("orchard.py", "orchard.csv"):
        shutil.copy(FIXTURES / name, folder)
    return folder / "orchard.py"


def edit(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def table_for(folder, game, people=(0,), seed=1, policy=None, one_device=False, **more):
    load = partial(gw.game, game, **more)
    setup = Setup(load, people, folder / "playtests", policy and [policy], compiled=False)
    seats = [people] if one_device else [[seat] for seat in people]
    table = Table(setup, [Device("", own) for own in seats], lambda path: None)
    table.start(setup.bots_for(load()), seed)
    return table


def asked_device(table):
    return next(device for device in table.devices if table.asked in device.seats)


def pick(table, *actions):
    device = asked_device(table)
    table.pick(device, table.step(device), actions)


def play_on(table, moves=10**6, seed=0):
    """Takes random answers from those that the page offers."""
    rng = random.Random(seed)
    while moves and table.asked is not None:
        pick(table, *random_answer(screen_of(table, asked_device(table)).table, rng))
        moves -= 1
    return table


def seed_with(game, wanted):
    """The first seed whose hands, as sorted lists of names, are as wanted."""
    game = gw.game(game)
    return next(
        seed
        for seed in range(5000)
        if wanted(*(sorted(hand) for hand in gw.scenario(game, seed=seed).hand))
    )
