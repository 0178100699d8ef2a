"""Blackout, a party game of reflexes, speech and memory by Wolfgang Kramer."""

import importlib
from typing import Any

# Released under these names, before the calibration had a package of its own.
_MOVED = {"calibrate": "result", "write_sheet": "observer"}


def __getattr__(name: str) -> Any:
    if name not in _MOVED:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"gameworks.calibration.{_MOVED[name]}"), name)
