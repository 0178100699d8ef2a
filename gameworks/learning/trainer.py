"""The PPO loop: each iteration collects a rollout by self-play, then trains on it for one epoch.

Every sum is taken in an order that does not depend on the threads, so a seed and a number of
decisions always give the same bot.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from gameworks.compiler.atomics import AtomicCounter
from gameworks.compiler.entry_points import EntryPoint, compiling_is_on
from gameworks.engine.game import has_secrets, rules_of
from gameworks.files.errors import InputError
from gameworks.learning.config import TrainingConfig
from gameworks.learning.epoch import minibatch_tasks, work_function
from gameworks.learning.observation_stats import observation_stats
from gameworks.learning.ppo import compute_gae
from gameworks.learning.records import MINIBATCH_SIZE, SHARDS, Epoch, ShardData
from gameworks.learning.shard import MAX_SHARD_GAMES, SHARD_BYTES, Shard
from gameworks.learning.threads import Threads
from gameworks.policies.network.encoding import encoding_for
from gameworks.policies.network.observation_entries import signature
from gameworks.policies.network.records import FIRST_BIAS, HIDDEN_WEIGHTS, value_head_row
from gameworks.policies.network.weight_matrix import WeightMatrix, zero_rows
from gameworks.policies.network.weights import Checkpoint

ROLLOUT_GAMES, MIN_BATCH_SIZE, MAX_BATCH_SIZE = 256, 4096, 32_768
"""A rollout has about this many games, within these numbers of decisions. With longer rollouts, a
policy that bluffs cycles between strategies."""

LEARNING_RATE = 0.005
"""For the largest batch, and annealed linearly to 0. Smaller batches are noisier, and get less."""
LONG_GAME = 20  # decisions of one seat
ONE_MINUS_GAE_LAMBDA = 0.1, 0.4
"""At the start and at the end of training; less in a long game. At first returns span whole games,
so that the policy learns moves that pay late. They bootstrap more as the value head improves."""
ENTROPY_COEF = 0.5, 0.05
"""The entropy bonus at the start and at the end, summed over one seat's decisions in a game, in
standard deviations of the reward."""
LOGIT_SCALE, LOGIT_SCALING_FROM = 4, 0.5
"""A new network's logits grow too slowly. From this share of training on they are scaled up
gradually, early enough for the policy to regain entropy where that pays."""
WEIGHT_AVERAGING_FROM = 0.8
"""The final weights are the average from this share of training on, which damps cycling."""
EXPLORATION_EPSILON = 0.1
"""How often a changed card is taken regardless of the policy. It falls to 0 by halfway."""
INITIAL_STD = 0.5  # of the first layer's pre-activations


class Trainer:
    """Self-play. Against a fixed opponent, the network learns in one seat at a time."""

    def __init__(self, config: TrainingConfig, workers: int = 1) -> None:
        game, seed, start = config.game, config.seed, config.initial_checkpoint
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions, so a bot has nothing to learn.")
        self.config, self.game, self.seed = config, game, seed
        self.iteration = self.decisions = self.games = self.lookups = 0
        self.reward_scale = (0.0, 0.0)
        """The mean and the standard deviation by which rewards are normalised."""
        self.has_secrets = has_secrets(game)
        self.modes, self.bitmask_fields = self._input_encoding()
        self.encoding = encoding_for(game, self.modes, self.bitmask_fields, config.network_width)
        self.matrix = WeightMatrix(self.encoding, self.encoding.row_count)
        self._policy_head = np.array(self.encoding.policy_head)
        if start:
            start.copy_into(self.matrix)
        else:
            self._initialise_layers()
        self._needs_embeddings = start is None
        self._averaged_count, self._weight_sum = 0, zero_rows(*self.matrix.array.shape)
        self._parts = 1 if SHARDS % workers == 0 else -(-2 * workers // SHARDS)
        """Of each shard: enough for two tasks a thread, unless whole shards divide evenly."""
        self.hidden_transposed = zero_rows(*self._hidden_layer.shape)
        self.hidden_transposed[:] = self._hidden_layer.T
        self.epoch = self._new_epoch()
        compiled = compiling_is_on()
        self._compute_gae = EntryPoint(compute_gae, ShardData, compiled, "the returns of training")
        work = work_function(self.encoding.blocks)
        self._work = EntryPoint(work, Epoch, compiled, "the steps of training")
        self.shards = [
            Shard(config, number, self.matrix, data)
            for number, data in enumerate(self.epoch.shards)
        ]
        # A list, so that every match is seated now, and none by a worker thread.
        if any([match.needs_python for shard in self.shards for match in shard.matches]):  # noqa: C419
            raise InputError("Training needs compiled policies at the table, and one is in Python.")
        self._threads = Threads(workers)
        self._games_per_shard = 8
        self._logit_scaling_done = 1.0 if start else 0.0

    @property
    def weights(self) -> Any:
        return self.matrix.array[: self.matrix.count]

    def _input_encoding(self) -> tuple[dict[str, int], list[str]]:
        """The modes and the bitmask fields. Inputs that a starting bot knows keep its encoding."""
        stats = observation_stats(self.game, self.seed)
        if self.config.initial_checkpoint is None:
            return stats.modes, stats.bitmask_fields
        before = self.config.initial_checkpoint.description
        known = {group.partition(" of seat ")[0] for group in before.labels}
        modes = {name: mode for name, mode in stats.modes.items() if name not in known}
        return modes | before.usual, before.masks

    @property
    def _hidden_layer(self) -> Any:
        return self.weights[HIDDEN_WEIGHTS : value_head_row(self.encoding.blocks)]

    def _initialise_layers(self) -> None:
        """Embeddings start at 0. One that is never used stays 0, and is left out of the file."""
        rng, width = np.random.default_rng(self.seed), self.encoding.width
        self._hidden_layer[:] = rng.normal(0, width**-0.5, (width, width))
        self.weights[FIRST_BIAS] = 0.1

    def _new_epoch(self) -> Epoch:
        epoch = Epoch()
        epoch.network, epoch.hidden_transposed = self.matrix.network(), self.hidden_transposed
        epoch.first_moments = zero_rows(*self.matrix.array.shape)
        epoch.second_moments = zero_rows(*self.matrix.array.shape)
        epoch.tasks = minibatch_tasks(self._parts)
        epoch.taken, epoch.done = AtomicCounter(), AtomicCounter()
        return epoch

    def close(self) -> None:
        self._threads.close()
        for shard in self.shards:
            shard.close()

    def collect_rollout(self, games: int) -> None:
        """So many games for each shard. The embeddings that they are first to use get rows."""
        shards, threads = self.shards, self._threads
        threads.run_all(
            task
            for each in shards
            for task in each.start_rollout(self.iteration, games, self._parts)
        )
        threads.run_all(shard.play_again_in_order for shard in shards if shard.has_overflowed)
        for shard in shards:
            if shard.is_new.any():
                self.matrix.place(np.flatnonzero(shard.is_new))
                shard.is_new[:] = False
        self.iteration += 1

    def run_iteration(self, progress: float) -> None:
        """Collect one rollout, and update the network. `progress` runs from 0 to 1."""
        games = self._games_per_shard
        if self.config.explored_cards:
            for shard in self.shards:
                shard.rollout.epsilon = EXPLORATION_EPSILON * max(1 - 2 * progress, 0)
        self.collect_rollout(games)
        batch_size = sum(shard.size for shard in self.shards)
        self._games_per_shard = self._next_rollout_games(games, batch_size)
        if not batch_size and games >= MAX_SHARD_GAMES:
            raise InputError(
                f"No seat of {self.game.name} ever has a choice that a bot could learn."
            )
        if not batch_size:
            return
        self.decisions += batch_size
        self.games += SHARDS * games
        self.lookups += sum(shard.lookup_count for shard in self.shards)
        self._update_reward_scale()
        if not self._needs_embeddings:
            self._update(progress, batch_size, batch_size / (SHARDS * games))
        elif self.decisions >= MIN_BATCH_SIZE:
            self._initialise_embeddings()

    def _next_rollout_games(self, games: int, batch_size: int) -> int:
        """For each shard: enough for the batch size, in at most half of the shard's memory."""
        target = ROLLOUT_GAMES * batch_size / (SHARDS * games)
        target = min(max(target, MIN_BATCH_SIZE), MAX_BATCH_SIZE)
        wanted = games * min(target / max(batch_size, 1), 8)
        filled = max(shard.bytes_used for shard in self.shards) / SHARD_BYTES
        return int(min(max(min(wanted, games / 2 / max(filled, 1e-9)), 1), MAX_SHARD_GAMES))

    def _update_reward_scale(self) -> None:
        """Scores are normalised by the statistics of the first rollouts, which then stay fixed."""
        mean, std = self.reward_scale
        if rules_of(self.game).aim != "score":
            fair_share = 1 / max(self.game.players, 2)
            self.reward_scale = fair_share, math.sqrt(fair_share * (1 - fair_share))
        elif self.decisions < 2 * MAX_BATCH_SIZE:
            rewards = np.concatenate([shard.rewards for shard in self.shards])
            self.reward_scale = float(rewards.mean()), max(float(rewards.std()), 1.0)
        else:
            self.reward_scale = mean, std or 1.0

    def _initialise_embeddings(self) -> None:
        """Give random values to the input embeddings that random play has used."""
        rng, used = np.random.default_rng([self.seed, SHARDS]), []
        for shard in self.shards:
            samples, embeddings = shard.samples[shard.in_order()[::8]], shard.lookups["embedding"]
            used += [embeddings[each["trunk_start"] : each["trunk_stop"]] for each in samples]
        embeddings, counts = np.unique(np.concatenate(used), return_counts=True)
        std = INITIAL_STD / math.sqrt(max(counts.sum() / len(used), 1))
        shape = len(embeddings), self.encoding.width
        self.weights[self.matrix.places[embeddings]] = rng.normal(0, std, shape)
        self._needs_embeddings = False

    def _update(self, progress: float, batch_size: int, decisions_per_game: float) -> None:
        """One epoch of PPO on the rollout."""
        seats = 1 if self.config.opponent else self.game.players
        episode_length = max(decisions_per_game / seats, 1)
        # A short game with hidden information is mostly bluffing, which a low λ and scaled logits
        # both spoil.
        damping = min(episode_length / LONG_GAME, 1) if self.has_secrets else 1

        first, last = ONE_MINUS_GAE_LAMBDA
        decay = first * (last / first) ** progress
        if not self.has_secrets:  # a return then passes through the decisions of every seat
            decay *= min(2 / seats, 1)
        gae_lambda = 1 - damping * decay * min(LONG_GAME / episode_length, 1)
        self._threads.run_all(partial(self.compute_advantages, s, gae_lambda) for s in self.shards)

        sum_squares = sum(shard.data.advantage_sum_squares for shard in self.shards)
        advantage_rms = math.sqrt(sum_squares / batch_size)
        first, last = ENTROPY_COEF
        entropy_coef = last + (first - last) * (1 - progress) ** 2
        epoch = self.epoch
        epoch.objective.advantage_scale = 1 / max(advantage_rms, 0.1)
        epoch.objective.entropy_coef = entropy_coef / episode_length
        batch_share = min(batch_size / MAX_BATCH_SIZE, 1)
        epoch.learning_rate = LEARNING_RATE * math.sqrt(batch_share) * (1 - progress)
        self._scale_logits(progress, damping)

        self.run_epoch(max(round(batch_size / MINIBATCH_SIZE), 1))
        if progress >= WEIGHT_AVERAGING_FROM:
            self._averaged_count += 1
            self._weight_sum[: self.matrix.count] += self.weights

    def compute_advantages(self, shard: Shard, gae_lambda: float) -> None:
        shard.prepare_epoch(*self.reward_scale, gae_lambda)
        self._compute_gae(shard.data)

    def run_epoch(self, minibatches: int) -> None:
        epoch = self.epoch
        epoch.minibatches, epoch.weight_rows = minibatches, self.matrix.count
        epoch.taken.value = epoch.done.value = 0
        self._threads.share(partial(self._work, epoch))

    def _scale_logits(self, progress: float, damping: float) -> None:
        span = WEIGHT_AVERAGING_FROM - LOGIT_SCALING_FROM
        due = min((progress - LOGIT_SCALING_FROM) / span, 1)
        if due > self._logit_scaling_done:
            factor = LOGIT_SCALE ** (damping * (due - self._logit_scaling_done))
            in_head = np.zeros(self.matrix.count, bool)
            in_head[self.matrix.places[self._policy_head]] = True
            self.weights[in_head] *= factor
            self._logit_scaling_done = due

    def checkpoint(self) -> Checkpoint:
        """The weights as they are or, late in training, their running average."""
        total, count = self._weight_sum[: self.matrix.count], self._averaged_count
        return Checkpoint.of(
            self.matrix,
            total / count if count else self.weights,
            game=self.game.name,
            players=self.game.players,
            seed=self.seed,
            decisions=self.decisions,
            layout=signature(self.game),
            usual=self.modes,
            masks=self.bitmask_fields,
            payoff=self.reward_scale,
        )
