"""Entry points as machine code: from the cache if it has them, compiled otherwise.

Importing Numba takes longer than most runs, so code from the cache is loaded without it.
"""

import gc
import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm

from gameworks.compiler import code_cache
from gameworks.compiler.coverage import MARKING_ENTRIES, MARKS
from gameworks.compiler.fingerprint import fingerprint
from gameworks.compiler.native.pitfall_listener import register_entry
from gameworks.compiler.native.toolchain import toolchain
from gameworks.kit.records import Record

_address_lookups: dict[str, Callable[[str], int]] = {}
"""For each symbol, the function that looks up its address. It also keeps the code alive."""
_loading = threading.RLock()
llvm.add_symbol("gameworks_marks", MARKS.ctypes.data)


def symbol_of(function: FunctionType, record: type[Record], can_log: bool = True) -> str:
    constants = can_log, record._player_counts, record in MARKING_ENTRIES
    return f"gameworks_{fingerprint(function, record, constants, toolchain())}"


def native_address(
    symbol: str, function: FunctionType, record: type[Record], what: str, can_log: bool
) -> int:
    """The address of `function(record) -> int`, which stays valid as long as the process."""
    register_entry(function)
    with _loading:
        if not load_if_cached(symbol):
            with _gc_disabled():
                from gameworks.compiler.native.building import build

                library, stored = build(function, record, symbol, what, can_log)
            if stored:
                code_cache.write(symbol, pickle.dumps(stored))
            _address_lookups[symbol] = library.get_pointer_to_function
        return int(_address_lookups[symbol](symbol))


def load_if_cached(symbol: str) -> bool:
    """Load the symbol if the cache has it. Returns whether it is now loaded."""
    with _loading:
        if symbol not in _address_lookups and (lookup := _load(symbol)):
            _address_lookups[symbol] = lookup
        return symbol in _address_lookups


@contextmanager
def _gc_disabled() -> Iterator[None]:
    """Numba makes millions of long-lived objects. Collecting garbage would take a fifth of its
    time.
    """
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # now they count as old, and the next collection skips them
        if was_on:
            gc.enable()


def _load(symbol: str) -> Any:
    content = code_cache.read(symbol)
    if content is None:
        return None
    stored = pickle.loads(content)
    if not isinstance(stored, bytes):
        with _gc_disabled():
            from gameworks.compiler.native.building import with_runtime

            return with_runtime(stored).get_pointer_to_function
    _engine().add_object_file(llvm.ObjectFileRef.from_data(stored))
    _engine().finalize_object()
    return _engine().get_function_address


@cache
def _engine() -> llvm.ExecutionEngine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), target.create_target_machine())
