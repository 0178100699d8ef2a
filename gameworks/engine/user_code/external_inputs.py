"""What rules and policies take from outside the game: other random numbers, and files."""

import os
import random
import secrets
import uuid
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from gameworks.compiler.fingerprint import GENERATORS
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import (
    COLLECTIONS,
    is_built_in,
    is_own_function,
    uses,
    written_members,
)
from gameworks.kit.pitfalls import PitfallError

ENTROPY = os.urandom, uuid.uuid4, random.SystemRandom, secrets.randbelow, secrets.token_bytes
SEEDED_BY_AN_ARGUMENT = np.random.default_rng, np.random.RandomState, random.Random
READERS = {"open", "load", "loadtxt", "genfromtxt", "fromfile", "connect", "urlopen", "getenv"}


@dataclass(frozen=True)
class UnseededDraw:
    """A line that takes random numbers from elsewhere than the run's seed."""

    source: str
    file: str
    line: int


def unseeded_draws(*code: Any) -> list[UnseededDraw]:
    """The unseeded draws in these functions, callables or `Bot`s, and in all that they reach."""
    found: dict[UnseededDraw, None] = {}
    seen: dict[int, Any] = {}
    pending: list[tuple[Any, UnseededDraw | None]] = [(each, None) for each in code]
    while pending:
        value, location = pending.pop()
        if _is_random_source(value):
            if location:
                found[location] = None
        elif id(value) not in seen:
            seen[id(value)] = value
            pending += [(part, location or _location_of(value)) for part in _parts(value)]
            if is_own_function(value) and not is_built_in(value):
                for use, used in uses(value):
                    here = UnseededDraw(".".join(use.chain), value.__code__.co_filename, use.line)
                    if use.called_bare and any(used is each for each in SEEDED_BY_AN_ARGUMENT):
                        found[here] = None
                    elif not (is_own_function(used) and owner_of(used) is Owner.INSTALLED):
                        pending.append((used, here))
    return sorted(found, key=lambda draw: (draw.file, draw.line))


def refuse_unseeded_draws(code: Iterable[Any]) -> None:
    if draws := unseeded_draws(*code):
        draw = draws[0]
        fix = (
            f"It comes from `{draw.source}`, so the games would not repeat or replay. In rules, "
            "draw from state.chance, and in a policy from its rng. A library can be seeded from "
            "either, as in np.random.default_rng(rng.below(2**31))."
        )
        raise PitfallError("chance that the seed does not fix", fix, draw.file, draw.line)


def data_read_by(function: FunctionType) -> str:
    """What this function itself reads while it runs, in words; empty if nothing."""
    reads = bool({"read_text", "read_bytes"} & {*function.__code__.co_names})
    for use, value in uses(function):
        name = getattr(value, "__name__", "") if callable(value) else ""
        is_users = isinstance(value, FunctionType) and owner_of(value) is Owner.USER
        reads |= not is_users and (name in READERS or name.startswith("read_"))
        reads |= use.chain[-1] == "environ" or use.chain[:2] == ("os", "environ")
    return f"what {function.__name__} reads as it plays" if reads else ""


def _is_random_source(value: Any) -> bool:
    generator = getattr(value, "__self__", value) if callable(value) else value
    return isinstance(generator, GENERATORS) or any(value is each for each in ENTROPY)


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, FunctionType):
        yield from (*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values())
    elif isinstance(value, COLLECTIONS):
        items = value.values() if isinstance(value, dict) else value
        yield from (item for item in items if not isinstance(item, int | float | str))
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, type):  # `__init__` may well draw, once, before any game
        yield from (each for name, each in written_members(value).items() if name != "__init__")
    elif not isinstance(value, ModuleType):
        if owner_of(type(value)) is Owner.USER:
            yield from (type(value), getattr(value, "__dict__", None))
        for name in ("__wrapped__", "py_func", "choose"):
            yield getattr(value, name, None) if callable(value) or name == "choose" else None


def _location_of(value: Any) -> UnseededDraw | None:
    """The line to report for a generator that a policy holds in an attribute or a default."""
    function = value if is_own_function(value) else getattr(value, "__call__", None)  # noqa: B004
    code = getattr(function, "__code__", None)
    return code and UnseededDraw("a generator of its own", code.co_filename, code.co_firstlineno)
