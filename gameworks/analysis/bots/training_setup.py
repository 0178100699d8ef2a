"""What `train` and `exploit` share: their arguments, and where the training is done."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gameworks.compiler.vectors import VECTOR_LENGTH
from gameworks.engine.game import Game
from gameworks.files.errors import InputError
from gameworks.files.typed_numbers import read_number
from gameworks.learning.config import TrainingConfig
from gameworks.learning.saved_training import with_unfinished_seed
from gameworks.learning.training import MAX_DECISIONS, TrainingResult, run_training
from gameworks.policies.base import Policy
from gameworks.policies.lookup import find_policy, resolve
from gameworks.policies.network.policy import NetworkPolicy, fallback_policy
from gameworks.policies.network.records import MAX_WIDTH
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import checked_int, match_of, seed_or_random
from gameworks.runs.pool import Pool

USUAL_SECONDS = 60.0
MAX_SECONDS = 7 * 24 * 3600


def training_config(
    game: Game,
    seconds: Any,
    decisions: Any,
    seed: Any,
    rival: Policy | None,
    start: Any,
    width: Any = None,
) -> TrainingConfig:
    if seconds is not None and decisions is not None:
        raise InputError("Give seconds or decisions, not both.")
    count = 0 if decisions is None else checked_int("decisions", decisions, 10_000, MAX_DECISIONS)
    time = 0.0 if count else USUAL_SECONDS if seconds is None else _seconds(seconds)
    others = fallback_policy(game, "learned", {}, lambda given: resolve(game, given))
    weights = _weights_of(game, start)
    config = TrainingConfig(
        game,
        seed_or_random(seed),
        count,
        time,
        others,
        rival,
        weights,
        width=_width(width, weights),
        has_random_seed=seed is None,
    )
    return with_unfinished_seed(config)


def _width(given: Any, start: Checkpoint | None) -> int | None:
    if given is None:
        return None
    width = checked_int("width", given, VECTOR_LENGTH, MAX_WIDTH)
    if width % VECTOR_LENGTH:
        raise InputError(f"width must be a multiple of {VECTOR_LENGTH}, such as 128, not {width}.")
    if start and start.description.width != width:
        raise InputError(
            f"The bot given as start has a width of {start.description.width}, which cannot change "
            f"to {width}. Leave out width to keep it, or start to train a new bot."
        )
    return width


def _seconds(given: Any) -> float:
    number = read_number(given)
    if number is None or not 0 < number <= MAX_SECONDS:
        raise InputError(f"seconds must be above 0 and at most {MAX_SECONDS:,}, not {given!r}.")
    return float(number)


def _weights_of(game: Game, start: Any) -> Checkpoint | None:
    if start is None:
        return None
    bot = find_policy(game, start)
    if not isinstance(bot, NetworkPolicy):
        raise InputError(f"start must be a trained bot or a .bot file, and {bot.name} is neither.")
    if (name := bot._weights.description.game) != game.name:
        raise InputError(
            f"{bot.name} was trained on {name}, so it cannot start a bot for {game.name}."
        )
    return bot._weights


def train_in(
    pool: Pool, config: TrainingConfig, store: Callable[[Checkpoint], object] = lambda bot: None
) -> TrainingResult:
    """A bot is trained whole in one place: here, or on one worker of a cluster."""
    if pool.client is None:
        return run_training(config, pool.workers, store=store)
    table = match_of(config.game, config.opponent or "random", config.seed)
    (trained,) = pool.map(lambda _, stop: run_training(config, 1, stop.is_set), range(1), [table])
    store(trained.checkpoints[-1])
    return trained


def train_best_reply(
    config: TrainingConfig, rival: Policy, pool: Pool
) -> tuple[NetworkPolicy, TrainingResult]:
    """Against a trained bot, it starts as a copy of that bot, so it need only find the flaws."""
    config = replace(config, opponent=rival, initial_checkpoint=None)
    if isinstance(rival, NetworkPolicy):
        config = replace(config, initial_checkpoint=rival._weights, fallback=rival._fallback)
    trained = train_in(pool, config)
    reply = NetworkPolicy(f"best reply to {rival.name}", trained.checkpoints[-1], config.fallback)
    return reply, trained
