"""A person's parameters as tables of chances, worked out once before play."""

from functools import lru_cache
from typing import Any

import numpy as np

from gameworks.games.blackout.bots import formulas
from gameworks.games.blackout.bots.tactics import Strategy, make_strategy
from gameworks.games.blackout.names import (
    HAND_SIZE,
    LONGEST_ROUND,
    MAX_NICKNAMES,
    MAX_PLAYERS,
    TICKS,
)
from gameworks.games.blackout.people import Person, Reflexes
from gameworks.games.blackout.settings import Settings
from gameworks.kit import Array, Int16, Record, Rng, array

SHORTCUTS = 256
# Chances are rounded, so that the last bits of a maths library cannot change a game.
DECIMALS = 10

ERRORS = (
    "miscount", "omission", "add_error", "slip", "name_error", "track_error", "miss", "imitation",
    "impulse",
)  # fmt: skip


class Timing(Record):
    """The distribution of a grab's tick."""

    grabbed_by: Array[float] = array(TICKS)
    shortcut: Array[Int16] = array(SHORTCUTS)  # the first tick that a slice of the chances reaches

    def draw(self, rng: Rng) -> int:
        """Inverse transform sampling: several times quicker than a normal plus an exponential."""
        luck = rng.random()
        tick = self.shortcut[int(luck * SHORTCUTS)]
        while self.grabbed_by[tick] <= luck:
            tick += 1
        return tick


class Habits(Record):
    grabs_early: Array[Array[float]] = array(2, 3)  # [is blue][blue neighbours]
    omission: float
    slip: float
    wrong_count: Array[float] = array(HAND_SIZE + 1)
    repeat: Array[float] = array(MAX_PLAYERS)
    misled: Array[float] = array(4)  # by each command but `monkey`
    wrong_name: Array[float] = array(MAX_NICKNAMES + 1)
    forgets: Array[float] = array(3 * LONGEST_ROUND)  # [twice the load]
    counting: Timing
    waiting: Timing
    conducting: Timing
    following: Timing
    plan: Strategy


def habits_of(person: Person, _: Settings) -> Habits:
    return _habits(person)


@lru_cache(maxsize=4096)  # an analysis seats each draw of each person many times
def _habits(person: Person) -> Habits:
    habits = Habits()
    habits.omission, habits.slip = person.omission, person.slip
    _fill(habits.grabs_early, formulas.grabs_early(person, np.c_[0:2], np.arange(3)))
    _fill(habits.wrong_count, formulas.wrong_count(person, np.arange(HAND_SIZE + 1)))
    _fill(habits.repeat, formulas.repeat(person, np.arange(MAX_PLAYERS)))
    _fill(habits.misled, [person.miss, person.imitation, person.impulse, person.impulse])
    _fill(habits.wrong_name, formulas.wrong_name(person, np.arange(MAX_NICKNAMES + 1)))
    _fill(habits.forgets, formulas.forgets(person, np.arange(len(habits.forgets)) / 2))
    for timing, start_ms in (
        (habits.counting, person.count_ms),
        (habits.waiting, person.move_ms),
        (habits.conducting, 0),
        (habits.following, person.lead_ms),
    ):
        _fill(timing.grabbed_by, formulas.grabbed_by(person, start_ms))
        slices = np.arange(SHORTCUTS) / SHORTCUTS
        _fill(timing.shortcut, np.asarray(timing.grabbed_by).searchsorted(slices, "right"))
    make_strategy(habits.plan, person)
    return habits


def faultless_habits(reflexes: Reflexes, settings: Settings) -> Habits:
    faultless = dict.fromkeys(ERRORS, 0) | {"span": 1000}
    return habits_of(Person.read(reflexes.flat() | faultless), settings)


def _fill(table: Any, values: Any) -> None:
    np.asarray(table)[:] = np.round(values, DECIMALS)
