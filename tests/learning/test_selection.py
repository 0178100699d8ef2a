"""Training gives the best of its checkpoints."""

import pytest

import gameworks as gw
from gameworks.learning.config import TrainingConfig
from gameworks.learning.selection import SHARPNESS, Selection
from gameworks.learning.training import run_training
from gameworks.policies.lookup import resolve


def shipped(name):
    return resolve(gw.game(name), "learned")._weights


@pytest.fixture(scope="module")
def beginner():
    return run_training(TrainingConfig(gw.game("pig"), 1, 10_000), 1, quiet=True).checkpoints[-1]


def best_of(checkpoints, start=None):
    config = TrainingConfig(gw.game("pig"), 1, 10**6, initial_checkpoint=start)
    return Selection(config, 2, 10**7, 100_000, lambda: False).best(checkpoints)


def test_an_earlier_checkpoint_is_kept_if_it_is_clearly_better(beginner):
    strong = shipped("pig")
    assert best_of([strong, beginner]).vectors is strong.vectors
    assert best_of([beginner, strong]).vectors is strong.vectors


def test_the_starting_bot_is_kept_if_training_made_it_worse(beginner):
    kept = best_of([beginner], start=shipped("pig"))
    assert (kept.vectors == shipped("pig").vectors).all()
    assert kept.description.decisions == 0


@pytest.mark.quick
def test_a_bot_plays_sharply_unless_it_must_bluff():
    sharpness = [shipped(name).description.sharpness for name in ("pig", "dominion", "leduc_poker")]
    assert sharpness == [SHARPNESS, SHARPNESS, 1]


@pytest.mark.parametrize("name", ["dominion", "leduc_poker"])
def test_a_bot_that_is_trained_on_briefly_stays_as_sharp_as_it_was(name):
    start = shipped(name)
    config = TrainingConfig(gw.game(name), 1, 10_000, initial_checkpoint=start)
    kept = Selection(config, 2, 10_000, 100, lambda: False).best([start.with_sharpness(2)])
    assert kept.description.sharpness == start.description.sharpness


@pytest.mark.slow
def test_best_replies_show_that_a_poker_bot_must_stay_random():
    config = TrainingConfig(gw.game("leduc_poker"), 1, 10**7)
    selection = Selection(config, 2, 10**7, 2 * 10**6, lambda: False)
    assert selection.best([shipped("leduc_poker")]).description.sharpness == 1
