"""A seated bot must own all that its compiled code points to."""

import gc
import weakref

import gameworks as gw
from gameworks.policies.lookup import resolve
from gameworks.policies.network import encoding
from gameworks.policies.network.weight_matrix import WeightMatrix


def test_a_bot_owns_its_tables_even_if_no_cache_keeps_them(monkeypatch):
    make_network, arrays = WeightMatrix.network, []

    def watched(matrix, game):
        held = matrix.array, matrix.places, matrix.encoding._encoders, matrix.encoding._codes
        arrays.extend(weakref.ref(each if each.base is None else each.base) for each in held)
        return make_network(matrix, game)

    monkeypatch.setattr(WeightMatrix, "network", watched)
    game = gw.game("pig")
    player = resolve(game, "learned")._seat(game, False)[0]
    encoding._cached_encoding.cache_clear()
    gc.collect()
    assert [array() is not None for array in arrays] == [True] * 4
    del player
    gc.collect()
    assert [array() is None for array in arrays] == [True] * 4
