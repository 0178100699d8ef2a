"""Blackout, a party game of reflexes, speech and memory by Wolfgang Kramer."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gameworks.games.blackout.calibration.observer import write_sheet
    from gameworks.games.blackout.calibration.result import calibrate

# Imported when first used, since `gameworks --help` passes through here.
_HOMES = {"calibrate": "result", "write_sheet": "observer"}

__all__ = ["calibrate", "write_sheet"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.calibration.{_HOMES[name]}"), name)
