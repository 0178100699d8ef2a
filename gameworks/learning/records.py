"""The records that training's compiled code reads and writes."""

from gameworks.compiler.atomics import AtomicCounter
from gameworks.compiler.vectors import VECTOR_LENGTH, Vector
from gameworks.kit.annotations import Array, Pointer, array
from gameworks.kit.records import Record
from gameworks.policies.network.records import MAX_WIDTH, Network
from gameworks.policies.network.rollout import Rollout

SHARDS = 4
"""Each has its own games and sums its own gradients, so the number affects the bots."""
MINIBATCH_SIZE = 1024
ADAM_PARTS = 12
"""Of the weights. Each sums its own shifts of the biases, so this number affects the bots too."""


class Activations(Record):
    """Room for one sample's activations in both layers."""

    at: Array[Vector] = array(2 * MAX_WIDTH // VECTOR_LENGTH)


class Diagnostics(Record):
    """Of one sample, when it was trained on."""

    entropy: float
    ratio: float  # of the chosen action's new probability to its old one
    value_error: float


class ShardData(Record):
    """One shard's samples, and what is worked out from them."""

    rollout: Pointer[Rollout]
    players: int
    size: int
    in_order: Pointer[Array[int]]  # the samples' indices, game by game
    shuffled: Pointer[Array[int]]
    rewards: Pointer[Array[float]]  # for each game and seat, the normalised payoff at its end
    score_weight: float  # the normalised reward for each point, which is paid as it is earned
    gae_lambda: float
    own_turns_only: bool
    advantage_sum_squares: float
    diagnostics: Pointer[Array[Diagnostics]]  # in the shuffled order

    output_gradients: Pointer[Array[float]]  # of each sample's logits, and then of its values
    # A row for each sample of the shard's share of a minibatch
    first: Pointer[Vector]
    output: Pointer[Vector]
    first_gradient: Pointer[Vector]
    second_gradient: Pointer[Vector]
    # For each row of weights
    gradients: Pointer[Vector]
    has_gradient: Pointer[Array[bool]]
    input_sums: Pointer[Array[float]]  # of the input that it multiplies, over the minibatch


class Objective(Record):
    scale: float  # of all of it, so that the advantages have a root mean square of 1
    entropy_coef: float
    barrier_coef: float
    magnet_coef: float


class Task(Record):
    """A piece of the work on one minibatch."""

    jobs: int  # a set of bits
    shard: int
    part: int  # of the shard's samples or, for Adam, of the weights
    parts: int
    after: int  # how many of the minibatch's tasks must be done first


class Epoch(Record):
    """One pass over a rollout, which any number of threads can share."""

    network: Pointer[Network]
    shards: Array[ShardData] = array(SHARDS)
    objective: Objective
    magnet: Pointer[Vector]  # the weights of the policy that training is pulled towards
    hidden_transposed: Pointer[Vector]
    first_moments: Pointer[Vector]
    second_moments: Pointer[Vector]
    shifts: Pointer[Vector]  # for each part of the weights, what its step adds to the mean inputs
    head_rate: float  # the learning rates
    input_rate: float
    hidden_rate: float
    bias_rate: float
    weight_rows: int
    minibatches: int
    tasks: Pointer[Array[Task]]  # the same for each minibatch
    taken: Pointer[AtomicCounter]
    done: Pointer[AtomicCounter]
