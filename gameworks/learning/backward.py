"""The backward pass, in two steps.

`backpropagate` finds the gradients of each sample's activations, and any thread may do any samples.
The `add_` functions then sum the gradients of the weights in the samples' order, so that the sums
do not depend on the threads. Each takes a chunk of the shuffled samples, from `start` to `stop`,
whose activations lie in the shard's matrices from `first_row` on.
"""

from typing import Any

from gameworks.compiler.vectors import (
    VECTOR_LENGTH,
    Vector,
    add,
    add_product,
    add_scaled,
    add_transposed_product,
    clear,
    prefetch,
    relu_mask,
    scratch,
    vector_at,
)
from gameworks.kit.annotations import Array, array
from gameworks.kit.primitives import copy_record, local
from gameworks.kit.records import Record
from gameworks.learning.ppo import logit_gradients
from gameworks.learning.records import Activations, Epoch, ShardData
from gameworks.policies.network.forward import (
    compute_logits,
    factor_of,
    first_layer,
    fix_width,
    lookup_at,
    predict_value,
    second_layer,
)
from gameworks.policies.network.lookups import seat_offset
from gameworks.policies.network.records import (
    FIRST_BIAS,
    HIDDEN_WEIGHTS,
    MAX_WIDTH,
    SECOND_BIAS,
    Logits,
    Network,
    Sample,
    value_head_row,
)

SAMPLES_AT_ONCE = 32  # their activations fit in the first-level cache
PREFETCHED_LINES, LOOKUPS_IN_LINE = 10, 8
MAGNET_EVERY = 4  # One sample in so many is pulled, that much harder, which saves forward passes.


class Chunk(Record):
    vectors: Array[Vector] = array(SAMPLES_AT_ONCE * MAX_WIDTH // VECTOR_LENGTH)


def sample_at(shard: ShardData, position: int) -> Sample:
    return shard.rollout.samples[shard.shuffled[position]]


def backpropagate(
    network: Network, epoch: Epoch, shard: ShardData, start: int, stop: int, first_row: int
) -> None:
    lookups, blocks, sums = shard.rollout.lookups[0], network.blocks, scratch(Chunk).vectors[0]
    rows, at, gradient = stop - start, first_row * blocks, scratch(Vector)
    first, output = vector_at(shard.first, at), vector_at(shard.output, at)
    second = vector_at(shard.second_gradient, at)  # each row is later replaced by its gradient
    for row in range(rows):
        prefetch_samples(shard, start + row)
        first_layer(network, lookups, sample_at(shard, start + row), vector_at(first, row * blocks))
    second_layer(network, rows, first, second, output)
    magnet, magnet_output = local(Network), scratch(Chunk).vectors[0]
    fix_width(magnet, network, blocks)
    magnet.weights = epoch.magnet
    if epoch.objective.magnet_coef:
        run_magnet(magnet, shard, start, stop, magnet_output)
    pulled = 0
    for row in range(rows):
        sample, magnet_logits = sample_at(shard, start + row), scratch(Logits).at
        coef = 0.0 if (start + row) % MAGNET_EVERY else epoch.objective.magnet_coef * MAGNET_EVERY
        if coef:
            own_output = vector_at(magnet_output, pulled * blocks)
            compute_logits(magnet, lookups, sample, own_output, magnet_logits)
            pulled += 1
        else:
            for action in range(sample.legal_count):
                magnet_logits[action] = 0.0
        own_output = vector_at(output, row * blocks)
        differentiate_heads(network, epoch, shard, start + row, own_output, magnet_logits, coef)
        for block in range(blocks):
            vector = row * blocks + block
            output_gradient(network, shard, sample_at(shard, start + row), block, gradient)
            copy_record(vector_at(sums, vector), gradient)  # the residual connection
            relu_mask(gradient, vector_at(second, vector))
            copy_record(vector_at(second, vector), gradient)
    add_product(sums, second, epoch.hidden_transposed, rows, blocks)
    for vector in range(rows * blocks):
        copy_record(gradient, vector_at(sums, vector))
        relu_mask(gradient, vector_at(first, vector))
        copy_record(vector_at(shard.first_gradient, at + vector), gradient)


def run_magnet(magnet: Network, shard: ShardData, start: int, stop: int, output: Vector) -> None:
    """Its trunk, for those of the samples that are pulled towards it."""
    first, second, rows = scratch(Chunk).vectors[0], scratch(Chunk).vectors[0], 0
    for position in range(start + -start % MAGNET_EVERY, stop, MAGNET_EVERY):
        own_first = vector_at(first, rows * magnet.blocks)
        first_layer(magnet, shard.rollout.lookups[0], sample_at(shard, position), own_first)
        rows += 1
    second_layer(magnet, rows, first, second, output)


def prefetch_samples(shard: ShardData, position: int) -> None:
    """The samples are shuffled, so the processor cannot tell which come next."""
    if position + 2 < shard.size:
        prefetch(sample_at(shard, position + 2))
        sample, lookups = sample_at(shard, position + 1), shard.rollout.lookups[0]
        for line in range(PREFETCHED_LINES):
            prefetch(lookup_at(lookups, sample.trunk_start + line * LOOKUPS_IN_LINE))


def differentiate_heads(
    network: Network,
    epoch: Epoch,
    shard: ShardData,
    position: int,
    output: Vector,
    magnet: Any,
    magnet_coef: float,
) -> None:
    """Store the gradients of a sample's logits and of its predicted values."""
    index, players = shard.shuffled[position], network.players
    sample, logits = shard.rollout.samples[index], scratch(Logits).at
    diagnostics = shard.diagnostics[position]
    compute_logits(network, shard.rollout.lookups[0], sample, output, logits)
    logit_gradients(epoch.objective, sample, logits, magnet, magnet_coef, diagnostics)
    gradients, first = shard.output_gradients, sample.first_output
    for action in range(sample.legal_count):
        gradients[first + action] = logits[action]
    for seat in range(players):  # the other seats together weigh as much as the acting seat
        offset = seat_offset(players, sample.seat, seat)
        target = shard.rollout.values[index * players + seat]
        error = target - predict_value(network, output, offset)
        if not offset:
            diagnostics.value_error = error
        weight = epoch.objective.scale / (players - 1 if offset else 1)
        gradients[first + sample.legal_count + seat] = error * weight


def output_gradient(
    network: Network, shard: ShardData, sample: Sample, block: int, gradient: Vector
) -> None:
    """One block of the gradient of the trunk's output, from both heads."""
    lookups, gradients = shard.rollout.lookups[0], shard.output_gradients
    weights, blocks, places = vector_at(network.weights, block), network.blocks, network.places
    clear(gradient)
    for number in range(sample.head_start, sample.head_stop):
        lookup = lookup_at(lookups, number)
        factor = factor_of(network.factors, lookup).double
        factor *= gradients[sample.first_output + lookup.target]
        add_scaled(gradient, vector_at(weights, places[lookup.embedding] * blocks), factor)
    for seat in range(network.players):
        row = value_head_row(blocks) + seat_offset(network.players, sample.seat, seat)
        factor = gradients[sample.first_output + sample.legal_count + seat]
        add_scaled(gradient, vector_at(weights, row * blocks), factor)


def add_trunk_gradients(
    network: Network, shard: ShardData, start: int, stop: int, first_row: int
) -> None:
    """Those of the input embeddings."""
    lookups, has_gradient, input_sums = (
        shard.rollout.lookups[0],
        shard.has_gradient,
        shard.input_sums,
    )
    blocks, places, factors = network.blocks, network.places, network.factors
    for block in range(blocks):
        sums, gradient = vector_at(shard.gradients, block), scratch(Vector)
        for position in range(start, stop):
            sample = sample_at(shard, position)
            vector = (first_row + position - start) * blocks + block
            copy_record(gradient, vector_at(shard.first_gradient, vector))
            for number in range(sample.trunk_start, sample.trunk_stop):
                lookup = lookup_at(lookups, number)
                row, factor = places[lookup.embedding], factor_of(factors, lookup).single
                add_scaled(vector_at(sums, row * blocks), gradient, factor)
                if block == 0:
                    has_gradient[row] = True
                    input_sums[row] += factor


def add_head_gradients(
    network: Network, shard: ShardData, start: int, stop: int, first_row: int
) -> None:
    """Those of the policy head and of the value head."""
    lookups, has_gradient = shard.rollout.lookups[0], shard.has_gradient
    blocks, places, factors = network.blocks, network.places, network.factors
    players, gradients = network.players, shard.output_gradients
    for block in range(blocks):
        sums, output = vector_at(shard.gradients, block), scratch(Vector)
        for position in range(start, stop):
            sample = sample_at(shard, position)
            vector = (first_row + position - start) * blocks + block
            copy_record(output, vector_at(shard.output, vector))
            for number in range(sample.head_start, sample.head_stop):
                lookup = lookup_at(lookups, number)
                row, factor = places[lookup.embedding], factor_of(factors, lookup).double
                factor *= gradients[sample.first_output + lookup.target]
                add_scaled(vector_at(sums, row * blocks), output, factor)
                has_gradient[row] = True
            for seat in range(players):
                row = value_head_row(blocks) + seat_offset(players, sample.seat, seat)
                factor = gradients[sample.first_output + sample.legal_count + seat]
                add_scaled(vector_at(sums, row * blocks), output, factor)


def add_layer_gradients(network: Network, shard: ShardData, rows: int, first_row: int) -> None:
    """Those of the hidden layer and of the biases."""
    blocks, sums, at = network.blocks, shard.gradients, first_row * network.blocks
    first, second_gradient = vector_at(shard.first, at), vector_at(shard.second_gradient, at)
    hidden = vector_at(sums, HIDDEN_WEIGHTS * blocks)
    add_transposed_product(hidden, first, second_gradient, rows, blocks)
    inputs = local(Activations).at[0]
    add_rows(inputs, first, rows, blocks)
    for unit in range(blocks * VECTOR_LENGTH):
        total = vector_at(inputs, unit // VECTOR_LENGTH).at[unit % VECTOR_LENGTH]
        shard.input_sums[HIDDEN_WEIGHTS + unit] += total
    add_rows(vector_at(sums, SECOND_BIAS * blocks), second_gradient, rows, blocks)
    add_rows(
        vector_at(sums, FIRST_BIAS * blocks), vector_at(shard.first_gradient, at), rows, blocks
    )


def add_rows(to: Vector, matrix: Vector, rows: int, blocks: int) -> None:
    for block in range(blocks):
        total = scratch(Vector)
        copy_record(total, vector_at(to, block))
        for row in range(rows):
            add(total, vector_at(matrix, row * blocks + block))
        copy_record(vector_at(to, block), total)
