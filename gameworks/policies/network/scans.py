"""Lays out the search for the entries of an observation that differ from their modes."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from gameworks.kit.primitives import signed
from gameworks.kit.records import dtype_of, size_of
from gameworks.policies.network.observation_entries import ObservationEntry
from gameworks.policies.network.records import SCAN_BITS, Line, Scan

LINE_BYTES = size_of(Line)

Stretch = tuple[int, bool, list[ObservationEntry]]
"""Its offset in bytes, whether it is scanned by byte, and its entries."""


def scans_for(modes: Mapping[ObservationEntry, int], size: int) -> tuple[Any, dict[int, int]]:
    """The scans of an observation of this size; and by each entry's first bit, its bit in them."""
    stretches = list(_stretches(sorted(modes, key=lambda entry: entry.first_bit), size))
    scans, positions = np.zeros(len(stretches), dtype_of(Scan)), {}
    for number, (offset, by_byte, entries) in enumerate(stretches):
        mode_bits = used = lows = tops = 0
        for entry in entries:
            first, ones = entry.first_bit - 8 * offset, (1 << entry.bits) - 1
            mode_bits |= (modes[entry] & ones) << first
            used |= ones << first
            low, top = (bit // (8 if by_byte else 1) for bit in (first, first + entry.bits - 1))
            lows |= (1 << top) - (1 << low)
            tops |= 1 << top
            positions[entry.first_bit] = number * SCAN_BITS + top
        scans[number] = _line(mode_bits), _line(used), signed(lows), signed(tops), offset, by_byte
    return scans, positions


def _stretches(entries: list[ObservationEntry], size: int) -> Iterator[Stretch]:
    """As many words as fit in a line. A word in which entries share a byte goes alone."""
    last: Stretch | None = None
    for word, group in itertools.groupby(entries, lambda entry: entry.first_bit // 64):
        inside = list(group)
        by_byte = size >= LINE_BYTES and len({e.first_bit // 8 for e in inside}) == len(inside)
        if last and last[1] and by_byte and 8 * word < last[0] + LINE_BYTES:
            last[2].extend(inside)
            continue
        if last:
            yield last
        last = min(8 * word, size - LINE_BYTES) if by_byte else 8 * word, by_byte, inside
    if last:
        yield last


def _line(bits: int) -> Any:
    return (np.frombuffer(bits.to_bytes(LINE_BYTES, "little"), np.int64),)
