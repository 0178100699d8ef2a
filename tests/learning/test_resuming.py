"""A long training goes on after a kill or a failed write."""

import pytest

import gameworks as gw
from gameworks.analysis.bots.training_setup import training_config
from gameworks.learning import saved_training, trainer, training
from gameworks.learning.training import run_training

DECISIONS = 120_000


class KilledError(Exception):
    pass


@pytest.fixture(autouse=True)
def cache(monkeypatch):
    """It is saved after each iteration."""
    kept = {}
    methods = {"read": kept.get, "write": kept.__setitem__, "remove": lambda n: kept.pop(n, None)}
    monkeypatch.setattr(saved_training, "code_cache", type("Cache", (), methods))
    monkeypatch.setattr(training, "SAVE_EVERY", 0)
    return kept


def config(seed):
    return training_config(gw.game("pig"), None, DECISIONS, seed, None, None)


def kill_halfway(configured):
    run_iteration = trainer.Trainer.run_iteration

    def until_killed(self, progress):
        if progress > 0.5:
            raise KilledError
        return run_iteration(self, progress)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KilledError):
        patch.setattr(trainer.Trainer, "run_iteration", until_killed)
        run_training(configured, 1)


def test_a_killed_training_goes_on_to_the_same_bot(cache, capsys):
    whole = run_training(config(1), 1)
    kill_halfway(config(1))
    assert "Going on" not in capsys.readouterr().err
    resumed = run_training(config(1), 2)
    assert "Going on" in capsys.readouterr().err and not cache
    assert [each.content for each in resumed.checkpoints] == [e.content for e in whole.checkpoints]
    assert resumed.log == whole.log


def test_with_no_seed_it_takes_that_of_the_killed_training():
    first = config(None)
    kill_halfway(first)
    assert config(None).seed == first.seed
    run_training(config(None), 1)
    assert config(None).seed != first.seed


def test_after_a_failed_write_nothing_is_trained_again(monkeypatch):
    def full_disk(bot):
        raise OSError

    with pytest.raises(OSError):
        run_training(config(1), 1, store=full_disk)
    monkeypatch.delattr(trainer.Trainer, "run_iteration")
    assert run_training(config(1), 1).decisions >= DECISIONS
