"""A decider that counts offers, and forks the game at some. It runs compiled or as plain Python.

A fork plays on with the real game's cards and dice. So one branch is the real game itself,
and only the other has to be played.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from gameworks.engine.driver import ANSWERED, MAX_DECISIONS, OVER, Decider, copy_slot
from gameworks.engine.state_layout import StateLayout, nothing_hidden
from gameworks.kit.annotations import Array, Int32, Pointer, array
from gameworks.kit.names import NONE
from gameworks.kit.primitives import call, copy_record, count_bits, local, reinterpret
from gameworks.kit.records import Code, Field, Record, make_record
from gameworks.kit.streams import Rng, mix64
from gameworks.policies.constraints.menus import Menus, card_behind_function

MAX_FORKS = 1 << 17  # in one chunk of games
OFFERED, TAKEN, BY_CHANCE, GAMES_OFFERED, GAMES_TAKEN = range(5)
"""The counts for each option. `BY_CHANCE` is how often it would be taken if each pick from its
family were made at random, times `ONE_PICK`. The last two count each seat's games."""
ONE_PICK = 1 << 10
REAL_GAME = -(1 << 40)
"""In the place of a branch's payoff, which is not known until the real game ends."""


class ForkPlan(Record):
    """The arrays have an entry for each option's number."""

    base: Array[Decider] = array(MAX_DECISIONS)
    advance: Pointer[Code]
    menus: Menus
    is_menu: Pointer[Array[bool]]  # whether a card may be forced on whoever takes it
    family: Pointer[Array[Int32]]
    subject: Pointer[Array[Int32]]
    chances: Pointer[Array[float]]  # of a fork; two for each: if it is passed over, and if taken
    whole_win: int  # 0 in a game that is played for the score


class Fork(Record):
    row: Int32
    seat: Int32
    option: Int32
    other: Int32
    with_it: int
    without: int


@cache
def notes_record(options: int, seats: int, memory_bytes: int) -> Any:
    """It lies at a slot's `memory`, which the wrapped policy may use from its start."""
    memory = make_record("Memory", Record, [Field("words", "q", shape=(memory_bytes // 8 + 1,))])
    fields = [
        Field("memory", record=memory),
        Field("real_memory", record=memory),
        Field("is_in_a_fork", "?"),
        Field("counts", "q", shape=(options, 5)),
        Field("last_game", "i", shape=(options, seats, 2)),
        Field("fork_count", "q"),
        Field("forks", record=Fork, shape=(MAX_FORKS,)),
    ]
    return make_record("Notes", Record, fields)


def ask_base(plan: ForkPlan, slot: Any) -> int:
    decider = plan.base[slot.state.decision]
    slot.parameters = decider.parameters
    return call(decider.entry, slot)


def count_offers(plan: ForkPlan, notes: Any, slot: Any, options: Any, chosen: int) -> None:
    family, rivals, seat = plan.family[chosen], 0, slot.state.seat
    for action in slot.legal:
        rivals += plan.family[options[action]] == family
    for action in slot.legal:
        option = options[action]
        counts, last_game = notes.counts[option], notes.last_game[option][seat]
        counts[BY_CHANCE] += ONE_PICK // rivals if plan.family[option] == family else 0
        for kind in range(2 if option == chosen else 1):
            counts[OFFERED + kind] += 1
            counts[GAMES_OFFERED + kind] += last_game[kind] != slot.row + 1
            last_game[kind] = slot.row + 1


def payoff(plan: ForkPlan, state: Any, seat: int) -> int:
    if not plan.whole_win:
        return int(state.score[seat])
    winners = state.ledger.winners
    return plan.whole_win // count_bits(winners) if winners >> seat & 1 else 0


def no_card_behind(menus: Menus, slot: Any, action: int) -> int:
    return NONE


def forking_function(
    layout: StateLayout, actions: int, notes_type: Any, has_menus: bool
) -> Callable[[Any], int]:
    slot_type, resample = layout.slot, layout.rules.resample or nothing_hidden
    card_behind = card_behind_function(slot_type, resample) if has_menus else no_card_behind
    options_type = make_record("Options", Record, [Field("of", "i", shape=(actions,))])

    def best_other(plan: ForkPlan, slot: Any, options: Any, subject: int) -> int:
        """The action that the policy takes if it may not have this subject; NONE if none."""
        fork: Any = local(slot_type)
        copy_slot(fork, slot)
        for action in slot.legal:
            if plan.subject[options[action]] == subject:
                fork.legal.discard(action)
        if len(fork.legal) < 2:
            return fork.legal[0] if len(fork.legal) else NONE
        other = ask_base(plan, fork)
        return other if other in fork.legal else NONE

    def play_out(plan: ForkPlan, notes: Any, slot: Any, action: int) -> int:
        fork: Any = local(slot_type)
        copy_slot(fork, slot)
        fork.state.ledger.log = None
        fork.action, fork.status = action, ANSWERED
        status = call(plan.advance, fork)
        copy_record(notes.memory, notes.real_memory)
        return payoff(plan, fork.state, slot.state.seat) if status == OVER else 0

    def fork_at(
        plan: ForkPlan, notes: Any, slot: Any, options: Any, action: int, chosen: int
    ) -> None:
        subject, other = plan.subject[options[action]], chosen
        copy_record(notes.real_memory, notes.memory)
        if plan.subject[options[chosen]] == subject:
            other = best_other(plan, slot, options, subject)
            copy_record(notes.memory, notes.real_memory)
        if other == NONE:
            return
        fork, notes.is_in_a_fork = notes.forks[notes.fork_count], True
        fork.row, fork.seat = slot.row, slot.state.seat
        fork.option, fork.other = options[action], options[other]
        fork.with_it = REAL_GAME if action == chosen else play_out(plan, notes, slot, action)
        fork.without = REAL_GAME if other == chosen else play_out(plan, notes, slot, other)
        notes.fork_count, notes.is_in_a_fork = notes.fork_count + 1, False

    def decide(slot: Any) -> int:
        plan, notes = reinterpret(slot.parameters, ForkPlan), reinterpret(slot.memory, notes_type)
        chosen = ask_base(plan, slot)
        if notes.is_in_a_fork or chosen not in slot.legal:
            return chosen
        table: Any = local(options_type)
        options, rng = table.of, local(Rng)
        for action in slot.legal:
            option = slot.state.decision * actions + action
            card = card_behind(plan.menus, slot, action) if plan.is_menu[option] else NONE
            options[action] = option if card == NONE else card
        count_offers(plan, notes, slot, options, options[chosen])
        rng.position = mix64(mix64(slot.state.ledger.policy_position) + 1)
        for action in slot.legal:
            chance = plan.chances[2 * options[action] + (action == chosen)]
            if rng.random() < chance and notes.fork_count < MAX_FORKS:
                fork_at(plan, notes, slot, options, action, chosen)
        return chosen

    return decide
