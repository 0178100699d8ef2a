"""The forward pass. It runs compiled or as plain Python.

The order of every sum is part of the format of a bot's file. It does not depend on the batch.
"""

from typing import Any

from gameworks.compiler.vectors import (
    Vector,
    add,
    add_product,
    add_scaled,
    dot,
    four_dots,
    relu,
    scratch,
    vector_at,
)
from gameworks.engine.driver import Int32Ref
from gameworks.kit.annotations import Array, array
from gameworks.kit.primitives import copy_record, record_at_offset
from gameworks.kit.records import Record
from gameworks.policies.network.records import (
    FACTOR_BYTES,
    FIRST_BIAS,
    HEAD_LOOKUPS,
    HIDDEN_WEIGHTS,
    LOOKUP_BYTES,
    MAX_LOOKUPS,
    SECOND_BIAS,
    Factor,
    FloatRef,
    ForwardPass,
    Lookup,
    Network,
    Sample,
    value_head_row,
)

SURE_ENDING_LOGIT = 1e6


class Dots(Record):
    at: Array[FloatRef] = array(MAX_LOOKUPS + 4)


def lookup_at(lookups: Any, index: int) -> Lookup:
    return record_at_offset(lookups, index * LOOKUP_BYTES, Lookup)


def factor_of(factors: Any, lookup: Lookup) -> Any:
    return record_at_offset(factors, lookup.factor * FACTOR_BYTES, Factor)


def embedding_of(network: Network, lookups: Any, index: int) -> Any:
    place = network.places[lookup_at(lookups, index).embedding]
    return vector_at(network.weights, place * network.blocks)


def fix_width(copy: Network, network: Network, blocks: int) -> None:
    """In a local copy, the compiler sees that `blocks` is constant, and drops the loops over it."""
    copy_record(copy, network)
    copy.blocks = blocks


def run_trunk(network: Network, batch: ForwardPass) -> None:
    """Both layers, for all of the batch's samples."""
    for number in range(batch.count):
        first = batch.first[number * network.blocks]
        first_layer(network, batch.lookups[0], batch.samples[number], first)
    second_layer(network, batch.count, batch.first[0], batch.second[0], batch.output[0])


def first_layer(network: Network, lookups: Any, sample: Sample, first: Any) -> None:
    """The ReLU of the sum of a sample's embeddings."""
    blocks, places, factors = network.blocks, network.places, network.factors
    for block in range(blocks):
        weights, total = vector_at(network.weights, block), scratch(Vector)
        copy_record(total, vector_at(weights, FIRST_BIAS * blocks))
        for number in range(sample.trunk_start, sample.trunk_stop):
            lookup = lookup_at(lookups, number)
            embedding = vector_at(weights, places[lookup.embedding] * blocks)
            add_scaled(total, embedding, factor_of(factors, lookup).single)
        relu(vector_at(first, block), total)


def second_layer(network: Network, rows: int, first: Any, second: Any, output: Any) -> None:
    """The residual layer. Each matrix has a row for each sample."""
    blocks, weights = network.blocks, network.weights
    for block in range(blocks):
        for row in range(rows):
            bias = vector_at(weights, SECOND_BIAS * blocks + block)
            copy_record(vector_at(output, row * blocks + block), bias)
    add_product(output, first, vector_at(weights, HIDDEN_WEIGHTS * blocks), rows, blocks)
    for number in range(rows * blocks):
        total = scratch(Vector)
        relu(total, vector_at(output, number))
        copy_record(vector_at(second, number), total)
        add(total, vector_at(first, number))
        copy_record(vector_at(output, number), total)


def compute_logits(
    network: Network, lookups: Any, sample: Sample, output: Any, logits: Any
) -> None:
    """The legal actions' logits, shifted so that the largest is 0."""
    start, stop, count, dots = (
        sample.head_start,
        sample.head_stop,
        sample.legal_count,
        scratch(Dots),
    )
    for number in range(start, stop, 4):
        embeddings = (
            embedding_of(network, lookups, number),
            embedding_of(network, lookups, min(number + 1, stop - 1)),
            embedding_of(network, lookups, min(number + 2, stop - 1)),
            embedding_of(network, lookups, min(number + 3, stop - 1)),
        )
        four_dots(dots.at[number - start], output, embeddings, network.blocks)
    for action in range(count):  # the first lookups are the actions' own, with a weight of 1
        logits[action] = dots.at[action].value
    for number in range(start + count, stop):
        lookup = lookup_at(lookups, number)
        factor = factor_of(network.factors, lookup).double
        logits[lookup.target] += factor * dots.at[number - start].value
    subtract_largest(logits, count)


def compute_play_logits(network: Network, batch: ForwardPass, number: int, logits: Any) -> None:
    """For one of the batch's samples. A sure win comes before all else, and a sure defeat last."""
    sample, output = batch.samples[number], batch.output[number * network.blocks]
    compute_logits(network, batch.lookups[0], sample, output, logits)
    first = sample.head_start - HEAD_LOOKUPS
    for action in range(sample.legal_count):
        logits[action] += SURE_ENDING_LOGIT * batch.sure_endings[first + action]
    subtract_largest(logits, sample.legal_count)


def subtract_largest(logits: Any, count: int) -> None:
    largest = logits[0]
    for action in range(count):
        largest = logits[action] if logits[action] > largest else largest
    for action in range(count):
        logits[action] -= largest


def predict_value(network: Network, output: Any, offset: int) -> float:
    """The value head's prediction for the seat that is `offset` places after the acting seat."""
    blocks = network.blocks
    row = value_head_row(blocks) + offset
    return dot(output, vector_at(network.weights, row * blocks), blocks)


def earned_score(network: Network, slot: Any, seat: int) -> int:
    """In a game for the score, the value head predicts only what will be added to this."""
    offset = network.earned_offset + seat * network.earned_stride
    return record_at_offset(slot, offset, Int32Ref).value


def portable_exp(logit: float) -> float:
    """Approximates exp by (1 + x/4096)^4096, because libraries' exp differs between machines."""
    power = 1 + logit / 4096 if logit > -40 else 0.0
    for _ in range(12):
        power *= power
    return power
