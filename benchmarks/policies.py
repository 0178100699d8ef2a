"""Users' policies in their three modes, on one core."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import gameworks as gw
from benchmarks.timing import Figure, Work, playing, race

PIG, GIGANTOMASKMARADE = gw.game("pig"), gw.game("gigantomaskmarade", 4)
ROLL, HOLD = PIG.actions.ROLL, PIG.actions.HOLD


def hold(observation, legal, rng):
    return ROLL if observation.total < 20 else HOLD


def hold_in_batches(observations, legal, rng):
    return np.where(observations.total < 20, ROLL, HOLD)


def anything(observation, legal, rng):
    return rng.choice(legal)


TABLES = [
    ("`hold` in `pig`", PIG, "hold:at=20", hold, hold_in_batches),
    ("`random` in `gigantomaskmarade`", GIGANTOMASKMARADE, "random", anything, anything),
]


def figures() -> Iterator[Figure]:
    for table, game, built_in, single, batched in TABLES:
        ours, compiled, plain, batch = race(
            deciding(game, built_in, 400_000),
            deciding(game, gw.policy(single, "compiled"), 400_000),
            deciding(game, gw.policy(single, "python"), 4_000),
            deciding(game, gw.policy(batched, "batch"), 60_000),
        )
        title, source = f"A user's {table}", f"{compiled} and {ours} decisions/s"
        ratio = compiled.over(ours)
        yield Figure(f"{title}, compiled against built in", ratio, "×", source=source)
        yield Figure(f"{title}, in plain Python", plain.median, "decisions/s")
        yield Figure(f"{title}, in batches", batch.median, "decisions/s")


def deciding(game: Any, policy: Any, games: int) -> Work:
    decisions = int(gw.simulate(game, policy, games, seed=1).table.decisions.sum())
    play = playing(game, policy, games)
    return lambda: play() and decisions
