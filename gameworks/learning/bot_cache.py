"""The cache of trained bots. Those of the built-in games are shipped in the package."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.compiler import code_cache
from gameworks.engine.catalog import portable
from gameworks.engine.game import Game, rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint, tables_fingerprint
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.files.terminal import print_stderr
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import run_training
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.network.records import DEFAULT_WIDTH
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import match_of
from gameworks.runs.pool import Pool, usable_cores
from gameworks.version import ENGINE_VERSION, LEARNER_VERSION

SHIPPED = Path(__file__).with_name("shipped")
"""`make bots` fills it."""


def load_or_train(config: TrainingConfig, workers: int | None = None) -> Checkpoint:
    if weights := load_cached(config):
        return weights
    print_stderr(f"Training a bot for {config.game.title} (once; later runs find it kept)...")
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
        bots = "1 bot" if len(wanted) == 1 else f"{len(wanted)} bots"
        print_stderr(
            f"Training {bots} for {wanted[0].game.title} (once; later runs find them kept)..."
        )

        def train(chunk: range, stop: StopSignal) -> Checkpoint:
            return run_training(wanted[chunk.start], 1, stop.is_set, quiet=True).checkpoints[-1]

        matches = [match_of(each.game, "random", 0) for each in wanted]
        trained = pool.map(train, range(len(wanted)), matches, largest=1)
        for index, weights in zip(missing, trained, strict=True):
            found[index] = _store(configs[index], weights)
    return [weights for weights in found.values() if weights]


def load_cached(config: TrainingConfig) -> Checkpoint | None:
    """The shipped or cached weights. None if there are none, or if the key is incomplete."""
    key = cache_key(config)
    if key.unread:
        return None
    if (shipped := shipped_file(config)).exists():
        return Checkpoint.read(shipped)
    with suppress(InputError):
        if content := code_cache.read(f"bot_{key.hash}"):
            return Checkpoint.parsed(content, "a kept bot")
    return None


def shipped_file(config: TrainingConfig) -> Path:
    name = config.game.name if _is_built_in(config.game) else "none"
    return SHIPPED / f"{name}-{cache_key(config).hash[:12]}.bot"


def cache_key(config: TrainingConfig) -> Fingerprint:
    """Covers all that decides the weights. Shipped bots are named by it, so it must not change."""
    game, rules = config.game, rules_of(config.game)
    code = None if _is_built_in(game) else (rules_fingerprint(rules), tables_fingerprint(game))
    aim = rules.aim, rules.low_score_leads, list(rules.free_choices)
    versions = rules.version, ENGINE_VERSION, LEARNER_VERSION
    inputs = (
        config.fallback and config.fallback._fingerprint(game),
        config.initial_checkpoint and config.initial_checkpoint.digest,
    )
    parts = [code, _game_key(game), aim, versions, inputs, config.seed, config.decisions]
    if config.opponent or config.constraints or config.variants:
        constraints = config.constraints and (
            astuple(config.constraints),
            card_taking_of(game).ways,
        )
        rival = config.opponent and config.opponent._fingerprint(game)
        parts += [rival, constraints, list(map(_game_key, config.variants))]
    if config.explored_cards:
        parts.append(config.explored_cards)
    if config.network_width != DEFAULT_WIDTH:
        parts.append(config.network_width)
    return users_fingerprint(*parts)


def _store(config: TrainingConfig, weights: Checkpoint) -> Checkpoint:
    code_cache.write(f"bot_{cache_key(config).hash}", weights.content)
    return weights


def _is_built_in(game: Game) -> bool:
    return isinstance(portable(rules_of(game)), str)


def _game_key(game: Game) -> Any:
    return game.name, game.players, to_jsonable_python(game.settings.flat(), fallback=repr)
