"""The records that the network's compiled code reads and writes."""

from typing import Any

from gameworks.compiler.vectors import WIDTH
from gameworks.kit.annotations import MAX_SEATS, Array, Int32, array
from gameworks.kit.records import Field, Record, make_record, size_of

# The first rows of the weight matrix are the dense layers. The embeddings follow them.
FIRST_BIAS, SECOND_BIAS, HIDDEN_WEIGHTS = 0, 1, 2
VALUE_HEAD = HIDDEN_WEIGHTS + WIDTH  # a row for each seat, counted from the acting seat
DENSE_VECTORS = VALUE_HEAD + MAX_SEATS

NUMBER, FLOAT, FLAG, NAME, SEAT_NUMBER = range(5)  # the kinds of observation entry
TRUNK = -1
MAX_LOOKUPS = 8192  # for the trunk, and as many again for the policy head
MAX_ACTIONS = 4096


class EntryEncoder(Record):
    """Where one entry of an observation lies, and where its embedding tables start (-1: none).

    An entity is a card, a square or a seat that an action can name.
    """

    mask: int
    shift: Int32
    bits: Int32
    kind: Int32
    table_size: Int32
    seat: Int32
    trunk_table: Int32
    entity: Int32  # the entity that indexes this entry, as in `supply[card]`
    entity_table: Int32  # for the logit of the action that names that entity
    seat_table: Int32  # for the logit of the action that names this entry's seat
    first_value_entity: Int32  # if the entry's value is an entity: the one for the value 0
    value_table: Int32  # for the logit of the action that names the entry's value


class Network(Record):
    """The weights and the encoding, as compiled code reads them."""

    weights: int  # address
    players: int
    actions: int
    observation_words: int
    modes: int  # address: for each word of an observation, its modes and then a mask of used bits
    encoders: int  # address: an EntryEncoder for each entry
    entry_of_bit: int  # address: an Int32 for each bit of an observation
    knots: int  # address: a TwoHot for each whole number
    action_table: int  # its first row. It has an embedding for each kind of decision and action.
    entity_of_action: int  # address: an Int32 for each action. The seats are entities 0 to 15.
    entity_count: int
    rollout_buffer: int  # address; 0 outside training


class TwoHot(Record):
    """A number, as a linear interpolation between the embeddings of two neighbouring knots."""

    lower_knot: int
    upper_weight: float
    magnitude: float


Lookup: Any = make_record(
    "Lookup", Record, [Field("embedding", "i"), Field("target", "i"), Field("weight", "d")]
)
"""A weighted embedding. Its target is the `TRUNK`, or the index of a legal action."""


class SampleHeader(Record):
    """One decision of a rollout, apart from its embedding lookups."""

    row: Int32  # the game
    seat: Int32
    legal_count: Int32  # the number of legal actions
    chosen: Int32  # an index among the legal actions
    trunk_count: Int32  # the trunk's lookups come first, then those of the policy head
    lookup_count: Int32
    old_prob: float  # of the chosen action when it was sampled; 0 if exploration forced it
    advantage: float


class Sample(SampleHeader):
    lookups: Array[Lookup] = array(2 * MAX_LOOKUPS)


class Logits(Record):
    """A logit or a probability for each legal action."""

    at: Array[float] = array(MAX_ACTIONS)


class ActionOfEntity(Record):
    """For each entity, the index of the legal action that names it, or -1."""

    at: Array[Int32] = array(MAX_SEATS + MAX_ACTIONS)


class RolloutBuffer(Record):
    """Where a network in training stores its samples."""

    free: int  # the address for the next sample
    end: int
    size: int
    capacity: int
    samples: int  # address: the address of each sample
    values: int  # address: for each sample, a predicted value for each seat
    explored_actions: int  # address: a flag for each kind of decision and action
    epsilon: float  # how often such an action is taken regardless of the policy


class FloatRef(Record):
    value: float


HEADER_BYTES, SAMPLE_BYTES, LOOKUP_BYTES = size_of(SampleHeader), size_of(Sample), size_of(Lookup)
ENCODER_BYTES, TWO_HOT_BYTES = size_of(EntryEncoder), size_of(TwoHot)
