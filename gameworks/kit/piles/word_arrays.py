"""Operations on a whole array of 64-bit words, such as a pile's cards.

These are the plain bodies. Compiled, they work on `LANES` words at once, so that a short pile
takes no loop whose end the processor would have to guess. They check no index, and may read and
write back up to `LANES` words past the end of an array.
"""

from typing import Any

from gameworks.kit.records import Record

LANES = 8
MAX_MATCH_BITS = 62


def words_at(record: Record, offset: int, count: int) -> Any:
    """The array that starts so many bytes after the record does."""
    start = record._offset + offset
    return record._memory[start : start + 8 * count].cast("B").cast("q")


def count_matches(words: Any, count: int, mask: int, value: int) -> int:
    """How many of the first `count` words have `word & mask == value`."""
    return [word & mask for word in words[:count]].count(value)


def match_bits(words: Any, count: int, mask: int, value: int) -> int:
    """A bit for each word that `count_matches` counts. The count is at most `MAX_MATCH_BITS`."""
    return sum(1 << index for index in range(count) if words[index] & mask == value)


def highest_bit(bits: int) -> int:
    return bits.bit_length() - 1


def copy_words(to: Any, start: int, source: Any, count: int, keep: int, add: int) -> None:
    """Write the first `count` words as `word & keep | add`, to another array or over themselves."""
    for index in range(count):
        to[start + index] = source[index] & keep | add


def remove_word(words: Any, count: int, index: int) -> None:
    """Move the words after this one down by one. The count is at most `LANES`."""
    for later in range(index + 1, count):
        words[later - 1] = words[later]
