"""A table of one bot, at which players with constraints on the cards that they take are tried."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared.cycles import turn_of
from gameworks.analysis.shared.logged_choices import menus_of
from gameworks.analysis.shared.plans import pilot_of, tally_of
from gameworks.engine.game import Game
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Games, Match
from gameworks.kit.names import NONE
from gameworks.kit.state import DECIDED
from gameworks.policies.base import Policy
from gameworks.policies.constraints.policy import ConstraintCompiler
from gameworks.runs.experiment import Experiment, alone
from gameworks.runs.pool import Pool
from gameworks.stats import fairness
from gameworks.stats.intervals import Estimate, Floats
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally

Duel = tuple[Policy, Policy]
"""The lone player, and the policy at all other seats."""

PILOT_GAMES, LOGGED_BLOCK = 1000, 250
RARE = 0.05
"""A card that is taken in fewer of a seat's games may be one that the bot has not learnt."""


class BotTable:
    def __init__(
        self, game: Game, bot: Policy, seed: int, pool: Pool, options: IntervalOptions
    ) -> None:
        self.game, self.bot, self.seed, self.pool = game, bot, seed, pool
        self.options, self.confidence = options, options.confidence
        self.constrainer = ConstraintCompiler(game, bot)
        self.free_player: Policy = self.constrainer.constrained()
        self.match = Match(game, [self.free_player] * game.players, seed, options=options)

    @cached_property
    def tally(self) -> Tally:
        """Of a few other games, with no constraints."""
        return tally_of(self.pool, pilot_of(self.match), PILOT_GAMES)

    @cached_property
    def metric(self) -> PayoffMetric:
        return PayoffMetric.of(self.tally)

    @property
    def payoff_scale(self) -> int:
        """Where all win together, each seat counts the whole win, and not its share."""
        return 1 if self.metric.scoring or self.tally.is_contest else self.game.players

    def results(self, duels: Sequence[Duel], games: range) -> Floats:
        """Each lone player's payoff in each game. The games take the seats in turn."""
        numbers, players = np.array(games), self.game.players
        seats = -turn_of(numbers, self.match.columns.draws, players) % players
        by_seat = [numbers[seats == seat] for seat in range(players)]
        found: Floats = self._experiment(duels).by_game(self.pool, by_seat)
        return self.payoff_scale * found

    def copies_taken(self, player: Policy, games: int) -> dict[str, NDArray[np.int64]]:
        """For each card, how many a lone player chose to take in each game."""
        takes, players = self.constrainer.takes, self.game.players
        card_of, columns = takes.card_of, len(takes.cards) + 1  # the last is no card

        def count(match: Match, block: Games, stop: StopSignal) -> NDArray[np.int64]:
            log = match.play_logged(block, stop=stop).entries
            decided = log[log["event"] == DECIDED]
            menus = menus_of(decided, card_of[decided["a"], decided["b"]] != NONE)
            chosen = decided[(decided["c"] > 1) | (menus >= 0)]
            taken = np.zeros((len(block), players, columns), np.int64)
            np.add.at(taken, (chosen["row"], chosen["seat"], card_of[chosen["a"], chosen["b"]]), 1)
            return taken

        experiment = self._experiment([(player, self.free_player)])
        by_seat = [range(seat, games, players) for seat in range(players)]
        (taken,) = experiment.by_game(self.pool, by_seat, count, LOGGED_BLOCK)
        return dict(zip(takes.cards, taken.T, strict=False))

    def mean(self, results: Floats) -> Estimate:
        estimate = fairness.difference if self.metric.scoring else fairness.share_of
        return estimate(*np.unique(results, return_counts=True), confidence=self.confidence)

    def gain(self, after: Floats, before: Floats, family_size: int = 1) -> Estimate:
        gaps, counts = np.unique(after - before, return_counts=True)
        found = fairness.difference(gaps, counts, family_size, confidence=self.confidence)
        return found if self.metric.scoring else found.within(-1, 1)

    def _experiment(self, duels: Sequence[Duel]) -> Experiment:
        groups = {n: alone(self.game.players, *duel) for n, duel in enumerate(duels)}
        return Experiment(self.game, groups, self.seed, self.options)
