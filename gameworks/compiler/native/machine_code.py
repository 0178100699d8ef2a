"""Entry points as machine code: from the cache if it has them, compiled otherwise."""

import gc
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

import llvmlite
import numba
from numba.core import errors, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from gameworks.compiler import code_cache, everyday, generating
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.native.calls import can_call, rule_for_entry
from gameworks.compiler.native.pieces import link
from gameworks.compiler.native.records import struct_type
from gameworks.compiler.native.slip_sites import listen_to
from gameworks.compiler.proofreading import problems_in, refuse
from gameworks.files.errors import CompileError
from gameworks.kit.records import Record

REWRITERS = [Path(module.__file__ or "") for module in (everyday, generating)]

_libraries: dict[str, Any] = {}


def native_address(function: FunctionType, record: type[Record], what: str) -> int:
    """The address of `function(record) -> int`, which stays valid as long as the process."""
    symbol = f"gameworks_{fingerprint(function, record, _toolchain())}"
    listen_to(function)
    with global_compiler_lock:
        if symbol not in _libraries:
            _libraries[symbol] = _load(symbol) or _compile(function, record, symbol, what)
        return int(_libraries[symbol].get_pointer_to_function(symbol))


@cache
def _toolchain() -> str:
    """All that shapes machine code, besides the function itself."""
    folder = Path(__file__).parent
    sources = [path.read_bytes() for path in sorted([*folder.glob("*.py"), *REWRITERS])]
    processor = cpu_target.target_context.codegen().magic_tuple()
    options = numba.config.BOUNDSCHECK, int(numba.config.OPT)
    versions = numba.__version__, llvmlite.__version__, sys.version
    return fingerprint(sources, processor, options, versions)


def _load(symbol: str) -> Any:
    stored = code_cache.read(symbol)
    if stored is None:
        return None
    target = cpu_target.target_context
    target.refresh()
    rtsys.initialize(target)
    return target.codegen().unserialize_library(pickle.loads(stored))


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Numba makes millions of objects that live on. Going through them is a tenth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting()
def _compile(function: FunctionType, record: type[Record], symbol: str, what: str) -> Any:
    refuse(problems_in(function, record, can_call))
    print(f"Compiling {what} (once; later runs start at once)...", file=sys.stderr, flush=True)
    try:
        piece = rule_for_entry(function).piece((struct_type(record),), types.int64)
    except errors.TypingError as error:
        raise CompileError(f"Cannot compile {what}: {error}") from error
    library = link(piece, symbol)
    if not library.has_dynamic_globals:
        code_cache.write(symbol, pickle.dumps(library.serialize_using_object_code()))
    return library
