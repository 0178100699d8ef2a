"""Gameworks tells a board-game designer whether a game is balanced, and why."""

import importlib
from typing import TYPE_CHECKING, Any

from gameworks.version import __version__

if TYPE_CHECKING:
    from gameworks.analysis.comparison import compare
    from gameworks.analysis.impact import card_impact
    from gameworks.analysis.skills import skill
    from gameworks.analysis.sweeping import sweep
    from gameworks.analysis.tournaments import tournament
    from gameworks.analysis.tuning import tune
    from gameworks.checks.check import check
    from gameworks.engine.catalog import game
    from gameworks.engine.errors import CompileError, IllegalActionError, PlayError
    from gameworks.engine.game import Game
    from gameworks.kit.errors import GameworksError, InputError
    from gameworks.page.build import report
    from gameworks.policies.function import policy
    from gameworks.policies.mixed import mix
    from gameworks.runs.batch import Batch
    from gameworks.runs.run import Run
    from gameworks.runs.simulate import simulate
    from gameworks.runs.stored import load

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
    "card_impact": "analysis.impact",
    "check": "checks.check",
    "compare": "analysis.comparison",
    "game": "engine.catalog",
    "load": "runs.stored",
    "mix": "policies.mixed",
    "policy": "policies.function",
    "report": "page.build",
    "simulate": "runs.simulate",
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
    "card_impact",
    "check",
    "compare",
    "game",
    "load",
    "mix",
    "policy",
    "report",
    "simulate",
    "skill",
    "sweep",
    "tournament",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gameworks' has no attribute {name!r}")
    return getattr(importlib.import_module(f"gameworks.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
