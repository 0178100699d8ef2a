"""The one loop that plays every game. Like the rules, it runs compiled or as plain Python.

A slot holds one game in play. With compiled policies, a single slot plays game after game. A policy
in Python, or one that answers in batches, makes its slot wait, so many slots are kept going at
once.
"""

from collections.abc import Callable
from typing import Any

from gameworks.engine.queries import BatchPolicy, QueryBatch
from gameworks.kit.annotations import MAX_SEATS, Array, Int32, Pointer, array
from gameworks.kit.primitives import (
    as_action,
    as_flags,
    call,
    copy_bytes,
    copy_public,
    copy_record,
    local,
    read_only,
    record_at_offset,
    reinterpret,
)
from gameworks.kit.records import Code, Record, size_of
from gameworks.kit.state import (
    DECIDED,
    ENDED,
    TRUNCATED,
    State,
    count_step,
    end,
    log_snapshot,
    seed_turn,
    tell,
)
from gameworks.kit.streams import Rng, derive_key, mix64

MAX_DECISIONS = 32

# What a slot is doing. From STUCK on, it has failed.
FREE, NEW, PLAYING, SEARCHING, WAITING, ANSWERED, RESUMED, OVER = range(8)
STUCK, ILLEGAL, NO_SUCH_SEAT = range(8, 11)


class Decider(Record):
    """Who takes one kind of decision for one seat."""

    entry: Pointer[Code]
    parameters: Pointer[Record]  # for a policy in Python, an Int64Ref with its number


class Seating(Record):
    deciders: Array[Array[Decider]] = array(MAX_SEATS, MAX_DECISIONS)


class BoolRef(Record):
    value: bool


class Int64Ref(Record):
    value: int


class Int32Ref(Record):
    value: Int32


class GameSlot(Record):
    """Each game adds `legal` and `state` to this."""

    status: int
    action: int
    game: int
    row: int
    key: int
    skipped_firing: int
    max_steps: int
    parameters: Pointer[Record]  # of the entry point that is being called
    is_fresh: int  # 1 until a policy has cleared `memory` for this game
    blank_state: Pointer[State]
    seating: Pointer[Seating]
    stop: Pointer[BoolRef]
    workspace: Pointer[Record]
    memory: Pointer[Record]
    # A decision that waits: for a policy in Python, or in the queue of a compiled one
    observation: Pointer[Record]
    flags: Pointer[Record]
    position: int
    python_policy: int
    queue: int


LEGAL_OFFSET = size_of(GameSlot)


def legal_of(slot: GameSlot) -> Record:
    """Its legal actions as a set of bits, for code that is compiled once for all games."""
    return record_at_offset(slot, LEGAL_OFFSET, Record)


class Job(Record):
    """Games to play on some slots, and where their rows go."""

    advance: Pointer[Code]
    seed_key: int
    stop: Pointer[BoolRef]
    slots: Pointer[GameSlot]  # the first of them. Their size depends on the game.
    slot_count: int
    slot_size: int
    current_slot: int
    has_queues: bool  # whether slots wait for compiled policies, and not for Python
    games: Pointer[Array[int]]
    skipped_firings: Pointer[Array[int]]
    games_started: int
    rows: Pointer[Array[Int32]]  # column after column
    column_length: int
    column_offsets: Pointer[Array[int]]  # where each column's value lies in a slot
    seatings: Pointer[Array[Seating]]  # one for each draw, if parameters are drawn
    # If the games start from a position: the entry point that sets it up, and its arguments
    resume: Pointer[Code]
    seen_by: Int64Ref
    first_action: int


def run_job(job: Job) -> int:
    """Play until each slot is done or waits for Python. Returns how many wait, or -1 on failure."""
    while True:
        waiting = run_slots(job)
        if waiting <= 0 or not job.has_queues or job.stop.value:
            return waiting
        for number in range(job.slot_count):
            if slot_at(job, number).status == WAITING:
                answer_queue(job, number)


def slot_at(job: Job, number: int) -> GameSlot:
    return record_at_offset(job.slots, number * job.slot_size, GameSlot)


def answer_queue(job: Job, first: int) -> None:
    """Answer this slot, and all later ones that wait for the same policy."""
    policy, batch = reinterpret(slot_at(job, first).parameters, BatchPolicy), local(QueryBatch)
    job.current_slot, batch.parameters = first, policy.parameters
    for number in range(first, job.slot_count):
        slot = slot_at(job, number)
        if slot.status == WAITING and slot.queue == policy.queue:
            query = batch.queries[batch.count]
            query.observation, query.slot, query.position = slot.observation, slot, slot.position
            batch.count += 1
    call(policy.answer, batch)
    answered = 0
    for number in range(first, job.slot_count):
        slot = slot_at(job, number)
        if slot.status == WAITING and slot.queue == policy.queue:
            slot.action, slot.status = batch.queries[answered].action, ANSWERED
            answered += 1


def run_slots(job: Job) -> int:
    """Run each slot until it waits or the games run out. Returns how many slots wait."""
    waiting = 0
    for number in range(job.slot_count):
        job.current_slot = number
        slot = slot_at(job, number)
        while not job.stop.value:
            if slot.status == FREE and job.games_started < len(job.games):
                assign_game(job, slot)
            if slot.status == NEW:
                slot.key = derive_key(job.seed_key, slot.game)
                if job.resume is not None:
                    slot.parameters, slot.action = job.seen_by, job.first_action
                    slot.status = call(job.resume, slot)
            if slot.status == NEW or slot.status == ANSWERED or slot.status == RESUMED:
                slot.status = call(job.advance, slot)
            if slot.status != OVER or not len(job.rows):
                break
            write_row(job, slot)
            slot.status = FREE
        if slot.status >= STUCK:
            return -1
        waiting += slot.status == WAITING
    return waiting


def assign_game(job: Job, slot: GameSlot) -> None:
    slot.row = job.games_started
    slot.game = job.games[slot.row]
    if len(job.skipped_firings):
        slot.skipped_firing = job.skipped_firings[slot.row]
    if len(job.seatings):
        slot.seating = job.seatings[slot.game % len(job.seatings)]
    slot.status = NEW
    job.games_started += 1


def write_row(job: Job, slot: GameSlot) -> None:
    rows, offsets, cell, step = job.rows, job.column_offsets, slot.row, job.column_length
    for column in range(len(offsets)):
        rows[cell] = record_at_offset(slot, offsets[column], Int32Ref).value
        cell += step


def _set_up_nothing(state: Any) -> None:
    pass


def advance_function(
    state_type: type[State],
    decisions: int,
    setup: Callable[[Any], None] | None,
    legal: Callable[[Any, Any], None],
    apply: Callable[[Any, int], None],
    decide: Callable[[Any], int] | None = None,
) -> Callable[[Any], int]:
    """With `decide`, that one policy takes every decision, and is compiled into the loop.

    With no `setup`, a game starts with `apply(state, 0)`. So all the rules of an `async def play`
    are called from one place, and are compiled into the loop once.
    """
    starts_in_apply, set_up = setup is None, setup or _set_up_nothing

    def by_pointer(entry: Code, slot: Any) -> int:
        return call(entry, slot)

    def directly(entry: Code, slot: Any) -> int:
        return decide(slot)  # type: ignore[misc]

    ask_policy = directly if decide else by_pointer

    def advance(slot: Any) -> int:
        """Play on until the game ends, fails or has to wait. Returns the slot's new status."""
        state, allowed, action = slot.state, slot.legal, slot.action
        ledger, read_only_state = state.ledger, read_only(state)
        seating = slot.seating
        answered, starting = slot.status == ANSWERED, starts_in_apply and slot.status == NEW
        if slot.status == NEW:
            begin_game(slot, reinterpret(slot.blank_state, state_type))
            set_up(state)
        slot.status = PLAYING
        while not state.over:
            if not (answered or starting):
                if ledger.steps >= slot.max_steps:
                    end(state, TRUNCATED)
                    break
                if not (0 <= state.seat < state.players and 0 <= state.decision < decisions):
                    return NO_SUCH_SEAT
                allowed.clear()
                legal(read_only_state, allowed)
                options = len(allowed)
                if options == 0:
                    return STUCK
                if options == 1:
                    action = allowed.first_from(0)
                else:
                    ledger.decisions += 1
                    decider = seating.deciders[state.seat][state.decision]
                    slot.parameters = decider.parameters
                    action = ask_policy(decider.entry, slot)
                    if slot.status == WAITING:
                        return WAITING
            if starting:
                action = 0
            elif action in allowed:
                tell(state, DECIDED, state.seat, state.decision, action, len(allowed))
                count_step(ledger)
            else:
                slot.action = action
                return ILLEGAL
            answered = starting = False
            apply(state, action)
        log_snapshot(state, ENDED)
        return OVER

    return advance


def begin_game(slot: Any, first_state: Any) -> None:
    slot.state._copy_from(first_state)
    slot.state.ledger.row, slot.state.ledger.skipped_firing = slot.row, slot.skipped_firing
    slot.is_fresh = 1
    seed_game(slot, slot.key)


def resume_function(
    state_type: type[State],
    legal: Callable[[Any, Any], None],
    resample: Callable[[Any, int, Rng], None],
) -> Callable[[Any], int]:
    def resume(slot: Any) -> int:
        """Set up a position, with new random numbers. A seat or an action below 0 means none."""
        seen_by, state, rng = reinterpret(slot.parameters, Int64Ref).value, slot.state, local(Rng)
        begin_game(slot, reinterpret(slot.blank_state, state_type))
        if seen_by >= 0:
            rng.position = mix64(state.ledger.policy_key)
            resample(state, seen_by, rng)
        if slot.action < 0:
            return RESUMED
        slot.legal.clear()
        legal(read_only(state), slot.legal)
        state.ledger.decisions += len(slot.legal) > 1
        return ANSWERED

    return resume


def replay_to_turn_function(
    state_type: type[State], setup: Callable[[Any], None]
) -> Callable[[Any], int]:
    def replay_to_turn(slot: Any) -> int:
        """A game without decisions cannot pause, so replay it, with new dice from a given turn."""
        first, ledger = reinterpret(slot.blank_state, state_type), slot.state.ledger
        begin_game(slot, first)
        ledger.later_key = ledger.key
        seed_game(slot, first.ledger.key)
        setup(slot.state)
        return RESUMED

    return replay_to_turn


def copy_slot(to: Any, source: Any) -> None:
    copy_record(reinterpret(to, GameSlot), reinterpret(source, GameSlot))
    copy_record(to.legal, source.legal)
    to.state._copy_from(source.state)


def seed_game(slot: Any, key: int) -> None:
    slot.state.ledger.key = key
    slot.state.ledger.policy_key = mix64(key)
    seed_turn(slot.state)


def observation_function(
    observe: Callable[[Any, int, Any], None],
) -> Callable[[Any, int, Any], None]:
    def fill_observation(state: Any, seat: int, observation: Any) -> None:
        """Fill a zeroed observation."""
        copy_public(observation, state)
        observation.seat = seat
        observe(read_only(state), seat, observation)

    return fill_observation


def decide_function(
    fill_observation: Callable[[Any, int, Any], None],
    observation_type: type[Record],
    actions: int,
    choose: Callable[..., int],
    parameters_type: type[Record] | None,
) -> Callable[[Any], int]:
    """A policy as the driver calls it. It gets copies, and never the state."""

    def without_parameters(observation: Any, legal: Any, rng: Rng, given: Record) -> int:
        return choose(observation, legal, rng)

    def with_parameters(observation: Any, legal: Any, rng: Rng, given: Record) -> int:
        parameters = read_only(reinterpret(given, parameters_type))  # type: ignore[arg-type]
        return choose(observation, legal, rng, parameters)

    ask_policy = with_parameters if parameters_type else without_parameters

    def decide(slot: Any) -> int:
        observation, rng = local(observation_type), local(Rng)
        fill_observation(slot.state, slot.state.seat, observation)
        rng.position = slot.state.ledger.policy_position
        legal = as_flags(slot.legal, actions)
        return as_action(ask_policy(read_only(observation), legal, rng, slot.parameters))

    return decide


def query_function(
    fill_observation: Callable[[Any, int, Any], None], observation_type: type[Record]
) -> Callable[[Any], int]:
    size = size_of(observation_type)

    def ask_batch_policy(slot: Any) -> int:
        policy, observation = reinterpret(slot.parameters, BatchPolicy), local(observation_type)
        fill_observation(slot.state, slot.state.seat, observation)
        position = slot.state.ledger.policy_position
        if policy.queue:
            copy_bytes(slot.observation, observation, size)
            slot.position, slot.queue, slot.status = position, policy.queue, WAITING
            return 0
        batch = local(QueryBatch)
        batch.parameters, batch.count, query = policy.parameters, 1, batch.queries[0]
        query.observation, query.slot, query.position = observation, slot, position
        call(policy.answer, batch)
        return query.action

    return ask_batch_policy


def python_handoff_function(
    fill_observation: Callable[[Any, int, Any], None], observation_type: type[Record], actions: int
) -> Callable[[Any], int]:
    size = size_of(observation_type)

    def python_handoff(slot: Any) -> int:
        """Write out the observation and the legal actions for a policy in Python, and wait."""
        observation = local(observation_type)
        fill_observation(slot.state, slot.state.seat, observation)
        copy_bytes(slot.observation, observation, size)
        copy_bytes(slot.flags, as_flags(slot.legal, actions), actions)
        slot.position = slot.state.ledger.policy_position
        slot.python_policy = reinterpret(slot.parameters, Int64Ref).value
        slot.status = WAITING
        return 0

    return python_handoff
