"""Counter-based random numbers: each is a hash of a position, so streams need no shared state.

The hash is the finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
"""

from typing import Any

from gameworks.kit.primitives import members, signed, wrapping_add, wrapping_multiply
from gameworks.kit.records import Record

GOLDEN_GAMMA = signed(0x9E3779B97F4A7C15)
FIRST_FACTOR = signed(0xBF58476D1CE4E5B9)
SECOND_FACTOR = signed(0x94D049BB133111EB)
MAX_BELOW = 1 << 31


def mix64_high_bits(word: Any) -> Any:
    """The hash without its last step, which only improves the low bits. Draws use the high bits."""
    word = wrapping_multiply(word ^ (word >> 30 & (1 << 34) - 1), FIRST_FACTOR)
    return wrapping_multiply(word ^ (word >> 27 & (1 << 37) - 1), SECOND_FACTOR)


def mix64_last_step(word: Any) -> Any:
    return word ^ (word >> 31 & (1 << 33) - 1)


def mix64(word: Any) -> Any:
    return mix64_last_step(mix64_high_bits(word))


def derive_key(key: Any, index: Any) -> Any:
    """The key of the `index`th stream under `key`."""
    return mix64(wrapping_add(key, wrapping_multiply(index + 1, GOLDEN_GAMMA)))


def to_int_below(word: Any, n: Any) -> Any:
    return (word >> 32 & 0xFFFFFFFF) * n >> 32


def to_unit_float(word: Any) -> Any:
    return (word >> 11 & (1 << 53) - 1) * 2.0**-53


class Rng(Record):
    """A stream of random numbers."""

    position: int

    def _draw(self) -> Any:
        position = wrapping_add(self.position, GOLDEN_GAMMA)
        self.position = position
        return mix64_high_bits(position)

    def word(self) -> int:
        """64 random bits."""
        word: int = mix64_last_step(self._draw())
        return word

    def below(self, n: int) -> int:
        """A whole number from 0 to n - 1."""
        if not 0 < n <= MAX_BELOW:
            raise ValueError("below(n) needs an n from 1 to 2**31")
        number: int = to_int_below(self._draw(), int(n))
        return number

    def random(self) -> float:
        """A number that is at least 0 and below 1."""
        number: float = to_unit_float(self._draw())
        return number

    def choice(self, legal: Any) -> int:
        """An item of a list or a tuple, or an index at which an array of booleans is true."""
        if isinstance(legal, (list, tuple)):
            item: int = legal[self.below(len(legal))]
            return item
        indices = members(legal)
        return indices[self.below(len(indices))]

    def shuffle(self, items: Any, count: int | None = None) -> None:
        """Put a list or an array in random order, or only its first `count` items."""
        shuffle_first(self, items, len(items) if count is None else count)


def shuffle_first(rng: Rng, items: Any, count: int) -> None:
    """It never takes `len(items)`, which the cards of a pile lack when they are compiled."""
    for index in range(count - 1):
        other = index + rng.below(count - index)
        items[index], items[other] = items[other], items[index]
