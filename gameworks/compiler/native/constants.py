"""Arrays that compiled code reads as constants."""

from typing import Any

import numpy as np

from gameworks.compiler.fingerprint import fingerprint

_copies: dict[str, Any] = {}


def pinned_copy(array: Any) -> Any:
    """Numba compiles a large array in by its address, so it must last as long as the code does.

    That is as long as the process, while the original may be changed or freed.
    """
    key = fingerprint(array)
    if key not in _copies:
        _copies[key] = np.array(array, order="A", subok=True)
    return _copies[key]
