"""A record's arrays as plain Python sees them."""

from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from gameworks.kit import slips

WRAPPING = {np.add, np.subtract, np.multiply, np.left_shift, np.power, np.square, np.matmul}
SEAT_WITNESS: ContextVar[Callable[[str, Any], Any] | None] = ContextVar("witness", default=None)
"""While `check` looks at how arrays by seat are used, each passes through this."""


def plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def whole(value: Any) -> int:
    """A value as a field of whole numbers keeps it."""
    number = int(value)
    if number != value:
        slips.warn_here(slips.FRACTION)
    return number


def widened(value: Any) -> Any:
    is_small = isinstance(value, np.ndarray) and value.dtype.kind == "i" and value.itemsize < 8
    return np.asarray(value, np.int64) if is_small else value


def from_last_seat(index: Any, players: int) -> Any:
    """In an array with room for more seats than there are, -1 is the last seat at the table."""
    if isinstance(index, tuple) and index:
        return from_last_seat(index[0], players), *index[1:]
    if isinstance(index, int | np.integer) and -players <= index < 0:
        return index + players
    return index


class Cells(np.ndarray[Any, Any]):
    """An array that hands out Python numbers.

    NumPy's own scalars wrap at 8 bits and add True to True without reaching 2. Compiled code
    does neither, and both must play the same games.
    """

    def __getitem__(self, index: Any) -> Any:
        return plain(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(value, float | np.integer) and self.dtype.kind == "i":
            value = whole(value)
        super().__setitem__(index, value)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else super().__iter__()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        def bare(value: Any) -> Any:
            if isinstance(value, Cells):
                return value.view(np.ndarray)
            return np.int64(value) if type(value) is int else value

        operands = [bare(value) for value in inputs]
        if ufunc in WRAPPING and method != "at":
            operands = list(map(widened, operands))
        exact = None
        if "out" in options:
            options["out"] = tuple(map(bare, options["out"]))
            if ufunc in WRAPPING and method == "__call__" and options["out"][0].dtype.kind == "i":
                exact = ufunc(*operands)
        result = getattr(ufunc, method)(*operands, **options)
        if exact is not None and "where" not in options and (exact != result).any():
            raise OverflowError(f"{exact.tolist()} does not fit in an array of {result.dtype}")
        return result.view(Cells) if isinstance(result, np.ndarray) else plain(result)

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        result = super().__array_function__(function, types, args, keywords)
        return result.view(Cells) if type(result) is np.ndarray else plain(result)

    def __repr__(self) -> str:
        return repr(self.tolist())


class SeatCells(Cells):
    """An array with room for more seats than may be at the table."""

    players: memoryview | None = None  # what is made from it is an ordinary array

    def __getitem__(self, index: Any) -> Any:
        return super().__getitem__(self._placed(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(self._placed(index), value)

    def _placed(self, index: Any) -> Any:
        return from_last_seat(index, self.players[0]) if self.players else index


class LegalFlags(np.ndarray[Any, Any]):
    """A boolean for each action, in which `action in legal` means what it says."""

    def __contains__(self, action: Any) -> bool:
        if isinstance(action, bool | np.bool_) or self.dtype != bool:
            return super().__contains__(action)
        if self.ndim > 1:
            raise TypeError("`in` cannot answer for many games at once. Write legal[:, action].")
        if isinstance(action, str):
            slips.warn_here(slips.TEXT)
            return False
        return bool(0 <= action < len(self) and self[action])
