"""The records that the network's compiled code reads and writes."""

from typing import Any

from gameworks.compiler.vectors import VECTOR_LENGTH, Vector
from gameworks.engine.driver import GameSlot, Seating
from gameworks.engine.queries import MAX_QUERIES
from gameworks.engine.state_layout import MAX_ACTIONS
from gameworks.kit.annotations import MAX_SEATS, Array, Int8, Int16, Int32, Pointer, array
from gameworks.kit.records import Code, Field, Record, make_record, size_of

DEFAULT_WIDTH, MAX_WIDTH = 64, 512
"""A width is a whole number of vectors."""

# The first rows of the weight matrix are the dense layers: two biases, the hidden layer's square
# matrix, and the value head, which has a row for each seat, counted from the acting seat.
FIRST_BIAS, SECOND_BIAS, HIDDEN_WEIGHTS = 0, 1, 2

MAX_LOOKUPS = 8192  # of one decision, for the trunk; and as many again for the policy head
SCAN_BITS = 64
IS_FLOAT = -1
NO_ENTITY = MAX_SEATS + MAX_ACTIONS
"""An entity is a card, a square or a seat that an action can name. No action names this one."""

FIELD_BITS = 62
ENDING_BIT, REPLY_BIT = 1 << FIELD_BITS - 1, 1 << FIELD_BITS - 2
"""In a set of fields, these stand for the game's end, and for a reply that wins. A game with more
fields than the other bits has some that share one."""


def value_head_row(blocks: int) -> int:
    return HIDDEN_WEIGHTS + blocks * VECTOR_LENGTH


def dense_rows(blocks: int) -> int:
    return value_head_row(blocks) + MAX_SEATS


class Lookup(Record):
    """A weighted embedding. The encoder writes its three fields as one word."""

    embedding: Int32
    factor: Int16  # an index into `Network.factors`
    target: Int16  # in the policy head: the index of the legal action whose logit it adds to


FACTOR_SHIFT, TARGET_SHIFT = 32, 48

Factor: Any = make_record("Factor", Record, [Field("double", "d"), Field("single", "f")])
"""The weight of a lookup, in both precisions."""


class ValueCode(Record):
    """The lookups for one value of an entry, with rows counted from the start of a table."""

    lookups: Array[int] = array(3)
    count: Int32
    entity: Int32  # the index of the name or the seat that the value stands for, or NO_ENTITY


class Line(Record):
    words: Array[int] = array(8)


class Scan(Record):
    """Finds the entries in one stretch of an observation that differ from their modes.

    It first gets a word with a bit for each of 64 bytes, or of 64 bits, that differs. In that word,
    `tops` has the last bit of each entry, and `lows` its other bits. Adding `lows` to an entry's
    low bits carries into its top bit unless they are all 0.
    """

    modes: Line
    used: Line  # links and padding may hold anything
    lows: int
    tops: int
    offset: Int32  # in bytes
    by_byte: bool


class EntryEncoder(Record):
    """Where one entry of an observation lies, and its lookups in the trunk, for one acting seat."""

    entities: int  # a bit for each entity that it may concern, modulo 64
    trunk_table: int
    offset: Int32  # of its word, in bytes
    first_code: Int32
    code_count: Int32
    lowest: Int16  # the value that has the first code
    left_shift: Int8  # or IS_FLOAT
    right_shift: Int8


class HeadEncoder(Record):
    """The same entry's lookups in the policy head. It is as large as an `EntryEncoder`."""

    entity: Int32  # the entity that indexes this entry, as in `supply[card]`
    entity_table: Int32  # for the logit of the action that names that entity
    seat: Int32
    seat_table: Int32  # for the logit of the action that names this entry's seat
    first_value_entity: int  # if the entry's value is an entity: the one for the value 0
    value_row: int  # for the logit of the action that names the entry's value


class ChangeEncoder(Record):
    """The same entry's lookups for an action that changes it."""

    field: int  # its bit
    table: Int32
    is_number: bool


class Effects(Record):
    """All that is needed to try actions on copies of a game. See `effects`."""

    entry: Pointer[Code]  # takes an EffectRequest
    advance: Pointer[Code]
    seating: Pointer[Seating]  # every real choice waits
    salt: int  # another gives other dice and deals
    finds_sure_endings: bool  # in play, and not in training
    pass_action: int  # -1 if the game has none
    decisions: int  # a bit for each kind at which some action is tried
    action_table: int
    fields: Pointer[Array[int]]  # for each row of the action table, the fields whose changes count
    endings: int  # the first row of their table
    replies: int
    scans: Pointer[Array[Scan]]
    fields_in_scan: Pointer[Array[int]]
    encoders: Pointer[Array[EntryEncoder]]
    change_encoders: Pointer[Array[ChangeEncoder]]
    codes: Pointer[ValueCode]


class Network(Record):
    """The weights and the encoding, as compiled code reads them."""

    weights: Pointer[Vector]
    blocks: int  # the vectors in a row
    places: Pointer[Array[Int32]]  # for each embedding, its row of `weights`
    players: int
    actions: int
    action_table: int  # its first row. It has an embedding for each kind of decision and action.
    entity_of_action: Pointer[Array[Int32]]  # the seats are entities 0 to 15
    scans: Pointer[Array[Scan]]
    # For each acting seat, each scan and each bit of its result
    encoders: Pointer[Array[EntryEncoder]]
    head_encoders: Pointer[Array[HeadEncoder]]
    codes: Pointer[ValueCode]  # the first of them
    factors: Pointer[Factor]  # the first of them
    entity_count: int
    effects: Pointer[Effects]  # None if it tries no action
    # The lookups of the cells in each entity's row of a sheet, from its start to the next one's
    cell_starts: Pointer[Array[Int32]]
    cells: Pointer[Array[int]]
    sharpness: float  # in play, the logits are multiplied by it
    # Where a slot has what the seats have scored so far. A game that is played for turns has those.
    earned_offset: int
    earned_stride: int


class Sample(Record):
    """One decision. Its lookups lie in an array that it shares with others."""

    trunk_start: Int32
    trunk_stop: Int32
    head_start: Int32
    head_stop: Int32
    seat: Int16
    legal_count: Int16
    # In a rollout
    game: Int32  # counted from the rollout's first
    chosen: Int32  # an index among the legal actions
    first_output: Int32  # where the gradients of its logits, and then of its values, are kept
    old_prob: float  # of the chosen action when it was sampled; 0 if exploration forced it
    advantage: float


class FloatRef(Record):
    value: float


class Logits(Record):
    """A logit or a probability for each legal action."""

    at: Array[float] = array(MAX_ACTIONS)


HEAD_LOOKUPS = 2 * MAX_LOOKUPS  # the room for each of the two kinds
BATCH_VECTORS = MAX_QUERIES * MAX_WIDTH // VECTOR_LENGTH


class ForwardPass(Record):
    """A batch of decisions on their way through the network."""

    first: Array[Vector] = array(BATCH_VECTORS)
    second: Array[Vector] = array(BATCH_VECTORS)
    output: Array[Vector] = array(BATCH_VECTORS)  # their sum: a residual connection
    lookups: Array[Lookup] = array(2 * HEAD_LOOKUPS)  # the policy head's start at HEAD_LOOKUPS
    actions: Array[Int16] = array(HEAD_LOOKUPS)  # the legal ones, in step with the head's lookups
    sure_endings: Array[Int8] = array(HEAD_LOOKUPS)  # for each: 1 if it wins, -1 if it loses, or 0
    samples: Array[Sample] = array(MAX_QUERIES)
    count: int


class EffectRequest(Record):
    effects: Pointer[Effects]
    batch: Pointer[ForwardPass]
    slot: Pointer[GameSlot]
    observation: Pointer[Record]


LOOKUP_BYTES, FACTOR_BYTES = size_of(Lookup), size_of(Factor)
ENCODER_BYTES, CODE_BYTES = size_of(EntryEncoder), size_of(ValueCode)
