"""The PPO loop: each iteration collects a rollout by self-play, then trains on it for one epoch.

Every sum is taken in an order that does not depend on the threads, so a seed and a number of
decisions always give the same bot.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gameworks.compiler.atomics import AtomicCounter
from gameworks.compiler.entry_points import EntryPoint, compiling_is_on
from gameworks.engine.game import has_secrets
from gameworks.files.errors import InputError
from gameworks.learning import schedules
from gameworks.learning.config import TrainingConfig
from gameworks.learning.epoch import minibatch_tasks, work_function
from gameworks.learning.inputs import choose_inputs
from gameworks.learning.ppo import compute_gae
from gameworks.learning.records import ADAM_PARTS, MINIBATCH_SIZE, SHARDS, Epoch, ShardData
from gameworks.learning.schedules import MAX_BATCH_SIZE, MIN_BATCH_SIZE, ROLLOUT_GAMES, Schedule
from gameworks.learning.shard import MAX_SHARD_GAMES, SHARD_BYTES, Shard, score_weight
from gameworks.learning.threads import Threads
from gameworks.policies.network.effect_plan import effects_for, field_masks
from gameworks.policies.network.learnt_game import describe_game
from gameworks.policies.network.records import FIRST_BIAS, HIDDEN_WEIGHTS, value_head_row
from gameworks.policies.network.weight_matrix import WeightMatrix, zero_rows
from gameworks.policies.network.weights import Checkpoint

INITIAL_STD = 0.5  # of the first layer's pre-activations
UNIT_RATE = 0.02  # how far the unit of a score moves towards its spread in each iteration


class LogRow(NamedTuple):
    """The means over one rollout, as it was trained on."""

    decisions: int
    entropy: float
    kl: float
    """From the policy that played the rollout, by Schulman's estimator."""
    value_loss: float
    """The squared error of the acting seat's value, in standard deviations of the reward."""


@dataclass
class Counters:
    """All that changes in training, apart from the arrays."""

    iteration: int = 0
    decisions: int = 0
    lookups: int = 0
    games_per_shard: int = 0
    next_games_per_shard: int = 8
    reward_mean: float = 0.0
    reward_unit: float = 0.0
    entropy_boost: float = 1.0
    averaged: int = 0
    """How many sets of weights are in the running sum."""
    has_embeddings: bool = False


class Trainer:
    """Self-play. Against a fixed opponent, the network learns in one seat at a time."""

    def __init__(self, config: TrainingConfig, workers: int = 1) -> None:
        game, start, compiled = config.game, config.initial_checkpoint, compiling_is_on()
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions, so a bot has nothing to learn.")
        self.config, self.game, self.counters = config, game, Counters(has_embeddings=bool(start))
        self.inputs = choose_inputs(config, workers, compiled)
        self.encoding = encoding = self.inputs.encoding
        self.matrix = WeightMatrix(encoding, encoding.row_count)
        self._score_weight = score_weight(game)
        self._uses_magnet = has_secrets(game) and game.players > 1 and not config.opponent
        names = "first_moments", "second_moments", "magnet", "weight_sum"
        self.arrays = {name: zero_rows(*self.matrix.array.shape) for name in names}
        """Each has a row for each row of weights."""
        if start:
            self._start_from(start)
        else:
            self._initialise_layers()
        self._parts = 1 if SHARDS % workers == 0 else -(-2 * workers // SHARDS)
        """Of each shard: enough for two tasks a thread, unless whole shards divide evenly."""
        self.hidden_transposed = zero_rows(encoding.width, encoding.width)
        self.epoch = self._new_epoch()
        self._compute_gae = EntryPoint(compute_gae, ShardData, compiled, "the returns of training")
        work = work_function(encoding.blocks)
        self._work = EntryPoint(work, Epoch, compiled, "the steps of training")
        masks = field_masks(self.inputs.effects, game, encoding)
        effects = effects_for(game, encoding, masks, compiled) if masks.any() else None
        self.shards = [
            Shard(config, number, self.matrix, data, effects)
            for number, data in enumerate(self.epoch.shards)
        ]
        # A list, so that every match is seated now, and none by a worker thread.
        if any([match.needs_python for shard in self.shards for match in shard.matches]):  # noqa: C419
            raise InputError("Training needs compiled policies at the table, and one is in Python.")
        self._threads = Threads(workers)

    @property
    def weights(self) -> Any:
        return self.matrix.array[: self.matrix.count]

    @property
    def decisions(self) -> int:
        return self.counters.decisions

    @property
    def _hidden_layer(self) -> Any:
        return self.weights[HIDDEN_WEIGHTS : value_head_row(self.encoding.blocks)]

    def _start_from(self, start: Checkpoint) -> None:
        start.copy_into(self.matrix)
        self.arrays["magnet"][: self.matrix.count] = self.weights
        if self._score_weight and start.description.score_weight == self._score_weight:
            self.counters.reward_unit = start.description.payoff[1]

    def _initialise_layers(self) -> None:
        """Embeddings start at 0. One that is never used stays 0, and is left out of the file."""
        rng, width = np.random.default_rng(self.config.seed), self.encoding.width
        self._hidden_layer[:] = rng.normal(0, width**-0.5, (width, width))
        self.weights[FIRST_BIAS] = 0.1

    def _new_epoch(self) -> Epoch:
        epoch = Epoch()
        epoch.network = self.matrix.network(self.game)
        epoch.hidden_transposed = self.hidden_transposed
        for name in ("first_moments", "second_moments", "magnet"):
            setattr(epoch, name, self.arrays[name])
        epoch.shifts = zero_rows(2 * ADAM_PARTS, self.encoding.width)
        epoch.tasks = minibatch_tasks(self._parts)
        epoch.taken, epoch.done = AtomicCounter(), AtomicCounter()
        return epoch

    def close(self) -> None:
        self._threads.close()
        for shard in self.shards:
            shard.close()

    def collect_rollout(self, games: int) -> None:
        """So many games for each shard. The embeddings that they are first to use get rows."""
        shards, threads, counters = self.shards, self._threads, self.counters
        numbers = range(counters.games_per_shard, counters.games_per_shard + games)
        threads.run_all(
            task
            for each in shards
            for task in each.start_rollout(counters.iteration, numbers, self._parts)
        )
        threads.run_all(shard.play_again_in_order for shard in shards if shard.has_overflowed)
        for shard in shards:
            if shard.is_new.any():
                self.matrix.place(np.flatnonzero(shard.is_new))
                shard.is_new[:] = False
        counters.iteration += 1
        counters.games_per_shard += games

    def run_iteration(self, progress: float) -> bool:
        """Collect one rollout, and return whether it was trained on. `progress` is from 0 to 1."""
        counters, games = self.counters, self.counters.next_games_per_shard
        if self.config.explored_cards:
            for shard in self.shards:
                shard.rollout.epsilon = schedules.EXPLORATION_EPSILON * max(1 - 2 * progress, 0)
        self.collect_rollout(games)
        batch_size = sum(shard.size for shard in self.shards)
        counters.next_games_per_shard = self._next_rollout_games(games, batch_size)
        if not batch_size and games >= MAX_SHARD_GAMES:
            raise InputError(
                f"No seat of {self.game.name} ever has a choice that a bot could learn."
            )
        if not batch_size:
            return False
        counters.decisions += batch_size
        counters.lookups += sum(shard.lookup_count for shard in self.shards)
        is_ready = counters.has_embeddings
        if not counters.reward_unit or not is_ready:
            self._measure_rewards()
        if is_ready:
            self._update(self._schedule(progress, batch_size, SHARDS * games))
            self._follow_scores()
            if progress >= schedules.WEIGHT_AVERAGING_FROM:
                counters.averaged += 1
                self.arrays["weight_sum"][: self.matrix.count] += self.weights
        elif counters.decisions >= MIN_BATCH_SIZE:
            self._initialise_embeddings()
        return is_ready

    def _next_rollout_games(self, games: int, batch_size: int) -> int:
        """For each shard: enough for the batch size, in at most half of the shard's memory."""
        target = ROLLOUT_GAMES * batch_size / (SHARDS * games)
        target = min(max(target, MIN_BATCH_SIZE), MAX_BATCH_SIZE)
        wanted = games * min(target / max(batch_size, 1), 8)
        filled = max(shard.bytes_used for shard in self.shards) / SHARD_BYTES
        return int(min(max(min(wanted, games / 2 / max(filled, 1e-9)), 1), MAX_SHARD_GAMES))

    def _measure_rewards(self) -> None:
        counters = self.counters
        if self._score_weight:
            counters.reward_unit = self._score_spread()
        else:
            fair_share = 1 / max(self.game.players, 2)
            counters.reward_mean = float(np.mean([each.rewards.mean() for each in self.shards]))
            counters.reward_unit = math.sqrt(fair_share * (1 - fair_share))

    def _score_spread(self) -> float:
        """Its floors keep the values small in a game whose score hardly varies."""
        rewards = np.concatenate([shard.rewards for shard in self.shards])
        return max(float(rewards.std()), float(np.abs(rewards).mean()) / 8, 0.1)

    def _follow_scores(self) -> None:
        """A score's unit follows its spread, and the value head is rescaled, as in PopArt."""
        if not self._score_weight:
            return
        factor = 1 + UNIT_RATE * (min(self._score_spread() / self.counters.reward_unit, 4) - 1)
        self.counters.reward_unit *= factor
        first = value_head_row(self.encoding.blocks)
        for weights in (self.weights, self.arrays["weight_sum"]):
            weights[first : first + self.game.players] /= factor

    def _initialise_embeddings(self) -> None:
        """Give random values to the input embeddings that random play has used."""
        rng, used = np.random.default_rng([self.config.seed, SHARDS]), []
        for shard in self.shards:
            samples, embeddings = shard.samples[shard.in_order()[::8]], shard.lookups["embedding"]
            used += [embeddings[each["trunk_start"] : each["trunk_stop"]] for each in samples]
        embeddings, counts = np.unique(np.concatenate(used), return_counts=True)
        std = INITIAL_STD / math.sqrt(max(counts.sum() / len(used), 1))
        shape = len(embeddings), self.encoding.width
        self.weights[self.matrix.places[embeddings]] = rng.normal(0, std, shape)
        self.counters.has_embeddings = True

    def _schedule(self, progress: float, batch_size: int, games: int) -> Schedule:
        config, counters = self.config, self.counters
        seats = 1 if config.opponent else self.game.players
        first = schedules.FINE_TUNING_FROM if config.initial_checkpoint else 0.0
        return Schedule(
            first + (1 - first) * progress,
            batch_size,
            max(batch_size / games / seats, 1),
            counters.lookups / counters.decisions,
            1 if has_secrets(self.game) else seats,
        )

    def _update(self, schedule: Schedule) -> None:
        """One epoch of PPO on the rollout."""
        shards, counters, epoch = self.shards, self.counters, self.epoch
        gae_lambda = schedule.gae_lambda
        self._threads.run_all(partial(self.compute_advantages, s, gae_lambda) for s in shards)
        sum_squares = sum(shard.data.advantage_sum_squares for shard in shards)
        rms = max(math.sqrt(sum_squares / schedule.batch_size), schedules.MIN_ADVANTAGE_RMS)
        objective = epoch.objective
        objective.scale = 1 / rms
        objective.entropy_coef = counters.entropy_boost * schedule.coef(schedules.ENTROPY_COEF, rms)
        objective.barrier_coef = schedule.coef(schedules.BARRIER_COEF, rms)
        if self._uses_magnet:
            objective.magnet_coef = schedule.coef(schedules.MAGNET_COEF, rms)
            magnet = self.arrays["magnet"][: self.matrix.count]
            magnet += (self.weights - magnet) * np.float32(schedules.MAGNET_RATE)
        epoch.head_rate = rate = schedule.learning_rate
        epoch.input_rate = rate * schedules.INPUT_RATE
        epoch.hidden_rate = rate * schedules.HIDDEN_RATE
        epoch.bias_rate = rate * schedules.BIAS_RATE
        self.run_epoch(max(round(schedule.batch_size / MINIBATCH_SIZE), 1))

        legal = np.concatenate(
            [each.samples["legal_count"][each.shuffled[: each.size]] for each in shards]
        )
        counters.entropy_boost = schedule.next_entropy_boost(
            counters.entropy_boost, self._diagnostics("entropy").mean(), np.log(legal).mean()
        )

    def compute_advantages(self, shard: Shard, gae_lambda: float) -> None:
        counters = self.counters
        shard.prepare_epoch(counters.reward_mean, counters.reward_unit, gae_lambda)
        self._compute_gae(shard.data)

    def run_epoch(self, minibatches: int) -> None:
        epoch = self.epoch
        self.hidden_transposed[:] = self._hidden_layer.T
        epoch.minibatches, epoch.weight_rows = minibatches, self.matrix.count
        epoch.taken.value = epoch.done.value = 0
        self._threads.share(partial(self._work, epoch))

    def _diagnostics(self, name: str) -> Any:
        return np.concatenate([shard.diagnostics[name][: shard.size] for shard in self.shards])

    def log_row(self) -> LogRow:
        """Of the last iteration."""
        ratios = self._diagnostics("ratio").clip(1e-9)
        return LogRow(
            self.decisions,
            float(self._diagnostics("entropy").mean()),
            float((ratios - 1 - np.log(ratios)).mean()),
            float((self._diagnostics("value_error") ** 2).mean()),
        )

    def checkpoint(self) -> Checkpoint:
        """The weights as they are or, late in training, their running average."""
        counters, inputs = self.counters, self.inputs
        total = self.arrays["weight_sum"][: self.matrix.count]
        return Checkpoint.of(
            self.matrix,
            total / counters.averaged if counters.averaged else self.weights,
            **describe_game(self.game),
            seed=self.config.seed,
            decisions=self.decisions,
            usual=inputs.modes,
            masks=inputs.bitmask_fields,
            effects=inputs.effects,
            payoff=(counters.reward_mean, counters.reward_unit),
            score_weight=self._score_weight,
        )
