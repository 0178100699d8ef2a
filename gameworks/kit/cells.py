"""A record's arrays as plain Python sees them."""

from collections.abc import Iterator
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


class Cells(np.ndarray[Any, Any]):
    """An array that hands out Python numbers.

    NumPy's own scalars wrap at 8 bits and add True to True without reaching 2. Compiled code
    does neither, and both must play the same games.
    """

    def __getitem__(self, index: Any) -> Any:
        return plain(super().__getitem__(index))

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else super().__iter__()

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        def bare(value: Any) -> Any:
            if isinstance(value, Cells):
                return value.view(np.ndarray)
            return np.int64(value) if type(value) is int else value

        if "out" in options:
            options["out"] = tuple(map(bare, options["out"]))
        result = getattr(ufunc, method)(*map(bare, inputs), **options)
        return result.view(Cells) if isinstance(result, np.ndarray) else plain(result)

    def __repr__(self) -> str:
        return repr(self.tolist())
