"""`learned` for a game, trained on from a bot for an earlier version of it where there is one."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from gameworks.compiler import code_cache
from gameworks.engine.game import Game, name_as_typed, rules_of, without_position
from gameworks.engine.user_code.fingerprint import users_fingerprint
from gameworks.files.errors import InputError
from gameworks.files.paths import user_path
from gameworks.learning.bot_cache import load_cached, load_or_train_all
from gameworks.learning.config import TrainingConfig
from gameworks.learning.learned_policy import DEFAULT_DECISIONS, MIN_DECISIONS, changed_cards
from gameworks.learning.selection import Selection
from gameworks.policies.lookup import resolve
from gameworks.policies.network.learnt_game import describe_game, is_built_in_game
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.pool import Pool
from gameworks.version import LEARNER_VERSION

FOR_EACH_SETTING, FOR_SETTINGS, FOR_RULES = 0.02, 0.25, 0.5
"""Of a whole training: a stage for each changed setting, all stages at most, and edited rules."""
ONE_STAGE = 60  # With fewer seconds for its training, a bot gets no second stage.
DECISIONS_FOR_A_DUEL_GAME = 300  # of a stage
LONG_ENOUGH = 0.25  # of the training that is wanted, for an earlier bot to be used
OWN, ADAPTED = "last", "adapted"
"""A bot that learnt its number of players from the start, and one that had learnt another."""


class Kept(NamedTuple):
    weights: Checkpoint
    decisions: int
    """With those of the bot that it started from."""


class KeptPolicy(NetworkPolicy):
    def __init__(self, kept: Kept, config: TrainingConfig) -> None:
        super().__init__("learned", kept.weights, config.fallback)
        self._kept = kept

    @property
    def _decisions(self) -> int:
        return self._kept.decisions

    def _check_fit(self, game: Game) -> None:
        """It was trained for the game that it is given."""


def learned_bot(game: Game, decisions: int, seconds: float, pool: Pool) -> NetworkPolicy:
    """With `seconds`, a training from nothing takes that long in place of `decisions`."""
    game = without_position(game)
    usual: Any = resolve(game, "learned")
    own: Any = usual
    if decisions != DEFAULT_DECISIONS and not load_cached(usual._config):
        own = resolve(game, f"learned:decisions={decisions}")
    config = replace(own._config, decisions=0, seconds=seconds) if seconds else own._config
    if not load_cached(own._config):
        earlier = _for_default_settings(game) or _last(game, OWN)
        if earlier and (seconds or earlier.decisions >= LONG_ENOUGH * decisions):
            return KeptPolicy(_trained_on(earlier, config, OWN, pool), config)
        if seconds:
            (weights,) = load_or_train_all([config], pool)
            kept = Kept(weights, weights.description.decisions)
            return KeptPolicy(_remember(kept, game, OWN), config)
    (own._weights,) = load_or_train_all([own._config], pool)
    _remember(Kept(own._weights, own._decisions), game, OWN)
    bot: NetworkPolicy = own
    return bot


def adapted_bots(
    bot: NetworkPolicy, games: list[Game], decisions: int, pool: Pool
) -> list[NetworkPolicy]:
    """For other numbers of players. After an edit, each trains on from the last one for its own."""
    seed, start = bot._weights.description.seed, bot._weights
    configs = [
        TrainingConfig(game, seed, decisions, fallback=bot._fallback, initial_checkpoint=start)
        for game in games
    ]
    found = {}
    for config in (each for each in configs if not load_cached(each)):
        if (last := _last(config.game, ADAPTED)) and last.decisions >= decisions:
            found[config.game] = _trained_on(last, config, ADAPTED, pool)
    missing = [each for each in configs if each.game not in found]
    for config, weights in zip(missing, load_or_train_all(missing, pool), strict=True):
        found[config.game] = _remember(Kept(weights, decisions), config.game, ADAPTED)
    return [KeptPolicy(found[each.game], each) for each in configs]


def _trained_on(earlier: Kept, config: TrainingConfig, kind: str, pool: Pool) -> Kept:
    """After a change of settings the earlier bot stays the one to start from, so a run repeats."""
    game, then, now = config.game, earlier.weights.description, describe_game(config.game)
    old = {key: was for key, was in then.settings.items() if now["settings"].get(key, was) != was}
    is_edited = then.rules != now["rules"] or bool(earlier.weights.mismatch(game))
    if not (old or is_edited):
        return earlier
    config = replace(config, initial_checkpoint=earlier.weights)
    with suppress(InputError):  # the old values may no longer be valid
        config = replace(config, explored_cards=changed_cards(game.with_settings(old), game))
    if not is_edited:
        return Kept(_in_stages(config, len(old), earlier.decisions, pool), earlier.decisions)
    if not config.seconds:
        config = replace(config, decisions=max(round(FOR_RULES * earlier.decisions), MIN_DECISIONS))
    kept = Kept(load_or_train_all([config], pool)[0], earlier.decisions)
    return _remember(kept, game, kind, always=True)


def _in_stages(config: TrainingConfig, settings: int, whole: int, pool: Pool) -> Checkpoint:
    """One edit can change how all of a game is played, so it trains for as long as that pays."""
    share, bot = min(FOR_EACH_SETTING * settings, FOR_SETTINGS), config.initial_checkpoint
    stages = 1 if 0 < config.seconds < ONE_STAGE else int(FOR_SETTINGS / share)
    config = replace(config, decisions=max(round(share * whole), MIN_DECISIONS), seconds=0)
    games = config.decisions // DECISIONS_FOR_A_DUEL_GAME
    selection = Selection(config, pool.workers, config.decisions, games, lambda: False)
    assert bot
    for left in reversed(range(stages)):
        before, (bot,) = bot, load_or_train_all([replace(config, initial_checkpoint=bot)], pool)
        if not (left and selection.is_clearly_better(bot, before)):
            break
    return bot


def _for_default_settings(game: Game) -> Kept | None:
    with suppress(InputError):
        plain: Any = resolve(Game(rules_of(game), game.players, {}, game.name), "learned")
        if weights := load_cached(plain._config):
            return Kept(weights, plain._decisions)
    return None


def _last(game: Game, kind: str) -> Kept | None:
    with suppress(InputError):
        if content := code_cache.read(_key(game, kind)):
            return Kept(Checkpoint.parsed(content[8:], "a kept bot"), int.from_bytes(content[:8]))
    return None


def _remember(kept: Kept, game: Game, kind: str, always: bool = False) -> Kept:
    """A short training does not take the place of a longer one."""
    if always or not (last := _last(game, kind)) or kept.decisions > last.decisions:
        code_cache.write(_key(game, kind), kept.decisions.to_bytes(8) + kept.weights.content)
    return kept


def _key(game: Game, kind: str) -> str:
    source = "" if is_built_in_game(game) else str(user_path(name_as_typed(game)).resolve())
    return f"bot_{users_fingerprint(kind, source, game.name, game.players, LEARNER_VERSION).hash}"
