"""A shard: one stream of self-play games, with their samples and their gradients."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from gameworks.engine.draws import NO_DRAWS
from gameworks.engine.game import Game, aim_of, has_secrets, low_score_leads
from gameworks.engine.game_slots import GameSlots
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.engine.seating import SeatedPolicy
from gameworks.kit.memory import aligned_zeros
from gameworks.kit.records import dtype_of, size_of
from gameworks.learning.config import TrainingConfig
from gameworks.learning.records import MINIBATCH_SIZE, SHARDS, Diagnostics, ShardData
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.constraints.policy import ConstraintCompiler
from gameworks.policies.network.policy import seat_network
from gameworks.policies.network.records import Effects, Lookup, Sample
from gameworks.policies.network.rollout import LOOKUP_COST, SAMPLE_COST, Rollout, RolloutPart
from gameworks.policies.network.weight_matrix import WeightMatrix, zero_rows
from gameworks.runs.arguments import derive_seed

SHARD_SAMPLES, SHARD_BYTES = 32_768, 1 << 26
"""The most that it keeps of a rollout."""
MAX_SHARD_GAMES = 65_536  # in one rollout
MAX_PARTS = 32  # of its arrays. Smaller ones would overflow.
SHARD_LOOKUPS = SHARD_BYTES // LOOKUP_COST

TRAINING_STREAM = 11  # see `derive_seed`


def score_weight(game: Game) -> float:
    """What a point that a seat has already scored is worth to it in the end."""
    if aim_of(game) != "score":
        return 0.0
    return -1.0 if low_score_leads(game) else 1.0


def _actions_that_take(game: Game, cards: Sequence[str]) -> Any:
    """For each kind of decision and action, whether it takes one of these cards."""
    takes = card_taking_of(game)
    return np.isin(takes.card_of, [takes.cards.index(card) for card in cards])


def _empty_parts(count: int, players: int) -> Any:
    """Each has an equal share of a rollout's arrays."""
    parts, numbers = np.zeros(count, dtype_of(RolloutPart)), np.arange(count)
    samples, lookups = SHARD_SAMPLES // count, SHARD_LOOKUPS // count
    parts["next_sample"], parts["sample_stop"] = numbers * samples, (numbers + 1) * samples
    parts["next_lookup"], parts["bytes_left"] = numbers * lookups, SHARD_BYTES // count
    parts["next_output"] = numbers * (lookups + samples * players)
    return parts


class Shard(Policy):
    """As a policy, it plays the network and stores the samples."""

    name = "learned"

    def __init__(
        self,
        config: TrainingConfig,
        number: int,
        matrix: WeightMatrix,
        data: ShardData,
        effects: Effects | None,
    ) -> None:
        """It fills in `data`."""
        self.config, self.number, self.data = config, number, data
        players, width = config.game.players, matrix.encoding.width
        self.samples = np.empty(SHARD_SAMPLES, dtype_of(Sample))
        self.lookups = np.empty(SHARD_LOOKUPS, dtype_of(Lookup))
        self.values = np.empty((SHARD_SAMPLES, players))
        self.is_new = np.zeros(matrix.encoding.row_count, bool)
        self.rollout = rollout = Rollout()
        rollout.samples, rollout.lookups, rollout.values = self.samples, self.lookups, self.values
        rollout.scores = np.empty((SHARD_SAMPLES, players), np.int32)
        rollout.is_new = self.is_new
        rollout.explored_actions = _actions_that_take(config.game, config.explored_cards)

        self.gradients = zero_rows(len(matrix.array), width)
        data.rollout, data.players = rollout, players
        self._matrix, self._effects = matrix, effects
        data.diagnostics = self.diagnostics = np.empty(SHARD_SAMPLES, dtype_of(Diagnostics))
        data.own_turns_only = has_secrets(config.game)
        data.gradients, data.has_gradient = self.gradients, np.zeros(len(matrix.array), bool)
        data.input_sums = np.zeros(len(matrix.array))
        data.in_order = self._in_order = np.empty(SHARD_SAMPLES, np.int64)
        data.shuffled = self.shuffled = np.empty(SHARD_SAMPLES, np.int64)
        data.rewards = self._normalised = np.empty((MAX_SHARD_GAMES, players))
        data.output_gradients = np.empty(SHARD_LOOKUPS + self.values.size)
        for name in ("first", "output", "first_gradient", "second_gradient"):
            setattr(data, name, zero_rows(2 * MINIBATCH_SIZE, width))

        self._slots: dict[int, tuple[Match, GameSlots]] = {}
        """Each part's, kept from one rollout to the next: they take a millisecond to make."""
        self._rollout_parts: Any = ()
        seed = derive_seed(config.seed, TRAINING_STREAM + number)
        self.matches = [
            Match(game, lineup, seed, options=IntervalOptions(NO_DRAWS))
            for game in config.variants or [config.game]
            for lineup in self._lineups(game)
        ]

    def close(self) -> None:
        """Free its largest array now. Reference cycles keep the shard until a full collection."""
        self.rollout.lookups = self.lookups = np.empty(0, dtype_of(Lookup))

    def _lineups(self, game: Game) -> list[list[Policy]]:
        config, seats = self.config, range(game.players)
        learner = (
            ConstraintCompiler(game, self).constrained(config.constraints)
            if config.constraints
            else self
        )
        if config.opponent is None:
            return [[learner] * game.players]
        return [[learner if n == seat else config.opponent for n in seats] for seat in seats]

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        network = self._matrix.network(game)
        if self._effects is not None:
            network.effects = self._effects
        return seat_network(game, self.name, network, self.config.fallback, compiled, self.rollout)

    def start_rollout(self, iteration: int, games: range, parts: int) -> list[Callable[[], None]]:
        """The tasks that play these games. They can run on different threads."""
        self._iteration = iteration
        self._turn = (iteration * SHARDS + self.number) % len(self.matches)
        self.rollout.first_game, self.rollout.games = games.start, len(games)
        self.rewards = np.empty((len(games), self.config.game.players))
        self._divide(min(parts, len(games), MAX_PARTS))
        return [
            partial(self._play, self.matches[self._turn], part)
            for part in range(len(self._rollout_parts))
        ]

    def _divide(self, count: int) -> None:
        if len(self._rollout_parts) != count:
            parts = aligned_zeros(count * size_of(RolloutPart)).view(dtype_of(RolloutPart))
            self.rollout.parts = self._rollout_parts = parts
            self._when_empty = _empty_parts(count, self.config.game.players)
        self._rollout_parts[:] = self._when_empty

    def _play(self, match: Match, part: int) -> None:
        first, games, parts = self.rollout.first_game, self.rollout.games, len(self._rollout_parts)
        start, stop = (-(-games * each // parts) for each in (part, part + 1))
        if self._slots.get(part, (None,))[0] is not match:
            self._slots[part] = match, match.new_slots(MAX_SHARD_GAMES)
        rows = match.play_on(self._slots[part][1], range(first + start, first + stop))
        self.rewards[start:stop] = rows.payoffs

    @property
    def has_overflowed(self) -> bool:
        """Whether samples were dropped, in an order that depends on the threads and the batches."""
        return self.rollout.games > 1 and bool(self._rollout_parts["has_overflowed"].any())

    def play_again_in_order(self) -> None:
        """It keeps the first samples that fit."""
        self._divide(1)
        self._play(self.matches[self._turn].one_at_a_time(), 0)

    @property
    def size(self) -> int:
        return sum(stop - start for start, stop in self._sample_ranges())

    @property
    def bytes_used(self) -> int:
        return int(
            (SHARD_BYTES // len(self._rollout_parts) - self._rollout_parts["bytes_left"]).sum()
        )

    @property
    def lookup_count(self) -> int:
        return (self.bytes_used - SAMPLE_COST * self.size) // LOOKUP_COST

    def _sample_ranges(self) -> list[tuple[int, int]]:
        stops = self._rollout_parts["next_sample"].tolist()
        return [(part * (SHARD_SAMPLES // len(stops)), stop) for part, stop in enumerate(stops)]

    def in_order(self) -> Any:
        """The indices of the samples, game by game."""
        games = self.samples["game"]
        orders = [
            # NumPy sorts 16-bit numbers in linear time.
            start + np.argsort(games[start:stop].astype(np.uint16), kind="stable")
            for start, stop in self._sample_ranges()
        ]
        return np.concatenate(orders)

    def prepare_epoch(self, mean: float, std: float, gae_lambda: float) -> None:
        """Normalise the rewards, and shuffle the samples."""
        order = self.in_order()
        self.data.size, self.data.gae_lambda = len(order), gae_lambda
        self.data.score_weight = score_weight(self.config.game) / std
        self._normalised[: len(self.rewards)] = (self.rewards - mean) / std
        self._in_order[: len(order)] = order
        rng = np.random.default_rng([self.config.seed, self.number, self._iteration])
        self.shuffled[: len(order)] = order[rng.permutation(len(order))]
