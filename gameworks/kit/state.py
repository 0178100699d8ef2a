"""What every game's state and observation start from, and the steps that all rules share."""

from typing import TYPE_CHECKING, Annotated, Any

from gameworks.files.errors import InputError
from gameworks.kit.annotations import MAX_SEATS, Array, Hidden, Int32, PerSeat, Pointer, array
from gameworks.kit.bits import BitSet
from gameworks.kit.names import SEAT
from gameworks.kit.primitives import (
    can_log,
    copy_bytes,
    copy_record,
    record_at_offset,
    signed,
    unlikely,
    wrapping_add,
    wrapping_multiply,
)
from gameworks.kit.records import Record
from gameworks.kit.streams import Rng

OUTCOMES = ("win", "tie", "loss", "truncated")
WIN, TIE, LOSS, TRUNCATED = range(4)

# The engine's own events. A game's are numbered from 0.
TURN, DECIDED, FIRED, ENDED = -1, -2, -3, -4
PILES = -40  # only in a detailed log
NOT_TOLD = -(2**31)
"""Stands in the log for a number that `tell` was not given."""

# Large odd numbers, which set the streams of turns, and of a turn's decisions, far apart.
TURN_STRIDE = signed(0xD1B54A32D192ED03)
STEP_STRIDE = signed(0xABC98388FB8FAC03)


class LogEntry(Record):
    """One event in a log."""

    row: Int32
    turn: Int32
    event: Int32
    seat: Int32
    a: Int32
    b: Int32
    c: Int32


class Log(Record):
    """Where logged games write. The counts go on past the capacity, to tell how much is needed."""

    entries: Pointer[Array[LogEntry]]
    entry_count: int
    snapshots: Pointer[Record]
    snapshot_count: int
    snapshot_room: int
    snapshot_size: int
    in_detail: bool  # a snapshot with each entry, the moves of piles, and no firings


class Ledger(Record):
    """The engine's bookkeeping in a state."""

    key: int
    later_key: int  # for a replayed position: replaces `key` at `max_turns`; see begin_turn
    policy_key: int
    policy_position: int  # where the stream of the pending decision starts
    steps: int
    log: Pointer[Log]  # None unless the game is logged
    muted: BitSet
    row: Int32
    outcome: Int32
    winners: Int32  # a bit for each seat
    decisions: Int32
    firings: Int32
    skipped_firing: Int32
    max_turns: Int32
    later_turns: Int32
    batches: Int32  # how many batches of shuffled cards there have been
    low_score_leads: bool  # as the Rules say


class State(Record):
    """The whole of one game in play. A game adds its own fields in a subclass."""

    seat: Annotated[Int32, SEAT]
    decision: Int32
    turn: Int32
    players: Int32
    score: PerSeat[Int32] = array(MAX_SEATS)
    over: bool
    chance: Hidden[Rng]
    ledger: Hidden[Ledger]

    if TYPE_CHECKING:
        cards: Any  # the rows of the game's sheet, if it has one
        team: Array[int]  # each seat's, if the game has teams

    def _copy_from(self, source: Any) -> None:
        """A state with piles has a quicker way. This one must be a valid state, or all zeros."""
        copy_record(self, source)

    def _mutes(self, component: int) -> bool:
        return component in self.ledger.muted

    def _mute(self, component: int) -> None:
        self.ledger.muted.add(component)

    def _team_of(self, seat: int) -> int:
        """A bit for each seat of its team. In a game with no teams, each seat is one."""
        return 1 << seat

    def _team_score(self, seat: int) -> int:
        return self.score[seat]

    def _score_turns(self) -> None:
        """At a table whose aim is "turns", this puts them in the scores."""


class Observation(Record):
    """What one seat knows. A field with the name and type of an open one in the state is copied."""

    seat: Annotated[Int32, SEAT]
    decision: Int32
    turn: Int32
    players: Int32

    if not TYPE_CHECKING:

        def __getitem__(self, name):
            return getattr(self, name)


def begin_turn(state: State, seat: int) -> bool:
    """Start `seat`'s turn. False, and nothing starts, if the game is over or out of turns."""
    ledger = state.ledger
    if unlikely(not state.over and state.turn >= ledger.max_turns):
        if state.turn < ledger.later_turns:
            ledger.key, ledger.max_turns = ledger.later_key, ledger.later_turns
        else:
            end(state, TRUNCATED)
    if state.over:
        return False
    state.turn += 1
    state.seat = seat
    seed_turn(state)
    log_snapshot(state, TURN)
    return True


def seed_turn(state: State) -> None:
    # New streams for each turn: one extra draw does not shift every later roll.
    ledger, offset = state.ledger, wrapping_multiply(state.turn, TURN_STRIDE)
    state.chance.position = wrapping_add(ledger.key, offset)
    ledger.policy_position = wrapping_add(ledger.policy_key, offset)


def count_step(ledger: Ledger) -> None:
    """Each decision has a stream of its own, so a policy may draw as often as it likes."""
    ledger.steps += 1
    ledger.policy_position = wrapping_add(ledger.policy_position, STEP_STRIDE)


def next_seat(state: State, seat: int) -> int:
    """The seat after this one, round the table."""
    return seat + 1 if seat + 1 < state.players else 0


def ask(state: State, seat: int, decision: int) -> None:
    """Put the next decision to `seat`."""
    state.seat = seat
    state.decision = decision


def fires(state: State, component: int, seat: int) -> bool:
    """The gate that each component's effect must pass: `if fires(state, Card.BOMB, seat): ...`

    It is False for the one firing that card impact skips, and for a muted component.
    """
    ledger = state.ledger
    if state._mutes(component):
        return False
    ledger.firings += 1
    tell(state, FIRED, seat, component, ledger.firings, 0)
    return ledger.firings != ledger.skipped_firing


def win(state: State, seat: int, team: bool = False) -> None:
    """End the game with `seat` among its winners. Several winners tie, unless they are a team.

    If the Rules have `teams`, the seat's whole team wins.
    It changes nothing in a game that is already lost, or was cut off.
    """
    if unlikely(not 0 <= seat < state.players):
        raise InputError(
            "The winner is no seat at the table. Seats go from 0 to state.players - 1. For a "
            "game that nobody wins, call all_lose."
        )
    if state.over and not state.ledger.winners:
        return
    others = state.ledger.winners & ~state._team_of(seat)
    state.ledger.winners = others | state._team_of(seat)
    end(state, TIE if others and not team else WIN)


def best_score_wins(state: State, lowest: bool = False) -> None:
    """End the game. The seats or teams with the highest score, or the lowest, share the win.

    It changes nothing in a game that is already over.
    """
    if unlikely(lowest and not state.ledger.low_score_leads):
        raise InputError(
            "The lowest score wins here, but results would take the highest for the leader. "
            "Give the Rules low_score_leads=True."
        )
    if unlikely(state.ledger.low_score_leads and not lowest):
        raise InputError(
            "The highest score wins here, but the Rules say low_score_leads=True. Write "
            "best_score_wins(state, lowest=True), or take low_score_leads out."
        )
    if state.over:
        return
    best = state._team_score(0)
    for seat in range(state.players):
        score = state._team_score(seat)
        best = min(best, score) if lowest else max(best, score)
    for seat in range(state.players):
        if state._team_score(seat) == best:
            win(state, seat)


def all_lose(state: State) -> None:
    """End the game with no winner, even after a `win`. A game that was cut off stays so."""
    if state.ledger.outcome != TRUNCATED:
        state.ledger.winners = 0
        end(state, LOSS)


def end(state: State, outcome: int) -> None:
    state.over = True
    state.ledger.outcome = outcome
    if outcome == TRUNCATED:
        state._score_turns()


def tell(
    state: State, event: int, seat: int, a: int = NOT_TOLD, b: int = NOT_TOLD, c: int = NOT_TOLD
) -> None:
    """Note an event for replays. `a`, `b` and `c` fill the fields of its text, in order."""
    if can_log() and unlikely(state.ledger.log is not None):
        write_entry(state, event, seat, a, b, c)


def log_snapshot(state: State, event: int) -> None:
    """Note the start of a turn or the end of the game, with a copy of the state."""
    if can_log() and unlikely(state.ledger.log is not None):
        if not state.ledger.log.in_detail:
            write_snapshot(state)
        write_entry(state, event, state.seat, 0, 0, 0)


def write_entry(state: State, event: int, seat: int, a: int, b: int, c: int) -> None:
    log = state.ledger.log
    if log.in_detail:
        if event == FIRED:
            return
        write_snapshot(state)
    if log.entry_count < len(log.entries):
        entry = log.entries[log.entry_count]
        entry.row, entry.turn, entry.event, entry.seat = state.ledger.row, state.turn, event, seat
        entry.a, entry.b, entry.c = a, b, c
    log.entry_count += 1


def write_snapshot(state: State) -> None:
    log = state.ledger.log
    if log.snapshot_count < log.snapshot_room:
        snapshot = record_at_offset(log.snapshots, log.snapshot_count * log.snapshot_size, Record)
        copy_bytes(snapshot, state, log.snapshot_size)
    log.snapshot_count += 1
