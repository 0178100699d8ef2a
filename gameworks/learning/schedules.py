"""The hyperparameters of each iteration. They follow its progress, and what its rollout shows."""

import math
from dataclasses import dataclass

ROLLOUT_GAMES, MIN_BATCH_SIZE, MAX_BATCH_SIZE = 256, 4096, 16_384
"""A rollout has about this many games, within these numbers of decisions. With longer rollouts, a
policy that bluffs cycles between strategies."""

LEARNING_RATE, FEW_LOOKUPS = 0.012, 32
"""At the start, for the largest batch. A smaller batch is noisier, and gets less. So does a game
with more lookups, since the steps of all their embeddings add up."""
INPUT_RATE, HIDDEN_RATE, BIAS_RATE = 0.7, 0.5, 0.1
"""Times the learning rate, which is that of the heads."""

ONE_MINUS_GAE_LAMBDA, LONG_GAME = (0.1, 0.4), 100
"""At the start and at the end; less if a seat has more decisions than that. At first returns span
many decisions, so that moves that pay late are learnt. They shorten as the value head improves."""

# At the start and at the end. Each is summed over one seat's decisions in a game, in
# standard deviations of the reward.
ENTROPY_COEF = 1.0, 0.05
BARRIER_COEF = 0.3, 0.02
"""Of the mean log probability. Unlike the entropy bonus, it revives an action that has died out."""
MAGNET_COEF = 2.0, 2.0
"""Of the KL divergence from the recent policy. It damps the cycles of games with secrets."""
MAX_COEF_SHARE = 0.3
"""Of the advantages' size, for one decision. Otherwise these terms would drown a rare win."""
MAGNET_RATE = 0.05  # how far the magnet moves towards the weights in each iteration

MIN_ENTROPY, MAX_ENTROPY_BOOST = 0.4, 30
"""A share of random play's entropy, which falls to 0. Below it, the entropy bonus is raised."""
MIN_ADVANTAGE_RMS = 0.03
FINE_TUNING_FROM = 0.3  # A bot that is trained further joins the schedules at this share.
WEIGHT_AVERAGING_FROM = 0.8
"""The final weights are the average from this share of training on, which damps cycling."""
EXPLORATION_EPSILON = 0.1
"""How often a changed card is taken regardless of the policy. It falls to 0 by halfway."""


@dataclass(frozen=True)
class Schedule:
    progress: float
    batch_size: int
    episode_length: float
    """The decisions of one seat in a game."""
    lookups: float
    """For each decision."""
    seats_in_return: int
    """How many seats' decisions a return passes through."""

    @property
    def gae_lambda(self) -> float:
        first, last = ONE_MINUS_GAE_LAMBDA
        decay: float = first * (last / first) ** self.progress
        return 1 - decay * min(2 / self.seats_in_return, 1) * min(
            LONG_GAME / self.episode_length, 1
        )

    @property
    def learning_rate(self) -> float:
        share = self._batch_share * min(FEW_LOOKUPS / self.lookups, 1)
        return LEARNING_RATE * math.sqrt(share) * (1 - self.progress)

    def coef(self, ends: tuple[float, float], advantage_rms: float) -> float:
        """For one decision."""
        first, last = ends
        share = min(1 / self.episode_length, MAX_COEF_SHARE * advantage_rms)
        return (last + (first - last) * (1 - self.progress) ** 2) * share

    def next_entropy_boost(self, boost: float, entropy: float, random_entropy: float) -> float:
        step = 1 + 0.07 * math.sqrt(self._batch_share)
        if entropy < MIN_ENTROPY * (1 - self.progress) * random_entropy:
            return min(boost * step, MAX_ENTROPY_BOOST)
        return max(boost / step, 1.0)

    @property
    def _batch_share(self) -> float:
        return min(self.batch_size / MAX_BATCH_SIZE, 1)
