"""What to type to get the same report again."""

import shlex
from typing import Any

from gameworks.engine.game import Game, changed_settings, name_as_typed, source_of
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.runs.provenance import as_typed


def command(match: Match, games: int) -> str | None:
    """None if the game, a setting or a policy exists only in Python."""
    game, recipes = match.game, _recipes(match)
    settings = {key: as_typed(value) for key, value in changed_settings(game).items()}
    if not all(isinstance(recipe, str) for recipe in recipes) or not _can_be_typed(game, settings):
        return None
    words = ["gameworks", "report", name_as_typed(game), "--players", str(game.players)]
    words += [word for recipe in recipes for word in ("--policy", recipe)]
    words += [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
    return shlex.join([*words, "--games", str(games), "--seed", str(match.seed)])


def call(match: Match, games: int) -> str:
    """In Python. `game` and `policy` stand for what has no name by which it could be found."""
    game, recipes = match.game, _recipes(match)
    policy = repr(recipes if recipes[1:] else recipes[0]) if all(recipes) else "policy"
    named = game if source_of(game) else "game"
    return f"gw.report({named}, {policy}, games={games}, seed={match.seed})"


def _recipes(match: Match) -> list[Any]:
    recipes = [getattr(policy, "_recipe", None) for policy in match.policies]
    return recipes[:1] if all(recipe == recipes[0] for recipe in recipes) else recipes


def _can_be_typed(game: Game, settings: dict[str, str]) -> bool:
    try:
        return bool(source_of(game)) and game.settings.read(settings) == game.settings
    except InputError:
        return False
