import math

import numpy as np
import pytest

import gameworks as gw
from gameworks.kit.primitives import view
from gameworks.learning import ppo
from gameworks.learning.config import TrainingConfig
from gameworks.learning.trainer import Trainer
from gameworks.policies.network.forward import Activations, forward_pass, predict_value
from gameworks.policies.network.records import DENSE_VECTORS, HIDDEN_WEIGHTS, VALUE_HEAD, Sample

SAMPLES = 6
STEP = 1e-4  # a longer one crosses the kinks of the ReLUs


@pytest.fixture(scope="module")
def shard():
    trainer = Trainer(TrainingConfig(gw.game("love_letter", players=3), seed=1))
    trainer.vectors[:] = np.random.default_rng(1).normal(0, 0.1, trainer.vectors.shape)
    trainer.hidden_transposed[:] = trainer.vectors[HIDDEN_WEIGHTS:VALUE_HEAD].T
    trainer.reward_scale = 0.0, 1.0
    shard = trainer.shards[0]
    shard.collect_rollout(2)
    shard.batch.gae_lambda, shard.batch.advantage_scale, shard.batch.entropy_coef = 0.9, 2.0, 0.3
    shard.compute_advantages()
    return shard


def samples(shard):
    return [view(Sample, int(address)) for address in shard.samples[: shard.batch.size]]


def objective(shard):
    """The objective of training, written out from its definition."""
    batch, total = shard.batch, 0.0
    for number in shard.permutation[:SAMPLES]:
        sample, activations = samples(shard)[number], Activations()
        logits = [0.0] * sample.legal_count
        forward_pass(batch.weights, sample, activations, logits)
        probs = np.exp(logits) / np.exp(logits).sum()
        surrogate = probs[sample.chosen] / sample.old_prob * sample.advantage
        total += batch.advantage_scale * (surrogate - batch.entropy_coef * probs @ np.log(probs))
        for seat, target in enumerate(shard.values[number]):
            place = (seat - sample.seat) % 3
            error = target - predict_value(batch.weights, activations, place)
            total -= ppo.VALUE_COEF * error**2 / (4 if place else 2)
    return total


def test_gradients_agree_with_finite_differences(shard):
    shard.batch.minibatch_start, shard.batch.minibatch_stop = 0, SAMPLES
    shard.trainer.compute_gradients(shard.batch)
    vectors, rng = shard.trainer.vectors, np.random.default_rng(2)
    used = np.flatnonzero(shard.gradients.any(axis=1))
    actions = shard.trainer.encoding.action_table
    parts = [
        used[:1],
        used[1:2],
        used[2:VALUE_HEAD],
        used[used >= VALUE_HEAD][:3],
        used[used >= actions],
    ]
    for part in parts:
        direction, before, ends = rng.normal(size=(len(part), 64)), vectors[part], []
        direction *= STEP / math.sqrt(len(part))
        for sign in (1, -1):
            vectors[part] = before + sign * direction
            ends.append(objective(shard))
        vectors[part] = before
        slope = (shard.gradients[part] * direction).sum()
        assert (ends[0] - ends[1]) / 2 == pytest.approx(slope, rel=0.03)


def test_a_seats_last_decision_is_judged_by_the_games_result(shard):
    last = {(each.row, each.seat): number for number, each in enumerate(samples(shard))}
    assert len(last) == 6
    for (row, _), number in last.items():
        assert shard.values[number].tolist() == shard.rewards[row].tolist()


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


LOGITS = np.array([0.0, -0.7, -1.5])


def logit_gradients(logits, old_prob, advantage, entropy_coef=0.0):
    """Ours, for a sample that chose action 1."""
    batch, sample, gradients = ppo.RolloutBatch(), Sample(), logits.tolist()
    batch.advantage_scale, batch.entropy_coef = 1.0, entropy_coef
    sample.legal_count, sample.chosen = len(logits), 1
    sample.old_prob, sample.advantage = old_prob, advantage
    ppo.logit_gradients(batch, sample, gradients, [0.0] * len(logits))
    return gradients


def numerical_gradient(function, at):
    return [(function(at + step) - function(at - step)) / 2e-6 for step in 1e-6 * np.eye(len(at))]


@pytest.mark.parametrize("entropy_coef", [0.0, 0.3])
@pytest.mark.parametrize("advantage", [1.5, -1.5])
@pytest.mark.parametrize("ratio", [0.5, 0.79, 0.81, 1.0, 1.19, 1.21, 3.0])
@pytest.mark.quick
def test_the_policy_gradient_is_that_of_the_clipped_surrogate(ratio, advantage, entropy_coef):
    old_prob = softmax(LOGITS)[1] / ratio

    def objective(logits):
        probs = softmax(logits)
        ratio = probs[1] / old_prob
        surrogate = min(ratio * advantage, np.clip(ratio, 0.8, 1.2) * advantage)
        return surrogate - entropy_coef * probs @ np.log(probs)

    ours = logit_gradients(LOGITS, old_prob, advantage, entropy_coef)
    assert ours == pytest.approx(numerical_gradient(objective, LOGITS), abs=2e-3)


@pytest.mark.quick
def test_the_ratio_of_a_bad_action_counts_as_5_at_most():
    prob = softmax(LOGITS)[1]
    expected = numerical_gradient(lambda logits: -5 * np.log(softmax(logits)[1]), LOGITS)
    assert logit_gradients(LOGITS, prob / 50, -1.0) == pytest.approx(expected, abs=2e-3)


@pytest.mark.quick
def test_a_forced_action_that_is_already_unlikely_can_rise_but_not_fall():
    logits = np.array([0.0, -5.0])
    expected = numerical_gradient(lambda logits: np.log(softmax(logits)[1]), logits)
    assert logit_gradients(logits, 0.0, 1.0) == pytest.approx(expected, abs=2e-3)
    assert logit_gradients(logits, 0.0, -1.0) == [0, 0]


def test_adam_follows_its_formula_and_skips_embeddings_without_a_gradient():
    trainer, rng = Trainer(TrainingConfig(gw.game("pig"), seed=1)), np.random.default_rng(3)
    weights = trainer.vectors.astype(float)
    first, second = np.zeros_like(weights), np.zeros_like(weights)
    for rate in (0.1, 0.05, 0.02, 0.01):
        flagged = rng.random(len(weights)) < 0.5
        flagged[:DENSE_VECTORS] = False  # the dense layers need no flag
        rows = flagged | (np.arange(len(weights)) < DENSE_VECTORS)
        trainer.has_gradient[: len(weights)] = flagged
        for shard in trainer.shards:
            shard.gradients[rows] = rng.normal(0, 3, weights[rows].shape)
        gradient = sum(shard.gradients[rows].astype(float) for shard in trainer.shards)
        first[rows] = 0.9 * first[rows] + 0.1 * gradient
        second[rows] = 0.99 * second[rows] + 0.01 * gradient**2
        weights[rows] += rate * first[rows] / (np.sqrt(second[rows]) + 0.5)

        trainer.adam.learning_rate = rate
        trainer.adam_step(trainer.adam)

        np.testing.assert_allclose(trainer.vectors, weights, atol=1e-6)
        assert not trainer.has_gradient.any()
        assert not any(shard.gradients.any() for shard in trainer.shards)
        assert (trainer.hidden_transposed == trainer.vectors[HIDDEN_WEIGHTS:VALUE_HEAD].T).all()
