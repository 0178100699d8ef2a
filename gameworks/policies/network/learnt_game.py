"""What a bot's file records of the game that it learnt, and how another game differs from that."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.engine.catalog import portable
from gameworks.engine.game import Game, rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint
from gameworks.policies.network.observation_entries import signature

MAX_NAMED = 3


def is_built_in_game(game: Game) -> bool:
    return isinstance(portable(rules_of(game)), str)


def settings_of(game: Game) -> dict[str, Any]:
    """With the cells of its sheets."""
    settings: dict[str, Any] = to_jsonable_python(game.settings.flat(), fallback=repr)
    return settings


def describe_game(game: Game) -> dict[str, Any]:
    return {
        "game": game.name,
        "players": game.players,
        "layout": signature(game),
        "settings": settings_of(game),
        "rules": _rules_key(game),
    }


def differences(game: Game, rules: str, settings: Mapping[str, Any]) -> list[str]:
    """In words, from the rules and settings that were recorded. A file of format 1 has neither."""
    now = settings_of(game)
    changed = [key for key, value in settings.items() if now.get(key, value) != value]
    found = [f"{key} was {settings[key]!r} and is now {now[key]!r}" for key in changed[:MAX_NAMED]]
    if len(changed) > MAX_NAMED:
        found.append(f"{len(changed) - MAX_NAMED} more settings differ")
    return ["the rules were edited", *found] if rules and rules != _rules_key(game) else found


def _rules_key(game: Game) -> str:
    """A release may rewrite a built-in game's code. Its version tells whether play changed."""
    rules = rules_of(game)
    return f"version {rules.version}" if is_built_in_game(game) else rules_fingerprint(rules).hash
