"""A game, its policies and a seed. Together they determine how games 0, 1, 2... are played."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gameworks.compiler.entry_points import compiling_is_on
from gameworks.engine.draws import Uncertainty
from gameworks.engine.driver import RESUMED
from gameworks.engine.game import (
    Game,
    aim_of,
    is_played_for_turns,
    layout_of,
    low_score_leads,
    rules_of,
    start_of,
    teams_of,
)
from gameworks.engine.game_slots import GameSlots, StopSignal
from gameworks.engine.interval_options import DEFAULT_OPTIONS, IntervalOptions
from gameworks.engine.queries import MAX_QUERIES
from gameworks.engine.rows import Columns, Rows, Scoring
from gameworks.engine.seating import Lineup, SeatedPolicy, Seatings, with_queues
from gameworks.engine.specialised_loop import SpecialisedLoop
from gameworks.engine.user_code.fingerprint import Fingerprint
from gameworks.files.errors import InputError, PlayError
from gameworks.kit.records import dtype_of, size_of
from gameworks.kit.state import ENDED, TURN, Log, LogEntry, State

Games = range | Sequence[int] | NDArray[np.int64]

SLOTS_FOR_PYTHON = 2048
MAX_LOG_BYTES = 1 << 30
DETAILED_LOG_BYTES = 1 << 27
MAX_EXPECTED_LOG_ENTRIES = 5000  # entries of a game's log; a longer game is played twice
# Keeps a row's cells out of one another's cache sets when a chunk is a power of two long.
ROW_PADDING = 48


class PolicyProtocol(Protocol):
    """What the engine needs of a policy."""

    @property
    def name(self) -> str: ...

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        """A seated policy for each kind of decision."""

    def _fingerprint(self, game: Game) -> Fingerprint:
        """Covers all that decides its actions, apart from Gameworks' own code."""

    def _assumed_policies(self) -> set[str]:
        """The names of its parts whose parameters are assumptions."""

    def _uncertainties(self) -> list[Uncertainty]:
        """The uncertainty in the parameters of its parts."""


@dataclass(frozen=True)
class LoggedGames:
    """Games with everything that happened in them."""

    rows: Rows
    entries: NDArray[np.void]
    """The log, game by game. `row` is an index into `rows`."""
    snapshots: NDArray[np.uint8]
    """The state before each turn and at each game's end: all of it, or only its base fields."""


class Match:
    def __init__(
        self,
        game: Game,
        policies: Sequence[PolicyProtocol],
        seed: int,
        compiled: bool = True,
        options: IntervalOptions = DEFAULT_OPTIONS,
    ) -> None:
        self.game, self.policies, self.seed = game, tuple(policies), seed
        self.options, self.draws = options, options.draws_for(self.policies)
        if self.draws.from_prior:
            _require_uncertain_parameters(game)
        self.drawn = self.draws.among(self.policies)
        self.compiled = compiled and compiling_is_on()
        layout = layout_of(game)
        traits = {name: field.labels for name, field in layout.traits.items()}
        counters = tuple(layout.counters(game.players))
        unit = "turns" if is_played_for_turns(game) else layout.rules.score_name
        scoring = Scoring(low_score_leads(game), unit) if aim_of(game) == "score" else None
        per_seat, count = layout.per_seat_counters, self.draws.count if self.drawn else 0
        self.columns = Columns(
            game.players, counters, traits, scoring, per_seat, count, teams=teams_of(game)
        )
        self._lineup: Lineup | None = None
        self._queued: Seatings | None = None
        self._specialised: SpecialisedLoop | None = None
        self._seating_lock, self._is_refreshed = threading.Lock(), False
        self._entries_per_game = 600

    @classmethod
    def several(
        cls,
        game: Game,
        tables: Sequence[Sequence[PolicyProtocol]],
        seed: int,
        options: IntervalOptions,
    ) -> list["Match"]:
        """Several matches of one game. Its rules are checked for changes only once."""
        matches = [cls(game, policies, seed, options=options) for policies in tables]
        if matches:
            layout_of(game).refresh()
        for match in matches:
            match._is_refreshed = True
        return matches

    def __reduce__(self) -> Any:
        return Match, (self.game, self.policies, self.seed, self.compiled, self.options)

    def variant(
        self,
        game: Game | None = None,
        policies: Sequence[PolicyProtocol] | None = None,
        seed: int | None = None,
    ) -> "Match":
        """A match like this one, but with another game, other policies or another seed."""
        return Match(
            self.game if game is None else game,
            self.policies if policies is None else policies,
            self.seed if seed is None else seed,
            self.compiled,
            self.options,
        )

    def at(self, position: Game, seed: int) -> "Match":
        """The same seated policies, at a position of the same game."""
        self.lineup  # noqa: B018
        moved = object.__new__(Match)
        vars(moved).update(vars(self), game=position, seed=seed)
        return moved

    def one_at_a_time(self) -> "Match":
        """The same match, without playing games side by side for a policy that takes batches."""
        twin = self.at(self.game, self.seed)
        twin._queued = None
        return twin

    @property
    def lineup(self) -> Lineup:
        """The seated policies. The first call compiles what is not in the cache."""
        with self._seating_lock:
            if self._lineup is None:
                layout = layout_of(self.game)
                if not self._is_refreshed:
                    layout.refresh()
                self._advance = layout.advance(self.compiled)
                distinct = {id(policy): policy for policy in self.policies}
                seated = {key: p._seat(self.game, self.compiled) for key, p in distinct.items()}
                players = [player for seat in seated.values() for player in seat]
                if self.compiled and all(player.self_contained for player in players):
                    self._specialised = layout.specialised_loop(
                        [player.entry for player in players]
                    )
                if start_of(self.game):
                    layout.resume(self.compiled)
                lineup = [seated[id(policy)] for policy in self.policies]
                self._seatings = Seatings(lineup, self.draws)
                is_native = self.compiled and not self._seatings.in_python
                queued = with_queues(lineup) if is_native else None
                self._queued = Seatings(queued, self.draws) if queued else None
                self._lineup = lineup
            return self._lineup

    @property
    def needs_python(self) -> bool:
        """Whether play holds the GIL, so that a second thread would not help."""
        return not self.compiled or any(p.function for seat in self.lineup for p in seat)

    def play(
        self,
        games: Games,
        skipped_firings: NDArray[np.int64] | None = None,
        stop: StopSignal | None = None,
        log: Log | None = None,
    ) -> Rows:
        """Play the games with these indices. Each may skip its nth firing, counted from 1."""
        slots = self.new_slots(len(games), stop, log)
        if skipped_firings is not None:
            slots.job.skipped_firings = np.ascontiguousarray(skipped_firings, np.int64)
        start = time.perf_counter()
        rows = self.play_on(slots, games)
        if self._specialised and log is None:
            self._specialised.add_time(time.perf_counter() - start)
        return rows

    def new_slots(
        self, games: int, stop: StopSignal | None = None, log: Log | None = None
    ) -> GameSlots:
        """Enough for so many games. A caller that plays few games at a time can keep them."""
        queued = self._queued if self.lineup and log is None else None
        in_python = self.compiled and self.needs_python
        count = min(games, SLOTS_FOR_PYTHON if in_python else MAX_QUERIES if queued else 1)
        slots, layout = self._slots(count, stop, log, queued), layout_of(self.game)
        offsets = np.array(list(layout.columns(self.game.players).values()), np.int64)
        slots.job.column_offsets = offsets + layout.slot._fields["state"].offset
        return slots

    def play_on(self, slots: GameSlots, games: Games) -> Rows:
        if isinstance(games, range):
            games = np.arange(games.start, games.stop, games.step)
        indices, job = np.ascontiguousarray(games, np.int64), slots.job
        values = np.empty((len(job.column_offsets), len(indices) + ROW_PADDING), np.int32)
        job.games, job.games_started = indices, 0
        job.rows, job.column_length = values, values.shape[1]
        try:
            slots.run()
        except PlayError as error:
            if self.compiled and error.__cause__ is None:
                # Compiled code has no traceback. The same game in plain Python fails with one.
                plain = Match(self.game, self.policies, self.seed, False, self.options)
                plain.play([error.game], stop=slots.stop)
            raise
        return Rows(self.columns, indices, values[:, : len(indices)])

    def _slots(
        self,
        count: int,
        stop: StopSignal | None,
        log: Log | None,
        queued: Seatings | None = None,
    ) -> GameSlots:
        self.lineup  # noqa: B018
        specialised = self._specialised.entry if self._specialised and log is None else None
        advance = specialised or self._advance
        slots = GameSlots(self.game, queued or self._seatings, self.seed, count, advance, stop, log)
        slots.job.has_queues = queued is not None
        return slots

    def paused(self, index: int, steps: Sequence[int]) -> Iterator[Any]:
        """One game's state after each of these numbers of actions, which must be rising."""
        slots = self._slots(1, None, None)
        slots.job.games = np.array([index], np.int64)
        slot = slots.slot(0)
        for slot.max_steps in steps:
            slots.run()
            slot.state.over, slot.state.ledger.outcome, slot.status = False, 0, RESUMED
            yield slot.state

    def play_logged(
        self,
        games: Games,
        whole_states: bool = False,
        stop: StopSignal | None = None,
        in_detail: bool = False,
    ) -> LoggedGames:
        """Play the games with a log.

        A detailed log of one game has a snapshot for each entry, unless the game is too long.
        """
        size = size_of(rules_of(self.game).state if whole_states or in_detail else State)
        entry_capacity = self._entries_per_game * len(games) + 50_000
        snapshot_capacity = 80 * len(games) + 100
        if in_detail:
            entry_capacity = snapshot_capacity = DETAILED_LOG_BYTES // size
        while True:
            entries = np.empty(entry_capacity, dtype_of(LogEntry))
            snapshots = np.empty((snapshot_capacity, size), np.uint8)
            log = Log()
            log.entries = entries
            log.snapshots, log.snapshot_room = snapshots, snapshot_capacity
            log.snapshot_size, log.in_detail = size, in_detail
            try:
                rows = self.play(games, stop=stop, log=log)
            except PlayError as error:
                error.entries = entries[: min(log.entry_count, entry_capacity)].tolist()
                raise
            if log.entry_count <= entry_capacity and log.snapshot_count <= snapshot_capacity:
                break
            if in_detail:
                return self.play_logged(games, whole_states=True, stop=stop)
            entry_capacity, snapshot_capacity = log.entry_count, log.snapshot_count
            self._entries_per_game = min(
                5 * entry_capacity // 4 // len(games), MAX_EXPECTED_LOG_ENTRIES
            )
            if entry_capacity * size_of(LogEntry) + snapshot_capacity * size > MAX_LOG_BYTES:
                raise InputError(
                    f"These games hold {entry_capacity:,} events, too many to list. "
                    "Ask for fewer games, or lower max_turns or max_steps."
                )
        entries, snapshots = entries[: log.entry_count], snapshots[: log.snapshot_count]
        if self.needs_python and len(games) > 1:  # several slots wrote at once
            snapshot_rows = entries["row"][np.isin(entries["event"], (TURN, ENDED))]
            snapshots = snapshots[np.argsort(snapshot_rows, kind="stable")]
            entries = entries[np.argsort(entries["row"], kind="stable")]
        return LoggedGames(rows, entries, snapshots)


def _require_uncertain_parameters(game: Game) -> None:
    kinds = (getattr(bot, "parameters", None) for bot in rules_of(game).bots.values())
    if not any(kind and kind()._uncertainty(()) for kind in kinds):
        raise InputError(
            f"No bot of {game.title} has uncertain parameters, so there is nothing to draw. "
            "Leave draws out; to try other values of a setting, sweep it."
        )
