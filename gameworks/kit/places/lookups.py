"""Functions that read constant tables by place. They run compiled or as plain Python."""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from typing import Any

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.array_views import FieldArray
from gameworks.kit.places.geometry import Rows
from gameworks.kit.primitives import unlikely


def check_place(place: int, count: int) -> None:
    if unlikely(not 0 <= place < count):
        raise InputError(
            "That is no place of this kind. If it may be NONE, test for that first. Otherwise it "
            "may be a place of another kind, or a seat given where the place belongs."
        )


def constant(numbers: Any, dtype: Any = np.int64) -> Any:
    table = np.array(numbers, dtype).view(FieldArray)
    table.flags.writeable = False
    return table


def number_lookup(numbers: Sequence[int]) -> Callable[[int], int]:
    table, count = constant(numbers), len(numbers)

    def number_of(place: int) -> int:
        check_place(place, count)
        number: int = table[place]
        return number

    return number_of


def row_lookup(rows: Rows) -> Callable[[int], Sequence[int]]:
    items, count = constant(list(chain.from_iterable(rows))), len(rows)
    starts = constant(list(accumulate(map(len, rows), initial=0)))

    def row_of(place: int) -> Sequence[int]:
        check_place(place, count)
        row: Sequence[int] = items[starts[place] : starts[place + 1]]
        return row

    return row_of
