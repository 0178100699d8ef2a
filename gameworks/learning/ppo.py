"""PPO's compiled kernels: GAE, the backward pass and Adam.

They do not depend on the game, so they are compiled once for all games. Gradients are those of the
objective, which is maximised: the clipped surrogate, plus the entropy bonus, minus the value loss.
"""

from gameworks.compiler.vectors import (
    WIDTH,
    Vector,
    add_adam_update,
    add_scaled,
    add_squares,
    relu_mask,
    scale,
    scratch,
    vector_at,
)
from gameworks.engine.driver import BoolRef, Int64Ref
from gameworks.kit.annotations import MAX_SEATS, Array, array
from gameworks.kit.primitives import copy_record, local, view
from gameworks.kit.records import Record
from gameworks.policies.network.forward import (
    Activations,
    forward_pass,
    portable_exp,
    predict_value,
)
from gameworks.policies.network.records import (
    DENSE_VECTORS,
    FIRST_BIAS,
    HIDDEN_WEIGHTS,
    SECOND_BIAS,
    VALUE_HEAD,
    FloatRef,
    Logits,
    Sample,
    SampleHeader,
)

CLIP_RANGE = 0.2
MAX_RATIO = 1 / CLIP_RANGE
"""Caps the probability ratio where PPO does not clip it, which is for a negative advantage."""
MIN_FORCED_PROB = 0.02
"""An action that exploration forced is not made less likely than this."""
VALUE_COEF = 1.0
ADAM_BETA1, ADAM_BETA2 = 0.9, 0.99
"""There is no bias correction: 1 − β1 = √(1 − β2), so it would cancel in a vector's first step."""
ADAM_EPSILON = 0.5
"""Large, because gradients are sums over a minibatch: an embedding that is rarely used gets
smaller steps."""


class RolloutBatch(Record):
    """One shard's samples, with the inputs and outputs of the kernels that learn from them."""

    players: int
    samples: int  # address: the address of each sample
    size: int
    values: int  # address: for each sample and seat, the predicted value and later its λ-return
    rewards: int  # address: for each game and seat, the normalised payoff at the game's end
    gae_lambda: float
    own_turns_only: bool
    advantage_sum_squares: float

    permutation: int  # address: the samples' indices, shuffled
    minibatch_start: int
    minibatch_stop: int
    weights: int  # address
    hidden_transposed: int  # address
    gradients: int  # address
    has_gradient: int  # address: a flag for each weight vector
    advantage_scale: float
    entropy_coef: float


class AdamState(Record):
    weights: int  # address
    hidden_transposed: int  # address
    vector_count: int
    has_gradient: int  # address
    first_moments: int  # address
    second_moments: int  # address
    shard_count: int
    gradients: Array[int] = array(8)  # an address for each shard
    learning_rate: float


class Returns(Record):
    """The λ-return of each seat, indexed by the acting seat and then by that seat."""

    at: Array[Array[float]] = array(MAX_SEATS, MAX_SEATS)


def float_at(address: int, index: int) -> FloatRef:
    return view(FloatRef, address + 8 * index)


def compute_gae(batch: RolloutBatch) -> int:
    """Generalised advantage estimation (GAE; Schulman and others, 2016), with no discount.

    It sets each sample's advantage, and replaces its predicted values by the value targets. In a
    game with hidden information, another seat's predictions ignore this seat's cards, so a return
    is bootstrapped from the seat's own decisions only.
    """
    players, returns, row = batch.players, local(Returns).at, -1
    batch.advantage_sum_squares = 0.0
    for index in range(batch.size - 1, -1, -1):
        sample = view(SampleHeader, view(Int64Ref, batch.samples + 8 * index).value)
        if sample.row != row:  # the last decision of a game
            row = sample.row
            for acting in range(players):
                for seat in range(players):
                    returns[acting][seat] = float_at(batch.rewards, row * players + seat).value
        targets = returns[sample.seat if batch.own_turns_only else 0]
        for seat in range(players):
            stored = float_at(batch.values, index * players + seat)
            if seat == sample.seat:
                sample.advantage = targets[seat] - stored.value
                batch.advantage_sum_squares += sample.advantage**2
            value, stored.value = stored.value, targets[seat]
            targets[seat] = value + batch.gae_lambda * (targets[seat] - value)
    return 0


def compute_gradients(batch: RolloutBatch) -> int:
    """The forward and backward pass of a minibatch. It adds to `batch.gradients`."""
    activations, logits, probs = scratch(Activations), scratch(Logits).at, scratch(Logits).at
    for position in range(batch.minibatch_start, batch.minibatch_stop):
        index = view(Int64Ref, batch.permutation + 8 * position).value
        sample = view(Sample, view(Int64Ref, batch.samples + 8 * index).value)
        forward_pass(batch.weights, sample, activations, logits)
        logit_gradients(batch, sample, logits, probs)
        output_gradient = local(Vector)

        # The policy head
        for number in range(sample.trunk_count, sample.lookup_count):
            lookup = sample.lookups[number]
            gradient = lookup.weight * logits[lookup.target]
            accumulate_gradient(batch, lookup.embedding, activations.output, gradient)
            add_scaled(output_gradient, vector_at(batch.weights, lookup.embedding), gradient)

        # The value head. The other seats together weigh as much as the acting seat.
        for seat in range(batch.players):
            offset = seat - sample.seat + (batch.players if seat < sample.seat else 0)
            error = float_at(batch.values, index * batch.players + seat).value
            error -= predict_value(batch.weights, activations, offset)
            error *= VALUE_COEF / (batch.players - 1 if offset else 1)
            add_scaled(vector_at(batch.gradients, VALUE_HEAD + offset), activations.output, error)
            add_scaled(output_gradient, vector_at(batch.weights, VALUE_HEAD + offset), error)

        backward_trunk(batch, sample, activations, output_gradient)
    return 0


def logit_gradients(
    batch: RolloutBatch, sample: Sample, logits: Array[float], probs: Array[float]
) -> None:
    """Replace each logit by the gradient of PPO's clipped surrogate plus the entropy bonus."""
    total = mean_logit = 0.0
    for action in range(sample.legal_count):
        probs[action] = portable_exp(logits[action])
        total += probs[action]
    for action in range(sample.legal_count):
        probs[action] /= total
        mean_logit += probs[action] * logits[action]

    if sample.old_prob:
        ratio = probs[sample.chosen] / sample.old_prob
        is_clipped = ratio > 1 + CLIP_RANGE if sample.advantage > 0 else ratio < 1 - CLIP_RANGE
    else:  # A forced action has no ratio to clip, so its logit could fall without limit.
        ratio = 1.0
        is_clipped = sample.advantage < 0 and probs[sample.chosen] < MIN_FORCED_PROB
    surrogate = 0.0 if is_clipped else min(ratio, MAX_RATIO) * sample.advantage

    for action in range(sample.legal_count):
        entropy_gradient = batch.entropy_coef * probs[action] * (mean_logit - logits[action])
        log_prob_gradient = (1.0 if action == sample.chosen else 0.0) - probs[action]
        logits[action] = batch.advantage_scale * (surrogate * log_prob_gradient + entropy_gradient)


def backward_trunk(
    batch: RolloutBatch, sample: Sample, activations: Activations, output_gradient: Vector
) -> None:
    """Backpropagate through both layers to the embeddings. It overwrites `output_gradient`."""
    second_gradient, first_gradient = scratch(Activations).second, scratch(Vector)
    copy_record(second_gradient, output_gradient)
    relu_mask(second_gradient, activations.second)
    add_scaled(vector_at(batch.gradients, SECOND_BIAS), second_gradient, 1.0)

    copy_record(first_gradient, output_gradient)  # the residual connection
    for unit in range(WIDTH):
        weights = vector_at(batch.hidden_transposed, unit)
        add_scaled(first_gradient, weights, second_gradient.at[unit])
    relu_mask(first_gradient, activations.first)

    copy_record(output_gradient, second_gradient)
    for unit in range(WIDTH):
        gradient = vector_at(batch.gradients, HIDDEN_WEIGHTS + unit)
        add_scaled(gradient, output_gradient, activations.first.at[unit])
    add_scaled(vector_at(batch.gradients, FIRST_BIAS), first_gradient, 1.0)
    for number in range(sample.trunk_count):
        lookup = sample.lookups[number]
        accumulate_gradient(batch, lookup.embedding, first_gradient, lookup.weight)


def accumulate_gradient(
    batch: RolloutBatch, embedding: int, gradient: Vector, factor: float
) -> None:
    add_scaled(vector_at(batch.gradients, embedding), gradient, factor)
    has_gradient = view(BoolRef, batch.has_gradient + embedding)
    if not has_gradient.value:  # threads share these flags, so a needless write would be slow
        has_gradient.value = True


def adam_step(adam: AdamState) -> int:
    """Sparse Adam (Kingma and Ba, 2015): an embedding with no gradient is skipped.

    It sums the shards' gradients, and zeroes them.
    """
    for vector in range(adam.vector_count):
        has_gradient = view(BoolRef, adam.has_gradient + vector)
        if not (has_gradient.value or vector < DENSE_VECTORS):
            continue
        has_gradient.value, gradient = False, local(Vector)
        for shard in range(adam.shard_count):
            add_scaled(gradient, vector_at(adam.gradients[shard], vector), 1.0)
            scale(vector_at(adam.gradients[shard], vector), 0.0)
        first_moment = vector_at(adam.first_moments, vector)
        scale(first_moment, ADAM_BETA1)
        add_scaled(first_moment, gradient, 1 - ADAM_BETA1)
        second_moment = vector_at(adam.second_moments, vector)
        scale(second_moment, ADAM_BETA2)
        add_squares(second_moment, gradient, 1 - ADAM_BETA2)
        weights = vector_at(adam.weights, vector)
        add_adam_update(weights, first_moment, second_moment, adam.learning_rate, ADAM_EPSILON)
    for unit in range(WIDTH):
        for other in range(WIDTH):
            weight = vector_at(adam.weights, HIDDEN_WEIGHTS + unit).at[other]
            vector_at(adam.hidden_transposed, other).at[unit] = weight
    return 0
