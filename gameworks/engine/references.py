"""What a function reads from outside itself. Compiling freezes these; fingerprints cover them."""

import contextlib
import dis
import enum
import random
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from gameworks.kit.names import NamesType
from gameworks.kit.records import Record

Chain = tuple[str, ...]

PACKAGE = str(Path(__file__).parent.parent)
STANDARD_LIBRARY = sysconfig.get_path("stdlib")
LIBRARIES = {"numba", "numpy", "pandas", "scipy"}
VALUES = (
    int,
    float,
    complex,
    str,
    bytes,
    tuple,
    list,
    dict,
    set,
    frozenset,
    np.generic,
    np.ndarray,
)


def references(function: FunctionType) -> dict[Chain, Any]:
    """Each outside value by the way the function spells it: `("Card", "BOMB")` gives 3."""
    scope = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # not assigned yet
            scope[name] = cell.cell_contents
    found = {}
    for is_global, chain in _chains(function.__code__):
        names = function.__globals__ if is_global else scope
        if chain[0] in names:
            value, length = names[chain[0]], 1
            while length < len(chain) and _is_namespace(value) and hasattr(value, chain[length]):
                value, length = getattr(value, chain[length]), length + 1
            found[chain[:length]] = getattr(value, "py_func", value) if callable(value) else value
    return found


def is_rule(value: object) -> bool:
    """Whether this is Python of ours or the user's, as opposed to a library's."""
    return isinstance(value, FunctionType) and not _is_library(value.__module__ or "")


def is_built_in(function: Any) -> bool:
    return is_rule(function) and Path(function.__code__.co_filename).is_relative_to(PACKAGE)


def draws_elsewhere(function: FunctionType) -> bool:
    """Whether it uses the shared generator of `random` or of `np.random`."""
    shared = random.random.__self__, np.random.random.__self__  # type: ignore[attr-defined]
    for is_global, (first, *rest) in _chains(function.__code__):
        value = function.__globals__.get(first) if is_global else None
        for name in rest:
            value = getattr(value, name, None) if isinstance(value, ModuleType) else None
        if callable(value) and any(getattr(value, "__self__", None) is each for each in shared):
            return True
    return False


def methods(record: type[Record]) -> dict[str, FunctionType]:
    """The methods that compiled code may call on a record."""
    return {
        name: value
        for owner in reversed(record.__mro__)
        if owner not in (Record, object)
        for name, value in vars(owner).items()
        if isinstance(value, FunctionType)
    }


def _is_namespace(value: object) -> bool:
    if isinstance(value, ModuleType):
        return not _is_library(value.__name__)
    if isinstance(value, NamesType | enum.EnumType):
        return True
    return not (value is None or callable(value) or isinstance(value, VALUES))


@cache
def _is_library(module: str) -> bool:
    top = module.partition(".")[0]
    if top not in sys.stdlib_module_names:
        return top in LIBRARIES
    file = getattr(sys.modules.get(top), "__file__", None)
    return file is None or file.startswith((STANDARD_LIBRARY, sys.base_prefix))


@lru_cache(maxsize=4096)
def _chains(code: CodeType) -> tuple[tuple[bool, Chain], ...]:
    return tuple(dict.fromkeys(_walk(code)))


def _walk(code: CodeType) -> Iterator[tuple[bool, Chain]]:
    chain: list[str] = []
    is_global = False
    for step in dis.get_instructions(code):
        if step.opname == "EXTENDED_ARG":
            continue
        if chain and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(step.argval)
            continue
        if chain:
            yield is_global, tuple(chain)
        is_global = step.opname == "LOAD_GLOBAL"
        chain = [step.argval] if is_global or step.opname == "LOAD_DEREF" else []
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk(constant)
