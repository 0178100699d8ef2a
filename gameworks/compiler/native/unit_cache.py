"""Compilation units on disk, so that an edit recompiles only the function and its callers."""

import copy
import pickle
import uuid
from collections.abc import Sequence
from functools import lru_cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import config, types

from gameworks.compiler import code_cache
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.native.compilation_units import (
    DYNAMIC_GLOBALS_PREFIX,
    UNIT_PREFIX,
    CompilationUnit,
)
from gameworks.compiler.native.records import (
    ChoiceType,
    FieldArrayType,
    RecordArrayType,
    RecordType,
)
from gameworks.compiler.native.toolchain import toolchain
from gameworks.compiler.references import is_built_in

UNCACHEABLE_PREFIX = f"{UNIT_PREFIX}passing_"

_loaded: dict[str, tuple[CompilationUnit, Any]] = {}
"""Each unit that was read, and the type of its result if that could be stored."""


class UnnamedTypeError(Exception):
    """A type without a name that is stable across processes."""


@lru_cache(maxsize=1024)
def type_name(kind: Any) -> str:
    """A name that is stable across processes. Clear its cache if a record's methods may change."""
    if isinstance(kind, RecordType):
        return fingerprint(kind.record, kind.readonly)
    if isinstance(kind, RecordArrayType):
        return f"{type_name(kind.item)} {kind.shape} {kind.item_size}"
    if isinstance(kind, FieldArrayType):
        return f"cells {kind} {kind.bits and type_name(kind.bits)}"
    if isinstance(kind, ChoiceType):
        return repr(kind.labels)
    if type(kind) in (types.Tuple, types.UniTuple):
        return repr([type_name(each) for each in kind])
    if _is_plain(kind):
        return f"{type(kind).__name__} {kind}"
    raise UnnamedTypeError


def _is_plain(kind: Any) -> bool:
    """Whether it is made of numbers alone."""
    if type(kind) in (types.Tuple, types.UniTuple):
        return all(map(_is_plain, kind))
    if type(kind) in (types.List, types.Array):
        return _is_plain(kind.dtype)
    return isinstance(kind, types.Number | types.Boolean | types.NoneType)


def unit_name(function: FunctionType, digest: str, arguments: Sequence[Any], result: Any) -> str:
    """`digest` is the function's fingerprint, which covers all that it calls."""
    try:
        kinds = [type_name(kind) for kind in arguments], str(result)
    except UnnamedTypeError:
        return f"{UNCACHEABLE_PREFIX}{uuid.uuid4().hex}"
    attributes = function.__qualname__, is_built_in(function), hasattr(function, "not_inlined")
    return f"{UNIT_PREFIX}{fingerprint(digest, kinds, attributes, toolchain())}"


def cached_unit(name: str, arguments: Sequence[Any]) -> CompilationUnit | None:
    """A stored unit, ready to call. One that returns a record is only loaded with its callers."""
    found = _read(name)
    if found is None or found[1] is None:
        return None
    unit = copy.copy(found[0])  # records that are alike are still different types
    unit.signature = found[1](*arguments)
    return unit


def _read(name: str) -> tuple[CompilationUnit, Any] | None:
    if name not in _loaded:
        content = code_cache.read(name)
        if content is None:
            return None
        bitcode, callees, result = pickle.loads(content)
        unit = CompilationUnit(name)
        for callee in callees:
            if not (found := _read(callee)):
                return None
            unit.add_linking_library(found[0])
        unit._final_module, unit.is_cached = llvm.parse_bitcode(bitcode), True
        unit.finalize()
        _loaded[name] = unit, result
    return _loaded[name]


def store_unit(unit: CompilationUnit) -> None:
    module, result = unit._final_module, unit.signature.return_type
    is_portable = not any(
        v.name.startswith(DYNAMIC_GLOBALS_PREFIX) for v in module.global_variables
    )
    is_named = not unit.name.startswith(UNCACHEABLE_PREFIX) and config.BOUNDSCHECK != 0
    unit.is_cached = is_portable and is_named and all(each.is_cached for each in unit.callees)
    if unit.is_cached:
        callees = [each.name for each in unit.callees]
        stored = module.as_bitcode(), callees, result if _is_plain(result) else None
        code_cache.write(unit.name, pickle.dumps(stored))
