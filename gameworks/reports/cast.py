"""Who plays a report: the policy of its games, and the strongest player that it can find."""

from dataclasses import dataclass, replace
from typing import Any

from gameworks.analysis.bots.opponents import own_bots
from gameworks.analysis.bots.retrainer import Retrainer, policy_or_learned
from gameworks.analysis.bots.weakness import weakness_of
from gameworks.analysis.shared.plans import playouts
from gameworks.analysis.shared.rotation import Performance, Rotation, alone
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.game import Game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import CompileError, InputError
from gameworks.learning.bot_cache import shipped_file
from gameworks.learning.learned_policy import (
    DEFAULT_DECISIONS,
    MIN_DECISIONS,
    LearnedPolicy,
    fine_tuning_decisions,
)
from gameworks.policies.base import Policy
from gameworks.policies.lookup import policies_by_seat, resolve
from gameworks.runs.pool import Pool

DECISIONS_FOR_A_GAME = 1000
"""A report of few games trains in proportion."""


@dataclass(frozen=True)
class Cast:
    table: list[Policy]
    retrainer: Retrainer | None
    """Of the bot that learns the game; None if there is nothing to decide."""
    untrained: str = ""
    """Why there is none, if the game has decisions."""
    stronger: Policy | None = None
    """One of the game's bots, if it is far better than the one that learns."""
    warning: str = ""
    """Says so, if the bot that learns is too weak to judge the game."""

    @classmethod
    def of(cls, game: Game, policy: Any, strongest: Any, games: int | None) -> "Cast":
        if not has_decisions(game):
            return cls(policies_by_seat(game, policy), None)
        decisions = DEFAULT_DECISIONS if games is None else DECISIONS_FOR_A_GAME * games
        decisions = min(max(decisions, MIN_DECISIONS), DEFAULT_DECISIONS)
        usual: Any = resolve(game, "learned")
        if decisions < DEFAULT_DECISIONS and not shipped_file(usual._config).exists():
            usual = resolve(game, f"learned:decisions={decisions}")
        named = None if strongest is None else resolve(game, strongest)
        has_none = policy_or_learned(game, policy) is not policy
        table = policies_by_seat(game, (named or usual) if has_none else policy)
        if named:
            return cls(table, Retrainer(game, named))
        if not has_none and isinstance(table[0], LearnedPolicy) and len(set(table)) == 1:
            return cls(table, Retrainer(game, table[0]))
        return cls(table, Retrainer(game, usual, fine_tuning_decisions(decisions)))

    def trained(self, pool: Pool, policy: Any) -> "Cast":
        """A game that no bot can learn still gets its report, from the policy asked for."""
        if not self.retrainer:
            return self
        try:
            self.retrainer.ready(pool, with_second=self.plays_itself)
        except (InputError, CompileError) as error:
            if policy and self.plays_itself:
                raise
            return Cast(
                policies_by_seat(self.retrainer.game, policy), None, str(error).partition("\n")[0]
            )
        return self

    def checked(self, pool: Pool, options: IntervalOptions, may_replace: bool) -> "Cast":
        """With `may_replace`, a far better bot takes the seats of the one that learns."""
        if not self.retrainer:
            return self
        game = self.retrainer.game
        weakness = weakness_of(game, self.retrainer.bot, pool, options)
        checked = replace(self, stronger=weakness.stronger, warning=weakness.warning)
        if may_replace and weakness.stronger and self.plays_itself:
            return replace(checked, table=[weakness.stronger] * game.players)
        return checked

    @property
    def plays_itself(self) -> bool:
        """Whether the retrainer's bot takes every seat of the report's games."""
        return self.retrainer is not None and set(self.table) == {self.retrainer.bot}

    def tables_for(self, games: list[Game], pool: Pool) -> list[list[Policy]]:
        """A changed game gets a changed player, if the player learns."""
        if self.retrainer and self.plays_itself:
            trained = self.retrainer.for_games(games, pool)
            return [[bot] * game.players for bot, game in zip(trained, games, strict=True)]
        same = len(self.table)
        return [self.table if g.players == same else self.table[:1] * g.players for g in games]

    def rivals(self) -> dict[str, Policy]:
        """What the bot is measured against. It shares their skill, if some is no choice."""
        assert self.retrainer
        game = self.retrainer.game
        named = own_bots(game) | {policy.name: policy for policy in self.table}
        return {
            name: each
            for name, each in named.items()
            if name != self.retrainer.bot.name and not playouts(each)
        }

    def strength(
        self, games: int, seed: int, pool: Pool, options: IntervalOptions
    ) -> dict[str, Performance]:
        """How the retrainer's bot does alone at a table of each rival."""
        if not self.retrainer:
            return {}
        game, bot = self.retrainer.game, self.retrainer.bot
        groups = {name: alone(game.players, bot, rival) for name, rival in self.rivals().items()}
        rotation = Rotation(game, groups, seed, options)
        games = max(games // max(rotation.effort, 1), 2)
        pool.progress.total += games * rotation.effort
        return rotation.run(pool, games)
