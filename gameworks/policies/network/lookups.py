"""From an observation to its embedding lookups. It runs compiled or as plain Python.

The entries that differ from their modes change from one decision to the next, so a branch on them
is often mispredicted. The loops here therefore write what may be needed, and then move on by a
count that can be 0. They index by offset, since the encoding has settled every bound.
"""

from typing import Any

from gameworks.compiler.vectors import copy_four_words, differing_bytes, scratch
from gameworks.engine.driver import GameSlot, Int32Ref, Int64Ref, legal_of
from gameworks.engine.state_layout import MAX_ACTIONS
from gameworks.kit.annotations import MAX_SEATS, Array, Int32, array
from gameworks.kit.primitives import (
    call,
    count_bits,
    local,
    lowest_bit,
    record_at_offset,
    reinterpret,
    shift_left,
    unlikely,
    wrapping_add,
)
from gameworks.kit.records import Record
from gameworks.kit.state import Observation
from gameworks.policies.network.records import (
    CODE_BYTES,
    ENCODER_BYTES,
    HEAD_LOOKUPS,
    IS_FLOAT,
    MAX_LOOKUPS,
    NO_ENTITY,
    SCAN_BITS,
    TARGET_SHIFT,
    EffectRequest,
    EntryEncoder,
    FloatRef,
    ForwardPass,
    HeadEncoder,
    Line,
    Network,
    Sample,
    Scan,
    ValueCode,
)
from gameworks.policies.network.value_codes import FLOAT_SCALE, KNOTS

MAX_LISTED = 128  # entries at a time
SPARE_LOOKUPS = 7 * (MAX_LISTED + SCAN_BITS) + 4
"""The most that one list of entries writes. The limit on lookups is applied after each list."""
LISTED_AT_ONCE = 4
LOWEST, HIGHEST = KNOTS[0], KNOTS[-1]


class Work(Record):
    """What the steps of one decision's encoding hand to one another."""

    seat: int
    named: int  # a bit for each entity that a legal action names, modulo 64
    scanned: int
    listed: Array[int] = array(MAX_ACTIONS + LISTED_AT_ONCE)
    action_of: Array[Int32] = array(NO_ENTITY + 1)  # the legal action that names an entity, or -1


class Listed(Record):
    """An entry that differs from its mode, by the offsets of its encoder and of its code."""

    encoder: Int32
    code: Int32


def word_at(first: Any, index: int) -> Int64Ref:
    return record_at_offset(first, 8 * index, Int64Ref)


def listed_at(work: Work, index: int) -> Int64Ref:
    return record_at_offset(work, LISTED_OFFSET + 8 * index, Int64Ref)


def action_of(work: Work, entity: int) -> Int32Ref:
    return record_at_offset(work, ACTION_OF_OFFSET + 4 * entity, Int32Ref)


LISTED_OFFSET, ACTION_OF_OFFSET = (Work._fields[name].offset for name in ("listed", "action_of"))


def seat_offset(players: int, seat: int, other: int) -> int:
    """How many places after `seat` the other seat is."""
    return other - seat + (players if other < seat else 0)


def has_room(batch: ForwardPass) -> bool:
    """Whether one more decision surely fits."""
    if not batch.count:
        return True
    last = batch.samples[batch.count - 1]
    used = max(last.trunk_stop, last.head_stop - HEAD_LOOKUPS)
    return used + MAX_LOOKUPS + SPARE_LOOKUPS <= HEAD_LOOKUPS


def add_decision(network: Network, batch: ForwardPass, observation: Any, slot: GameSlot) -> None:
    """Add a sample to the batch, with its lookups. Entries that equal their mode have none."""
    sample, work, lookups = batch.samples[batch.count], scratch(Work), batch.lookups[0]
    trunk, head = 0, HEAD_LOOKUPS
    if batch.count:
        before = batch.samples[batch.count - 1]
        trunk, head = before.trunk_stop, before.head_stop
    batch.count += 1
    common = reinterpret(observation, Observation)
    sample.seat, sample.trunk_start, sample.head_start = common.seat, trunk, head
    work.seat, work.scanned = common.seat, 0
    trunk_limit, head_limit = trunk + MAX_LOOKUPS, head + MAX_LOOKUPS
    sample.legal_count = add_actions(network, batch, work, common.decision, legal_of(slot), head)
    head += sample.legal_count
    if len(network.cells):
        head = add_cells(network, batch, sample, head_limit)
    while work.scanned < len(network.scans):
        count = list_differing_entries(network, work, observation)
        trunk, count = add_to_trunk(network, work, observation, count, lookups, trunk)
        head = add_to_head(network, work, count, lookups, head)
        trunk, head = min(trunk, trunk_limit), min(head, head_limit)
    sample.trunk_stop, sample.head_stop = trunk, head
    if network.effects is not None and network.effects.decisions >> common.decision & 1:
        request = local(EffectRequest)
        request.effects, request.batch = network.effects, batch
        request.slot, request.observation = slot, observation
        call(network.effects.entry, request)


def list_bits(work: Work, count: int, bits: int, first: int) -> int:
    """List each bit's position, counted from `first`. Returns the list's new length."""
    stop = count + count_bits(bits)
    while True:
        for step in range(LISTED_AT_ONCE):
            listed_at(work, count + step).value = first + lowest_bit(bits)
            bits &= wrapping_add(bits, -1)
        count += LISTED_AT_ONCE
        if count >= stop:
            return stop


def add_actions(
    network: Network, batch: ForwardPass, work: Work, decision: int, legal: Any, head: int
) -> int:
    """Each legal action's own embedding starts the policy head. Returns how many there are."""
    count = named = 0
    for word in range(network.actions + 63 >> 6):
        count = list_bits(work, count, word_at(legal, word).value, 64 * word)
    for entity in range(network.entity_count):
        action_of(work, entity).value = -1
    table, entities = network.action_table + decision * network.actions, network.entity_of_action
    players, seat = network.players, work.seat
    for rank in range(count):
        action = batch.actions[head - HEAD_LOOKUPS + rank] = listed_at(work, rank).value
        batch.sure_endings[head - HEAD_LOOKUPS + rank] = 0
        entity = entities[action]
        action_of(work, entity).value = rank
        named |= shift_left(entity != NO_ENTITY, entity & 63)
        shift = seat_offset(players, seat, entity) - entity if entity < MAX_SEATS else 0
        word_at(batch.lookups[0], head + rank).value = table + action + shift | rank << TARGET_SHIFT
    action_of(work, NO_ENTITY).value, work.named = -1, named
    return count


def add_cells(network: Network, batch: ForwardPass, sample: Sample, limit: int) -> int:
    """The sheet's cells for each card that an action names. Returns the end of the lookups."""
    head, starts = sample.head_start + sample.legal_count, network.cell_starts
    for rank in range(sample.legal_count):
        entity = network.entity_of_action[batch.actions[sample.head_start - HEAD_LOOKUPS + rank]]
        start = starts[entity]
        for number in range(start, min(starts[entity + 1], start + limit - head)):
            word_at(batch.lookups[0], head).value = network.cells[number] | rank << TARGET_SHIFT
            head += 1
    return head


def list_differing_entries(network: Network, work: Work, observation: Any) -> int:
    """Scan on, until the observation ends or the list is full. Returns the list's length."""
    scans, number, count = network.scans, work.scanned, 0
    while number < len(scans) and count < MAX_LISTED:
        scan = scans[number]
        tops = differing_entries(scan, observation, scan.modes)
        count = list_bits(work, count, tops, number * SCAN_BITS)
        number += 1
    work.scanned = number
    return count


def differing_entries(scan: Scan, observation: Any, other: Line) -> int:
    """A bit for each entry of the scan's stretch in which the two differ."""
    stretch = record_at_offset(observation, scan.offset, Line)
    if scan.by_byte:
        bits = differing_bytes(stretch, other, scan.used)
    else:
        bits = (word_at(stretch, 0).value ^ word_at(other, 0).value) & scan.used.words[0]
    return int((wrapping_add(bits & scan.lows, scan.lows) | bits) & scan.tops)


def add_to_trunk(
    network: Network, work: Work, observation: Any, count: int, lookups: Any, trunk: int
) -> tuple[int, int]:
    """Returns the end of the trunk's lookups, and how many entries stay listed for the head."""
    encoders = network.encoders[work.seat * len(network.scans) * SCAN_BITS]
    codes, named, kept = network.codes, work.named, 0
    for number in range(count):  # a loop of its own, so that the stores below need not wait for it
        encoder_at = listed_at(work, number).value * ENCODER_BYTES
        encoder = record_at_offset(encoders, encoder_at, EntryEncoder)
        code_at = code_offset(encoder, entry_value(encoder, observation))
        listed_at(work, number).value = encoder_at | code_at << 32
    for number in range(count):
        both, listed = listed_at(work, number).value, reinterpret(listed_at(work, number), Listed)
        encoder = record_at_offset(encoders, listed.encoder, EntryEncoder)
        code = record_at_offset(codes, listed.code, ValueCode)
        written, is_kept = code.count, encoder.entities & named != 0
        copy_four_words(word_at(lookups, trunk), code, encoder.trunk_table)
        listed_at(work, kept).value = both
        trunk += written
        kept += is_kept
    return trunk, kept


def entry_value(encoder: EntryEncoder, observation: Any) -> int:
    if unlikely(encoder.left_shift == IS_FLOAT):
        real = FLOAT_SCALE * record_at_offset(observation, encoder.offset, FloatRef).value
        return int(real) if LOWEST < real < HIGHEST else HIGHEST if real > 0 else LOWEST
    word = record_at_offset(observation, encoder.offset, Int64Ref).value
    return shift_left(word, encoder.left_shift) >> encoder.right_shift


def code_offset(encoder: EntryEncoder, value: int) -> int:
    index = wrapping_add(value, -encoder.lowest)
    if unlikely(not 0 <= index < encoder.code_count):
        index = 0 if value < encoder.lowest else encoder.code_count - 1
    return int(encoder.first_code + index) * CODE_BYTES


def add_to_head(network: Network, work: Work, count: int, lookups: Any, head: int) -> int:
    """Add each listed entry to the logits of the actions that it concerns."""
    encoders = network.head_encoders[work.seat * len(network.scans) * SCAN_BITS]
    for number in range(count):
        listed = reinterpret(listed_at(work, number), Listed)
        encoder = record_at_offset(encoders, listed.encoder, HeadEncoder)
        code = record_at_offset(network.codes, listed.code, ValueCode)
        head = add_to_logit(work, lookups, head, code, encoder.entity, encoder.entity_table)
        head = add_to_logit(work, lookups, head, code, encoder.seat, encoder.seat_table)
        target = action_of(work, min(encoder.first_value_entity + code.entity, NO_ENTITY)).value
        word_at(lookups, head).value = encoder.value_row + shift_left(target, TARGET_SHIFT)
        head += target >= 0
    return head


def add_to_logit(
    work: Work, lookups: Any, head: int, code: ValueCode, entity: int, table: int
) -> int:
    """If a legal action names the entity. Returns the new end of the head's lookups."""
    target, written = action_of(work, entity).value, code.count
    copy_four_words(word_at(lookups, head), code, table + shift_left(target, TARGET_SHIFT))
    return head + written if target >= 0 else head
