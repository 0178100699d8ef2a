"""PPO's advantages and its objective. Like all of training, they are compiled once for all games.

Gradients are those of the objective, which is maximised: the clipped surrogate, plus the entropy
bonus and a log barrier, minus the value loss. With secrets, the KL divergence from a running
average of the network is subtracted too, as in magnetic mirror descent (Sokota and others, 2023).
"""

import math

from gameworks.compiler.vectors import scratch
from gameworks.kit.annotations import MAX_SEATS, Array, array
from gameworks.kit.primitives import local
from gameworks.kit.records import Record
from gameworks.learning.records import Diagnostics, Objective, ShardData
from gameworks.policies.network.forward import portable_exp
from gameworks.policies.network.records import Logits, Sample

CLIP_RANGE = 0.2
MAX_RATIO = 1 / CLIP_RANGE
"""Caps the probability ratio where PPO does not clip it, which is for a negative advantage."""
MIN_FORCED_PROB = 0.02
"""An action that exploration forced is not made less likely than this."""


class Returns(Record):
    """The λ-return of each seat, indexed by the acting seat and then by that seat."""

    at: Array[Array[float]] = array(MAX_SEATS, MAX_SEATS)


def compute_gae(shard: ShardData) -> int:
    """Generalised advantage estimation (GAE; Schulman and others, 2016), with no discount.

    It sets each sample's advantage, and replaces its predicted values by the value targets. In a
    game with hidden information, another seat's predictions ignore this seat's cards, so a return
    is bootstrapped from the seat's own decisions only.
    """
    players, returns, game = shard.players, local(Returns).at, -1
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
        for seat in range(players):
            earned = shard.score_weight * shard.rollout.scores[index * players + seat]
            value = earned + values[index * players + seat]
            if seat == sample.seat:
                sample.advantage = targets[seat] - value
                shard.advantage_sum_squares += sample.advantage**2
            values[index * players + seat] = targets[seat] - earned
            targets[seat] = value + shard.gae_lambda * (targets[seat] - value)
    return 0


def logit_gradients(
    objective: Objective,
    sample: Sample,
    logits: Array[float],
    magnet: Array[float],
    magnet_coef: float,
    diagnostics: Diagnostics,
) -> None:
    """Replace each logit by the gradient of the objective. `magnet` has the magnet's logits."""
    probs, total, mean_logit, mean_magnet = scratch(Logits).at, 0.0, 0.0, 0.0
    for action in range(sample.legal_count):
        probs[action] = portable_exp(logits[action])
        total += probs[action]
    for action in range(sample.legal_count):
        probs[action] /= total
        mean_logit += probs[action] * logits[action]
        mean_magnet += probs[action] * magnet[action]

    if sample.old_prob:
        ratio = probs[sample.chosen] / sample.old_prob
        is_clipped = ratio > 1 + CLIP_RANGE if sample.advantage > 0 else ratio < 1 - CLIP_RANGE
    else:  # A forced action has no ratio to clip, so its logit could fall without limit.
        ratio = 1.0
        is_clipped = sample.advantage < 0 and probs[sample.chosen] < MIN_FORCED_PROB
    surrogate = 0.0 if is_clipped else min(ratio, MAX_RATIO) * sample.advantage

    diagnostics.entropy, diagnostics.ratio = math.log(total) - mean_logit, ratio

    for action in range(sample.legal_count):
        excess, prob = logits[action] - mean_logit, probs[action]
        gradient = surrogate * ((1.0 if action == sample.chosen else 0.0) - prob)
        gradient -= objective.entropy_coef * prob * excess
        gradient -= magnet_coef * prob * (excess - magnet[action] + mean_magnet)
        gradient += objective.barrier_coef * (1 / sample.legal_count - prob)
        logits[action] = objective.scale * gradient
