"""A `.position` file: JSON that holds a state by the names of its fields."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from gameworks.engine.game import Game, blank_state_of, rules_of, source_of
from gameworks.engine.start import Start, write_state_values
from gameworks.engine.user_code.fingerprint import Fingerprint
from gameworks.engine.user_code.trust import CodeOrigin
from gameworks.files.errors import InputError
from gameworks.files.paths import PathName, user_path
from gameworks.files.text import read_text
from gameworks.runs.game_spec import (
    as_data,
    covers_floats,
    digest,
    fingerprints_of,
    game_from,
    hashes_differ,
    paths_to,
    plain_settings,
    rules_from,
)

FORMAT_VERSION = 2
"""The newest. It adds `without_floats`, and a position that lacks that is written as version 1."""
MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class PositionFile:
    game: str
    sources: list[str]
    """The game's name, or its file's path: relative to the position's folder, and absolute."""
    rules_version: int
    rules: Fingerprint
    tables: Fingerprint
    players: int
    settings: dict[str, Any]
    start: Start


def as_json(game: Game, start: Start, folder: Path) -> str:
    source = source_of(game) or ""
    sources = [source] if source else []
    if _is_file(source):
        sources = list(paths_to(source, folder))
    version, settings = rules_of(game).version, plain_settings(game.settings)
    saved = PositionFile(
        game.name, sources, version, *fingerprints_of(game), game.players, settings, start
    )
    format_version = 2 if covers_floats([saved.rules, saved.tables]) else 1
    content = {"format_version": format_version} | as_data(saved)
    return json.dumps(content | {"checksum": digest(content)}) + "\n"


def read_position(path: PathName, given: Any) -> tuple[Game, Start]:
    saved = _read_file(path)
    if given is None and not saved.sources:
        raise InputError(
            f"The game of {path}, {saved.game}, was defined in a program or notebook. "
            "Hand it over with gw.position(file, game=...)."
        )
    rules, source = rules_from(_find_source(path, saved.sources) if given is None else given)
    if rules.name != saved.game:
        raise InputError(
            f"{path} is a position of {saved.game}, not of {rules.name}. Open it with its own game."
        )
    changed = InputError(
        f"The rules of {saved.game} have changed since {path} was saved, so its state may mean "
        "something else now. Undo the edit, or take the position from a new run."
    )
    try:
        game = game_from(rules, saved.players, saved.settings, source)
        write_state_values(blank_state_of(game), saved.start.state)
    except (InputError, LookupError):
        raise changed from None
    pairs = zip((saved.rules, saved.tables), fingerprints_of(game), strict=True)
    if rules.version != saved.rules_version or not all(
        _still_matches(saved, *pair) for pair in pairs
    ):
        raise changed
    return game, saved.start


def _still_matches(saved: PositionFile, old: Fingerprint, new: Fingerprint) -> bool:
    """A change in floats alone does no harm, unless the position is reached by replaying."""
    only_floats = bool(old.without_floats) and old.without_floats == new.without_floats
    return not hashes_differ(old, new) or (only_floats and saved.start.key is None)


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


def _find_source(path: PathName, sources: list[str]) -> str:
    if not _is_file(sources[0]):
        return sources[0]
    paths = [os.path.normpath(user_path(path).parent / source) for source in sources]
    if found := next(filter(os.path.isfile, paths), None):
        CodeOrigin.of_file(path).permit(found)
        return found
    raise InputError(
        f"The game of {path} was in {paths[0]}, which is gone. Put it back, or open the position "
        "with gw.position(file, game=...)."
    )


def _is_file(source: str) -> bool:
    return source.lower().endswith(".py")
