"""Where a network in training stores its decisions. It runs compiled or as plain Python."""

from typing import Any

from gameworks.kit.annotations import Array, Int32, Pointer, array
from gameworks.kit.primitives import copy_record
from gameworks.kit.records import Record
from gameworks.policies.network.forward import earned_score, lookup_at, predict_value
from gameworks.policies.network.lookups import seat_offset
from gameworks.policies.network.records import (
    MAX_LOOKUPS,
    ForwardPass,
    Lookup,
    Network,
    Sample,
    dense_rows,
)

SAMPLE_COST, LOOKUP_COST = 40, 16
"""The bytes that each counts for, with its gradients. They limit a rollout, so they affect bots."""


class RolloutPart(Record):
    """One thread's share of a rollout's arrays."""

    next_sample: int
    sample_stop: int
    next_lookup: int
    next_output: int
    bytes_left: int
    has_overflowed: bool
    padding: Array[int] = array(10)  # keeps the parts on cache lines of their own


class Rollout(Record):
    first_game: int
    games: int
    parts: Pointer[Array[RolloutPart]]  # each has an equal share of the games
    samples: Pointer[Array[Sample]]
    lookups: Pointer[Array[Lookup]]
    values: Pointer[Array[float]]  # for each sample and seat: the prediction, later the λ-return
    scores: Pointer[Array[Int32]]  # for each sample and seat
    is_new: Pointer[Array[bool]]  # for each embedding: whether it was used, and has no weights yet
    explored_actions: Pointer[Array[bool]]  # for each kind of decision and action
    epsilon: float  # how often such an action is taken regardless of the policy


def part_with_room(rollout: Rollout, game: int) -> int:
    """The part that stores a decision of this game, or -1 if it is full."""
    number = (game - rollout.first_game) * len(rollout.parts) // rollout.games
    part = rollout.parts[number]
    largest = SAMPLE_COST + 2 * MAX_LOOKUPS * LOOKUP_COST
    if part.next_sample < part.sample_stop and part.bytes_left >= largest:
        return number
    part.has_overflowed = True
    return -1


def store_sample(
    network: Network,
    rollout: Rollout,
    part: RolloutPart,
    batch: ForwardPass,
    number: int,
    slot: Record,
) -> None:
    """Copy one of the batch's samples, with its lookups, its predicted values and the scores."""
    sample, stored, players = (
        batch.samples[number],
        rollout.samples[part.next_sample],
        network.players,
    )
    copy_record(stored, sample)
    stored.trunk_start = part.next_lookup
    store_lookups(network, rollout, part, batch.lookups[0], sample.trunk_start, sample.trunk_stop)
    stored.trunk_stop = stored.head_start = part.next_lookup
    store_lookups(network, rollout, part, batch.lookups[0], sample.head_start, sample.head_stop)
    stored.head_stop, stored.first_output = part.next_lookup, part.next_output
    output = batch.output[number * network.blocks]
    for seat in range(players):
        value = predict_value(network, output, seat_offset(players, sample.seat, seat))
        rollout.values[part.next_sample * players + seat] = value
        rollout.scores[part.next_sample * players + seat] = earned_score(network, slot, seat)
    part.next_sample += 1
    part.next_output += sample.legal_count + players
    part.bytes_left -= SAMPLE_COST + (stored.head_stop - stored.trunk_start) * LOOKUP_COST


def store_lookups(
    network: Network, rollout: Rollout, part: RolloutPart, lookups: Any, start: int, stop: int
) -> None:
    to, places, zeros = (
        rollout.lookups[part.next_lookup],
        network.places,
        dense_rows(network.blocks),
    )
    for number in range(start, stop):
        lookup = lookup_at(lookups, number)
        copy_record(lookup_at(to, number - start), lookup)
        if places[lookup.embedding] == zeros:
            rollout.is_new[lookup.embedding] = True
    part.next_lookup += stop - start
