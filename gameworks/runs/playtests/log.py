"""Reading a `.playtest` file, and adding to one so that a crash loses nothing."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import BinaryIO

from pydantic import TypeAdapter

from gameworks.engine.game import Game, start_of
from gameworks.files.atomic import flush_to_drive, write_atomically
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName, user_path
from gameworks.files.text import read_text
from gameworks.runs.playtests.entries import (
    FORMAT_VERSION,
    SUFFIX,
    Data,
    Entry,
    Header,
    Move,
    Note,
    Pick,
    Rename,
    Seat,
    Undo,
)
from gameworks.runs.saved_game import SavedGame
from gameworks.version import __version__

MAX_BYTES = 100_000_000
ENTRY: TypeAdapter[Entry] = TypeAdapter(Entry)


@dataclass(frozen=True)
class Flag:
    """A note, with the moves that led to it. They may have been undone afterwards."""

    note: Note
    moves: tuple[Move, ...]


class PlaytestLog:
    def __init__(self, path: Path, header: Header) -> None:
        self.path, self.header = path, header
        self.label = path.name
        """What results call it."""
        self.names = [seat.name for seat in header.seats]
        self.moves: list[Move] = []
        """Those that stand."""
        self.flags: list[Flag] = []
        self.undos = 0

    @classmethod
    def create(cls, folder: Path, game: Game, seed: int, seats: list[Seat]) -> "PlaytestLog":
        """A new file, numbered after the game's others in the folder."""
        saved = SavedGame.of(game, folder)
        saved = replace(saved, sources=saved.sources[:1])  # an absolute path would name its owner
        header = Header(
            gameworks=__version__, game=saved, start=start_of(game), seed=seed, seats=seats
        )
        path = _new_file(folder, re.sub(r"[^\w-]+", "_", game.name).lstrip("-")[:100])
        write_atomically(path, _as_line(header), durable=True)
        return cls(path, header)

    @classmethod
    def read(cls, path: PathName) -> "PlaytestLog":
        lines = read_text(path, MAX_BYTES).split("\n")
        if _is_cut_short(lines[-1]):
            lines.pop()
        filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
        log = cls(user_path(path), _header(path, filled[0][1] if filled else ""))
        for number, line in filled[1:]:
            try:
                log._take(ENTRY.validate_json(line))
            except ValueError:
                raise InputError(
                    f"Line {number} of {path} is damaged or edited. Put back a copy, or delete "
                    "that line and all after it."
                ) from None
        return log

    @property
    def picks(self) -> list[Pick]:
        return picks_of(self.moves)

    @property
    def people(self) -> list[int]:
        return [number for number, seat in enumerate(self.header.seats) if seat.is_person]

    @property
    def is_over(self) -> bool:
        return bool(self.moves) and self.moves[-1].is_last

    def append(self, entry: Entry) -> None:
        """Returns once the drive holds the entry. After an OSError, the log is as it was."""
        with self.path.open("r+b", buffering=0) as file:
            size = _mend_last_line(file)
            try:
                line = _as_line(entry)
                while line:
                    line = line[file.write(line) :]
                flush_to_drive(file)
            except OSError:
                file.truncate(size)
                raise
        self._take(entry)

    def _take(self, entry: Entry) -> None:
        players = len(self.names)
        if entry.seat is not None and entry.seat >= players:
            raise ValueError("no such seat")
        match entry:
            case Move():
                if self.is_over or (entry.seat is None) == bool(self.moves):
                    raise ValueError("a move out of order")
                if any(pick.seat >= players for pick in entry.picks):
                    raise ValueError("no such seat")
                if entry.seat is not None and not (entry.picks and entry.picks[0].options):
                    raise ValueError("a move with no pick")
                self.moves.append(entry)
            case Undo():
                del self.moves[entry.moves_kept :]
                self.undos += 1
            case Note():
                if not self.moves:
                    raise ValueError("a note before the deal")
                self.flags.append(Flag(entry, tuple(self.moves)))
            case Rename():
                self.names[entry.seat] = entry.name


def picks_of(moves: Sequence[Move]) -> list[Pick]:
    return [pick for move in moves for pick in move.picks]


def _new_file(folder: Path, stem: str) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    pattern = re.compile(rf"{re.escape(stem)}-(\d+){re.escape(SUFFIX)}")
    taken = [int(found[1]) for path in folder.iterdir() if (found := pattern.fullmatch(path.name))]
    number = max(taken, default=0)
    while True:
        number += 1
        with suppress(FileExistsError):  # another table took it just now
            (path := folder / f"{stem}-{number:03}{SUFFIX}").touch(exist_ok=False)
            return path


def _as_line(data: Data) -> bytes:
    """In ASCII, so that a line which is cut short still decodes."""
    return json.dumps(data.model_dump(mode="json", exclude_none=True)).encode() + b"\n"


def _is_cut_short(last_line: str | bytes) -> bool:
    """Whether the text after the last line end is what a crash left of an entry."""
    try:
        json.loads(last_line)
    except (ValueError, RecursionError):
        return True
    return False


def _mend_last_line(file: BinaryIO) -> int:
    """Makes the file end with a whole line, goes there, and returns its size."""
    file.seek(-1, os.SEEK_END)
    if file.read(1) != b"\n":
        file.seek(0)
        whole, line_end, last_line = file.read().rpartition(b"\n")
        if _is_cut_short(last_line):
            file.truncate(len(whole + line_end))
        else:
            file.write(b"\n")
    return file.seek(0, os.SEEK_END)


def _header(path: PathName, line: str) -> Header:
    try:
        if (version := json.loads(line)["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this Gameworks reads playtests up to "
                f"{FORMAT_VERSION}. Upgrade Gameworks."
            )
        header = Header.model_validate_json(line)
        if len(header.seats) == header.game.players:
            return header
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        pass
    raise InputError(
        f"{path} is no playtest, or its first line is damaged. `gameworks serve` writes them."
    )
