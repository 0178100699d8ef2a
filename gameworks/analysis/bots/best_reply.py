"""Training a bot whose only aim is to beat one policy."""

from dataclasses import replace

from gameworks.analysis.bots.training_setup import train_in
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import TrainingResult
from gameworks.policies.base import Policy
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.pool import Pool


def train_best_reply(
    config: TrainingConfig, rival: Policy, pool: Pool
) -> tuple[NetworkPolicy, TrainingResult]:
    """Against a trained bot, it starts as a copy of that bot, so it need only find the flaws."""
    config = replace(config, opponent=rival, initial_checkpoint=None)
    if isinstance(rival, NetworkPolicy):
        config = replace(config, initial_checkpoint=rival._weights, fallback=rival._fallback)
    trained = train_in(pool, config)
    reply = NetworkPolicy(f"best reply to {rival.name}", trained.checkpoints[-1], config.fallback)
    return reply, trained
