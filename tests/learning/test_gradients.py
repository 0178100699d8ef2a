import math

import numpy as np
import pytest

import gameworks as gw
from gameworks.kit.primitives import view
from gameworks.learning import gradients
from gameworks.learning.course import Course
from gameworks.learning.trainer import Trainer
from gameworks.policies.network.forward import Layers, evaluate, value_of
from gameworks.policies.network.records import HIDDEN, VALUES, Sample

SAMPLES = 6
STEP = 1e-4  # a longer one crosses the kinks of the layers


@pytest.fixture(scope="module")
def shard():
    trainer = Trainer(Course(gw.game("love_letter", players=3), seed=1))
    trainer.vectors[:] = np.random.default_rng(1).normal(0, 0.1, trainer.vectors.shape)
    trainer._arrays["transposed"][:] = trainer.vectors[HIDDEN:VALUES].T
    trainer.payoff = 0.0, 1.0
    shard = trainer.shards[0]
    shard.play(2)
    shard.lesson.trace, shard.lesson.advantage_scale, shard.lesson.temperature = 0.9, 2.0, 0.3
    shard.look_back()
    return shard


def samples(shard):
    return [view(Sample, int(address)) for address in shard.samples[: shard.lesson.count]]


def objective(shard):
    """What training climbs, written out from its definition."""
    lesson, total = shard.lesson, 0.0
    for number in shard.order[:SAMPLES]:
        sample, layers = samples(shard)[number], Layers()
        scores = [0.0] * sample.options
        evaluate(lesson.weights, sample, layers, scores)
        chances = np.exp(scores) / np.exp(scores).sum()
        gain = chances[sample.chosen] / sample.chance * sample.advantage
        total += lesson.advantage_scale * (gain - lesson.temperature * chances @ np.log(chances))
        for seat, target in enumerate(shard.values[number]):
            place = (seat - sample.seat) % 3
            error = target - value_of(lesson.weights, layers, place)
            total -= gradients.VALUE_WEIGHT * error**2 / (4 if place else 2)
    return total


def test_gradients_agree_with_finite_differences(shard):
    shard.lesson.start, shard.lesson.stop = 0, SAMPLES
    shard.trainer.learn(shard.lesson)
    vectors, lots = shard.trainer.vectors, np.random.default_rng(2)
    used = np.flatnonzero(shard.gradients.any(axis=1))
    actions = shard.trainer.encoding.first_action
    parts = [used[:1], used[1:2], used[2:VALUES], used[used >= VALUES][:3], used[used >= actions]]
    for part in parts:
        direction, before, ends = lots.normal(size=(len(part), 64)), vectors[part], []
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
        assert shard.values[number].tolist() == shard.results[row].tolist()
