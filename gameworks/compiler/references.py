"""What a function reads from outside itself. Compiling freezes these; fingerprints cover them."""

import builtins
import contextlib
import dis
import enum
import importlib
import importlib.util
import itertools
import sys
from collections.abc import Iterator
from dataclasses import dataclass, is_dataclass
from functools import cached_property, lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, Literal

import numpy as np

from gameworks.compiler.ownership import Owner, owner_of, owner_of_file
from gameworks.kit.names import NamesType
from gameworks.kit.records import Record

Chain = tuple[str, ...]

COLLECTIONS = tuple, list, dict, set, frozenset
VALUES = int, float, complex, str, bytes, np.generic, np.ndarray, *COLLECTIONS


@dataclass(frozen=True)
class Use:
    """A place where a function names something from outside, such as `np.random.random`."""

    scope: Literal["global", "closure", "import"]
    chain: Chain
    line: int
    called_bare: bool
    """Whether it is called there with no arguments."""


def references(function: FunctionType) -> dict[Chain, Any]:
    """Each outside value, by the dotted name that the function uses: `("Card", "BOMB")` gives 3."""
    scopes = {"global": function.__globals__, "closure": closure_of(function), "import": {}}
    found = {}
    for scope, chain in _distinct_uses(function.__code__):
        if chain[0] in scopes[scope]:
            value, length = scopes[scope][chain[0]], 1
            while length < len(chain) and _is_namespace(value) and hasattr(value, chain[length]):
                value, length = getattr(value, chain[length]), length + 1
            found[chain[:length]] = getattr(value, "py_func", value) if callable(value) else value
    return found


def uses(function: FunctionType) -> Iterator[tuple[Use, Any]]:
    """Each use and its value. Unlike `references`, it looks into libraries and local imports."""
    scopes = {"global": vars(builtins) | function.__globals__, "closure": closure_of(function)}
    for use in _uses(function.__code__):
        first, *rest = use.chain
        value = _imported(first) if use.scope == "import" else scopes[use.scope].get(first)
        while rest and (isinstance(value, ModuleType) or _is_namespace(value)):
            if not hasattr(value, rest[0]):
                break
            value = getattr(value, rest.pop(0))
        yield use, value


def closure_of(function: FunctionType) -> dict[str, Any]:
    scope = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with contextlib.suppress(ValueError):  # not assigned yet
            scope[name] = cell.cell_contents
    return scope


def is_own_function(value: object) -> bool:
    """Whether this is Python of ours or the user's, as opposed to a library's."""
    return isinstance(value, FunctionType) and owner_of(value) is not Owner.LIBRARY


def is_built_in(function: Any) -> bool:
    return isinstance(function, FunctionType) and owner_of(function) in Owner.GAMEWORKS


def methods(record: type[Record]) -> dict[str, FunctionType]:
    """The methods that compiled code may call on a record."""
    return {
        name: value
        for owner in reversed(record.__mro__)
        if owner not in (Record, object)
        for name, value in vars(owner).items()
        if isinstance(value, FunctionType) and not name.startswith("__annotate")
    }


def written_members(kind: type) -> dict[str, Any]:
    """What a user wrote in a class and its bases, without what Python adds to it."""
    members: dict[str, Any] = {}
    for base in reversed(kind.__mro__):
        if owner_of(base) is not Owner.USER:
            continue
        has_generated_methods = is_dataclass(base) or issubclass(base, tuple)
        for name, member in vars(base).items():
            if isinstance(member, property):
                member = member.fget
            elif isinstance(member, cached_property):
                member = member.func
            elif isinstance(member, staticmethod | classmethod):
                member = member.__func__
            if isinstance(member, FunctionType):
                generated = has_generated_methods and member.__code__.co_filename == "<string>"
                written = (
                    is_own_function(member) and not generated and not name.startswith("__annotate")
                )
            else:
                special = name.startswith(("_abc_", "_is_protocol")) or name[0] == name[-1] == "_"
                written = not special and not hasattr(type(member), "__set__")
            if written:
                members[name if name not in members else f"{name} {len(members)}"] = member
    return members


def _is_namespace(value: object) -> bool:
    if isinstance(value, ModuleType):
        return owner_of(value) is not Owner.LIBRARY
    if isinstance(value, NamesType | enum.EnumType):
        return True
    return not (value is None or callable(value) or isinstance(value, VALUES))


def _imported(name: str) -> ModuleType | None:
    """A module that a function imports when it runs. An installed one may be slow to load."""
    if name not in sys.modules:
        with contextlib.suppress(ImportError, ValueError):
            spec = importlib.util.find_spec(name.partition(".")[0])
            if spec and owner_of_file(spec.origin or "") is not Owner.INSTALLED:
                importlib.import_module(name)
    return sys.modules.get(name)


@lru_cache(maxsize=4096)
def _distinct_uses(code: CodeType) -> tuple[tuple[str, Chain], ...]:
    return tuple(dict.fromkeys((use.scope, use.chain) for use in _uses(code)))


@lru_cache(maxsize=4096)
def _uses(code: CodeType) -> tuple[Use, ...]:
    return tuple(_walk(code, {}))


def _walk(code: CodeType, imports: dict[str, Chain]) -> Iterator[Use]:
    instructions = [
        instruction
        for instruction in dis.get_instructions(code)
        if instruction.opname not in ("EXTENDED_ARG", "PUSH_NULL", "PRECALL")
    ]
    imports = imports | _local_imports(instructions)
    for index, instruction in enumerate(instructions):
        # From Python 3.13 on, one instruction may load two locals.
        loads_two = "LOAD_FAST" in instruction.opname and isinstance(instruction.argval, tuple)
        name = instruction.argval[-1] if loads_two else instruction.argval
        scope: Literal["global", "closure", "import"]
        if instruction.opname == "LOAD_GLOBAL":
            scope, chain = "global", [name]
        elif (
            "LOAD_FAST" in instruction.opname or instruction.opname == "LOAD_DEREF"
        ) and name in imports:
            scope, chain = "import", [*imports[name]]
        elif instruction.opname == "LOAD_DEREF":
            scope, chain = "closure", [name]
        else:
            continue
        after = index + 1
        while instructions[after].opname in ("LOAD_ATTR", "LOAD_METHOD"):
            chain.append(instructions[after].argval)
            after += 1
        line = (instruction.positions and instruction.positions.lineno) or code.co_firstlineno
        yield Use(
            scope,
            tuple(chain),
            line,
            (instructions[after].opname, instructions[after].arg) == ("CALL", 0),
        )
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk(constant, imports)


def _local_imports(instructions: list[dis.Instruction]) -> dict[str, Chain]:
    """For each local that an `import` binds: the module, and the name taken from it."""
    imports: dict[str, Chain] = {}
    module = ""
    for before, instruction in itertools.pairwise(instructions):
        if before.opname == "IMPORT_NAME":
            module = before.argval
        if before.opname in ("IMPORT_NAME", "IMPORT_FROM") and instruction.opname.startswith(
            "STORE_"
        ):
            local = (
                instruction.argval[0]
                if isinstance(instruction.argval, tuple)
                else instruction.argval
            )
            if before.opname == "IMPORT_NAME":
                imports[local] = (module.partition(".")[0],)
            elif module.endswith(f".{before.argval}"):  # import a.b as c
                imports[local] = (module,)
            else:
                imports[local] = module, before.argval
    return imports
