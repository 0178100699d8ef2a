"""What to type to get the same report again, or one on a changed game."""

import os
import shlex
from dataclasses import dataclass
from typing import Any

from gameworks.engine.game import Game, changed_settings, name_as_typed, source_of, start_of
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.arguments import checked_confidence, draw_count
from gameworks.runs.provenance import as_typed


@dataclass(frozen=True)
class Request:
    """The arguments of a report. Those that were left out stay left out."""

    policies: list[Policy]
    strongest: Policy | None
    games: int | None
    seed: int
    thorough: bool = False
    draws: Any = None
    confidence: Any = None
    minutes: float | None = None

    def command(self, game: Game, verb: str = "report", playtests: Any = None) -> str:
        """For the shell; in Python if the game, a setting or a policy exists only there."""
        settings = {key: as_typed(value) for key, value in changed_settings(game).items()}
        recipes = list(map(_as_typed, self.policies))
        recipes = recipes[:1] if all(each == recipes[0] for each in recipes) else recipes
        more: dict[str, Any] = {"games": self.games, "seed": self.seed}
        more["minutes"] = self.minutes and round(self.minutes, None if self.minutes % 1 == 0 else 2)
        more["draws"] = None if self.draws is None else draw_count(self.draws)
        more["confidence"] = (
            None if self.confidence is None else checked_confidence(self.confidence)
        )
        more["playtests"] = None if playtests is None else os.fspath(playtests)
        more = {"strongest": _as_typed(self.strongest), **more} if self.strongest else more
        is_typed = all(isinstance(each, str) for each in (*recipes, more.get("strongest", "")))
        if start_of(game) or not (is_typed and _can_be_typed(game, settings)):
            return self._call(game, verb, recipes, more)
        words = ["gameworks", verb, name_as_typed(game), "--players", str(game.players)]
        words += [word for recipe in recipes for word in ("--policy", recipe)]
        words += [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]
        words += [word for key, v in more.items() if v is not None for word in (f"--{key}", str(v))]
        return shlex.join([*words, "--thorough"] if self.thorough else words)

    def _call(self, game: Game, verb: str, recipes: list[Any], more: dict[str, Any]) -> str:
        """`game`, `policy` and `strongest` stand for what has no name by which it is found."""
        changes = changed_settings(game)
        stem = "position" if start_of(game) else "game"
        unnamed = f"{stem}.with_settings({dict(changes)})" if changes else stem
        parts = [repr(game) if source_of(game) and not start_of(game) else unnamed]
        if recipes:
            parts.append(repr(recipes if recipes[1:] else recipes[0]) if all(recipes) else "policy")
        if "strongest" in more:
            parts.append(
                f"strongest={repr(typed) if (typed := more.pop('strongest')) else 'strongest'}"
            )
        parts += [f"{key}={value!r}" for key, value in more.items() if value is not None]
        parts += ["thorough=True"] if self.thorough else []
        return f"gw.{verb}({', '.join(parts)})"


def _as_typed(policy: Policy) -> Any:
    """A bot's recipe names the copy in a stored run, so it goes by the name that it was given."""
    if isinstance(policy, NetworkPolicy):
        return policy.name if policy._stem == "learned" or policy._stem.endswith(".bot") else None
    return policy._recipe


def _can_be_typed(game: Game, settings: dict[str, str]) -> bool:
    try:
        return bool(source_of(game)) and game.settings.read(settings) == game.settings
    except InputError:
        return False
