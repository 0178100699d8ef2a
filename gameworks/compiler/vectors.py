"""Arithmetic on vectors and matrices, which gives the same bits compiled or plain, on any machine.

Each step is rounded by itself, and a sum is taken in a fixed order. These are the plain bodies.

A `Vector` is 64 floats. A matrix is given by its first vector, and each of its rows is `blocks`
vectors long.
"""

from typing import Any, TypeVar

import numpy as np

from gameworks.kit.primitives import record_at_offset
from gameworks.kit.records import Field, Record, make_record

R = TypeVar("R", bound=Record)

VECTOR_LENGTH = 64
VECTOR_BYTES = 4 * VECTOR_LENGTH

Vector: Any = make_record("Vector", Record, [Field("at", "f", shape=(VECTOR_LENGTH,))])


def vector_at(first: Any, number: int) -> Any:
    return record_at_offset(first, number * VECTOR_BYTES, Vector)


def scratch(record: type[R]) -> R:
    """As `local`, but it starts with whatever was there."""
    return record()


def prefetch(record: Record) -> None:
    """A hint that the start of this record will soon be read."""


def _floats(vector: Any, blocks: int = 1) -> Any:
    return np.frombuffer(vector._memory, np.float32, blocks * VECTOR_LENGTH, vector._offset)


def _matrix(first: Any, rows: int, blocks: int) -> Any:
    return _floats(first, rows * blocks).reshape(rows, blocks * VECTOR_LENGTH)


def clear(to: Any) -> None:
    _floats(to)[:] = 0


def relu(to: Any, source: Any) -> None:
    _floats(to)[:] = np.where(_floats(source) > 0, _floats(source), 0)


def add(to: Any, source: Any) -> None:
    _floats(to)[:] += _floats(source)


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


def dot(one: Any, other: Any, blocks: int) -> float:
    """The blocks are summed in turn, and then the result's halves, until one number is left."""
    parts, *others = _matrix(one, blocks, 1) * _matrix(other, blocks, 1)
    for block in others:
        parts = parts + block
    while len(parts) > 1:
        parts = parts[: len(parts) // 2] + parts[len(parts) // 2 :]
    return float(parts[0])


def four_dots(to: Record, one: Any, others: tuple[Any, Any, Any, Any], blocks: int) -> None:
    """Write four doubles: the `dot` of `one` with each of the others."""
    results = np.frombuffer(to._memory, np.float64, 4, to._offset)
    results[:] = [dot(one, other, blocks) for other in others]


def add_product(to: Any, left: Any, right: Any, rows: int, blocks: int) -> None:
    """`to += left @ right`, where `right` is square."""
    square = _matrix(right, blocks * VECTOR_LENGTH, blocks)
    _add_in_order(_matrix(to, rows, blocks), _matrix(left, rows, blocks), square)


def add_transposed_product(to: Any, left: Any, right: Any, rows: int, blocks: int) -> None:
    """`to += left.T @ right`, where `to` is square."""
    square = _matrix(to, blocks * VECTOR_LENGTH, blocks)
    _add_in_order(square, _matrix(left, rows, blocks).T, _matrix(right, rows, blocks))


def _add_in_order(to: Any, left: Any, right: Any) -> None:
    for column, row in zip(left.T, right, strict=True):
        to += column[:, None] * row


def differing_bytes(one: Record, other: Record, mask: Record) -> int:
    """A bit for each of 64 bytes: whether the two records differ in the mask's bits there."""
    a, b, used = (np.frombuffer(r._memory, np.uint8, 64, r._offset) for r in (one, other, mask))
    return int(np.packbits((a ^ b) & used != 0, bitorder="little").view(np.int64)[0])


def copy_four_words(to: Record, source: Record, plus: int) -> None:
    """Copy four whole numbers, and add `plus` to each."""
    written, read = (np.frombuffer(r._memory, np.int64, 4, r._offset) for r in (to, source))
    written[:] = read + plus
