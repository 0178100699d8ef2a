"""Finding a game's logs in a folder."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gameworks.engine.game import Game
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName, user_path
from gameworks.runs.playtests.entries import SUFFIX, Move
from gameworks.runs.playtests.log import PlaytestLog


class Answer(NamedTuple):
    log: PlaytestLog
    pick: int
    """The number of its first pick, counted from 1."""
    move: Move


def read_playtests(source: PathName, game: Game) -> list[PlaytestLog]:
    """The logs of this game in which somebody moved or left a note. A copy counts once."""
    logs: dict[object, PlaytestLog] = {}
    others = set()
    for file in _files_in(source):
        log = PlaytestLog.read(file)
        if file != user_path(source):
            log.label = file.relative_to(user_path(source)).as_posix()
        if log.header.game.game != game.name:
            others.add(log.header.game.game)
        elif log.moves[1:] or log.flags:
            key = log.header.time, log.header.seed
            logs[key] = max(logs.get(key, log), log, key=lambda each: each.path.stat().st_size)
    if not logs:
        found = f" It has games of {', '.join(sorted(others))}." if others else ""
        raise InputError(
            f"{source} holds no game of {game.name} in which somebody has moved.{found} "
            "Play one with `gameworks serve`."
        )
    return list(logs.values())


def answers_in(log: PlaytestLog) -> Iterator[Answer]:
    picks = 0
    for move in log.moves:
        if move.seat is not None:
            yield Answer(log, picks + 1, move)
        picks += len(move.picks)


def _files_in(source: PathName) -> list[Path]:
    path = user_path(source)
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise InputError(f"There is no folder {source}. Give the one that `gameworks serve` named.")
    # A Mac leaves hidden companions, ._NAME, in archives. A crash can leave a log that is empty.
    found = (each for each in path.rglob("[!.]*") if each.suffix.lower() == SUFFIX)
    found = (each for each in found if each.is_file() and each.stat().st_size)
    return sorted(found, key=lambda each: (len(each.parts), each))
