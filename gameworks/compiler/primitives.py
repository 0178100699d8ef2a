"""Operations that only generated code calls. These are the plain bodies, as in `kit.primitives`."""

from typing import Any

import numpy as np

from gameworks.files.errors import InputError

NOT_KEPT = (
    "a list, a set or a tuple that is kept across an `await` may hold only whole numbers, or "
    "tuples of them. Work this one out after the `await`, or keep it in a field of the State."
)


def kept_number(value: Any) -> int:
    if not isinstance(value, int | np.integer | np.bool_):
        raise InputError(NOT_KEPT)
    return int(value)


def widened(value: Any) -> Any:
    """The value, with 64 bits if it is a whole number."""
    return value
