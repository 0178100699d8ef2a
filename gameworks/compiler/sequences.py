"""What compiled code runs in place of some common uses of lists and sets, for speed."""

from typing import Any

from gameworks.compiler.primitives import widened

SHORT = 12
"""Up to this length, comparing every pair is quickest, since no branch can be mispredicted."""


def count_in(items: Any, value: Any) -> int:
    """`list(items).count(value)`"""
    total = 0
    for item in items:
        total += item == value
    return total


def index_in(items: Any, value: Any) -> int:
    """`list(items).index(value)`"""
    index = 0
    for item in items:
        if item == value:
            return index
        index += 1  # noqa: SIM113 (Numba's enumerate is slower to compile)
    raise ValueError("the value is not in the list")


def count_distinct(items: Any) -> int:
    """`len(set(items))`"""
    listed = [item for item in items]  # noqa: C416 (a comprehension is the quicker, compiled)
    if len(listed) > SHORT:
        return len(set(listed))
    total = 0
    for index in range(len(listed)):
        is_new = True
        for earlier in range(index):
            is_new &= listed[earlier] != listed[index]
        total += is_new
    return total


def sorted_list(items: Any) -> Any:
    """`sorted(items)`"""
    result = [item for item in items]  # noqa: C416 (a comprehension is the quicker, compiled)
    result.sort()
    return result


def counted(items: Any) -> Any:
    """`Counter(items)`"""
    counts = {}  # type: ignore[var-annotated]
    for item in items:
        key = widened(item)
        counts[key] = counts[key] + 1 if key in counts else 1
    return counts


def sort_numbers(numbers: Any) -> None:
    """`numbers.sort()`, for whole numbers or tuples: a sorting network, or else Shell's sort."""
    count = len(numbers)
    if count <= SHORT:
        for unsorted in range(1, count):
            for index in range(unsorted, 0, -1):
                one, other = numbers[index - 1], numbers[index]
                numbers[index - 1] = one if one < other else other
                numbers[index] = other if one < other else one
        return
    gap = count
    while gap > 1:
        gap = max(gap // 3, 1)
        for unsorted in range(gap, count):
            index, number = unsorted, numbers[unsorted]
            while index >= gap and number < numbers[index - gap]:
                numbers[index] = numbers[index - gap]
                index -= gap
            numbers[index] = number
