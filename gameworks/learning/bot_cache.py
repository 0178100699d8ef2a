"""The cache of trained bots. Those of the built-in games are shipped in the package."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gameworks.compiler import code_cache
from gameworks.engine.game_slots import StopSignal
from gameworks.files.errors import InputError
from gameworks.files.terminal import print_stderr
from gameworks.learning.config import TrainingConfig
from gameworks.learning.config_key import config_key
from gameworks.learning.training import run_training
from gameworks.policies.network.learnt_game import is_built_in_game
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import match_of
from gameworks.runs.pool import Pool, usable_cores

SHIPPED = Path(__file__).with_name("shipped")
"""`make bots` fills it."""


def load_or_train(config: TrainingConfig, workers: int | None = None) -> Checkpoint:
    if weights := load_cached(config):
        return weights
    _announce([config])
    trained = run_training(config, workers or usable_cores())
    if trained.interrupted:
        raise KeyboardInterrupt
    return _store(config, trained.checkpoints[-1])


def load_or_train_all(configs: Sequence[TrainingConfig], pool: Pool) -> list[Checkpoint]:
    """Several bots train side by side, which is quicker than sharing out the work of each."""
    found = {index: load_cached(config) for index, config in enumerate(configs)}
    missing = [index for index, weights in found.items() if weights is None]
    if pool.client is None and len(missing) % pool.workers == 1 < pool.workers:
        index = missing.pop()
        found[index] = load_or_train(configs[index], pool.workers)
    if missing:
        wanted = [configs[index] for index in missing]
        _announce(wanted)

        def train(chunk: range, stop: StopSignal) -> Checkpoint:
            return run_training(wanted[chunk.start], 1, stop.is_set, quiet=True).checkpoints[-1]

        matches = [match_of(each.game, "random", 0) for each in wanted]
        trained = pool.map(train, range(len(wanted)), matches, largest=1)
        for index, weights in zip(missing, trained, strict=True):
            found[index] = _store(configs[index], weights)
    return [weights for weights in found.values() if weights]


def _announce(configs: Sequence[TrainingConfig]) -> None:
    first, bots = configs[0], f"{len(configs)} bots" if configs[1:] else "a bot"
    if first.initial_checkpoint:
        print_stderr(f"Training {bots} for {first.game.title} a little further...")
    else:
        kept = "them" if configs[1:] else "it"
        print_stderr(
            f"Training {bots} for {first.game.title} (once; later runs find {kept} kept)..."
        )


def load_cached(config: TrainingConfig) -> Checkpoint | None:
    """The shipped or cached weights. None if there are none, or if the key is incomplete."""
    key = config_key(config)
    if key.unread:
        return None
    if (shipped := shipped_file(config)).exists():
        return Checkpoint.read(shipped)
    with suppress(InputError):
        if content := code_cache.read(f"bot_{key.hash}"):
            return Checkpoint.parsed(content, "a kept bot")
    return None


def shipped_file(config: TrainingConfig) -> Path:
    name = config.game.name if is_built_in_game(config.game) else "none"
    return SHIPPED / f"{name}-{config_key(config).hash[:12]}.bot"


def _store(config: TrainingConfig, weights: Checkpoint) -> Checkpoint:
    code_cache.write(f"bot_{config_key(config).hash}", weights.content)
    return weights
