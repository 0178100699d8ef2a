"""Further training of a bot: for a changed rule, or under constraints on the cards it takes."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from gameworks.analysis.bots.weakness import weakness_of
from gameworks.analysis.findings.finding import say
from gameworks.engine.game import Game, rules_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import InputError
from gameworks.learning.bot_cache import load_or_train_all
from gameworks.learning.config import TrainingConfig
from gameworks.learning.earlier_bot import learned_bot
from gameworks.learning.learned_policy import (
    DEFAULT_DECISIONS,
    MIN_DECISIONS,
    FineTunedPolicy,
    LearnedPolicy,
    changed_cards,
    fine_tuning_decisions,
)
from gameworks.policies.base import Policy
from gameworks.policies.constraints.policy import CardConstraints
from gameworks.policies.lookup import resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.pool import Pool

REPLY_SHARE = 0.3  # of the training for a variant


class Reply(NamedTuple):
    """One seat that learns under constraints, at a table that stays as it is."""

    game: Game
    table: Policy
    constraints: CardConstraints | None = None


class Retrainer:
    """Trains a bot on. A policy that is no trained bot stays as it is."""

    def __init__(self, game: Game, bot: Policy, further: int | None = None) -> None:
        self.game, self.bot, self.further = game, bot, further or 0
        self.warning = ""
        """What a reader must know of the bot's strength. `checked` sets it."""
        if isinstance(bot, NetworkPolicy) and not further:
            self.further = fine_tuning_decisions(bot._decisions)

    @classmethod
    def of(cls, game: Game, policy: Any) -> "Retrainer":
        """For a question on what to take, which `learned` answers unless another is named."""
        if isinstance(policy, list | tuple):
            if len(policy) != 1:
                raise InputError("This question takes one policy, for all seats.")
            policy = policy[0]
        bot = resolve(game, "learned" if policy is None else policy)
        if bot.name == "random":
            raise InputError(
                "Random play says nothing of what a card is worth to take. Leave the policy out, "
                "and a bot learns the game."
            )
        return cls(game, bot)

    @property
    def adapts(self) -> bool:
        return isinstance(self.bot, NetworkPolicy)

    @property
    def caveat(self) -> str:
        fixed = say("bot.fixed", bot=self.bot.name)
        return self.warning if self.adapts else f"{self.warning} {fixed}".strip()

    def checked(self, pool: Pool, options: IntervalOptions, may_replace: bool) -> "Retrainer":
        """Tests the bot. With `may_replace`, a far better bot of the game's own takes its place."""
        weakness = weakness_of(self.game, self.ready(pool), pool, options)
        if may_replace and weakness.stronger:
            replaced = Retrainer(self.game, weakness.stronger)
            replaced.warning = weakness.replacement
            return replaced
        self.warning = weakness.warning
        return self

    @cached_property
    def second(self) -> "Retrainer | None":
        """With a bot from another seed, if the bot trains itself."""
        if not isinstance(self.bot, LearnedPolicy):
            return None
        return Retrainer(self.game, self.bot._from_another_seed(1), self.further)

    def ready(self, pool: Pool) -> Policy:
        """The bot. If it has yet to be trained, that is done where the pool plays."""
        if isinstance(self.bot, LearnedPolicy) and "_weights" not in vars(self.bot):
            (self.bot._weights,) = load_or_train_all([self.bot._config], pool)
        return self.bot

    def for_games(self, games: Sequence[Game], pool: Pool) -> list[Policy]:
        """The bot itself for its own game, and trained on for each other one."""
        is_own = [_same(game, self.game) for game in games]
        others = [[game] for game, own in zip(games, is_own, strict=True) if not own]
        trained = iter(self.trained_on(others, pool))
        return [self.ready(pool) if own else next(trained) for own in is_own]

    def trained_on(self, variants: Sequence[Sequence[Game]], pool: Pool) -> list[Policy]:
        """A bot for each list of games, all after the same further training."""
        if not (self.adapts and variants):
            return [self.bot] * len(variants)
        configs = []
        for games in variants:
            config = self._config(self.ready(pool), self.game, games[0])
            changed = (card for game in games for card in changed_cards(self.game, game))
            explored, several = tuple(dict.fromkeys(changed)), tuple(games if games[1:] else ())
            configs.append(replace(config, variants=several, explored_cards=explored))
        return self._train(configs, pool)

    def replies(self, wanted: Sequence[Reply], pool: Pool, start: Any = None) -> list[Policy]:
        """Each starts as its table, or as `start`. It still needs its constraints to play."""
        if not self.adapts:
            return [start or each.table for each in wanted]
        decisions = max(round(REPLY_SHARE * self.further), MIN_DECISIONS)
        configs = [
            replace(
                self._config(start or table, game, game),
                decisions=decisions,
                opponent=table,
                constraints=constraints,
            )
            for game, table, constraints in wanted
        ]
        return self._train(configs, pool)

    def _config(self, start: Any, home: Game, game: Game) -> TrainingConfig:
        return FineTunedPolicy(start, home, self.further, start._fallback).config_for(game)

    def _train(self, configs: Sequence[TrainingConfig], pool: Pool) -> list[Policy]:
        found = zip(configs, load_or_train_all(configs, pool), strict=True)
        return [NetworkPolicy(self.bot.name, weights, config.fallback) for config, weights in found]


def strongest_player(
    game: Game,
    policy: Any,
    pool: Pool,
    options: IntervalOptions,
    decisions: int = DEFAULT_DECISIONS,
    seconds: float = 0,
) -> Retrainer:
    """The policy that was named; or else `learned`, unless one of the game's bots is far better."""
    bot = learned_bot(game, decisions, seconds, pool) if policy is None else policy
    return Retrainer.of(game, bot).checked(pool, options, may_replace=policy is None)


def policy_or_learned(game: Game, policy: Any) -> Any:
    """The policy that was asked for, or the game's own, or else a bot that learns it."""
    has_none = rules_of(game).default_policy == "random" and len(game.actions) > 1
    return "learned" if has_none and not policy else policy


def _same(one: Game, other: Game) -> bool:
    return (one.players, one.settings) == (other.players, other.settings)
