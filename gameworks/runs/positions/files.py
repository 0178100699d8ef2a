"""A `.position` file: JSON that holds a state by the names of its fields."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from gameworks.engine.game import Game, blank_state_of
from gameworks.engine.start import Start, write_state_values
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName
from gameworks.files.text import read_text
from gameworks.runs.game_spec import as_data, covers_floats, digest
from gameworks.runs.saved_game import SavedGame

FORMAT_VERSION = 2
"""The newest. It adds `without_floats`, and a position that lacks that is written as version 1."""
MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class PositionFile(SavedGame):
    start: Start


def as_json(game: Game, start: Start, folder: Path) -> str:
    saved = PositionFile(**vars(SavedGame.of(game, folder)), start=start)
    format_version = 2 if covers_floats([saved.rules, saved.tables]) else 1
    content = {"format_version": format_version} | as_data(saved)
    return json.dumps(content | {"checksum": digest(content)}) + "\n"


def read_position(path: PathName, given: Any) -> tuple[Game, Start]:
    saved = _read_file(path)
    changed = InputError(
        f"The rules of {saved.game} have changed since {path} was saved, so its state may mean "
        "something else now. Undo the edit, or take the position from a new run."
    )
    # A change in floats alone does no harm, unless the position is reached by replaying.
    game = saved.open(path, "position", given, floats_may_differ=saved.start.key is None)
    if game is None:
        raise changed
    try:
        write_state_values(blank_state_of(game), saved.start.state)
    except (InputError, LookupError):
        raise changed from None
    return game, saved.start


def _read_file(path: PathName) -> PositionFile:
    text = read_text(path, MAX_BYTES)
    try:
        content = json.loads(text)
        if (version := content["format_version"]) > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {version}, and this Gameworks reads positions up to "
                f"{FORMAT_VERSION}. Upgrade Gameworks."
            )
        if content.pop("checksum") != digest(content):
            raise ValueError("wrong checksum")
        return TypeAdapter(PositionFile).validate_python(content)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path} is no position, or is damaged or edited. Put back a copy. To change one, "
            "use gw.scenario(position).set(...), and save gw.position of that."
        ) from None
