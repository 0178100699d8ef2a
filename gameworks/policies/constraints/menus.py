"""Looking past a choice such as "shop", after which a seat may have only one card to take.

The engine takes a decision with one option without asking, so constraints must apply before it.
"""

from collections.abc import Callable
from typing import Any

from gameworks.engine.driver import ANSWERED, Seating
from gameworks.kit.annotations import Array, Int32, Pointer, array
from gameworks.kit.names import NONE
from gameworks.kit.primitives import call, copy_record, local, reinterpret
from gameworks.kit.records import Code, Record
from gameworks.kit.state import DECIDED, Log, LogEntry
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.determinization import detach_from_real_game, limit_horizon

MAX_STEPS, MAX_ENTRIES = 16, 64
DETERMINIZATIONS = 4


class Menus(Record):
    card_of: Pointer[Array[Int32]]  # for each kind of decision and action
    actions: int
    advance: Pointer[Code]  # None if there is no need to look ahead
    seating: Pointer[Seating]  # one at which every real choice waits


class Workspace(Record):
    log: Log
    entries: Array[LogEntry] = array(MAX_ENTRIES)


def card_taken(menus: Menus, decision: int, action: int) -> int:
    return menus.card_of[decision * menus.actions + action]


def card_behind_function(
    slot_type: type[Record], resample: Callable[[Any, int, Rng], None]
) -> Callable[[Menus, Any, int], int]:
    def card_forced_in_sample(menus: Menus, slot: Any, action: int, sample: int) -> int:
        """Sample 0 keeps the real secrets. The others redraw all that the seat cannot see."""
        fork: Any = local(slot_type)
        log, rng, seat = reinterpret(slot.workspace, Workspace).log, local(Rng), slot.state.seat
        rng.position = mix64(slot.state.ledger.policy_position + sample)
        copy_record(fork, slot)
        detach_from_real_game(fork, rng.word())
        if sample:
            resample(fork.state, seat, rng)
        limit_horizon(fork.state, 0)
        log.entry_count, fork.state.ledger.log = 0, log
        fork.max_steps = fork.state.ledger.steps + MAX_STEPS
        fork.seating, fork.action, fork.status = menus.seating, action, ANSWERED
        call(menus.advance, fork)
        for index in range(min(log.entry_count, MAX_ENTRIES)):
            entry = log.entries[index]
            if entry.event == DECIDED and entry.seat == seat:
                card = card_taken(menus, entry.a, entry.b)
                if card != NONE:
                    return card
        return NONE

    def card_behind(menus: Menus, slot: Any, action: int) -> int:
        """The card that this action forces on the seat in this turn, if the seat can tell."""
        workspace = reinterpret(slot.workspace, Workspace)
        copy_record(workspace.log, local(Log))
        workspace.log.entries = workspace.entries
        card = card_forced_in_sample(menus, slot, action, 0)
        for sample in range(1, 1 + DETERMINIZATIONS):
            if card == NONE or card_forced_in_sample(menus, slot, action, sample) != card:
                return NONE
        return card

    return card_behind
