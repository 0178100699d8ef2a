"""Sparse Adam (Kingma and Ba, 2015): an embedding with no gradient is skipped."""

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
from gameworks.learning.records import SHARDS, Epoch
from gameworks.policies.network.records import HIDDEN_WEIGHTS, Network, dense_rows, value_head_row

ADAM_BETA1, ADAM_BETA2 = 0.9, 0.99
"""There is no bias correction: 1 − β1 = √(1 − β2), so it would cancel in a vector's first step."""
ADAM_EPSILON = 0.5
"""Large, because gradients are sums over a minibatch: an embedding that is rarely used gets
smaller steps."""


def adam_step(network: Network, epoch: Epoch, start: int, stop: int) -> None:
    """Update these rows of the weights. It sums the shards' gradients, and zeroes them."""
    blocks = network.blocks
    for row in range(start, stop):
        is_dense = has_gradient = row < dense_rows(blocks)  # those need no flag
        for number in range(SHARDS):
            has_gradient |= epoch.shards[number].has_gradient[row]
        if not has_gradient:
            continue
        for vector in range(row * blocks, (row + 1) * blocks):
            update_vector(network, epoch, row, vector, is_dense)
        for number in range(SHARDS):
            epoch.shards[number].has_gradient[row] = False
        if HIDDEN_WEIGHTS <= row < value_head_row(blocks):
            copy_to_column(network, epoch, row)


def update_vector(network: Network, epoch: Epoch, row: int, vector: int, is_dense: bool) -> None:
    gradient = scratch(Vector)
    clear(gradient)
    for number in range(SHARDS):
        shard = epoch.shards[number]
        if is_dense or shard.has_gradient[row]:
            add(gradient, vector_at(shard.gradients, vector))
            clear(vector_at(shard.gradients, vector))
    first_moment = vector_at(epoch.first_moments, vector)
    scale(first_moment, ADAM_BETA1)
    add_scaled(first_moment, gradient, 1 - ADAM_BETA1)
    second_moment = vector_at(epoch.second_moments, vector)
    scale(second_moment, ADAM_BETA2)
    add_squares(second_moment, gradient, 1 - ADAM_BETA2)
    weights = vector_at(network.weights, vector)
    add_adam_update(weights, first_moment, second_moment, epoch.learning_rate, ADAM_EPSILON)


def copy_to_column(network: Network, epoch: Epoch, row: int) -> None:
    """Keep the transpose of the hidden layer in step with one of its rows."""
    blocks, transposed, column = network.blocks, epoch.hidden_transposed, row - HIDDEN_WEIGHTS
    for block in range(blocks):
        weights = vector_at(network.weights, row * blocks + block).at
        for unit in range(VECTOR_LENGTH):
            to = (block * VECTOR_LENGTH + unit) * blocks + column // VECTOR_LENGTH
            vector_at(transposed, to).at[column % VECTOR_LENGTH] = weights[unit]
