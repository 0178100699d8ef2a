"""Scores each legal action by what it changes. It runs compiled or as plain Python.

The action is played on a copy of the game, up to the next real choice. The copy has its own dice,
and all that the seat cannot see is dealt again, so the bot learns nothing that the seat could not.
Each entry of the seat's observation that has changed adds an embedding to the action's logit.
"""

from collections.abc import Callable
from typing import Any

from gameworks.compiler.vectors import copy_four_words, scratch
from gameworks.engine.driver import ANSWERED, WAITING, copy_slot
from gameworks.engine.state_layout import StateLayout
from gameworks.kit.primitives import (
    call,
    local,
    record_at_offset,
    reinterpret,
    shift_left,
    wrapping_add,
    wrapping_multiply,
)
from gameworks.kit.records import Record
from gameworks.kit.state import TIE, TRUNCATED
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.determinization import detach_from_real_game
from gameworks.policies.network.lookups import (
    MAX_LISTED,
    Work,
    code_offset,
    differing_entries,
    entry_value,
    list_bits,
    listed_at,
    word_at,
)
from gameworks.policies.network.records import (
    ENDING_BIT,
    HEAD_LOOKUPS,
    MAX_LOOKUPS,
    REPLY_BIT,
    SCAN_BITS,
    TARGET_SHIFT,
    EffectRequest,
    Effects,
    Line,
    Sample,
    ValueCode,
)

WON, TIED, LOST = range(3)
"""How an action, or a reply to it, ends the game for the seat."""
GOES_ON = -1
MAX_REPLIES = 12
"""Replies are tried only if neither seat has more actions, since the work is their product."""
SURE_DEALS = 32
"""An ending is taken to be sure if it comes in each of so many new deals, with new dice."""
MAX_PASSES = 8


def ending_for(state: Any, seat: int) -> int:
    if not state.over or state.ledger.outcome == TRUNCATED:
        return GOES_ON
    if not state.ledger.winners >> seat & 1:
        return LOST
    return TIED if state.ledger.outcome == TIE else WON


def play_on_copy(effects: Effects, copy: Any, source: Any, action: int) -> int:
    """Returns the copy's status."""
    copy_slot(copy, source)
    copy.action, copy.status = action, ANSWERED
    return call(effects.advance, copy)


def ending_after_passes(advance: Any, copy: Any, seat: int, turn: int, pass_action: int) -> int:
    """How the game ends in this turn, if the seat passes on whatever else it may do."""
    state = copy.state
    for _ in range(MAX_PASSES):
        is_asked = copy.status == WAITING and state.seat == seat and state.turn == turn
        if not is_asked or pass_action < 0 or pass_action not in copy.legal:
            break
        copy.action, copy.status = pass_action, ANSWERED
        call(advance, copy)
    return ending_for(state, seat)


def winning_reply(effects: Effects, copy: Any, source: Any, seat: int) -> int:
    """If whoever acts next can win at once, how that ends the game for `seat`."""
    for action in source.legal:
        play_on_copy(effects, copy, source, action)
        if ending_for(copy.state, source.state.seat) == WON:
            return ending_for(copy.state, seat)
    return GOES_ON


def effects_function(
    layout: StateLayout, resample: Callable[[Any, int, Rng], None]
) -> Callable[[EffectRequest], int]:
    slot_type, observation_type = layout.slot, layout.observation
    fill_observation = layout.fill_observation

    def deal_again(effects: Effects, dealt: Any, slot: Any, rng: Rng) -> None:
        copy_slot(dealt, slot)
        dealt.seating = effects.seating
        detach_from_real_game(dealt, rng.word())
        resample(dealt.state, slot.state.seat, rng)

    def sure_ending(effects: Effects, slot: Any, after: Any, action: int, rng: Rng) -> int:
        """1 for a sure win, -1 for a sure defeat, or 0. `after` is a first try, and is reused."""
        seat, turn = slot.state.seat, slot.state.turn
        ending = ending_after_passes(effects.advance, after, seat, turn, effects.pass_action)
        if ending not in (WON, LOST):
            return 0
        for _ in range(SURE_DEALS - 1):
            deal_again(effects, after, slot, rng)
            after.action, after.status = action, ANSWERED
            call(effects.advance, after)
            if (
                ending_after_passes(effects.advance, after, seat, turn, effects.pass_action)
                != ending
            ):
                return 0
        return 1 if ending == WON else -1

    def add_effects(request: EffectRequest) -> int:
        """Add the lookups to the batch's last sample."""
        effects, batch, rng = request.effects, request.batch, local(Rng)
        slot: Any = reinterpret(request.slot, slot_type)
        dealt: Any = local(slot_type)
        after: Any = local(slot_type)
        sample, lookups, seat = batch.samples[batch.count - 1], batch.lookups[0], slot.state.seat
        rng.position = mix64(mix64(slot.state.ledger.policy_position) ^ effects.salt)
        deal_again(effects, dealt, slot, rng)
        for rank in range(sample.legal_count):
            action_row = batch.lookups[sample.head_start + rank].embedding
            fields = effects.fields[action_row - effects.action_table]
            if not fields or sample.head_stop - sample.head_start >= MAX_LOOKUPS:
                continue
            action = batch.actions[sample.head_start - HEAD_LOOKUPS + rank]
            status = play_on_copy(effects, after, dealt, action)
            if fields & ENDING_BIT:
                add_ending(lookups, sample, rank, effects.endings, ending_for(after.state, seat))
            few = max(sample.legal_count, len(after.legal)) <= MAX_REPLIES
            if fields & REPLY_BIT and status == WAITING and few:
                reply = winning_reply(effects, local(slot_type), after, seat)
                add_ending(lookups, sample, rank, effects.replies, reply)
            if fields & ~(ENDING_BIT | REPLY_BIT):
                seen = local(observation_type)
                fill_observation(after.state, seat, seen)
                add_changes(request, reinterpret(seen, Record), rank, fields)
            if effects.finds_sure_endings and fields & ENDING_BIT:
                sure = sure_ending(effects, slot, after, action, rng)
                batch.sure_endings[sample.head_start - HEAD_LOOKUPS + rank] = sure
        return 0

    return add_effects


def add_ending(lookups: Any, sample: Sample, rank: int, table: int, ending: int) -> None:
    if ending != GOES_ON:
        word_at(lookups, sample.head_stop).value = table + ending + shift_left(rank, TARGET_SHIFT)
        sample.head_stop += 1


def add_changes(request: EffectRequest, after: Record, rank: int, fields: int) -> None:
    """A number is looked up by its difference, and any other entry by its new value."""
    effects, before, work = request.effects, request.observation, scratch(Work)
    sample, lookups = request.batch.samples[request.batch.count - 1], request.batch.lookups[0]
    scans, count = effects.scans, 0
    for number in range(len(scans)):
        scan = scans[number]
        if effects.fields_in_scan[number] & fields and count < MAX_LISTED:
            old = record_at_offset(before, scan.offset, Line)
            count = list_bits(work, count, differing_entries(scan, after, old), number * SCAN_BITS)
    first, head = sample.seat * len(scans) * SCAN_BITS, sample.head_stop
    for number in range(count):
        position = first + listed_at(work, number).value
        encoder, change = effects.encoders[position], effects.change_encoders[position]
        if change.field & fields:
            value = entry_value(encoder, after)
            if change.is_number:
                value = wrapping_add(value, wrapping_multiply(entry_value(encoder, before), -1))
            code = record_at_offset(effects.codes, code_offset(encoder, value), ValueCode)
            row_and_target = change.table + shift_left(rank, TARGET_SHIFT)
            copy_four_words(word_at(lookups, head), code, row_and_target)
            head += code.count
    sample.head_stop = min(head, sample.head_start + MAX_LOOKUPS)
