"""Training on two cores against one. Compiling is left out."""

from collections.abc import Iterator

import gameworks as gw
from benchmarks.timing import Figure, Pace, on_cores
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import run_training

DECISIONS = {"gigantomaskmarade": 1_000_000, "love_letter": 1_000_000, "dominion": 1_000_000}


def figures() -> Iterator[Figure]:
    for name, decisions in DECISIONS.items():
        config, paces = TrainingConfig(gw.game(name), 1, decisions), {1: Pace([]), 2: Pace([])}
        for _ in range(5):
            for cores, pace in paces.items():
                with on_cores(cores):
                    trained = run_training(config, cores, quiet=True)
                pace.rounds.append(trained.checkpoints[-1].description.decisions / trained.seconds)
        one, two = paces.values()
        work, source = f"Training `{name}`, two cores against one", f"{two} and {one} decisions/s"
        yield Figure(work, two.over(one), "×", source=source)
