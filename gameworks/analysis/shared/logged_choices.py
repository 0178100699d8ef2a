"""The choices in a few logged games, and what each seat saw when it chose."""

from typing import Any

import numpy as np

from gameworks.engine.match import Match
from gameworks.runs.batch import Batch


def menus_of(decided: Any, is_card: Any) -> Any:
    """For a card that was a seat's only option: the place of the choice that led to it, or -1.

    So the only card in a shop was chosen, and the last card of a drafted hand was not.
    """
    is_real = decided["c"] > 1
    last = np.maximum.accumulate(np.arange(len(decided)) * is_real)
    follows = ~is_real & is_card & is_real[last] & ~is_card[last]
    for field in ("row", "turn", "seat"):
        follows &= decided[field][last] == decided[field]
    return np.where(follows, last, -1)


def steps_of(choices: Any) -> Any:
    """Each choice's place in its own game."""
    return np.arange(len(choices)) - np.searchsorted(choices["row"], choices["row"])


def what_was_seen(match: Match, games: int, choices: Any) -> tuple[Any, Any]:
    """The legal actions and the observation at each real choice. It plays the games again."""
    batch, steps = Batch(match.game, games, match.seed), steps_of(choices)
    legal = np.zeros((len(choices), len(match.game.actions)), bool)
    observations = np.zeros((len(choices), batch._slots.observations.shape[1]), np.uint8)
    for step in range(steps.max(initial=-1) + 1):
        now = np.flatnonzero(steps == step)
        rows = choices["row"][now]
        legal[now], observations[now] = batch.legal[rows], batch._slots.observations[rows]
        batch.step(np.bincount(rows, choices["b"][now], games).astype(np.int64))
    return legal, observations
