"""The few operations that plain Python and machine code each do in their own way.

These are the plain bodies. The compiler swaps in the instructions.
"""

import operator
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import numpy as np

from gameworks.kit.array_views import LegalFlags
from gameworks.kit.records import (
    Code,
    Field,
    Record,
    bytes_of,
    hidden_fields_of,
    share_targets,
    size_of,
)

R = TypeVar("R", bound=Record)
F = TypeVar("F", bound=Callable[..., Any])

WORD = (1 << 64) - 1
SIGN = 1 << 63

# Stands in for function pointers when nothing is compiled.
PLAIN_ENTRIES: dict[int, Callable[[Any], int]] = {}


def signed(value: Any) -> Any:
    """The low 64 bits of a Python int, as a signed number. Arrays wrap by themselves."""
    return ((value + SIGN) & WORD) - SIGN if type(value) is int else value


def wrapping_add(a: Any, b: Any) -> Any:
    return signed(a + b)


def wrapping_multiply(a: Any, b: Any) -> Any:
    return signed(a * b)


def shift_left(word: int, places: int) -> int:
    return int(signed(int(word) << int(places)))


def count_bits(word: int) -> int:
    return (word & WORD).bit_count()


def lowest_bit(word: int) -> int:
    return (word & -word).bit_length() - 1


def nth_bit(word: int, n: int) -> int:
    for _ in range(n):
        word &= word - 1
    return lowest_bit(word)


def members(flags: Any) -> Sequence[int]:
    """The indices at which an array of booleans is true: `for action in members(legal)`."""
    if not isinstance(flags, np.ndarray) or flags.dtype.kind != "b" or flags.ndim != 1:
        raise TypeError("expected an array of booleans, such as `legal`")
    indices: list[int] = flags.nonzero()[0].tolist()
    return indices


def as_flags(bits: Record, length: int) -> Any:
    """A set of bits as a read-only array of booleans."""
    flags = np.unpackbits(np.frombuffer(bytes_of(bits), np.uint8), bitorder="little")
    flags.flags.writeable = False
    return flags[:length].view(bool, LegalFlags)


def as_action(choice: Any) -> int:
    return operator.index(choice)


def not_none(index: Any) -> Any:
    """The compiler wraps it round an index that must not be `NONE`. See `none_indices`."""
    return index


def local(record: type[R]) -> R:
    """A zeroed record that lasts until the calling function returns."""
    return record()


def reinterpret(record: Record, kind: type[R]) -> R:
    """The same bytes, read as another record."""
    return kind(record._memory, record._offset)


def record_at_offset(record: Record, offset: int, kind: type[R]) -> R:
    """The record that starts so many bytes after this one does."""
    return kind(record._memory, record._offset + offset)


def not_inlined(function: F) -> F:
    """Compile it once, and not into each caller."""
    function.not_inlined = True  # type: ignore[attr-defined]
    return function


def read_only(record: R) -> R:
    return type(record)(record._memory.toreadonly(), record._offset)


def unlikely(condition: bool) -> bool:
    """The condition, with a hint to keep what it guards out of the fast path."""
    return condition


def can_log() -> bool:
    """False in a loop that was compiled without the log, which then costs nothing."""
    return True


def copy_bytes(to: Record, source: Any, size: int) -> None:
    """Copy the start of a record or an array to where a pointer points."""
    content = source._memory[source._offset :] if isinstance(source, Record) else bytes(source)
    to._memory[to._offset : to._offset + size] = content[:size]


def copy_record(to: R, source: R) -> None:
    bytes_of(to)[:] = bytes_of(source)
    share_targets(to, source, [(0, 0, source._size)])


def copy_all_but_end(to: R, source: R, end: int) -> None:
    """Copy a record without its last `end` bytes."""
    size = size_of(type(to)) - end
    bytes_of(to)[:size] = bytes_of(source)[:size]


def same_bytes(one: R, other: R) -> bool:
    return bytes(bytes_of(one)) == bytes(bytes_of(other))


def copy_public(to: Record, source: Record) -> None:
    """Copy each field that both records have, unless it is hidden."""
    written, read = bytes_of(to), bytes_of(source)
    kinds: list[Any] = [type(to), type(source)]
    for here, there, size in public_spans(*kinds):
        written[here : here + size] = read[there : there + size]
    if links := _public_links(*kinds):
        share_targets(to, source, links)


@lru_cache(maxsize=64)
def _public_links(to: Any, source: Any) -> list[tuple[int, int, int]]:
    """The spans of the copied fields that are links, or records that may hold one."""
    pairs = shared_fields(to, source)
    return [(mine.offset, theirs.offset, theirs.size) for mine, theirs in pairs if theirs.record]


@lru_cache(maxsize=64)
def public_spans(to: Any, source: Any) -> list[tuple[int, int, int]]:
    """What `copy_public` copies: an offset in each record, and a size."""
    spans = []
    for mine, theirs in shared_fields(to, source):
        inside = [] if theirs.code else list(hidden_fields_of(theirs.nested))
        items = range(0, theirs.size if inside else 0, theirs.item_size or 1)
        holes = sorted((item + offset, size) for item in items for _, offset, size in inside)
        start = 0
        for hole, size in [*holes, (theirs.size, 0)]:
            if start < hole:
                spans.append((mine.offset + start, theirs.offset + start, hole - start))
            start = hole + size
    return spans


def shared_fields(to: type[Record], source: type[Record]) -> list[tuple[Field, Field]]:
    pairs = [
        (to._fields[name], source._fields[name]) for name in to._fields if name in source._fields
    ]
    return [
        (mine, theirs)
        for mine, theirs in pairs
        if not theirs.hidden
        and theirs.role not in ("pile", "sealed")
        and (mine.code, mine.record, mine.shape) == (theirs.code, theirs.record, theirs.shape)
    ]


def call(entry: Code, record: Record) -> int:
    """Call the entry point that a `Pointer[Code]` points to."""
    return PLAIN_ENTRIES[entry._address](record)
