"""The records that training's compiled code reads and writes."""

from gameworks.compiler.atomics import AtomicCounter
from gameworks.compiler.vectors import Vector
from gameworks.kit.annotations import Array, Pointer, array
from gameworks.kit.records import Record
from gameworks.policies.network.records import Network
from gameworks.policies.network.rollout import Rollout

SHARDS = 4
"""Each has its own games and sums its own gradients, so the number affects the bots."""
MINIBATCH_SIZE = 1024


class ShardData(Record):
    """One shard's samples, and what is worked out from them."""

    network: Pointer[Network]
    rollout: Pointer[Rollout]
    size: int
    in_order: Pointer[Array[int]]  # the samples' indices, game by game
    shuffled: Pointer[Array[int]]
    rewards: Pointer[Array[float]]  # for each game and seat, the normalised payoff at its end
    gae_lambda: float
    own_turns_only: bool
    advantage_sum_squares: float

    output_gradients: Pointer[Array[float]]  # of each sample's logits, and then of its values
    # A row for each sample of the shard's share of a minibatch
    first: Pointer[Vector]
    output: Pointer[Vector]
    first_gradient: Pointer[Vector]
    second_gradient: Pointer[Vector]
    # A row, and a flag, for each row of weights
    gradients: Pointer[Vector]
    has_gradient: Pointer[Array[bool]]


class Objective(Record):
    advantage_scale: float
    entropy_coef: float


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
    hidden_transposed: Pointer[Vector]
    first_moments: Pointer[Vector]
    second_moments: Pointer[Vector]
    weight_rows: int
    learning_rate: float
    minibatches: int
    tasks: Pointer[Array[Task]]  # the same for each minibatch
    taken: Pointer[AtomicCounter]
    done: Pointer[AtomicCounter]
