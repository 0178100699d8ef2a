"""A stretch of a game: the entries of its log, and the state at each of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.game import Game, rules_of
from gameworks.engine.match import DETAILED_LOG_BYTES, LoggedGames
from gameworks.files.errors import InputError
from gameworks.kit.records import bytes_of, dtype_of, size_of
from gameworks.kit.state import ENDED, FIRED, TURN, Log, LogEntry

Entry = tuple[int, ...]
"""The fields of a `LogEntry`: row, turn, event, seat, a, b and c."""


class Moments:
    """Moment n is when entry n was written. The one after the last is the end of the stretch."""

    def __init__(
        self, game: Game, entries: NDArray[np.void], snapshots: NDArray[np.uint8], rows: Any
    ) -> None:
        """`rows` has the index of each moment's snapshot."""
        self.game, self.entries, self._snapshots, self._rows = game, entries, snapshots, rows
        self.is_detailed = len(snapshots) >= len(entries)

    @classmethod
    def of_game(cls, game: Game, logged: LoggedGames) -> "Moments":
        """If the log is not detailed, each moment has the state at the end of its turn."""
        entries = logged.entries[logged.entries["event"] != FIRED]
        has_snapshot = np.isin(entries["event"], (TURN, ENDED))
        if len(logged.snapshots) == len(entries):
            has_snapshot[:] = True
        rows: Any = np.cumsum(has_snapshot) - has_snapshot
        return cls(game, entries, logged.snapshots, np.append(rows, rows[-1]))

    def __len__(self) -> int:
        return len(self.entries)

    def entry(self, moment: int) -> Entry:
        found: Entry = self.entries[moment].item()
        return found

    def event(self, moment: int) -> int:
        """Past the last entry, ENDED."""
        return self.entry(moment)[2] if moment < len(self.entries) else ENDED

    def state(self, moment: int) -> Any:
        return rules_of(self.game).state(self._snapshots[self._rows[moment]].data)


class StoryLog:
    """The log of a game that people play. It is emptied after each move, and so stays small."""

    def __init__(self, game: Game) -> None:
        size = size_of(rules_of(game).state)
        room = DETAILED_LOG_BYTES // size
        self._game = game
        self._entries = np.empty(room, dtype_of(LogEntry))
        self._snapshots = np.empty((room, size), np.uint8)
        self.record = record = Log()
        record.entries, record.snapshots = self._entries, self._snapshots
        record.snapshot_room, record.snapshot_size, record.in_detail = room, size, True

    def take(self, state: Any) -> Moments:
        """All that has happened since the last call, up to `state`."""
        count = self.record.entry_count
        self.record.entry_count = self.record.snapshot_count = 0
        if count > len(self._entries):
            raise InputError(
                f"{count:,} things happened before the next question, too many to tell. "
                "Lower max_turns."
            )
        snapshots = np.vstack([self._snapshots[:count], np.frombuffer(bytes_of(state), np.uint8)])
        return Moments(self._game, self._entries[:count].copy(), snapshots, range(count + 1))
