"""A limit in minutes, and how much play or training fits into what is left of it."""

import math
import time
from copy import copy
from typing import Any

from gameworks.analysis.shared.plans import pilot_of
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.files.typed_numbers import read_number
from gameworks.runs.pool import Pool

MIN_MINUTES, MAX_MINUTES = 0.1, 7 * 24 * 60
TIMED_SECONDS = 0.4
TRAINING_SLOWDOWN = 1.6  # beside play, for one decision


class TimeLimit:
    def __init__(self, minutes: Any) -> None:
        """None sets no limit."""
        number = math.inf if minutes is None else read_number(minutes)
        if number is None or not (minutes is None or MIN_MINUTES <= float(number) <= MAX_MINUTES):
            raise InputError(
                f"minutes must be a number from {MIN_MINUTES} to {MAX_MINUTES:,}, not {minutes!r}."
            )
        self.minutes = None if minutes is None else float(number)
        self.deadline = time.monotonic() + 60 * float(number)

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    def first_part(self, share: float) -> "TimeLimit":
        """It ends when this share of what is left has gone."""
        part = copy(self)
        part.deadline = time.monotonic() + share * self.seconds_left
        return part

    def games(self, speed: "Speed", share: float, usual: int) -> int:
        """`usual`, or as many as this share of the time that is left allows."""
        fitting = min(share * self.seconds_left * speed.games_a_second, usual)
        return usual if fitting == usual else max(int(float(f"{fitting:.2g}")), 2)

    def decisions(self, speed: "Speed", share: float, usual: int) -> int:
        """The same, for training."""
        rate = speed.games_a_second * speed.decisions_a_game / TRAINING_SLOWDOWN
        return int(min(share * self.seconds_left * rate, usual))


class Speed:
    """Of a match on all the pool's workers, from a moment of play."""

    def __init__(self, match: Match, pool: Pool) -> None:
        pilot, games, seconds = pilot_of(match), 1, 0.0
        pool.tally(pilot, 1)  # which compiles it
        while seconds < TIMED_SECONDS / 2:
            games, began = 4 * games, time.monotonic()
            tally = pool.tally(pilot, games)
            seconds = time.monotonic() - began
        self.games_a_second = games / seconds
        self.decisions_a_game = max(tally.mean("decisions").value, 1)
