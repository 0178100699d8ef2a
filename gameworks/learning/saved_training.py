"""A training run that is under way, kept in the cache so that it can go on after a kill."""

import io
import json
import os
from dataclasses import asdict, dataclass, field, replace

import numpy as np

from gameworks.compiler import code_cache
from gameworks.learning.config import TrainingConfig
from gameworks.learning.config_key import config_key
from gameworks.learning.trainer import Counters, LogRow, Trainer
from gameworks.policies.network.weights import Checkpoint


@dataclass
class History:
    """What a run has to show so far."""

    seconds: float = 0.0
    checkpoints: list[Checkpoint] = field(default_factory=list)
    log: list[LogRow] = field(default_factory=list)


class SavedTraining:
    """Nothing is kept of a game whose fingerprint is incomplete, since it may have changed."""

    def __init__(self, config: TrainingConfig) -> None:
        self._config, self._name = config, _name("training", config)

    def save(self, trainer: Trainer, history: History) -> None:
        if not self._name:
            return
        arrays = {name: each[: trainer.matrix.count] for name, each in trainer.arrays.items()}
        for number, checkpoint in enumerate(history.checkpoints):
            arrays[f"checkpoint_{number}"] = np.frombuffer(checkpoint.content, np.uint8)
        facts = asdict(trainer.counters), history.seconds, len(history.checkpoints), history.log
        file, places = io.BytesIO(), trainer.matrix.places
        np.savez(file, facts=json.dumps(facts), weights=trainer.weights, places=places, **arrays)
        code_cache.write(self._name, file.getvalue())
        if self._config.has_random_seed:
            owner = json.dumps([self._config.seed, os.getpid()])
            code_cache.write(_seed_name(self._config), owner.encode())

    def restore(self, trainer: Trainer) -> History:
        """The history is empty if nothing was saved, or a network of another width."""
        content = self._name and code_cache.read(self._name)
        if not content:
            return History()
        saved, matrix = np.load(io.BytesIO(content)), trainer.matrix
        weights, places = saved["weights"], saved["places"]
        if (len(places), weights.shape[1]) != (len(matrix.places), matrix.array.shape[1]):
            return History()
        counters, seconds, count, log = json.loads(saved["facts"].item())
        trainer.counters, matrix.count, matrix.places[:] = (
            Counters(**counters),
            len(weights),
            places,
        )
        trainer.weights[:] = weights
        for name, array in trainer.arrays.items():
            array[: matrix.count] = saved[name]
        contents = (saved[f"checkpoint_{number}"].tobytes() for number in range(count))
        checkpoints = [Checkpoint.parsed(each, "a saved checkpoint") for each in contents]
        return History(seconds, checkpoints, [LogRow(*row) for row in log])

    def remove(self) -> None:
        if self._name:
            code_cache.remove(self._name)


def with_unfinished_seed(config: TrainingConfig) -> TrainingConfig:
    """If its seed was drawn at random, it takes that of an equal run that was killed."""
    import psutil

    if config.has_random_seed and (content := code_cache.read(_seed_name(config))):
        seed, process = json.loads(content)
        earlier = replace(config, seed=seed)
        is_running = process != os.getpid() and psutil.pid_exists(process)
        if not is_running and code_cache.read(_name("training", earlier)):
            return earlier
    return config


def _name(kind: str, config: TrainingConfig) -> str:
    key = config_key(config)
    return "" if key.unread else f"{kind}_{key.hash}"


def _seed_name(config: TrainingConfig) -> str:
    return _name("seed", replace(config, seed=0))
