"""PPO's advantages and its objective. Like all of training, they are compiled once for all games.

Gradients are those of the objective, which is maximised: the clipped surrogate, plus the entropy
bonus, minus the value loss.
"""

from gameworks.kit.annotations import MAX_SEATS, Array, array
from gameworks.kit.primitives import local
from gameworks.kit.records import Record
from gameworks.learning.records import Objective, ShardData
from gameworks.policies.network.forward import portable_exp
from gameworks.policies.network.records import Sample

CLIP_RANGE = 0.2
MAX_RATIO = 1 / CLIP_RANGE
"""Caps the probability ratio where PPO does not clip it, which is for a negative advantage."""
MIN_FORCED_PROB = 0.02
"""An action that exploration forced is not made less likely than this."""
VALUE_COEF = 1.0


class Returns(Record):
    """The λ-return of each seat, indexed by the acting seat and then by that seat."""

    at: Array[Array[float]] = array(MAX_SEATS, MAX_SEATS)


def compute_gae(shard: ShardData) -> int:
    """Generalised advantage estimation (GAE; Schulman and others, 2016), with no discount.

    It sets each sample's advantage, and replaces its predicted values by the value targets. In a
    game with hidden information, another seat's predictions ignore this seat's cards, so a return
    is bootstrapped from the seat's own decisions only.
    """
    players, returns, game = shard.network.players, local(Returns).at, -1
    samples, values, order = shard.rollout.samples, shard.rollout.values, shard.in_order
    shard.advantage_sum_squares = 0.0
    for position in range(shard.size - 1, -1, -1):
        index = order[position]
        sample = samples[index]
        if sample.game != game:  # the last decision of a game
            game = sample.game
            for acting in range(players):
                for seat in range(players):
                    returns[acting][seat] = shard.rewards[game * players + seat]
        targets = returns[sample.seat if shard.own_turns_only else 0]
        sample.advantage = targets[sample.seat] - values[index * players + sample.seat]
        shard.advantage_sum_squares += sample.advantage**2
        for seat in range(players):
            value = values[index * players + seat]
            values[index * players + seat] = targets[seat]
            targets[seat] = value + shard.gae_lambda * (targets[seat] - value)
    return 0


def logit_gradients(
    objective: Objective, sample: Sample, logits: Array[float], probs: Array[float]
) -> None:
    """Replace each logit by the gradient of PPO's clipped surrogate plus the entropy bonus."""
    total = mean_logit = 0.0
    for action in range(sample.legal_count):
        probs[action] = portable_exp(logits[action])
        total += probs[action]
    for action in range(sample.legal_count):
        probs[action] /= total
        mean_logit += probs[action] * logits[action]

    if sample.old_prob:
        ratio = probs[sample.chosen] / sample.old_prob
        is_clipped = ratio > 1 + CLIP_RANGE if sample.advantage > 0 else ratio < 1 - CLIP_RANGE
    else:  # A forced action has no ratio to clip, so its logit could fall without limit.
        ratio = 1.0
        is_clipped = sample.advantage < 0 and probs[sample.chosen] < MIN_FORCED_PROB
    surrogate = 0.0 if is_clipped else min(ratio, MAX_RATIO) * sample.advantage

    for action in range(sample.legal_count):
        entropy_gradient = objective.entropy_coef * probs[action] * (mean_logit - logits[action])
        log_prob_gradient = (1.0 if action == sample.chosen else 0.0) - probs[action]
        logits[action] = objective.advantage_scale * (
            surrogate * log_prob_gradient + entropy_gradient
        )
