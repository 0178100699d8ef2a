"""A whole training run, for a time or for a number of decisions."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from gameworks.engine.game import has_secrets
from gameworks.files.terminal import print_stderr
from gameworks.learning.config import TrainingConfig
from gameworks.learning.records import SHARDS
from gameworks.learning.saved_training import History, SavedTraining
from gameworks.learning.selection import Selection
from gameworks.learning.trainer import LogRow, Trainer
from gameworks.output.progress import Progress
from gameworks.policies.network.weights import Checkpoint

MAX_DECISIONS = 10**11
CHECKPOINT_AT = (0.02, 0.05, 0.1, 0.25, 0.5, 0.75)
"""The shares of the training run after which a checkpoint is taken."""
CANDIDATES = 4  # the last of these, with the final weights, may become the bot
LOG_ROWS = 100
SAVE_EVERY = 20.0  # seconds
SELECTION_TIME, SELECTION_TIME_WITH_SECRETS = 0.03, 0.1
"""The share of a run's seconds that is left for picking the bot."""


@dataclass(frozen=True)
class TrainingResult:
    checkpoints: list[Checkpoint]
    """The last is the bot. The others are in the order in which they were taken."""
    decisions: int
    seconds: float
    interrupted: bool
    log: list[LogRow]


def run_training(
    config: TrainingConfig,
    workers: int,
    stopped: Callable[[], bool] = lambda: False,
    quiet: bool = False,
    store: Callable[[Checkpoint], object] = lambda bot: None,
) -> TrainingResult:
    """Ctrl-C ends it early, with what was learnt by then. Compiling is not counted in its time.

    A long run is saved as it goes, until it has ended and `store` has taken its bot.
    """
    trainer, saved = Trainer(config, workers), SavedTraining(config)
    history = saved.restore(trainer)
    if history.seconds:
        print_stderr(
            f"Going on with a training that was stopped after {trainer.decisions:,} decisions..."
        )
    began, best = time.monotonic() - history.seconds, None
    with closing(trainer), closing(Progress("Training", 1000)) as bar:
        try:
            _iterate(trainer, history, saved, stopped, None if quiet else bar)
            games = SHARDS * trainer.counters.games_per_shard
            selection = Selection(config, workers, trainer.decisions, games, stopped)
            last = trainer.checkpoint()
            if not stopped():
                best = selection.best([*history.checkpoints, last][-CANDIDATES:])
        except KeyboardInterrupt:
            if not trainer.decisions:
                raise
            last = trainer.checkpoint()
    interrupted = best is None or stopped()
    bot = best or last
    store(bot)
    if not interrupted:
        saved.remove()
    taken = {each.description.decisions: each for each in [*history.checkpoints, last]}
    taken.pop(bot.description.decisions, None)
    others = [each.with_sharpness(bot.description.sharpness) for each in taken.values()]
    seconds = time.monotonic() - began
    return TrainingResult([*others, bot], trainer.decisions, seconds, interrupted, history.log)


def _iterate(
    trainer: Trainer,
    history: History,
    saved: SavedTraining,
    stopped: Callable[[], bool],
    bar: Progress | None,
) -> None:
    config, began, saved_at = trainer.config, time.monotonic() - history.seconds, history.seconds
    left = SELECTION_TIME_WITH_SECRETS if has_secrets(config.game) else SELECTION_TIME

    def progress() -> float:
        if config.seconds:
            return history.seconds / config.seconds / (1 - left)
        return trainer.decisions / config.decisions

    while (before := progress()) < 1 and not stopped():
        has_learnt = trainer.run_iteration(before)
        history.seconds = time.monotonic() - began
        after = progress()
        if bar:
            bar.advance(int(1000 * min(after, 1)) - bar.done)
        if has_learnt and (not history.log or int(LOG_ROWS * after) > int(LOG_ROWS * before)):
            history.log.append(trainer.log_row())
        if sum(share <= after < 1 for share in CHECKPOINT_AT) > len(history.checkpoints):
            history.checkpoints.append(trainer.checkpoint())
        if history.seconds >= saved_at + SAVE_EVERY or (after >= 1 and saved_at):
            saved.save(trainer, history)
            saved_at = history.seconds
