"""Picks the bot that a training run gives: how sharply it plays, and from which checkpoint.

All budgets are shares of the decisions that were trained on, so the pick needs no clock.
"""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from gameworks.engine.draws import NO_DRAWS
from gameworks.engine.game import Game, has_secrets
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.seating import SeatedPolicy
from gameworks.files.errors import GameworksError
from gameworks.learning.config import TrainingConfig
from gameworks.learning.trainer import Trainer
from gameworks.policies.base import Policy
from gameworks.policies.lookup import bots, resolve
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.policies.network.weights import Checkpoint
from gameworks.runs.arguments import derive_seed
from gameworks.runs.experiment import Experiment, alone
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import standard_errors

SHARPNESS = 4.0
"""Training keeps a policy random so that it explores. In play its logits are multiplied by this."""
REPLY_SHARE, REPLY_GAMES_SHARE, CONTEST_SHARE = 0.02, 0.01, 0.03
MIN_REPLY_DECISIONS = 50_000
MIN_GAMES, MAX_GAMES = 32, 20_000  # at one table
DUEL_GAMES = 4000
SEARCH_BUDGET = 16
CLEARLY = 3.0  # standard errors
SELECTION_STREAM = 17  # see `derive_seed`


class SeatedOnce(Policy):
    """A policy that sits at many tables of one game."""

    def __init__(self, policy: Policy) -> None:
        self.name, self._policy = policy.name, policy
        self._seated: dict[bool, Sequence[SeatedPolicy]] = {}

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        if compiled not in self._seated:
            self._seated[compiled] = self._policy._seat(game, compiled)
        return self._seated[compiled]


class Selection:
    def __init__(
        self,
        config: TrainingConfig,
        workers: int,
        decisions: int,
        games: int,
        stopped: Callable[[], bool],
    ) -> None:
        """It was trained on so many decisions, in so many games."""
        self._config, self._game, self._workers = config, config.game, workers
        self._decisions, self._games, self._stopped = decisions, games, stopped

    def best(self, checkpoints: Sequence[Checkpoint]) -> Checkpoint:
        """The last, unless another is clearly better. A starting bot takes part too."""
        sharpness = self._sharpness(checkpoints[-1])
        candidates = [each.with_sharpness(sharpness) for each in checkpoints]
        start = self._config.initial_checkpoint
        # The contest is in one game, so it cannot show what a bot has learnt of the variants.
        if start and not start.mismatch(self._game) and not self._config.variants:
            candidates.insert(0, start.checked_on(self._game, self._config.seed))
        tables = self._contest([self._player(each) for each in candidates])
        if not tables:
            return candidates[-1]
        totals = np.concatenate(tables, axis=1)
        # To win more from weak bots is not enough: the last may be the hardest to beat.
        better = [
            number
            for number in range(len(candidates))
            if standard_errors(totals[number] - totals[-1]) > CLEARLY
            and any(standard_errors(each[number] - each[-1]) > CLEARLY / 2 for each in tables[:2])
        ]
        return candidates[max(better, key=lambda number: totals[number].mean(), default=-1)]

    def is_clearly_better(self, bot: Checkpoint, earlier: Checkpoint) -> bool:
        """Than the earlier one, at a table of that."""
        players = [self._player(bot), self._player(earlier)]
        own, theirs = self._rewards(players, players[1], min(self._games, DUEL_GAMES))
        return len(own) > 1 and standard_errors(own - theirs) > CLEARLY

    def _sharpness(self, bot: Checkpoint) -> float:
        """With secrets, a random choice may be a bluff. So best replies to both are compared."""
        config = self._config
        if config.opponent or not has_secrets(self._game) or self._game.players == 1:
            return SHARPNESS
        decisions = int(REPLY_SHARE * self._decisions)
        if decisions < MIN_REPLY_DECISIONS:
            start = config.initial_checkpoint
            return start.description.sharpness if start else 1.0
        games, rewards = self._games_for(REPLY_GAMES_SHARE, 1), []
        for sharpness in (1.0, SHARPNESS):
            target = self._player(bot.with_sharpness(sharpness))
            reply = self._player(self._best_reply(bot, target, decisions))
            rewards.append(self._rewards([reply], target, max(games, MIN_GAMES))[0])
        return 1.0 if standard_errors(rewards[1] - rewards[0]) > 1 else SHARPNESS

    def _best_reply(self, bot: Checkpoint, target: Policy, decisions: int) -> Checkpoint:
        config = replace(self._config, opponent=target, initial_checkpoint=bot, explored_cards=())
        with closing(Trainer(config, self._workers)) as trainer:
            while trainer.decisions < decisions and not self._stopped():
                trainer.run_iteration(trainer.decisions / decisions)
        return trainer.checkpoint().with_sharpness(SHARPNESS)

    def _contest(self, players: list[Policy]) -> list[Any]:
        """For each opponent, each player's rewards in the same games, if enough can be afforded.

        The first two tables are of the player's own kind, and of the last player.
        """
        config, game = self._config, self._game
        opponents: list[Policy | None] = [None]
        if config.opponent:
            opponents = [config.opponent]
        elif game.players > 1:
            opponents += [*reversed(players), *(resolve(game, name) for name in bots(game))]
        games = self._games_for(CONTEST_SHARE, len(players) * len(opponents))
        if games < MIN_GAMES or len(players) == 1:
            return []
        tables = [(opponent, games) for opponent in opponents]
        # A playout takes about as long as a decision of the network for every 20 of its steps.
        searched = int(games / (1 + SEARCH_BUDGET * self._decisions / self._games / 40))
        if not config.opponent and game.players > 1 and searched >= MIN_GAMES:
            tables.append((resolve(game, f"mcts:budget={SEARCH_BUDGET}"), searched))
        found = []
        for opponent, count in tables:
            with suppress(GameworksError):  # such as a search in a game that cannot be dealt again
                found.append(self._rewards(players, opponent, count))
        return found

    def _games_for(self, share: float, tables: int) -> int:
        return min(int(share * self._games / tables), MAX_GAMES)

    def _player(self, bot: Checkpoint) -> Policy:
        return SeatedOnce(NetworkPolicy("a checkpoint", bot, self._config.fallback))

    def _rewards(self, players: list[Policy], opponent: Policy | None, games: int) -> Any:
        """Of each player alone at a table of the opponent, or at a table of its own kind."""
        game, seats = self._game, range(self._game.players)
        others = opponent and SeatedOnce(opponent)
        groups = {player: alone(game.players, player, others or player) for player in players}
        seed = derive_seed(self._config.seed, SELECTION_STREAM)
        experiment = Experiment(game, groups, seed, IntervalOptions(NO_DRAWS))
        if any(table.needs_python for table in experiment.tables) or self._stopped():
            return np.zeros((len(players), 0))
        each = -(-games // game.players)
        with Pool(self._workers, label=None) as pool:
            return experiment.by_game(pool, [range(n * each, (n + 1) * each) for n in seats])
