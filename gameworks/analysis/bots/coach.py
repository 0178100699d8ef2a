"""A player that adapts: to a changed rule, and to orders that it must follow."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from gameworks.engine.game import Game, rules_of
from gameworks.files.errors import InputError
from gameworks.learning.course import Course
from gameworks.learning.kept import FEWEST_DECISIONS, Learned, Retrained, further_training
from gameworks.learning.shelf import kept_together
from gameworks.policies.base import Policy
from gameworks.policies.lookup import resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.policies.steering.orders import Orders
from gameworks.runs.pool import Pool

FOR_A_REPLY = 0.3  # of the training for a variant


class Reply(NamedTuple):
    """One seat that learns under orders, at a table that stays as it is."""

    game: Game
    table: Policy
    orders: Orders | None = None


class Coach:
    """Trains a bot on. A policy that is no trained bot stays as it is."""

    def __init__(self, game: Game, bot: Policy, further: int | None = None) -> None:
        self.game, self.bot, self.further = game, bot, further or 0
        if isinstance(bot, NetworkPolicy) and not further:
            self.further = further_training(bot._decisions)

    @classmethod
    def of(cls, game: Game, policy: Any) -> "Coach":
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
        fixed = f"{self.bot.name} does not learn, so it did not adapt to what it was told."
        return "" if self.adapts else fixed

    @cached_property
    def second(self) -> "Coach | None":
        """With a bot from another seed, if the bot trains itself."""
        if not isinstance(self.bot, Learned):
            return None
        return Coach(self.game, self.bot._from_another_seed(1), self.further)

    def ready(self, pool: Pool, with_second: bool = False) -> Policy:
        """The bot. If it has yet to be trained, that is done where the pool plays."""
        bots = [self.bot, self.second.bot] if with_second and self.second else [self.bot]
        raw = [bot for bot in bots if isinstance(bot, Learned) and "_weights" not in vars(bot)]
        for bot, weights in zip(
            raw, kept_together([bot._course for bot in raw], pool), strict=True
        ):
            bot._weights = weights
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
        courses = [
            replace(
                self._course(self.ready(pool), self.game, games[0]),
                variants=tuple(games if games[1:] else ()),
            )
            for games in variants
        ]
        return self._graduates(courses, pool)

    def replies(self, wanted: Sequence[Reply], pool: Pool, start: Any = None) -> list[Policy]:
        """Each starts as its table, or as `start`. It must still be given its orders to play."""
        if not self.adapts:
            return [start or each.table for each in wanted]
        decisions = max(round(FOR_A_REPLY * self.further), FEWEST_DECISIONS)
        courses = [
            replace(
                self._course(start or table, game, game),
                decisions=decisions,
                rival=table,
                orders=told,
            )
            for game, table, told in wanted
        ]
        return self._graduates(courses, pool)

    def _course(self, start: Any, home: Game, game: Game) -> Course:
        return Retrained(start, home, self.further, start._others).course_for(game)

    def _graduates(self, courses: Sequence[Course], pool: Pool) -> list[Policy]:
        found = zip(courses, kept_together(courses, pool), strict=True)
        return [NetworkPolicy(self.bot.name, weights, course.others) for course, weights in found]


def able_policy(game: Game, policy: Any) -> Any:
    """The policy that was asked for, or the game's own, or else a bot that learns it."""
    has_none = rules_of(game).default_policy == "random" and len(game.actions) > 1
    return "learned" if has_none and not policy else policy


def _same(one: Game, other: Game) -> bool:
    return (one.players, one.settings) == (other.players, other.settings)
