"""What stored runs and saved positions keep of a game, and how they find it again."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.engine import catalog
from gameworks.engine.expansion.rules import expand_rules
from gameworks.engine.game import Game, name_as_typed, rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint, tables_fingerprint
from gameworks.engine.user_code.fingerprint import Fingerprint
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules

BUILT_IN = Fingerprint("built in")


def fingerprints_of(game: Game) -> tuple[Fingerprint, Fingerprint]:
    """The fingerprints of the rules, and of the tables that they prepare."""
    if isinstance(catalog.portable(rules_of(game)), str):
        return BUILT_IN, BUILT_IN
    return rules_fingerprint(rules_of(game)), tables_fingerprint(game)


def surely_differ(old: Fingerprint | None, new: Fingerprint | None) -> bool:
    """False where only replaying the stored games can tell."""
    return hashes_differ(old, new) and not may_differ_in_floats(old, new)


def may_differ_in_floats(old: Fingerprint | None, new: Fingerprint | None) -> bool:
    """Whether floats may be the only difference. Older formats do not say if there were any."""
    if old is None or new is None or old.hash == new.hash or not new.without_floats:
        return False
    return old.without_floats in ("", new.without_floats)


def hashes_differ(old: Fingerprint | None, new: Fingerprint | None) -> bool:
    if old is None or new is None or old.unread or new.unread or old.pickled or new.pickled:
        return False
    return old.python == new.python and old.hash != new.hash


def plain_settings(settings: Any) -> dict[str, Any]:
    values: dict[str, Any] = to_jsonable_python(settings.flat(), fallback=repr)
    return values


def rules_from(given: Any) -> tuple[Rules, str]:
    """The rules of a game, a name or a file, and what to type for them."""
    if isinstance(given, Game):
        return rules_of(given), name_as_typed(given)
    if isinstance(given, Rules):
        return given, given.name
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"A game is a name, the path of a .py file or Rules, not {given!r}.")
    return catalog.find(os.fspath(given)), os.fspath(given)


def game_from(rules: Rules, players: int, settings: dict[str, Any], source: str) -> Game:
    defaults = plain_settings(expand_rules(rules).settings.read({}))
    changed = {key: value for key, value in settings.items() if defaults.get(key) != value}
    return Game(rules, players, changed, source)


def paths_to(file: str, folder: Path) -> Iterator[str]:
    """The file's path relative to the folder, and its absolute path."""
    path = Path(file).absolute()
    with suppress(ValueError):  # on Windows, there is no relative path between two drives
        yield Path(os.path.relpath(path, folder.resolve())).as_posix()
    yield str(path)


def as_data(stored: Any) -> dict[str, Any]:
    """A dataclass as a dict. An empty `without_floats` is left out: older formats lack the key."""
    return asdict(
        stored,
        dict_factory=lambda items: {k: v for k, v in items if v or k != "without_floats"},
    )


def covers_floats(fingerprints: Iterable[Fingerprint | None]) -> bool:
    return any(each and each.without_floats for each in fingerprints)


def digest(content: Any) -> str:
    """A checksum of the data and not of its text, so a change of line ends does no harm."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
