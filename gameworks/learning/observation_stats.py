"""Statistics of observations under random play, which decide how a game's inputs are encoded."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from gameworks.engine.game import Game
from gameworks.policies.network.observation_entries import ObservationEntry, observation_entries
from gameworks.runs.batch import Batch

GAMES, STEPS = 32, 120


@dataclass(frozen=True)
class ObservationStats:
    modes: dict[str, int]
    """Each entry's value in more than half of the observations, if it has one other than 0."""
    bitmask_fields: list[str]
    """The untyped integer fields that behave as sets of bits."""
    entries: float
    """How many entries of an observation differ from their modes, on average."""


def observation_stats(game: Game, seed: int) -> ObservationStats:
    observations = _random_observations(game, seed)
    if not observations.size:
        return ObservationStats({}, [], 0)
    masks = [
        field
        for field, entries in _grouped(observation_entries(game), attrgetter("field")).items()
        if entries[0].bits > 1
        and not entries[0].meaning
        and _is_bitmask(*_value_counts(observations, entries))
    ]
    modes, differing = {}, 0
    for name, entries in _grouped(observation_entries(game, masks), attrgetter("name")).items():
        numbers, counts = _value_counts(observations, entries)
        if counts.max() > counts.sum() / 2 and numbers[counts.argmax()]:
            modes[name] = int(numbers[counts.argmax()])
        differing += counts[numbers != modes.get(name, 0)].sum()
    return ObservationStats(modes, masks, differing / observations.shape[1])


def _random_observations(game: Game, seed: int) -> Any:
    """A row for each word of an observation, and a column for each decision."""
    batch, rng, count = Batch(game, GAMES, seed), np.random.default_rng(seed), 0
    words = batch._slots.observations.view(np.int64)
    seen = np.empty((words.shape[1], GAMES * STEPS), np.int64)
    for _ in range(STEPS):
        playing = words[~batch.done]
        seen[:, count : count + len(playing)] = playing.T
        count += len(playing)
        batch.step((batch.legal + rng.random(batch.legal.shape)).argmax(axis=1))
        batch.reset(batch.done)
    return seen[:, :count]


def _grouped(
    entries: list[ObservationEntry], key: Callable[[ObservationEntry], str]
) -> dict[str, list[ObservationEntry]]:
    groups = defaultdict(list)
    for entry in entries:
        if not entry.is_float:
            groups[key(entry)].append(entry)
    return groups


def _value_counts(observations: Any, entries: list[ObservationEntry]) -> tuple[Any, Any]:
    """The values that these entries took, and how often."""
    totals: Counter[int] = Counter()
    for entry in entries:
        word, shift = divmod(entry.first_bit, 64)
        signed = observations[word] << 64 - shift - entry.bits >> 64 - entry.bits
        numbers, counts = np.unique(signed & 1 if entry.bits == 1 else signed, return_counts=True)
        totals.update(dict(zip(numbers.tolist(), counts.tolist(), strict=True)))
    return np.array(list(totals)), np.array(list(totals.values()))


def _is_bitmask(numbers: Any, counts: Any) -> bool:
    """A large power of two is rare as a count, but common as a bitmask."""
    large = numbers >= 32
    single = large & (np.bitwise_count(numbers) == 1)
    return bool(single.sum() >= 3 and counts[single].sum() > counts[large].sum() / 10)
