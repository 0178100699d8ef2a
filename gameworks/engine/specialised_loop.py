"""A second, quicker loop for long runs: one policy is compiled in, and the log is left out."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from gameworks.compiler.entry_points import EntryPoint
from gameworks.files.errors import CompileError
from gameworks.kit.records import Record

# Seconds of play, summed over threads and runs, before each step is worth its cost
LOOKS_IN_CACHE_AFTER = 0.02
COMPILES_AFTER = 10.0


class SpecialisedLoop:
    """Plays the same games as the general loop does, when one policy takes every seat."""

    def __init__(
        self,
        function: Callable[[Any], int],
        slot: type[Record],
        usual: EntryPoint,
        policy: EntryPoint,
    ) -> None:
        self.entry: EntryPoint | None = None
        self._function: Any = function
        self._slot = slot
        self._parts: tuple[Any, ...] = usual, policy
        self._seconds, self._has_checked_cache = 0.0, False
        self._busy = threading.Lock()

    def add_time(self, seconds: float) -> None:
        """Count time spent in the general loop. While one thread compiles, the others play on."""
        self._seconds += seconds
        is_due = self._seconds >= (
            COMPILES_AFTER if self._has_checked_cache else LOOKS_IN_CACHE_AFTER
        )
        if is_due and not self.entry and self._busy.acquire(blocking=False):
            try:
                self._prepare()
            finally:
                self._busy.release()

    def _prepare(self) -> None:
        from gameworks.compiler.native.machine_code import load_if_cached, symbol_of

        self._has_checked_cache = True
        symbol = symbol_of(self._function, self._slot, can_log=False)
        if self._seconds < COMPILES_AFTER and not load_if_cached(symbol):
            return
        self._seconds = 0.0
        # A notebook may have redefined a rule since the usual loop was compiled.
        if all(symbol_of(part.function, self._slot) == part.symbol for part in self._parts):
            with suppress(CompileError):  # its source may have been edited in mid-run
                self.entry = EntryPoint(
                    self._function, self._slot, True, "a specialised loop", can_log=False
                )
