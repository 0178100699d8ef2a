"""A whole training run, for a time or for a number of decisions."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from gameworks.learning.config import TrainingConfig
from gameworks.learning.trainer import Trainer
from gameworks.output.progress import Progress
from gameworks.policies.network.weights import Checkpoint

MAX_DECISIONS = 10**11
CHECKPOINT_AT = (0.02, 0.05, 0.1, 0.25, 0.5, 0.75)
"""The shares of the training run after which a checkpoint is taken."""


@dataclass(frozen=True)
class TrainingResult:
    checkpoints: list[Checkpoint]
    """Checkpoints, from early in the run to the final weights."""
    seconds: float
    interrupted: bool
    games: int
    lookups: int
    """The embeddings that its games looked up: a measure of the network's work."""


def run_training(
    config: TrainingConfig,
    workers: int,
    stopped: Callable[[], bool] = lambda: False,
    quiet: bool = False,
) -> TrainingResult:
    """Ctrl-C ends it early, with what was learnt by then. Compiling is not counted in its time."""
    trainer = Trainer(config, workers)
    checkpoints: list[Checkpoint] = []
    began, progress, interrupted = time.monotonic(), 0.0, False
    with closing(trainer), closing(Progress("Training", 1000)) as bar:
        try:
            while progress < 1 and not stopped():
                trainer.run_iteration(progress)
                seconds = time.monotonic() - began
                progress = (
                    seconds / config.seconds
                    if config.seconds
                    else trainer.decisions / config.decisions
                )
                if not quiet:
                    bar.advance(int(1000 * min(progress, 1)) - bar.done)
                if sum(share <= progress < 1 for share in CHECKPOINT_AT) > len(checkpoints):
                    checkpoints.append(trainer.checkpoint())
        except KeyboardInterrupt:
            if not trainer.decisions:
                raise
            interrupted = True
    last = trainer.checkpoint()
    earlier = [each for each in checkpoints if each.description.decisions < trainer.decisions]
    seconds = time.monotonic() - began
    return TrainingResult([*earlier, last], seconds, interrupted, trainer.games, trainer.lookups)
