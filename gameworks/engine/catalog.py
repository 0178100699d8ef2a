"""Finding games: those built in, those that installed packages add, and users' files."""

import importlib
import os
import pkgutil
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import entry_points
from types import ModuleType
from typing import Any

from gameworks.engine.game import Game
from gameworks.engine.outside import warn_of_unseeded_rules
from gameworks.engine.ownership import PACKAGE
from gameworks.engine.user_code import describe, load_file
from gameworks.kit.contract import Rules
from gameworks.kit.errors import InputError, unknown

ENTRY_POINTS = "gameworks.games"


def game(
    name: "str | os.PathLike[str] | Rules",
    players: int | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Game:
    """A game by its name, from a `.py` file, or from its `Rules`, ready to be played.

    `settings` maps dotted names, as `gameworks list GAME` shows them, to values.
    """
    if not isinstance(name, str | os.PathLike | Rules):
        raise InputError(f"A game is a name, the path of a .py file or Rules, not {name!r}.")
    source = name.name if isinstance(name, Rules) else os.fspath(name)
    rules = name if isinstance(name, Rules) else find(source)
    warn_of_unseeded_rules(rules)
    return Game(rules, players, settings or {}, source)


def as_game(given: Any) -> Game:
    return given if isinstance(given, Game) else game(given)


def built_in() -> dict[str, str]:
    """Each built-in game's name, and the module that holds it."""
    found = pkgutil.iter_modules([str(PACKAGE / "games")])
    return {
        module.name: f"gameworks.games.{module.name}{'.game' if module.ispkg else ''}"
        for module in found
    }


def names() -> list[str]:
    return sorted({*built_in(), *entry_points(group=ENTRY_POINTS).names})


def find(source: str) -> Rules:
    if source.lower().endswith(".py"):
        return _rules_in(load_file(source), source)
    name = source.strip().lower().replace("-", "_")
    if name in built_in():
        return _rules_in(importlib.import_module(built_in()[name]), name)
    for entry in entry_points(group=ENTRY_POINTS):
        if entry.name.lower().replace("-", "_") == name:
            try:
                return _rules_in(entry.load(), entry.value)
            except Exception as error:
                raise InputError(f"{entry.value} could not be loaded. {describe(error)}") from error
    own_file = [f"{source}.py"] if os.path.isfile(f"{source}.py") else []  # noqa: PTH113
    raise unknown("game", source, own_file + names())


def _rules_in(found: ModuleType | Rules, where: str) -> Rules:
    rules = getattr(found, "GAME", found)
    if not isinstance(rules, Rules):
        raise InputError(f"{where} holds no game. It needs `GAME = Rules(...)`.")
    return rules


def source_of(game: Game) -> str | None:
    """The name or file by which a game can be found again; None if it lives only in a program."""
    if game._source.lower().endswith(".py"):
        return game._source
    with suppress(InputError):
        if find(game._source) is game._rules:
            return game._source
    return None


def portable(rules: Rules) -> str | Rules:
    """What another process needs to find these rules: a built-in game goes by name."""
    return rules.name if rules.name in built_in() and find(rules.name) is rules else rules


def rebuild(rules: str | Rules, *rest: Any) -> Game:
    return Game(find(rules) if isinstance(rules, str) else rules, *rest)
