"""Who plays a report: the strongest player that it can find, unless a policy is named."""

from dataclasses import dataclass, field
from typing import Any

from gameworks.analysis.bots.opponents import HeadToHead, Tester
from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.findings.figures import YES, Count, Names
from gameworks.analysis.findings.finding import Finding
from gameworks.analysis.findings.names import plain_bot_name
from gameworks.analysis.tournaments import has_decisions
from gameworks.engine.game import Game, rules_of, without_position
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import CompileError, InputError
from gameworks.learning.earlier_bot import adapted_bots, learned_bot
from gameworks.learning.learned_policy import MIN_DECISIONS, LearnedPolicy
from gameworks.policies.base import Policy
from gameworks.policies.lookup import policies_by_seat, resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import assumed_among
from gameworks.stats.verdicts import MARGIN

FURTHER_SHARE = 0.05
"""Of the bot's training: what it gets again for edits or factions."""
FOR_ANOTHER_SIZE = 3  # times that, for another number of players
TESTED_SHARE, MIN_TESTED = 0.025, 20_000  # in decisions


@dataclass
class Players:
    game: Game
    table: list[Policy]
    retrainer: Retrainer | None = None
    """Of the strongest player. None if there is nothing to decide, or no bot could be trained."""
    learner: Policy | None = None
    results: dict[str, HeadToHead] = field(default_factory=dict)
    """How the bot that learns does against each other one."""
    untrained: str = ""
    """Why no bot could be trained."""

    @classmethod
    def of(
        cls,
        game: Game,
        policy: Any,
        strongest: Any,
        decisions: int,
        seconds: float,
        pool: Pool,
        options: IntervalOptions,
    ) -> "Players":
        found = cls(game, policies_by_seat(game, policy))
        if not has_decisions(game):
            return found
        is_learned = bool(policy) and isinstance(found.table[0], LearnedPolicy) and found.are_alike
        named = found.table[0] if is_learned and strongest is None else None
        named = named if strongest is None else resolve(game, strongest)
        try:
            bot = Retrainer(game, named or learned_bot(game, decisions, seconds, pool)).ready(pool)
            tester = Tester(without_position(game), bot, 1, pool, options)
        except (InputError, CompileError) as error:
            if is_learned:
                raise
            found.untrained = str(error).partition("\n")[0]
            return found
        found.learner = bot
        found.results = tester.against_own_bots(max(TESTED_SHARE * decisions, MIN_TESTED))
        found.results.pop(bot.name, None)
        if found.beaten_by:
            bot = tester.opponents[found.beaten_by[0]]
        found.retrainer = Retrainer(game, bot, max(round(FURTHER_SHARE * decisions), MIN_DECISIONS))
        if not policy:
            found.table = [bot] * game.players
        return found

    @property
    def are_alike(self) -> bool:
        return len(set(self.table)) == 1

    @property
    def beaten_by(self) -> list[str]:
        """The best first."""
        better = (name for name, each in self.results.items() if each.lead.high < -MARGIN)
        return sorted(better, key=lambda name: self.results[name].lead.value)

    @property
    def own_retrainer(self) -> Retrainer | None:
        """If the strongest player takes every seat."""
        is_seated = self.retrainer and set(self.table) == {self.retrainer.bot}
        return self.retrainer if is_seated else None

    def tables_for(self, games: list[Game], pool: Pool) -> list[list[Policy]]:
        """For other numbers of players."""
        if (own := self.own_retrainer) and isinstance(own.bot, NetworkPolicy):
            trained = adapted_bots(own.bot, games, FOR_ANOTHER_SIZE * own.further, pool)
            return [[bot] * game.players for bot, game in zip(trained, games, strict=True)]
        return [self.table[:1] * game.players for game in games]

    def introduction(self, games: int) -> Finding:
        def names(bots: Any) -> Names:
            return Names(list(dict.fromkeys(plain_bot_name(self.game, each) for each in bots)))

        facts: dict[str, Any] = {
            "games": Count(games, "game"),
            "player": names(each.name for each in self.table)
            if has_decisions(self.game)
            else "chance alone",
            "slips": bool(rules_of(self.game).free_choices and assumed_among(self.table)) and YES,
            "untrained": self.untrained,
        }
        if set(self.table) == {self.learner}:
            beaten = [name for name, each in self.results.items() if each.lead.low > 0]
            level = [name for name in self.results if name not in (*beaten, *self.beaten_by)]
            facts |= {
                "beaten": names(beaten),
                "level": names(level),
                "stronger": names(self.beaten_by),
                "is_strong": bool(beaten) and not self.beaten_by and YES,
                "is_aimless": "random" in level and YES,
            }
        elif self.own_retrainer:
            facts["is_stand_in"] = YES
        return Finding("who_played", facts)
