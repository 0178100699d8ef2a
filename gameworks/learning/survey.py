"""What random play shows of a game, by which the one set of defaults adapts to it."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from gameworks.engine.game import Game
from gameworks.policies.network.cells import Cell, cells_of
from gameworks.runs.batch import Batch

GAMES, STEPS = 32, 120


@dataclass(frozen=True)
class Survey:
    usual: dict[str, int]
    """Each cell's commonest value, where that is not 0."""
    masks: list[str]
    """The fields of bare numbers that behave as sets of bits."""


def survey(game: Game, seed: int) -> Survey:
    batch, lots, seen = Batch(game, GAMES, seed), np.random.default_rng(seed), []
    for _ in range(STEPS):
        seen.append(batch._slots.observations[~batch.done])
        batch.step((batch.legal + lots.random(batch.legal.shape)).argmax(axis=1))
        batch.reset(batch.done)
    observations = np.concatenate(seen)
    if not len(observations):
        return Survey({}, [])
    masks = [
        field
        for field, cells in _grouped(cells_of(game), attrgetter("field")).items()
        if cells[0].bits > 1 and not cells[0].meaning and _is_mask(*_counted(observations, cells))
    ]
    usual = {}
    for name, cells in _grouped(cells_of(game, dict.fromkeys(masks)), attrgetter("name")).items():
        numbers, counts = _counted(observations, cells)
        if counts.max() > counts.sum() / 2 and numbers[counts.argmax()]:
            usual[name] = int(numbers[counts.argmax()])
    return Survey(usual, masks)


def _grouped(cells: list[Cell], key: Callable[[Cell], str]) -> dict[str, list[Cell]]:
    groups = defaultdict(list)
    for cell in cells:
        if not cell.is_float:
            groups[key(cell)].append(cell)
    return groups


def _counted(observations: Any, cells: list[Cell]) -> tuple[Any, Any]:
    """The values that these cells took, and how often."""
    values = []
    for cell in cells:
        word, shift = divmod(cell.first_bit, 64)
        signed = observations.view(np.int64)[:, word] << 64 - shift - cell.bits >> 64 - cell.bits
        values.append(signed & 1 if cell.bits == 1 else signed)
    return np.unique(np.concatenate(values), return_counts=True)


def _is_mask(numbers: Any, counts: Any) -> bool:
    """Among large counts a power of two is as rare as any number. Among sets it is common."""
    large = numbers >= 32
    single = large & (np.bitwise_count(numbers) == 1)
    return bool(single.sum() >= 3 and counts[single].sum() > counts[large].sum() / 10)
