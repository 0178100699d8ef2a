"""`gw.playtest`: one game that people played."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gameworks.engine.game import Game
from gameworks.engine.match import Match
from gameworks.engine.replay import Replay, replay
from gameworks.engine.stepped_game import SteppedGame
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName
from gameworks.files.terminal import for_terminal
from gameworks.runs.arguments import checked_int
from gameworks.runs.playtests.entries import Move
from gameworks.runs.playtests.log import Flag, PlaytestLog, picks_of
from gameworks.runs.playtests.replaying import game_of, match_of_log, repeat
from gameworks.runs.positions.position import Position, position_of

if TYPE_CHECKING:
    import pandas as pd


class Playtest:
    """Print it to read the game. Only `replay` and `position` need the rules."""

    path: Path
    seed: int
    names: list[str]
    """One for each seat."""

    def __init__(self, log: PlaytestLog, game: Any = None) -> None:
        self._log, self._given = log, game
        self.path, self.seed, self.names = log.path, log.header.seed, log.names

    @property
    def story(self) -> list[str]:
        """The game as it was told when it was played, secrets included."""
        return [line for move in self._log.moves for line in move.story]

    @property
    def picks(self) -> "pd.DataFrame":
        """A row for each choice, by people and bots, numbered from 1. Undone ones are left out."""
        import pandas as pd

        rows = [
            (
                *(pick.turn, pick.seat, pick.options is not None, pick.decision, pick.action),
                *(pick.option_count, move.seconds if place == 0 else None),
            )
            for move in self._log.moves
            for place, pick in enumerate(move.picks)
        ]
        columns = ["turn", "seat", "by_person", "decision", "action", "options", "seconds"]
        index = pd.RangeIndex(1, len(rows) + 1, name="pick")
        return pd.DataFrame(rows, index, columns).astype({"seconds": float})

    @property
    def notes(self) -> "pd.DataFrame":
        """A row for each "this felt wrong", numbered from 1."""
        import pandas as pd

        rows = [(each.moves[-1].turn, each.note.seat, each.note.text) for each in self._log.flags]
        index = pd.RangeIndex(1, len(rows) + 1, name="note")
        return pd.DataFrame(rows, index, ["turn", "seat", "text"])

    def replay(self) -> Replay:
        """Play the game again from its picks, and check it against the log."""
        return replay(self._match, 0)

    def position(self, pick: Any = None, *, note: Any = None) -> Position:
        """The game just before this pick, or at the moment of this note."""
        if (pick is None) == (note is None):
            raise InputError("Say which moment to open: give a pick's number, or a note's.")
        moves: Sequence[Move] = self._log.moves
        if note is not None:
            if not self._log.flags:
                raise InputError(f"{self.path} has no notes. Give the number of a pick.")
            moves = self._log.flags[checked_int("note", note, 1, len(self._log.flags)) - 1].moves
        last = len(picks_of(moves))
        if moves and not moves[-1].is_last:
            last += 1  # the question that was still open
        if not last:
            raise InputError(f"{self.path} has no decision, so there is no position to open.")
        wanted = last if pick is None else checked_int("pick", pick, 1, last)
        stepped = SteppedGame(self._game, self.seed)
        for number, _ in enumerate(repeat(stepped, moves, self.path), 1):
            if number == wanted:
                break
        return position_of(self._game, stepped.state, self.path.name)

    @cached_property
    def _game(self) -> Game:
        return game_of(self._log, self._given)

    @cached_property
    def _match(self) -> Match:
        return match_of_log(self._log, self._game)

    def __str__(self) -> str:
        log, header = self._log, self._log.header
        seats = "; ".join(f"Seat {seat}: {name}" for seat, name in enumerate(self.names))
        lines = [f"{header.game.game}, played on {header.time:%Y-%m-%d} with seed {self.seed}"]
        lines += [seats, ""]
        flags, picks = dict(enumerate(log.flags, 1)), 0
        for move in log.moves:
            if move.seat is not None:
                took = "" if move.seconds is None else f", after {move.seconds:.0f} s"
                lines.append(f"  [Pick {picks + 1}: {self.names[move.seat]}{took}]")
            picks += len(move.picks)
            lines += move.story
            for number in [n for n, flag in flags.items() if flag.moves[-1] is move]:
                lines.append(f"  [{self._note_text(number, flags.pop(number))}]")
        last = log.moves[-1] if log.moves else None
        ending = last and (last.result.ending if last.result else last.fault)
        lines += ["", ending or "The game was not finished."]
        for number, flag in flags.items():
            lines.append(f"In turn {flag.moves[-1].turn}, undone: {self._note_text(number, flag)}")
        return for_terminal("\n".join(lines))

    __repr__ = __str__

    def _note_text(self, number: int, flag: Flag) -> str:
        text = flag.note.text or "This felt wrong."
        return f"Note {number}, by {self.names[flag.note.seat]}: {text}"


def playtest(path: PathName, game: Any = None) -> Playtest:
    """The game in a `.playtest` file, which `gameworks serve` wrote.

    `game` replaces the game that the file names, if that has moved.
    """
    return Playtest(PlaytestLog.read(path), game)
