"""A record's arrays as plain Python sees them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gameworks.kit import pitfalls
from gameworks.kit.none_indices import is_none, refuse_none

WRAPPING = {np.add, np.subtract, np.multiply, np.left_shift, np.power, np.square, np.matmul}


def to_python(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def to_int(value: Any) -> int:
    """Convert a value for an integer field. A fraction is refused."""
    number = int(value)
    if number != value:
        raise pitfalls.PitfallError(pitfalls.FRACTION)
    return number


def widened(value: Any) -> Any:
    is_small = isinstance(value, np.ndarray) and value.dtype.kind == "i" and value.itemsize < 8
    return np.asarray(value, np.int64) if is_small else value


def all_fit(values: Any, dtype: np.dtype[Any]) -> Any:
    """Convert values for an integer array. Fractions and overflows are refused."""
    given = np.asarray(values)
    if given.dtype.kind == "f" and (given % 1).any():
        raise pitfalls.PitfallError(pitfalls.FRACTION)
    stored = given.astype(dtype)
    if (stored != given).any():
        raise OverflowError(f"{given.tolist()} does not fit in an array of {dtype}")
    return stored


class FieldArray(np.ndarray[Any, Any]):
    """An array that hands out Python numbers.

    NumPy's own scalars wrap at 8 bits and add True to True without reaching 2. Compiled code
    does neither, and both must play the same games.
    """

    def __getitem__(self, index: Any) -> Any:
        if (type(index) is not int or index < 0) and is_none(index):
            refuse_none(index)
        return to_python(super().__getitem__(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if (type(index) is not int or index < 0) and is_none(index):
            refuse_none(index)
        if type(value) is not int and self.dtype.kind == "i":
            value = to_int(value) if np.isscalar(value) else all_fit(value, self.dtype)
        super().__setitem__(index, value)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.tolist()) if self.ndim == 1 else super().__iter__()

    def count(self, value: Any) -> int:
        return list(self).count(value)

    def index(self, value: Any) -> int:
        return list(self).index(value)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        def unwrapped(value: Any) -> Any:
            if isinstance(value, FieldArray):
                return value.view(np.ndarray)
            return np.int64(value) if type(value) is int else value

        operands = [unwrapped(value) for value in inputs]
        if ufunc in WRAPPING and method != "at":
            operands = list(map(widened, operands))
        exact = None
        if "out" in options:
            options["out"] = tuple(map(unwrapped, options["out"]))
            if ufunc in WRAPPING and method == "__call__" and options["out"][0].dtype.kind == "i":
                exact = ufunc(*operands)
        result = getattr(ufunc, method)(*operands, **options)
        if exact is not None and "where" not in options and (exact != result).any():
            raise OverflowError(f"{exact.tolist()} does not fit in an array of {result.dtype}")
        return result.view(FieldArray) if isinstance(result, np.ndarray) else to_python(result)

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        result = super().__array_function__(function, types, args, keywords)
        return result.view(FieldArray) if type(result) is np.ndarray else to_python(result)

    def __repr__(self) -> str:
        return repr(self.tolist())


class LegalFlags(np.ndarray[Any, Any]):
    """A boolean for each action, in which `action in legal` means what it says."""

    def __contains__(self, action: Any) -> bool:
        if isinstance(action, bool | np.bool_) or self.dtype != bool:
            return super().__contains__(action)
        if self.ndim > 1:
            raise TypeError("`in` cannot answer for many games at once. Write legal[:, action].")
        if isinstance(action, str):
            raise pitfalls.PitfallError(pitfalls.TEXT)
        return bool(0 <= action < len(self) and self[action])
