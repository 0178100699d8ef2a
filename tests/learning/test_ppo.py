import dataclasses
import math

import numpy as np
import pytest

import gameworks as gw
from gameworks.games import pig
from gameworks.learning import ppo
from gameworks.learning.backward import MAGNET_EVERY
from gameworks.learning.config import TrainingConfig
from gameworks.learning.epoch import ADAM, BIASES, minibatch_tasks
from gameworks.learning.records import Diagnostics, Objective
from gameworks.learning.trainer import Trainer
from gameworks.policies.network.records import HIDDEN_WEIGHTS, Sample, dense_rows, value_head_row
from gameworks.policies.network.value_codes import factors

SAMPLES = 6
STEP = 1e-4  # a longer one crosses the kinks of the ReLUs


@pytest.fixture(scope="module", params=[64, pytest.param(128, marks=pytest.mark.slow)])
def trainer(request):
    """With random weights, after one small rollout."""
    trainer = Trainer(TrainingConfig(gw.game("love_letter", players=3), 1, width=request.param))
    trainer.matrix.place(np.arange(trainer.encoding.row_count))
    trainer.weights[:] = np.random.default_rng(1).normal(0, 0.1, trainer.weights.shape)
    magnet = trainer.arrays["magnet"]
    magnet[:] = np.random.default_rng(2).normal(0, 0.1, magnet.shape)
    trainer.counters.reward_unit = 1.0
    trainer.collect_rollout(2)
    coefs = trainer.epoch.objective
    coefs.scale, coefs.entropy_coef, coefs.barrier_coef, coefs.magnet_coef = 2.0, 0.3, 0.2, 0.5
    trainer.compute_advantages(trainer.shards[0], 0.9)
    return trainer


def hidden_layer(trainer):
    return trainer.weights[HIDDEN_WEIGHTS : value_head_row(trainer.encoding.blocks)]


def logits_and_values(trainer, sample, weights=None):
    """The network, written out from its definition."""
    weights = (trainer.weights if weights is None else weights).astype(float)
    lookups = trainer.shards[0].lookups
    trunk, head = (lookups[sample[f"{k}_start"] : sample[f"{k}_stop"]] for k in ("trunk", "head"))

    def embedded(lookups):
        factor = factors()["double"][lookups["factor"], None]
        return factor * weights[trainer.matrix.places[lookups["embedding"]]]

    first = np.maximum(weights[0] + embedded(trunk).sum(axis=0), 0)
    output = first + np.maximum(weights[1] + first @ weights[HIDDEN_WEIGHTS:][: len(first)], 0)
    values = weights[value_head_row(trainer.encoding.blocks) :][:3] @ output
    return np.bincount(head["target"], embedded(head) @ output), np.roll(values, sample["seat"])


def objective(trainer):
    """The objective of training, written out from its definition."""
    shard, coefs, total = trainer.shards[0], trainer.epoch.objective, 0.0
    for position, number in enumerate(shard.shuffled[:SAMPLES]):
        sample = shard.samples[number]
        logits, values = logits_and_values(trainer, sample)
        probs = softmax(logits)
        surrogate = probs[sample["chosen"]] / sample["old_prob"] * sample["advantage"]
        total += surrogate - coefs.entropy_coef * probs @ np.log(probs)
        total += coefs.barrier_coef * np.log(probs).mean()
        if position % MAGNET_EVERY == 0:
            magnet = softmax(logits_and_values(trainer, sample, trainer.arrays["magnet"])[0])
            total -= MAGNET_EVERY * coefs.magnet_coef * probs @ np.log(probs / magnet)
        for seat, error in enumerate(shard.values[number] - values):
            total -= error**2 / (2 if seat == sample["seat"] else 4)
    return coefs.scale * total


def test_a_rollout_is_sampled_from_the_network(trainer):
    shard = trainer.shards[0]
    for sample in shard.samples[: shard.size]:
        probs = softmax(logits_and_values(trainer, sample)[0])
        assert sample["old_prob"] == pytest.approx(probs[sample["chosen"]], rel=0.02)


def head_places(trainer):
    shard = trainer.shards[0]
    samples = shard.samples[shard.shuffled[:SAMPLES]]
    lookups = np.concatenate([shard.lookups[s["head_start"] : s["head_stop"]] for s in samples])
    return trainer.matrix.places[lookups["embedding"]]


def test_gradients_agree_with_finite_differences(trainer):
    shard, weights, rng = trainer.shards[0], trainer.weights, np.random.default_rng(2)
    shard.data.size = SAMPLES
    trainer.epoch.tasks = minibatch_tasks(1)[:1]
    trainer.run_epoch(1)
    used, blocks = np.flatnonzero(shard.gradients.any(axis=1)), trainer.encoding.blocks
    in_head = np.isin(used, head_places(trainer))
    parts = [
        used[:1],
        used[1:2],
        used[(used >= HIDDEN_WEIGHTS) & (used < value_head_row(blocks))],
        used[used >= value_head_row(blocks)][:3],
        used[in_head],
        used[~in_head & (used >= dense_rows(blocks))],
    ]
    for part in parts:
        direction, before, ends = rng.normal(size=weights[part].shape), weights[part], []
        direction *= STEP / math.sqrt(len(part))
        for sign in (1, -1):
            weights[part] = before + sign * direction
            ends.append(objective(trainer))
        weights[part] = before
        slope = (shard.gradients[part] * direction).sum()
        assert (ends[0] - ends[1]) / 2 == pytest.approx(slope, rel=0.03)


def test_a_seats_last_decision_is_judged_by_the_games_result(trainer):
    shard = trainer.shards[0]
    last = {shard.samples[["game", "seat"]][n].item(): n for n in shard.in_order()}
    assert len(last) == 6
    for (game, _), number in last.items():
        assert shard.values[number].tolist() == shard.rewards[game].tolist()


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


LOGITS = np.array([0.0, -0.7, -1.5])


def logit_gradients(logits, old_prob, advantage, entropy_coef=0.0):
    """Ours, for a sample that chose action 1."""
    coefs, sample, gradients = Objective(), Sample(), logits.tolist()
    coefs.scale, coefs.entropy_coef = 1.0, entropy_coef
    sample.legal_count, sample.chosen = len(logits), 1
    sample.old_prob, sample.advantage = old_prob, advantage
    ppo.logit_gradients(coefs, sample, gradients, [0.0] * len(logits), 0.0, Diagnostics())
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


def test_adam_follows_its_formula_on_centred_inputs_and_skips_embeddings_without_a_gradient():
    trainer, rng = Trainer(TrainingConfig(gw.game("pig"), seed=1)), np.random.default_rng(3)
    trainer.matrix.place(np.arange(trainer.encoding.row_count))
    tasks, epoch, samples = minibatch_tasks(1), trainer.epoch, 10
    tasks["after"] = 0
    epoch.tasks = tasks[np.isin(tasks["jobs"], (ADAM, BIASES))]
    weights = trainer.weights.astype(float)
    first, second, numbers = np.zeros_like(weights), np.zeros_like(weights), np.arange(len(weights))
    is_dense = numbers < dense_rows(1)  # those need no flag
    is_hidden = (numbers >= HIDDEN_WEIGHTS) & (numbers < value_head_row(1))
    is_input = ~is_dense & (numbers % 2 == 0)
    for rate in (0.1, 0.05, 0.02, 0.01):
        rows, means = np.flatnonzero(is_dense), np.zeros(len(weights))
        for shard in trainer.shards:
            flagged = (rng.random(len(weights)) < 0.2) & ~is_dense
            sums = rng.random(len(weights)) * (flagged & is_input | is_hidden)
            shard.data.has_gradient[: len(weights)] = flagged
            shard.data.size, shard.data.input_sums[: len(weights)] = samples, sums
            own = np.flatnonzero(flagged | is_dense)
            shard.gradients[own] = rng.normal(0, 3, weights[own].shape)
            rows, means = np.union1d(rows, own), means + sums / samples / len(trainer.shards)
        gradient = sum(shard.gradients[: len(weights)].astype(float) for shard in trainer.shards)
        gradient -= means[:, None] * gradient[is_hidden.astype(int)]  # that of the layer's bias
        first[rows] = 0.9 * first[rows] + 0.1 * gradient[rows]
        second[rows] = 0.99 * second[rows] + 0.01 * gradient[rows] ** 2
        rates = rate * np.select(
            [numbers < HIDDEN_WEIGHTS, is_hidden, is_input], [0.2, 0.3, 0.5], 1
        )
        steps = np.zeros_like(weights)
        steps[rows] = rates[rows, None] * first[rows] / (np.sqrt(second[rows]) + 0.5)
        weights += steps
        weights[:HIDDEN_WEIGHTS] -= [(means * each) @ steps for each in (is_input, is_hidden)]

        epoch.bias_rate, epoch.hidden_rate, epoch.input_rate = 0.2 * rate, 0.3 * rate, 0.5 * rate
        epoch.head_rate = rate
        trainer.run_epoch(1)

        np.testing.assert_allclose(trainer.weights, weights, atol=1e-5)
        assert not any(any(shard.data.has_gradient) for shard in trainer.shards)
        assert not any(any(shard.data.input_sums) for shard in trainer.shards)
        assert not any(shard.gradients.any() for shard in trainer.shards)
        assert (trainer.hidden_transposed == hidden_layer(trainer).T).all()


def test_a_score_is_paid_as_it_is_earned():
    trainer = Trainer(TrainingConfig(gw.game(dataclasses.replace(pig.GAME, aim="score")), 1))
    trainer.counters.reward_unit, shard = 10.0, trainer.shards[0]
    trainer.collect_rollout(1)
    trainer.compute_advantages(shard, 1.0)
    scores = np.asarray(shard.rollout.scores)[: 2 * shard.size].reshape(-1, 2)
    assert scores.max() > 50
    np.testing.assert_allclose(
        shard.values[: shard.size], (shard.rewards[0] - scores) / 10, atol=1e-9
    )
