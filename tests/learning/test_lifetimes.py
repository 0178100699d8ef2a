"""Compiled code holds bare addresses, so a seated bot must own all that it points to."""

import gc

import numpy as np
import pytest

import gameworks as gw
from gameworks.learning.config import TrainingConfig
from gameworks.learning.trainer import Trainer
from gameworks.policies.lookup import resolve
from gameworks.policies.network import encoding

ADDRESSES = ("weights", "modes", "encoders", "knots", "entry_of_bit", "entity_of_action")


def seated_to_play(game):
    return resolve(game, "learned")._seat(game, False)[0]


def seated_to_train(game):
    return Trainer(TrainingConfig(game, 1, 10_000)).shards[0].matches[0].lineup[0][0]


def arrays_in(kept):
    """Those that it keeps alive by its own attributes, and not through a module's cache."""
    waiting, seen = [kept], set()
    for each in waiting:
        if isinstance(each, np.ndarray):
            yield each
        elif id(each) not in seen and not callable(each):
            seen.add(id(each))
            waiting += gc.get_referents(each)


@pytest.mark.parametrize("seated", [seated_to_play, seated_to_train])
def test_a_bot_owns_its_tables_even_if_no_cache_keeps_them(seated, monkeypatch):
    monkeypatch.setattr(encoding, "two_hot_table", encoding.two_hot_table.__wrapped__)
    player = seated(gw.game("pig"))
    owned = {array.ctypes.data for array in arrays_in(player.keep_alive)}
    assert [name for name in ADDRESSES if getattr(player.parameters, name) not in owned] == []
