"""How a value becomes lookups in an embedding table: a table of codes for each kind of entry."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gameworks.kit.names import NamesType
from gameworks.kit.records import dtype_of
from gameworks.policies.network.records import FACTOR_SHIFT, NO_ENTITY, Factor, ValueCode

# A number is interpolated between the embeddings of the two nearest knots (a two-hot encoding).
# The knots, and the labels below, are part of the format of a bot's file.
KNOTS = (
    -1024, -128, -32, -16, -8, -4, *range(-3, 13), 14, 16, 18, 20, 23, 26, 29, 32, 36, 40, 45, 50,
    56, 62, 68, 74, 80, 86, 92, 100, 128, 256, 1024,
)  # fmt: skip
SMALL_NUMBER = 2  # Most counts are no larger. They skip the magnitude, which halves their lookups.
FLOAT_SCALE = 10  # A float is encoded as a whole number of tenths.


@dataclass(frozen=True, eq=False)
class CodeTable:
    labels: Sequence[str]
    """Of the rows of an embedding table."""
    lowest: int
    """The value that has the first code. A value beyond either end has the code of that end."""
    codes: Any
    """A row of `ValueCode` for each acting seat, or one row for all of them."""


@cache
def _two_hot() -> tuple[Any, Any]:
    """For each whole number within the knots: three embeddings, and their weights."""
    numbers = np.arange(KNOTS[0], KNOTS[-1] + 1)
    lower = np.searchsorted(KNOTS, numbers, "right") - 1
    upper_weight = (numbers - np.take(KNOTS, lower)) / np.append(np.diff(KNOTS), 1)[lower]
    excess = np.maximum(np.abs(numbers) - SMALL_NUMBER, 0)
    magnitude = 2 * np.sign(numbers) * excess / (excess + 8)
    rows = np.stack([lower, lower + 1, np.full_like(lower, len(KNOTS))], axis=1)
    return rows, np.stack([1 - upper_weight, upper_weight, magnitude], axis=1)


def factors() -> Any:
    """Every weight that a lookup can have. The first is 1, and those of the numbers follow."""
    weights = np.append(1.0, _two_hot()[1])
    table = np.zeros(len(weights), dtype_of(Factor))
    table["double"] = table["single"] = weights
    return table


@cache
def number_codes() -> CodeTable:
    rows, weights = _two_hot()
    indices = np.where(weights == 1, 0, 1 + np.arange(weights.size).reshape(weights.shape))
    zeros_last = np.argsort(weights == 0, axis=1, kind="stable")
    codes = np.zeros((1, len(rows)), dtype_of(ValueCode))
    codes["lookups"] = np.take_along_axis(rows + (indices << FACTOR_SHIFT), zeros_last, axis=1)
    codes["count"], codes["entity"] = np.count_nonzero(weights, axis=1), NO_ENTITY
    return CodeTable((*map(str, KNOTS), "magnitude"), KNOTS[0], codes)


def lookups_for(number: float) -> list[int]:
    """Those of one number, with rows counted from the start of a table."""
    whole = int(FLOAT_SCALE * number if isinstance(number, float) else number)
    code = number_codes().codes[0, min(max(whole, KNOTS[0]), KNOTS[-1]) - KNOTS[0]]
    lookups: list[int] = code["lookups"][: code["count"]].tolist()
    return lookups


@cache
def flag_codes() -> CodeTable:
    """A single bit is read with its sign, so true is -1."""
    return CodeTable(("false", "true"), -1, _one_hot([[1, 0]], NO_ENTITY))


@cache
def name_codes(names: NamesType) -> CodeTable:
    labels = "below none", "none", *names, "beyond all"
    entities = NO_ENTITY, NO_ENTITY, *range(len(names)), NO_ENTITY
    return CodeTable(labels, -2, _one_hot([range(len(labels))], entities))


@cache
def seat_codes(players: int) -> CodeTable:
    """A seat is counted from the acting seat. A number that is no seat has no lookup."""
    seats = range(players)
    rows = [[0, *((seat - acting) % players for seat in seats), 0] for acting in seats]
    codes = _one_hot(rows, [NO_ENTITY, *seats, NO_ENTITY])
    codes["count"][:, [0, -1]] = 0
    return CodeTable([f"seat +{n}" for n in seats], -1, codes)


def _one_hot(rows: Any, entities: Any) -> Any:
    codes = np.zeros(np.shape(rows), dtype_of(ValueCode))
    codes["lookups"][..., 0], codes["count"], codes["entity"] = rows, 1, entities
    return codes
