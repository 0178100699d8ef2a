"""Arithmetic on vectors of 64 floats, which gives the same bits compiled or plain, on any machine.

Each step is rounded by itself, and a sum is taken in a fixed order. These are the plain bodies.
"""

from typing import Any, TypeVar

import numpy as np

from gameworks.kit.primitives import view
from gameworks.kit.records import Field, Record, make_record

R = TypeVar("R", bound=Record)

WIDTH = 64
VECTOR_BYTES = 4 * WIDTH

Vector: Any = make_record("Vector", Record, [Field("at", "f", shape=(WIDTH,))])


def vector_at(address: int, number: int) -> Any:
    return view(Vector, address + number * VECTOR_BYTES)


def scratch(record: type[R]) -> R:
    """As `local`, but it starts with whatever was there."""
    return record()


def _floats(vector: Any) -> Any:
    return np.frombuffer(vector._memory, np.float32, WIDTH, vector._offset)


def add_scaled(to: Any, source: Any, factor: float) -> None:
    _floats(to)[:] += _floats(source) * np.float32(factor)


def add_squares(to: Any, source: Any, factor: float) -> None:
    _floats(to)[:] += _floats(source) * _floats(source) * np.float32(factor)


def add_adam_update(to: Any, source: Any, squares: Any, factor: float, floor: float) -> None:
    root = np.sqrt(_floats(squares)) + np.float32(floor)
    _floats(to)[:] += _floats(source) / root * np.float32(factor)


def scale(to: Any, factor: float) -> None:
    _floats(to)[:] *= np.float32(factor)


def relu_mask(to: Any, gate: Any) -> None:
    _floats(to)[:] = np.where(_floats(gate) > 0, _floats(to), 0)


def dot(one: Any, other: Any) -> float:
    parts = _floats(one) * _floats(other)
    while len(parts) > 1:
        parts = parts[: len(parts) // 2] + parts[len(parts) // 2 :]
    return float(parts[0])
