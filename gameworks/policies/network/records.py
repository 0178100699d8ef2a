"""What the network's compiled code reads and writes."""

from typing import Any

from gameworks.compiler.vectors import WIDTH
from gameworks.kit.annotations import MAX_SEATS, Array, Int32, array
from gameworks.kit.records import Field, Record, make_record, size_of

# The vectors that every network starts with
FIRST_BIAS, SECOND_BIAS, HIDDEN = 0, 1, 2
VALUES = HIDDEN + WIDTH  # one for each seat, counted from the one that acts
FIXED_VECTORS = VALUES + MAX_SEATS

NUMBER, FLOAT, FLAG, NAME, SEAT_NUMBER = range(5)
TRUNK = -1
MAX_TERMS = 8192  # for the trunk, and as many for the actions
MAX_ACTIONS = 4096


class Reading(Record):
    """How one cell of an observation is read. Each of its four uses has a first vector, or -1."""

    mask: int
    shift: Int32
    bits: Int32
    kind: Int32
    span: Int32  # the vectors for one cell's values
    seat: Int32
    own: Int32
    thing: Int32  # what it is an entry for, if an action names that
    about_thing: Int32
    about_seat: Int32
    first_held: Int32  # the thing that its value 0 stands for
    holds: Int32


class Network(Record):
    """Addresses, and the sizes that go with them."""

    weights: int
    players: int
    actions: int
    words: int
    usual: int  # an observation that switches nothing on
    readings: int
    reading_of_bit: int  # an Int32 for each bit of an observation
    knots: int
    first_action: int  # then a vector for each kind of decision and action
    thing_of_action: int  # an Int32 for each action. The seats are things 0 to 15.
    things: int
    recorder: int  # 0 in play


class Knot(Record):
    """A number's place among those that have vectors of their own."""

    below: int
    beyond: float
    magnitude: float


Term: Any = make_record(
    "Term", Record, [Field("vector", "i"), Field("target", "i"), Field("weight", "d")]
)
"""A vector that is switched on: in the `TRUNK`, or for the legal action of this rank."""


class Heading(Record):
    """What is known of one decision, beside its terms."""

    row: Int32
    seat: Int32
    options: Int32
    chosen: Int32
    trunk: Int32  # the first so many terms
    terms: Int32
    chance: float
    advantage: float


class Sample(Heading):
    term: Array[Term] = array(2 * MAX_TERMS)


class Scores(Record):
    at: Array[float] = array(MAX_ACTIONS)


class Ranks(Record):
    at: Array[Int32] = array(MAX_SEATS + MAX_ACTIONS)


class Recorder(Record):
    """Where a network that is being trained keeps its decisions."""

    free: int
    end: int
    count: int
    room: int
    samples: int  # the address of each
    values: int  # for each, a float for each seat
    curious: int  # a flag for each kind of decision and action
    curiosity: float  # how often it takes one of those, whatever it thinks of it


class Real(Record):
    value: float


HEADING_BYTES, TERM_BYTES = size_of(Heading), size_of(Term)
SAMPLE_BYTES, READING_BYTES, KNOT_BYTES = size_of(Sample), size_of(Reading), size_of(Knot)
