"""Pieces on disk, so that an edit compiles only the edited function and those that call it."""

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
from gameworks.compiler.native.pieces import OF_THIS_PROCESS, PIECE, Piece
from gameworks.compiler.native.records import Cells, Choice, Struct, Structs
from gameworks.compiler.native.toolchain import toolchain
from gameworks.compiler.references import is_built_in

PASSING = f"{PIECE}passing_"

_kept: dict[str, tuple[Piece, Any]] = {}
"""Each piece that was read, and the type of its result if that could be stored."""


class UnnamedTypeError(Exception):
    """A type that another process would not know again."""


@lru_cache(maxsize=1024)
def type_name(kind: Any) -> str:
    """Its cache must be cleared when a record's methods may have changed."""
    if isinstance(kind, Struct):
        return fingerprint(kind.record, kind.readonly)
    if isinstance(kind, Structs):
        return f"{type_name(kind.item)} {kind.shape} {kind.item_size}"
    if isinstance(kind, Cells):
        return f"cells {kind} {kind.bits and type_name(kind.bits)}"
    if isinstance(kind, Choice):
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


def piece_name(function: FunctionType, digest: str, arguments: Sequence[Any], result: Any) -> str:
    """`digest` is the function's fingerprint, which covers all that it calls."""
    try:
        kinds = [type_name(kind) for kind in arguments], str(result)
    except UnnamedTypeError:
        return f"{PASSING}{uuid.uuid4().hex}"
    manner = function.__qualname__, is_built_in(function), hasattr(function, "not_inlined")
    return f"{PIECE}{fingerprint(digest, kinds, manner, toolchain())}"


def kept_piece(name: str, arguments: Sequence[Any]) -> Piece | None:
    """One that can be called. A piece that returns a record is kept only for its kept callers."""
    found = _read(name)
    if found is None or found[1] is None:
        return None
    piece = copy.copy(found[0])  # records that are alike are still different types
    piece.signature = found[1](*arguments)
    return piece


def _read(name: str) -> tuple[Piece, Any] | None:
    if name not in _kept:
        content = code_cache.read(name)
        if content is None:
            return None
        bitcode, callees, result = pickle.loads(content)
        piece = Piece(name)
        for callee in callees:
            if not (found := _read(callee)):
                return None
            piece.add_linking_library(found[0])
        piece._final_module, piece.is_kept = llvm.parse_bitcode(bitcode), True
        piece.finalize()
        _kept[name] = piece, result
    return _kept[name]


def keep(piece: Piece) -> None:
    module, result = piece._final_module, piece.signature.return_type
    is_portable = not any(v.name.startswith(OF_THIS_PROCESS) for v in module.global_variables)
    is_named = not piece.name.startswith(PASSING) and config.BOUNDSCHECK != 0
    piece.is_kept = is_portable and is_named and all(each.is_kept for each in piece.callees)
    if piece.is_kept:
        callees = [each.name for each in piece.callees]
        stored = module.as_bitcode(), callees, result if _is_plain(result) else None
        code_cache.write(piece.name, pickle.dumps(stored))
