"""Gameworks tells a board-game designer whether a game is balanced, and why."""

import importlib
from typing import TYPE_CHECKING, Any

from gameworks.version import __version__

if TYPE_CHECKING:
    from gameworks.engine.catalog import game
    from gameworks.engine.errors import CompileError, IllegalActionError, PlayError
    from gameworks.engine.game import Game
    from gameworks.kit.errors import GameworksError, InputError
    from gameworks.policies.function import policy
    from gameworks.policies.mixed import mix
    from gameworks.runs.batch import Batch
    from gameworks.runs.run import Run
    from gameworks.runs.simulate import simulate

# Each name is imported when it is first used, so that `--help` does not wait for NumPy.
_HOMES = {
    "Batch": "runs.batch",
    "CompileError": "engine.errors",
    "Game": "engine.game",
    "GameworksError": "kit.errors",
    "IllegalActionError": "engine.errors",
    "InputError": "kit.errors",
    "PlayError": "engine.errors",
    "Run": "runs.run",
    "game": "engine.catalog",
    "mix": "policies.mixed",
    "policy": "policies.function",
    "simulate": "runs.simulate",
    "card_impact": "analysis.impact",
    "check": "checks.check",
    "compare": "analysis.comparison",
    "load": "runs.stored",
    "report": "page.build",
    "skill": "analysis.skills",
    "sweep": "analysis.sweeping",
    "tournament": "analysis.tournaments",
    "tune": "analysis.tuning",
}

__all__ = [
    "Batch",
    "CompileError",
    "Game",
    "GameworksError",
    "IllegalActionError",
    "InputError",
    "PlayError",
    "Run",
    "__version__",
    "game",
    "mix",
    "policy",
    "simulate",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gameworks' has no attribute {name!r}")
    return getattr(importlib.import_module(f"gameworks.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
