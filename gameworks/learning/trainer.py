"""The PPO loop: each iteration collects a rollout by self-play, then trains on it for one epoch.

The work is split into a fixed number of shards, however many workers there are, so that a seed and
a number of decisions always give the same bot.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from gameworks.compiler.entry_points import EntryPoint, compiling_is_on
from gameworks.compiler.vectors import WIDTH
from gameworks.engine.draws import NO_DRAWS
from gameworks.engine.game import Game, has_secrets, rules_of
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.engine.rows import Rows
from gameworks.engine.seating import SeatedPolicy
from gameworks.files.errors import InputError
from gameworks.kit.records import address_of, dtype_of
from gameworks.learning import ppo
from gameworks.learning.config import TrainingConfig
from gameworks.learning.observation_stats import observation_stats
from gameworks.learning.ppo import AdamState, RolloutBatch
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.constraints.policy import ConstraintCompiler
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.observation_entries import signature
from gameworks.policies.network.policy import seat_network
from gameworks.policies.network.records import (
    FIRST_BIAS,
    HEADER_BYTES,
    HIDDEN_WEIGHTS,
    VALUE_HEAD,
    Lookup,
    RolloutBuffer,
    SampleHeader,
)
from gameworks.policies.network.weights import Checkpoint, zero_vectors
from gameworks.runs.arguments import derive_seed

SHARDS = 4
ROLLOUT_GAMES, MIN_BATCH_SIZE, MAX_BATCH_SIZE = 256, 4096, 32_768
"""A rollout has about this many games, within these numbers of decisions. With longer rollouts, a
policy that bluffs cycles between strategies."""
MINIBATCH_SIZE = 1024
SHARD_BYTES = 1 << 26
MAX_SHARD_GAMES = 65_536  # in one rollout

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

TRAINING_STREAM = 11  # see `derive_seed`


def final_rewards(game: Game, rows: Rows) -> Any:
    """Each seat's reward at the end of each game, with a row for each game. More is better."""
    rules = rules_of(game)
    if rules.aim != "score":
        return rows.wins
    scores = np.stack([rows[f"score_{seat}"] for seat in range(game.players)], axis=1)
    return scores * (-1.0 if rules.low_score_leads else 1.0)


def _actions_that_take(game: Game, cards: Sequence[str]) -> Any:
    """For each kind of decision and action, whether it takes one of these cards."""
    takes = card_taking_of(game)
    return np.isin(takes.card_of, [takes.cards.index(card) for card in cards])


class Shard(Policy):
    """A share of the rollout: it plays the network, stores the samples, and holds gradients."""

    name = "learned"

    def __init__(self, trainer: "Trainer", number: int) -> None:
        self.trainer, self.number, players = trainer, number, trainer.game.players
        capacity, adam = 4 * MAX_BATCH_SIZE // SHARDS, trainer.adam
        self.memory = np.empty(SHARD_BYTES // 8, np.int64)
        self.samples = np.empty(capacity, np.int64)
        self.values = np.empty((capacity, players))
        self.gradients = zero_vectors(trainer.encoding.vector_count)
        self.buffer, self.batch = buffer, batch = RolloutBuffer(), RolloutBatch()
        buffer.end, buffer.capacity = self.memory.ctypes.data + SHARD_BYTES, capacity
        buffer.samples = batch.samples = self.samples.ctypes.data
        buffer.values = batch.values = self.values.ctypes.data
        buffer.explored_actions = trainer.explored_actions.ctypes.data
        batch.players, batch.own_turns_only = players, trainer.has_secrets
        batch.weights, batch.hidden_transposed = adam.weights, adam.hidden_transposed
        batch.gradients, batch.has_gradient = self.gradients.ctypes.data, adam.has_gradient
        self.rng = np.random.default_rng([trainer.seed, number])
        seed = derive_seed(trainer.seed, TRAINING_STREAM + number)
        self.matches = [
            Match(game, lineup, seed, options=IntervalOptions(NO_DRAWS))
            for game in trainer.config.variants or [trainer.game]
            for lineup in self._lineups(game)
        ]
        self.games_played = 0
        self.rewards: Any = None

    def _lineups(self, game: Game) -> list[list[Policy]]:
        config, seats = self.trainer.config, range(game.players)
        learner = (
            ConstraintCompiler(game, self).constrained(config.constraints)
            if config.constraints
            else self
        )
        if config.opponent is None:
            return [[learner] * game.players]
        return [[learner if n == seat else config.opponent for n in seats] for seat in seats]

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        network = self.trainer.encoding.network(self.trainer.vectors)
        network.rollout_buffer = address_of(self.buffer)
        return seat_network(game, self.name, network, self, self.trainer.config.fallback, compiled)

    def collect_rollout(self, games: int) -> None:
        match = self.matches[(self.trainer.iteration * SHARDS + self.number) % len(self.matches)]
        self.buffer.free, self.buffer.size = self.memory.ctypes.data, 0
        rows = match.play(range(self.games_played, self.games_played + games))
        self.games_played += games
        self.rewards = final_rewards(match.game, rows)
        self.batch.size = self.buffer.size

    def compute_advantages(self) -> None:
        """It also normalises the rewards, and shuffles the samples for the epoch."""
        mean, std = self.trainer.reward_scale
        self.rewards = np.ascontiguousarray((self.rewards - mean) / std)
        self.permutation = self.rng.permutation(self.batch.size)
        self.batch.rewards = self.rewards.ctypes.data
        self.batch.permutation = self.permutation.ctypes.data
        self.trainer.compute_gae(self.batch)

    def compute_gradients(self, minibatch: int, minibatches: int) -> None:
        batch = self.batch
        batch.minibatch_start = batch.size * minibatch // minibatches
        batch.minibatch_stop = batch.size * (minibatch + 1) // minibatches
        self.trainer.compute_gradients(batch)


class Trainer:
    """Self-play. Against a fixed opponent, the network learns in one seat at a time."""

    def __init__(self, config: TrainingConfig, workers: int = 1) -> None:
        game, seed, start = config.game, config.seed, config.initial_checkpoint
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions, so a bot has nothing to learn.")
        self.config, self.game, self.seed = config, game, seed
        self.iteration = self.decisions = 0
        self.reward_scale = (0.0, 0.0)
        """The mean and the standard deviation by which rewards are normalised."""
        self.has_secrets = has_secrets(game)
        self.modes, self.bitmask_fields = self._input_encoding()
        self.encoding = Encoding(game, self.modes, self.bitmask_fields)
        self.vectors = start.for_encoding(self.encoding) if start else self._initial_vectors()
        self._needs_embeddings = start is None
        self._averaged_count, self._weight_sum = 0, zero_vectors(self.encoding.vector_count)
        self._make_optimiser()
        compiled = compiling_is_on()
        self.compute_gae = EntryPoint(
            ppo.compute_gae, RolloutBatch, compiled, "the returns of training"
        )
        self.compute_gradients = EntryPoint(
            ppo.compute_gradients, RolloutBatch, compiled, "the gradients of training"
        )
        self.adam_step = EntryPoint(ppo.adam_step, AdamState, compiled, "the steps of training")
        self.explored_actions = _actions_that_take(game, config.explored_cards)
        self.shards = [Shard(self, number) for number in range(SHARDS)]
        for shard in self.shards:
            self.adam.gradients[shard.number] = shard.gradients.ctypes.data
        # A list, so that every match is seated now, and none by a worker thread.
        if any([match.needs_python for shard in self.shards for match in shard.matches]):  # noqa: C419
            raise InputError("Training needs compiled policies at the table, and one is in Python.")
        self.workers = min(workers, SHARDS)
        self._threads = ThreadPoolExecutor(max(self.workers - 1, 1), "gameworks")
        self._games_per_shard = 8
        self._logit_scaling_done = 1.0 if start else 0.0

    def _input_encoding(self) -> tuple[dict[str, int], list[str]]:
        """The modes and the bitmask fields. Inputs that a starting bot knows keep its encoding."""
        stats = observation_stats(self.game, self.seed)
        if self.config.initial_checkpoint is None:
            return stats.modes, stats.bitmask_fields
        before = self.config.initial_checkpoint.description
        known = {group.partition(" of seat ")[0] for group in before.labels}
        modes = {name: mode for name, mode in stats.modes.items() if name not in known}
        return modes | before.usual, before.masks

    def _initial_vectors(self) -> Any:
        """Embeddings start at 0. One that is never used stays 0, and is left out of the file."""
        vectors, rng = zero_vectors(self.encoding.vector_count), np.random.default_rng(self.seed)
        vectors[HIDDEN_WEIGHTS:VALUE_HEAD] = rng.normal(0, WIDTH**-0.5, (WIDTH, WIDTH))
        vectors[FIRST_BIAS] = 0.1
        return vectors

    def _make_optimiser(self) -> None:
        count = self.encoding.vector_count
        self.hidden_transposed = np.ascontiguousarray(self.vectors[HIDDEN_WEIGHTS:VALUE_HEAD].T)
        self.has_gradient = np.zeros(count + 8, bool)
        self.first_moments, self.second_moments = zero_vectors(count), zero_vectors(count)
        self.adam = adam = AdamState()
        adam.vector_count, adam.shard_count = count, SHARDS
        adam.weights = self.vectors.ctypes.data
        adam.hidden_transposed = self.hidden_transposed.ctypes.data
        adam.has_gradient = self.has_gradient.ctypes.data
        adam.first_moments = self.first_moments.ctypes.data
        adam.second_moments = self.second_moments.ctypes.data

    def close(self) -> None:
        self._threads.shutdown()

    def run_iteration(self, progress: float) -> None:
        """Collect one rollout, and update the network. `progress` runs from 0 to 1."""
        games = self._games_per_shard
        if self.config.explored_cards:
            for shard in self.shards:
                shard.buffer.epsilon = EXPLORATION_EPSILON * max(1 - 2 * progress, 0)
        self._for_each_shard(lambda shard: shard.collect_rollout(games))
        self.iteration += 1
        batch_size = sum(shard.batch.size for shard in self.shards)
        self._games_per_shard = self._next_rollout_games(games, batch_size)
        if not batch_size and games >= MAX_SHARD_GAMES:
            raise InputError(
                f"No seat of {self.game.name} ever has a choice that a bot could learn."
            )
        if not batch_size:
            return
        self.decisions += batch_size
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
        filled = max(s.buffer.free - s.memory.ctypes.data for s in self.shards) / SHARD_BYTES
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
            starts = shard.samples[: shard.batch.size : 8] - shard.memory.ctypes.data
            for start in starts.tolist():
                header = np.ndarray((), dtype_of(SampleHeader), shard.memory, start)
                count = int(header["trunk_count"])
                lookups = np.ndarray(count, dtype_of(Lookup), shard.memory, start + HEADER_BYTES)
                used.append(lookups["embedding"])
        embeddings, counts = np.unique(np.concatenate(used), return_counts=True)
        std = INITIAL_STD / math.sqrt(max(counts.sum() / len(used), 1))
        self.vectors[embeddings] = rng.normal(0, std, (len(embeddings), WIDTH))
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
        for shard in self.shards:
            shard.batch.gae_lambda = 1 - damping * decay * min(LONG_GAME / episode_length, 1)
        self._for_each_shard(Shard.compute_advantages)

        sum_squares = sum(shard.batch.advantage_sum_squares for shard in self.shards)
        advantage_rms = math.sqrt(sum_squares / batch_size)
        first, last = ENTROPY_COEF
        entropy_coef = last + (first - last) * (1 - progress) ** 2
        for shard in self.shards:
            shard.batch.advantage_scale = 1 / max(advantage_rms, 0.1)
            shard.batch.entropy_coef = entropy_coef / episode_length
        batch_share = min(batch_size / MAX_BATCH_SIZE, 1)
        self.adam.learning_rate = LEARNING_RATE * math.sqrt(batch_share) * (1 - progress)
        self._scale_logits(progress, damping)

        minibatches = max(round(batch_size / MINIBATCH_SIZE), 1)
        for minibatch in range(minibatches):
            self._for_each_shard(lambda shard: shard.compute_gradients(minibatch, minibatches))  # noqa: B023
            self.adam_step(self.adam)
        if progress >= WEIGHT_AVERAGING_FROM:
            self._averaged_count += 1
            self._weight_sum += self.vectors

    def _scale_logits(self, progress: float, damping: float) -> None:
        span = WEIGHT_AVERAGING_FROM - LOGIT_SCALING_FROM
        due = min((progress - LOGIT_SCALING_FROM) / span, 1)
        if due > self._logit_scaling_done:
            factor = LOGIT_SCALE ** (damping * (due - self._logit_scaling_done))
            self.vectors[self.encoding.policy_head] *= factor
            self._logit_scaling_done = due

    def _for_each_shard(self, work: Callable[[Shard], None]) -> None:
        def run_worker(worker: int) -> None:
            for shard in self.shards[worker :: self.workers]:
                work(shard)

        futures = [self._threads.submit(run_worker, worker) for worker in range(1, self.workers)]
        try:
            run_worker(0)
        finally:
            for future in futures:
                future.result()

    def checkpoint(self) -> Checkpoint:
        """The weights as they are or, late in training, their running average."""
        return Checkpoint.of(
            self.encoding,
            self._weight_sum / self._averaged_count if self._averaged_count else self.vectors,
            game=self.game.name,
            players=self.game.players,
            seed=self.seed,
            decisions=self.decisions,
            layout=signature(self.game),
            usual=self.modes,
            masks=self.bitmask_fields,
            payoff=self.reward_scale,
        )
