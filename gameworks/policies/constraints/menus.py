"""Looking past a choice such as "shop", after which a seat may have only one card to take.

The engine takes a decision that has one option without asking, so orders must apply before it.
"""

from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import ANSWERED, WAITING, Int32Ref
from gameworks.kit.names import NONE
from gameworks.kit.primitives import call, copy_record, local, view
from gameworks.kit.records import Record, size_of
from gameworks.kit.state import DECIDED, LOG_ENTRY_SIZE, Log, LogEntry
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.determinization import detach_from_real_game, limit_horizon

MAX_STEPS, MAX_ENTRIES = 16, 64
DETERMINIZATIONS = 4
LOG_SIZE = size_of(Log)
WORKSPACE_BYTES = LOG_SIZE + MAX_ENTRIES * LOG_ENTRY_SIZE


class Menus(Record):
    card_of: int  # an Int32 for each kind of decision and action
    actions: int
    advance: int  # 0 if there is no need to look ahead
    seating: int  # one at which every real choice waits


def card_taken(menus: Menus, decision: int, action: int) -> int:
    return view(Int32Ref, menus.card_of + 4 * (decision * menus.actions + action)).value


def wait(slot: Any) -> int:
    slot.status = WAITING
    return 0


def card_behind_function(
    slot_type: type[Record], resample: Callable[[Any, int, Rng], None]
) -> Callable[[Menus, Any, int], int]:
    def in_a_copy(menus: Menus, slot: Any, action: int, world: int) -> int:
        """World 0 has the real secrets. The others are dealt again, as the seat sees the table."""
        fork: Any = local(slot_type)
        log, rng, seat = view(Log, slot.workspace), local(Rng), slot.state.seat
        rng.position = mix64(slot.state.ledger.policy_position + world)
        copy_record(fork, slot)
        detach_from_real_game(fork, rng.word())
        if world:
            resample(fork.state, seat, rng)
        limit_horizon(fork.state, 0)
        log.entry_count, fork.state.ledger.log = 0, slot.workspace
        fork.max_steps = fork.state.ledger.steps + MAX_STEPS
        fork.seating, fork.action, fork.status = menus.seating, action, ANSWERED
        call(menus.advance, fork)
        for place in range(min(log.entry_count, MAX_ENTRIES)):
            entry = view(LogEntry, log.entries + place * LOG_ENTRY_SIZE)
            if entry.event == DECIDED and entry.seat == seat:
                card = card_taken(menus, entry.a, entry.b)
                if card != NONE:
                    return card
        return NONE

    def card_behind(menus: Menus, slot: Any, action: int) -> int:
        """The card that this action forces on the seat in this turn, if the seat can tell."""
        log = view(Log, slot.workspace)
        copy_record(log, local(Log))
        log.entries, log.entry_room = slot.workspace + LOG_SIZE, MAX_ENTRIES
        card = in_a_copy(menus, slot, action, 0)
        for world in range(1, 1 + DETERMINIZATIONS):
            if card == NONE or in_a_copy(menus, slot, action, world) != card:
                return NONE
        return card

    return card_behind
