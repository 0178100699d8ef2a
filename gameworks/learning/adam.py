"""Sparse Adam (Kingma and Ba, 2015) on centred inputs. An embedding with no gradient is skipped.

A layer's inputs are never negative, so plain Adam would move all of a unit's weights the same way,
and most ReLUs would soon be off for good. So each step is taken as if the inputs had their means
over the minibatch subtracted, and the biases then make up for that (Wiesler and others, 2014).
"""

from typing import Any

from gameworks.compiler.vectors import (
    VECTOR_LENGTH,
    Vector,
    add,
    add_adam_update,
    add_scaled,
    add_squares,
    clear,
    scale,
    scratch,
    vector_at,
)
from gameworks.learning.records import ADAM_PARTS, SHARDS, Activations, Epoch
from gameworks.policies.network.records import (
    FIRST_BIAS,
    HIDDEN_WEIGHTS,
    SECOND_BIAS,
    Network,
    dense_rows,
    value_head_row,
)

ADAM_BETA1, ADAM_BETA2 = 0.9, 0.99
"""There is no bias correction: 1 − β1 = √(1 − β2), so it would cancel in a vector's first step."""
ADAM_EPSILON = 0.5
"""Large, because gradients are sums over a minibatch: an embedding that is rarely used gets
smaller steps."""
BIASES = 2


def update_weights(network: Network, epoch: Epoch, part: int, samples: int) -> None:
    """One part of the rows, other than the biases. It zeroes their gradients."""
    blocks, rows = network.blocks, epoch.weight_rows - BIASES
    bias_gradients, gradient, step = scratch(Activations).at[0], scratch(Vector), scratch(Vector)
    shifts = vector_at(epoch.shifts, part * BIASES * blocks)
    for vector in range(BIASES * blocks):
        sum_gradients(epoch, vector, vector_at(bias_gradients, vector))
        clear(vector_at(shifts, vector))
    for row in range(BIASES + rows * part // ADAM_PARTS, BIASES + rows * (part + 1) // ADAM_PARTS):
        has_gradient, input_sum = row < dense_rows(blocks), 0.0  # the dense rows need no flag
        for number in range(SHARDS):
            has_gradient |= epoch.shards[number].has_gradient[row]
        if not has_gradient:
            continue
        for number in range(SHARDS):
            input_sum += epoch.shards[number].input_sums[row]
        is_hidden, mean_input = row < value_head_row(blocks), input_sum / samples
        first_bias = (SECOND_BIAS if is_hidden else FIRST_BIAS) * blocks
        rate = (
            epoch.hidden_rate if is_hidden else epoch.input_rate if input_sum else epoch.head_rate
        )
        for block in range(blocks):
            take_gradients(epoch, row, row * blocks + block, row < dense_rows(blocks), gradient)
            add_scaled(gradient, vector_at(bias_gradients, first_bias + block), -mean_input)
            adam_step(epoch, row * blocks + block, gradient, rate, step)
            add(vector_at(network.weights, row * blocks + block), step)
            add_scaled(vector_at(shifts, first_bias + block), step, mean_input)
        for number in range(SHARDS):
            epoch.shards[number].has_gradient[row] = False
            epoch.shards[number].input_sums[row] = 0.0
        if is_hidden:
            copy_to_column(network, epoch, row)


def update_biases(network: Network, epoch: Epoch) -> None:
    """After the other rows. It undoes what their steps did to each unit's mean input."""
    blocks, gradient, step = network.blocks, scratch(Vector), scratch(Vector)
    for vector in range(BIASES * blocks):
        take_gradients(epoch, 0, vector, True, gradient)
        adam_step(epoch, vector, gradient, epoch.bias_rate, step)
        for part in range(ADAM_PARTS):
            add_scaled(step, vector_at(epoch.shifts, part * BIASES * blocks + vector), -1.0)
        add(vector_at(network.weights, vector), step)


def sum_gradients(epoch: Epoch, vector: int, total: Any) -> None:
    clear(total)
    for number in range(SHARDS):
        add(total, vector_at(epoch.shards[number].gradients, vector))


def take_gradients(epoch: Epoch, row: int, vector: int, is_dense: bool, total: Any) -> None:
    """Sum the shards' gradients of one vector, and zero them."""
    clear(total)
    for number in range(SHARDS):
        shard = epoch.shards[number]
        if is_dense or shard.has_gradient[row]:
            add(total, vector_at(shard.gradients, vector))
            clear(vector_at(shard.gradients, vector))


def adam_step(epoch: Epoch, vector: int, gradient: Any, rate: float, step: Any) -> None:
    """Update a vector's moments, and write its step."""
    first_moment = vector_at(epoch.first_moments, vector)
    scale(first_moment, ADAM_BETA1)
    add_scaled(first_moment, gradient, 1 - ADAM_BETA1)
    second_moment = vector_at(epoch.second_moments, vector)
    scale(second_moment, ADAM_BETA2)
    add_squares(second_moment, gradient, 1 - ADAM_BETA2)
    clear(step)
    add_adam_update(step, first_moment, second_moment, rate, ADAM_EPSILON)


def copy_to_column(network: Network, epoch: Epoch, row: int) -> None:
    """Keep the transpose of the hidden layer in step with one of its rows."""
    blocks, transposed, column = network.blocks, epoch.hidden_transposed, row - HIDDEN_WEIGHTS
    for block in range(blocks):
        weights = vector_at(network.weights, row * blocks + block).at
        for unit in range(VECTOR_LENGTH):
            to = (block * VECTOR_LENGTH + unit) * blocks + column // VECTOR_LENGTH
            vector_at(transposed, to).at[column % VECTOR_LENGTH] = weights[unit]
