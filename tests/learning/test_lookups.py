"""The encoder, against the definition of each kind of entry."""

import struct

import numpy as np
import pytest

import gameworks as gw
from gameworks.engine.game import layout_of
from gameworks.kit.names import SEAT
from gameworks.kit.records import bytes_of
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.lookups import add_decision
from gameworks.policies.network.observation_entries import observation_entries
from gameworks.policies.network.records import ForwardPass
from gameworks.policies.network.value_codes import KNOTS, factors
from gameworks.policies.network.weight_matrix import WeightMatrix


def expected_lookups(entry, value, seat, players):
    """Each one's table, label and weight."""
    table = entry.name
    if entry.seat is not None:
        table += f" of seat +{(entry.seat - seat) % players}"
    if entry.meaning == SEAT:
        return [(table, f"seat +{(value - seat) % players}", 1)] if 0 <= value < players else []
    if entry.meaning:
        if value == (0 if entry.entity else -1):
            return []
        labels = ["below none", "none", *entry.meaning, "beyond all"]
        return [(table, labels[np.clip(value + 2, 0, len(labels) - 1)], 1)]
    if value == 0 or entry.bits == 1:
        return [(table, "true", 1)] if value else []
    value = np.clip(value, -1024, 1024)
    weights = [np.interp(value, KNOTS, row) for row in np.eye(len(KNOTS))]
    excess = max(abs(value) - 2, 0)
    weights.append(2 * np.sign(value) * excess / (excess + 8))
    labels = [*map(str, KNOTS), "magnitude"]
    return [(table, label, weight) for label, weight in zip(labels, weights, strict=True) if weight]


@pytest.mark.parametrize("name", ["pig", "gigantomaskmarade", "dominion"])
@pytest.mark.parametrize("density", [0.05, 1.0])
def test_any_bytes_give_the_lookups_of_their_entries_in_order(name, density):
    game, rng = gw.game(name), np.random.default_rng(1)
    layout, encoding = layout_of(game), Encoding(game, {}, [], 64)
    observation, slot, batch = layout.observation(), layout.slot(), ForwardPass()
    raw = np.asarray(bytes_of(observation))
    raw[:] = rng.choice([1, 2, 13, 128, 255], len(raw)) * (rng.random(len(raw)) < density)
    struct.pack_into("ii", raw, 0, 1, 0)  # the seat and the decision
    slot.legal.add(0)
    add_decision(WeightMatrix(encoding, 0).network(game), batch, observation, slot)

    bits, expected = int.from_bytes(raw, "little"), []
    for entry in sorted(observation_entries(game), key=lambda entry: entry.first_bit):
        value = bits >> entry.first_bit & (1 << entry.bits) - 1
        value -= (value >> entry.bits - 1) << entry.bits
        expected += expected_lookups(entry, value, 1, game.players)
    lookups = np.asarray(batch.lookups)[: batch.samples[0].trunk_stop]
    assert list(encoding.names(lookups["embedding"])) == [each[:2] for each in expected]
    assert factors()["double"][lookups["factor"]] == pytest.approx([each[2] for each in expected])
