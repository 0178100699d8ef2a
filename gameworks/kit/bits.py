"""Sets of small whole numbers, one bit each."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from gameworks.files.errors import InputError
from gameworks.kit.annotations import Array, array
from gameworks.kit.primitives import WORD, count_bits, lowest_bit, nth_bit, shift_left, unlikely
from gameworks.kit.records import Field, Record, make_record


class Bits(Record):
    """A set that iterates, and is indexed, in rising order."""

    if TYPE_CHECKING:
        words: Array[int]

    def add(self, member: int) -> None:
        if unlikely(member < 0):
            raise InputError("A set holds numbers from 0 up. If this may be NONE, test it first.")
        self.words[member >> 6] |= shift_left(1, member & 63)

    def add_range(self, first: int, count: int) -> None:
        """Add `count` members, from `first` upwards."""
        for word in range(len(self.words)):
            start = max(first - 64 * word, 0)
            stop = min(first + count - 64 * word, 64)
            if start < stop:
                self.words[word] |= shift_left(-1, start) & ~shift_left(-2, stop - 1)

    def add_bits(self, bits: int) -> None:
        """Add the members below 64 whose bits are set in a number."""
        self.words[0] |= bits

    def discard(self, member: int) -> None:
        if member >= 0:
            self.words[member >> 6] &= ~shift_left(1, member & 63)

    def update(self, other: "Bits") -> None:
        for word in range(min(len(self.words), len(other.words))):
            self.words[word] |= other.words[word]

    def difference_update(self, other: "Bits") -> None:
        for word in range(min(len(self.words), len(other.words))):
            self.words[word] &= ~other.words[word]

    def clear(self) -> None:
        for word in range(len(self.words)):
            self.words[word] = 0

    def first_from(self, start: int) -> int:
        """The lowest member that is `start` or more, or -1."""
        mask = shift_left(-1, start & 63)
        for word in range(start >> 6, len(self.words)):
            if self.words[word] & mask:
                return 64 * word + lowest_bit(self.words[word] & mask)
            mask = -1
        return -1

    def __contains__(self, member: int) -> bool:
        if not 0 <= member < 64 * len(self.words):
            return False
        return self.words[member >> 6] >> (member & 63) & 1 == 1

    def __len__(self) -> int:
        total = 0
        for word in range(len(self.words)):
            total += count_bits(self.words[word])
        return total

    def __getitem__(self, rank: int) -> int:
        first = self.words[0]
        if len(self.words) == 1 and first & (first + 1) == 0 and 0 <= rank < count_bits(first):
            return rank  # a set with no gaps from 0, as a small game's actions often are
        if rank < 0:
            rank += len(self)
        for word in range(len(self.words)):
            in_word = count_bits(self.words[word])
            if 0 <= rank < in_word:
                return 64 * word + nth_bit(self.words[word], rank)
            rank -= in_word
        raise IndexError("the set has too few members")

    def __iter__(self) -> Iterator[int]:
        """Iterates over the members that the set has when the loop starts."""
        words = [self.words[word] for word in range(len(self.words))]
        for word, bits in enumerate(words):
            bits &= WORD
            while bits:
                yield 64 * word + lowest_bit(bits)
                bits &= bits - 1

    def __repr__(self) -> str:
        return f"{{{', '.join(map(str, self))}}}"


class BitSet(Bits):
    """A set of numbers from 0 to 127."""

    words: Array[int] = array(2)


class Legal(Bits):
    """The set to which a game's `legal` adds the actions that are open to the seat."""


@cache
def legal_record(actions: int) -> type[Legal]:
    words = max(-(-actions // 64), 1)
    return make_record("Legal", Legal, [Field("words", "q", shape=(words,))])
