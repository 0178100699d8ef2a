"""Operations on a whole array of 64-bit words, such as a pile's cards.

These are the plain bodies. Compiled, they work on `LANES` words at once, so that a short pile
takes no loop whose end the processor would have to guess. They check no index, and may touch up
to `LANES` words past the end of an array, which they leave as they are.
"""

from typing import Any

from gameworks.kit.records import Record

LANES = 8


def words_at(record: Record, offset: int, count: int) -> Any:
    """The array that starts so many bytes after the record does."""
    start = record._offset + offset
    return record._memory[start : start + 8 * count].cast("B").cast("q")


def count_matches(words: Any, count: int, mask: int, value: int) -> int:
    """How many of the first `count` words have `word & mask == value`."""
    return [word & mask for word in words[:count]].count(value)


def update_words(words: Any, count: int, keep: int, add: int) -> None:
    """Set each of the first `count` words to `word & keep | add`."""
    for index in range(count):
        words[index] = words[index] & keep | add
