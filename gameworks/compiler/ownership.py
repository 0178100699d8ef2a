"""Whose code something is."""

import enum
import sys
import sysconfig
from functools import lru_cache
from pathlib import Path
from types import FunctionType, ModuleType

PACKAGE = Path(__file__).parent.parent
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
NUMERIC_LIBRARIES = {"numba", "numpy", "pandas", "scipy"}


class Owner(enum.Flag):
    USER = enum.auto()
    """A user's own file or notebook."""
    INSTALLED = enum.auto()
    """Any other installed package, which may hold a game or a policy."""
    LIBRARY = enum.auto()
    """Python and the numeric libraries, which the compiler knows by name."""
    BUILT_IN_GAME = enum.auto()
    FRAMEWORK = enum.auto()
    GAMEWORKS = BUILT_IN_GAME | FRAMEWORK


def owner_of(code: FunctionType | type | ModuleType) -> Owner:
    if isinstance(code, FunctionType):
        return _owner(code.__globals__.get("__name__") or "", code.__code__.co_filename)
    if isinstance(code, ModuleType):
        return _owner(code.__name__, _file_of(code))
    return owner_of_module(code.__module__)


def owner_of_module(name: str) -> Owner:
    return _owner(name, _file_of(sys.modules.get(name)))


@lru_cache(maxsize=4096)
def owner_of_file(file: str) -> Owner:
    path = Path(file)
    if path.is_relative_to(PACKAGE):
        return Owner.BUILT_IN_GAME if path.is_relative_to(PACKAGE / "games") else Owner.FRAMEWORK
    if {"site-packages", "dist-packages"} & {*path.parts} or path.suffix.lower() in (".so", ".pyd"):
        return Owner.INSTALLED
    is_pythons = file.startswith("<frozen") or path.is_relative_to(STANDARD_LIBRARY)
    return Owner.LIBRARY if is_pythons else Owner.USER


def _owner(module: str, file: str | None) -> Owner:
    top = module.partition(".")[0]
    file = file or _file_of(sys.modules.get(top))
    is_standard = top in sys.stdlib_module_names and (file or sys.base_prefix).startswith(
        sys.base_prefix
    )
    if is_standard or top in NUMERIC_LIBRARIES:
        return Owner.LIBRARY
    return owner_of_file(file) if file else Owner.USER


def _file_of(module: ModuleType | None) -> str | None:
    names = getattr(module, "__dict__", {})
    return names.get("__file__") or next(iter(names.get("__path__", ())), None)
