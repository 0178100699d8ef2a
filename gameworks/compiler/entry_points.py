"""Functions that are called by address, whether compiled or plain."""

import ctypes
import itertools
import os
import weakref
from collections.abc import Callable
from types import FunctionType
from typing import Any, cast

from gameworks.compiler.interrupts import reraise_keyboard_interrupt
from gameworks.kit.primitives import PLAIN_ENTRIES
from gameworks.kit.records import Record, address_of

# Numba's convention: a status comes back, and the result and any exception through pointers.
NativeFunction = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p)
_plain_addresses = itertools.count(1)


class CompiledCodeError(Exception):
    """Compiled code raised an exception. It has no traceback; plain Python can give one."""


def compiling_is_on() -> bool:
    return os.environ.get("NUMBA_DISABLE_JIT", "0").strip() in ("", "0")


class EntryPoint:
    """`function(record) -> int`, which a `Pointer[Code]` can point to."""

    def __init__(
        self,
        function: Callable[[Any], int],
        record: type[Record],
        compiled: bool,
        what: str,
        can_log: bool = True,
    ) -> None:
        self.function, self.compiled = function, compiled
        if compiled:
            with reraise_keyboard_interrupt():
                from gameworks.compiler.native import block_pool
                from gameworks.compiler.native.machine_code import native_address, symbol_of

                rule = cast(FunctionType, function)
                self.symbol = symbol_of(rule, record, can_log)
                self.address = native_address(self.symbol, rule, record, what, can_log)
            self._native, self._pool = NativeFunction(self.address), block_pool
        else:
            self.address = next(_plain_addresses)
            PLAIN_ENTRIES[self.address] = lambda given: function(
                given if type(given) is record else record(given._memory, given._offset)
            )
            weakref.finalize(self, PLAIN_ENTRIES.pop, self.address)

    def __call__(self, record: Record) -> int:
        """Compiled code runs without the GIL."""
        if not self.compiled:
            return PLAIN_ENTRIES[self.address](record)
        result, exception = ctypes.c_int64(), ctypes.c_void_p()
        self._pool.ensure_pool()
        if self._native(ctypes.byref(result), ctypes.byref(exception), address_of(record)):
            self._pool.renew_pool()
            raise CompiledCodeError
        return result.value
