"""A constrained policy's decision. It runs compiled or as plain Python."""

from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import MAX_DECISIONS, Decider, Int64Ref
from gameworks.engine.state_layout import StateLayout
from gameworks.kit.annotations import MAX_SEATS, Array, Int16, Int32, array
from gameworks.kit.names import NONE
from gameworks.kit.piles.pile import MAX_KINDS
from gameworks.kit.primitives import (
    call,
    copy_record,
    local,
    record_at_offset,
    reinterpret,
    shift_left,
)
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.constraints.menus import Menus, card_behind_function, card_taken

MAX_PRIORITY_RULES = 32


class PriorityRuleRecord(Record):
    """A priority rule. It applies if its feature is from `low` to `high`, or if `bits` is 0."""

    card: int
    max_copies: int  # 0 for any number
    bits: int
    low: int
    high: int
    lead: int  # for the feature `lead`: 1 if high scores lead, -1 if low ones do
    first_bits: Array[Int32] = array(MAX_SEATS)


class ConstraintRecord(Record):
    menus: Menus
    priority_rules: int
    has_features: bool
    only_listed: bool
    apart: Array[int] = array(2)
    banned: Array[bool] = array(MAX_KINDS)
    rules: Array[PriorityRuleRecord] = array(MAX_PRIORITY_RULES)
    base: Array[Decider] = array(MAX_DECISIONS)


class CopiesTaken(Record):
    """How many copies each seat has taken in this game, for the card of each priority rule."""

    taken: Array[Array[Int16]] = array(MAX_SEATS, MAX_PRIORITY_RULES)


def action_for(legal: Any, cards: Any, card: int) -> int:
    for action in legal:
        if cards[action] == card:
            return int(action)
    return NONE


def withheld_card(record: ConstraintRecord, slot: Any, cards: Any) -> int:
    """If both cards of `apart` are on offer, one of them at random. Otherwise NONE."""
    apart = record.apart
    for side in range(2):
        if apart[side] == NONE or action_for(slot.legal, cards, apart[side]) == NONE:
            return NONE
    return apart[mix64(slot.state.ledger.policy_position + 1) >> 20 & 1]


def number_at(observation: Any, first_bit: int, bits: int) -> int:
    word = record_at_offset(observation, 8 * (first_bit >> 6), Int64Ref).value
    number = shift_left(word, 64 - (first_bit & 63) - bits) >> 64 - bits
    return number & 1 if bits == 1 else number


def condition_holds(rule: PriorityRuleRecord, observation: Any, seat: int, players: int) -> bool:
    if not rule.bits:
        return True
    number = number_at(observation, rule.first_bits[seat], rule.bits)
    if rule.lead:
        best = -(1 << 31)
        for other in range(players):
            if other != seat:
                score = number_at(observation, rule.first_bits[other], rule.bits)
                best = max(best, rule.lead * score)
        number = rule.lead * number - best
    return rule.low <= number <= rule.high


def ask_base(record: ConstraintRecord, slot: Any) -> int:
    decider = record.base[slot.state.decision]
    slot.parameters = decider.parameters
    return call(decider.entry, slot)


def constrained_decide_function(
    layout: StateLayout, actions: int, resample: Callable[[Any, int, Rng], None]
) -> Callable[[Any], int]:
    fill_observation, observation_type, legal_type = (
        layout.fill_observation,
        layout.observation,
        layout.legal,
    )
    card_behind = card_behind_function(layout.slot, resample)
    cards_type = make_record("Cards", Record, [Field("of", "h", shape=(actions,))])

    def find_cards(menus: Menus, slot: Any, cards: Any) -> None:
        """For each legal action, the card that the seat takes by it."""
        for action in slot.legal:
            card = card_taken(menus, slot.state.decision, action)
            if card == NONE and menus.advance is not None:
                card = card_behind(menus, slot, action)
            cards[action] = card

    def by_priority(
        record: ConstraintRecord, slot: Any, cards: Any, taken: Any, unavailable: int
    ) -> int:
        state, observation = slot.state, local(observation_type)
        if record.has_features:
            fill_observation(state, state.seat, observation)
        for index in range(record.priority_rules):
            rule = record.rules[index]
            if rule.card != unavailable and (not rule.max_copies or taken[index] < rule.max_copies):
                action = action_for(slot.legal, cards, rule.card)
                if action != NONE and condition_holds(rule, observation, state.seat, state.players):
                    return action
        return NONE

    def choose_among_allowed(
        record: ConstraintRecord, slot: Any, cards: Any, unavailable: int
    ) -> int:
        """Let the base policy choose without the excluded cards, unless they are all there is."""
        offered: Any = local(legal_type)
        copy_record(offered, slot.legal)
        for action in offered:
            card = cards[action]
            is_excluded = card != NONE and (record.only_listed or record.banned[card])
            if is_excluded or (card != NONE and card == unavailable):
                slot.legal.discard(action)
        if len(slot.legal) == 0:
            copy_record(slot.legal, offered)
        chosen: int = slot.legal[0] if len(slot.legal) == 1 else ask_base(record, slot)
        copy_record(slot.legal, offered)
        return chosen

    def decide(slot: Any) -> int:
        record = reinterpret(slot.parameters, ConstraintRecord)
        memory = reinterpret(slot.memory, CopiesTaken)
        if slot.is_fresh:
            copy_record(memory, local(CopiesTaken))
            slot.is_fresh = 0
        card_table: Any = local(cards_type)
        cards = card_table.of
        find_cards(record.menus, slot, cards)
        taken, unavailable = memory.taken[slot.state.seat], withheld_card(record, slot, cards)
        action = (
            by_priority(record, slot, cards, taken, unavailable) if record.priority_rules else NONE
        )
        if action == NONE:
            action = choose_among_allowed(record, slot, cards, unavailable)
        if action in slot.legal:
            card = cards[action]
            for index in range(record.priority_rules):
                rule = record.rules[index]
                if rule.card == card and taken[index] < rule.max_copies:
                    taken[index] += 1
        return action

    return decide
