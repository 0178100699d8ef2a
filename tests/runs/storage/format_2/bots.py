import enum
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gameworks import kit


class Mood(enum.IntEnum):
    CALM = 0
    BOLD = 1


class Limits(NamedTuple):
    low: int
    high: int = 9


@dataclass
class Temper:
    weights: dict

    def mood(self, score: int) -> Mood:
        return max((mood for mood in Mood), key=lambda mood: self.weights[f"{mood:d}"] * score)


class Nerve(kit.Options):
    at: int = kit.setting(3, "The score from which it rolls.")


LIMITS, TEMPER, TABLE = Limits(2), Temper({"0": 1, "1": 2}), np.arange(30, dtype=np.int64)


def moody(observation, legal, rng, nerve: Nerve):
    score = observation.score[observation.seat]
    return int(TEMPER.mood(score) if score < LIMITS.high else TABLE[score] > nerve.at)
