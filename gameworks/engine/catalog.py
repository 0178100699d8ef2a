"""Finding games' rules: those built in, those that installed packages add, and users' files."""

import importlib
import os
import pkgutil
from importlib.metadata import entry_points
from types import ModuleType

from gameworks.compiler.ownership import PACKAGE
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.user_code.loading import describe_error, load_file
from gameworks.files.errors import InputError, unknown
from gameworks.kit.contract import Rules

ENTRY_POINTS = "gameworks.games"


def built_in() -> dict[str, str]:
    """Each built-in game's name, and the module that holds it."""
    modules = pkgutil.iter_modules([str(PACKAGE / "games")])
    return {
        module.name: f"gameworks.games.{module.name}{'.game' if module.ispkg else ''}"
        for module in modules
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
                raise InputError(
                    f"{entry.value} could not be loaded. {describe_error(error)}"
                ) from error
    own_file = [f"{source}.py"] if os.path.isfile(f"{source}.py") else []  # noqa: PTH113
    raise unknown("game", source, own_file + names())


def _rules_in(loaded: ModuleType | Rules, where: str) -> Rules:
    rules = getattr(loaded, "GAME", loaded)
    if not isinstance(rules, Rules):
        raise InputError(f"{where} holds no game. It needs `GAME = Rules(...)`.")
    return rules


def portable(rules: Rules) -> str | Rules:
    """What another process needs to find these rules: a built-in game's name, or else the rules."""
    rules = declared_rules(rules)
    return rules.name if rules.name in built_in() and find(rules.name) is rules else rules
