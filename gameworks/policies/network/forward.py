"""Encoding an observation, the forward pass, and sampling. It runs compiled or as plain Python."""

from collections.abc import Callable
from typing import Any

from gameworks.compiler.vectors import (
    WIDTH,
    Vector,
    add_scaled,
    dot,
    relu_mask,
    scratch,
    vector_at,
)
from gameworks.engine.driver import BoolRef, Int32Ref, Int64Ref
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.primitives import (
    copy_record,
    local,
    lowest_bit,
    record_at_offset,
    reinterpret,
    shift_left,
    view,
)
from gameworks.kit.records import Record
from gameworks.kit.streams import Rng
from gameworks.policies.network.encoding import FLOAT_SCALE, KNOTS
from gameworks.policies.network.records import (
    ENCODER_BYTES,
    FIRST_BIAS,
    FLAG,
    FLOAT,
    HEADER_BYTES,
    HIDDEN_WEIGHTS,
    LOOKUP_BYTES,
    MAX_LOOKUPS,
    NAME,
    SAMPLE_BYTES,
    SEAT_NUMBER,
    SECOND_BIAS,
    TRUNK,
    TWO_HOT_BYTES,
    VALUE_HEAD,
    ActionOfEntity,
    EntryEncoder,
    FloatRef,
    Logits,
    Network,
    RolloutBuffer,
    Sample,
    TwoHot,
)

LOWEST, HIGHEST = KNOTS[0], KNOTS[-1]


class Activations(Record):
    """The activations of one forward pass."""

    first: Vector
    second: Vector
    output: Vector  # their sum: a residual connection


def encode_observation(network: Network, observation: Any, legal: Any, sample: Sample) -> None:
    """List a decision's embedding lookups. Entries that equal their mode are skipped."""
    seat, action_of, head = observation.seat, scratch(ActionOfEntity).at, scratch(Sample)
    for entity in range(network.entity_count):
        action_of[entity] = -1
    sample.lookup_count = sample.legal_count = head.lookup_count = 0
    table = network.action_table + observation.decision * network.actions
    for action in legal:
        entity = view(Int32Ref, network.entity_of_action + 4 * action).value
        if entity >= 0:
            action_of[entity] = sample.legal_count
        shift = seat_offset(network, seat, entity) - entity if 0 <= entity < MAX_SEATS else 0
        add_lookup(head, table + action + shift, sample.legal_count, 1.0)
        sample.legal_count += 1
    for word in range(network.observation_words):
        bits = record_at_offset(observation, 8 * word, Int64Ref).value
        differing = bits ^ view(Int64Ref, network.modes + 16 * word).value
        differing &= view(Int64Ref, network.modes + 16 * word + 8).value
        while differing:
            entry = view(
                Int32Ref, network.entry_of_bit + 4 * (64 * word + lowest_bit(differing))
            ).value
            encoder = view(EntryEncoder, network.encoders + entry * ENCODER_BYTES)
            differing &= ~encoder.mask
            value = shift_left(bits, 64 - encoder.shift - encoder.bits) >> 64 - encoder.bits
            if encoder.kind == FLOAT:
                real = FLOAT_SCALE * record_at_offset(observation, 8 * word, FloatRef).value
                value = int(real) if LOWEST < real < HIGHEST else HIGHEST if real > 0 else LOWEST
            encode_entry(network, encoder, value, seat, action_of, sample, head)
    sample.trunk_count = sample.lookup_count
    for number in range(head.lookup_count):
        copy_record(sample.lookups[sample.trunk_count + number], head.lookups[number])
    sample.lookup_count += head.lookup_count


def seat_offset(network: Network, seat: int, other: int) -> int:
    """How many places after `seat` the other seat is."""
    return other - seat + (network.players if other < seat else 0)


def encode_entry(
    network: Network,
    encoder: EntryEncoder,
    value: int,
    seat: int,
    action_of: Any,
    trunk: Sample,
    head: Sample,
) -> None:
    """Add one entry's lookups to the trunk, and to the logits of the actions that it concerns."""
    kind, size = encoder.kind, encoder.table_size
    offset = seat_offset(network, seat, encoder.seat) if encoder.seat >= 0 else 0
    index, upper, magnitude, is_entity = 0, 0.0, 0.0, False
    if kind == SEAT_NUMBER:
        if not 0 <= value < network.players:
            return
        index, is_entity = seat_offset(network, seat, value), True
    elif kind == NAME:
        index = min(max(value + 2, 0), size - 1)
        is_entity = index == value + 2 and 2 <= index < size - 1
    elif kind == FLAG:
        index = value & 1
    else:
        clamped = min(max(value, LOWEST), HIGHEST)
        two_hot = view(TwoHot, network.knots + (clamped - LOWEST) * TWO_HOT_BYTES)
        index, upper, magnitude = two_hot.lower_knot, two_hot.upper_weight, two_hot.magnitude
    add_value(trunk, encoder.trunk_table + offset * size, size, TRUNK, index, upper, magnitude)
    if encoder.entity >= 0 and action_of[encoder.entity] >= 0:
        table = encoder.entity_table + offset * size
        add_value(head, table, size, action_of[encoder.entity], index, upper, magnitude)
    if encoder.seat_table >= 0 and action_of[encoder.seat] >= 0:
        add_value(head, encoder.seat_table, size, action_of[encoder.seat], index, upper, magnitude)
    if is_entity and encoder.value_table >= 0:
        target = action_of[encoder.first_value_entity + value]
        if target >= 0:
            add_lookup(head, encoder.value_table + offset, target, 1.0)


def add_value(
    sample: Sample, table: int, size: int, target: int, index: int, upper: float, magnitude: float
) -> None:
    """`upper` is the weight of the next embedding. The table's last one is for the magnitude."""
    add_lookup(sample, table + index, target, 1 - upper)
    if upper:
        add_lookup(sample, table + index + 1, target, upper)
    if magnitude:
        add_lookup(sample, table + size - 1, target, magnitude)


def add_lookup(sample: Sample, embedding: int, target: int, weight: float) -> None:
    if sample.lookup_count < MAX_LOOKUPS:
        lookup = sample.lookups[sample.lookup_count]
        lookup.embedding, lookup.target, lookup.weight = embedding, target, weight
        sample.lookup_count += 1


def forward_pass(weights: int, sample: Sample, activations: Activations, logits: Any) -> None:
    """The forward pass. The legal actions' logits are shifted so that the largest is 0."""
    hidden = scratch(Vector)
    copy_record(hidden, vector_at(weights, FIRST_BIAS))
    for number in range(sample.trunk_count):
        lookup = sample.lookups[number]
        add_scaled(hidden, vector_at(weights, lookup.embedding), lookup.weight)
    relu_mask(hidden, hidden)  # ReLU
    copy_record(activations.first, hidden)

    copy_record(hidden, vector_at(weights, SECOND_BIAS))
    for unit in range(WIDTH):
        add_scaled(hidden, vector_at(weights, HIDDEN_WEIGHTS + unit), activations.first.at[unit])
    relu_mask(hidden, hidden)
    copy_record(activations.second, hidden)
    add_scaled(hidden, activations.first, 1.0)
    copy_record(activations.output, hidden)

    for action in range(sample.legal_count):
        logits[action] = 0.0
    for number in range(sample.trunk_count, sample.lookup_count):
        lookup = sample.lookups[number]
        logits[lookup.target] += lookup.weight * dot(hidden, vector_at(weights, lookup.embedding))
    largest = logits[0]
    for action in range(sample.legal_count):
        largest = logits[action] if logits[action] > largest else largest
    for action in range(sample.legal_count):
        logits[action] -= largest


def portable_exp(logit: float) -> float:
    """Approximates exp by (1 + x/4096)^4096, because libraries' exp differs between machines."""
    power = 1 + logit / 4096 if logit > -40 else 0.0
    for _ in range(12):
        power *= power
    return power


def sample_softmax(logits: Any, count: int, uniform: float) -> tuple[int, float]:
    """The index of the sampled action, and its probability. It overwrites the logits."""
    total = 0.0
    for action in range(count):
        logits[action] = portable_exp(logits[action])
        total += logits[action]
    remaining, chosen = uniform * total, 0
    for action in range(count):
        if logits[action] > 0 and remaining >= 0:
            chosen = action
        remaining -= logits[action]
    return chosen, logits[chosen] / total


def predict_value(weights: int, activations: Activations, offset: int) -> float:
    """The value head's prediction for the seat that is `offset` places after the acting seat."""
    return dot(activations.output, vector_at(weights, VALUE_HEAD + offset))


def decide_function(
    fill_observation: Callable[[Any, int, Any], None], observation_type: type[Record]
) -> Callable[[Any], int]:
    def decide(slot: Any) -> int:
        network, observation = reinterpret(slot.parameters, Network), local(observation_type)
        fill_observation(slot.state, slot.state.seat, observation)
        buffer = network.rollout_buffer
        is_stored = buffer != 0 and has_room(view(RolloutBuffer, buffer))
        sample = view(Sample, view(RolloutBuffer, buffer).free) if is_stored else scratch(Sample)
        activations, logits, rng = scratch(Activations), scratch(Logits).at, local(Rng)
        encode_observation(network, observation, slot.legal, sample)
        forward_pass(network.weights, sample, activations, logits)
        rng.position = slot.state.ledger.policy_position
        sample.chosen, sample.old_prob = sample_softmax(logits, sample.legal_count, rng.random())
        if is_stored:
            sample.row, sample.seat = slot.row, slot.state.seat
            force_exploration(network, sample, slot.legal, slot.state.decision, rng)
            store_sample(network, sample, activations)
        action: int = slot.legal[sample.chosen]
        return action

    return decide


def force_exploration(
    network: Network, sample: Sample, legal: Any, decision: int, rng: Rng
) -> None:
    """ε-exploration of the flagged actions, which a converged policy might never try again."""
    buffer, index = view(RolloutBuffer, network.rollout_buffer), 0
    if buffer.epsilon > 0:
        for action in legal:
            flag = view(BoolRef, buffer.explored_actions + decision * network.actions + action)
            if flag.value and rng.random() < buffer.epsilon and index != sample.chosen:
                sample.chosen, sample.old_prob = index, 0.0
            index += 1


def has_room(buffer: RolloutBuffer) -> bool:
    return buffer.size < buffer.capacity and buffer.free + SAMPLE_BYTES <= buffer.end


def store_sample(network: Network, sample: Sample, activations: Activations) -> None:
    buffer = view(RolloutBuffer, network.rollout_buffer)
    view(Int64Ref, buffer.samples + 8 * buffer.size).value = buffer.free
    for seat in range(network.players):
        value = predict_value(network.weights, activations, seat_offset(network, sample.seat, seat))
        view(FloatRef, buffer.values + 8 * (buffer.size * network.players + seat)).value = value
    buffer.free += HEADER_BYTES + sample.lookup_count * LOOKUP_BYTES
    buffer.size += 1
