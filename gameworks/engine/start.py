"""Where games start, if not at the beginning. It is plain data, which outlasts a layout."""

import math
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gameworks.kit.records import Record, bytes_of

StateValues = dict[str, list[Any]]
UNSAVED_FIELDS = (
    "chance.", "_muted.", "ledger.muted.", "ledger.key", "ledger.later_", "ledger.policy_",
    "ledger.log", "ledger.row", "ledger.skipped_firing", "ledger.max_turns",
)  # fmt: skip
"""The dice, and what belongs to a run or to the settings."""


@dataclass(frozen=True)
class Start:
    state: StateValues
    """The numbers that differ from the blank state's, by their dotted names."""
    origin: str
    turn: int
    seen_by: int | None = None
    action: int | None = None
    """The one that is taken first."""
    key: int | None = None
    """Of a game with no decisions, which is played again up to the turn."""

    def in_words(self, has_secrets: bool) -> str:
        secrets = " What is hidden stays as it lies, the order of any deck included."
        if self.seen_by is not None:
            secrets = f" What seat {self.seen_by} cannot see is dealt again for each."
        return (
            f"The games go on from turn {self.turn} of {self.origin}, with fresh dice."
            f"{secrets * has_secrets} Lengths and counters include what went before."
        )


def state_values(state: Record, blank: Record) -> StateValues:
    found = {}
    for name, (form, offset) in _numbers(type(blank)).items():  # type: ignore[arg-type]
        own, usual = (struct.unpack_from(form, bytes_of(each), offset) for each in (state, blank))
        if own != usual and not name.startswith(UNSAVED_FIELDS):
            found[name] = list(own[: np.flatnonzero(np.not_equal(own, usual))[-1] + 1])
    return found


def write_state_values(blank: Record, values: StateValues) -> None:
    """Raises a LookupError for a name that the state lacks, or for numbers that do not fit."""
    for name, numbers in values.items():
        form, offset = _numbers(type(blank))[name]  # type: ignore[arg-type]
        if len(numbers) > int(form[:-1]) or name.startswith(UNSAVED_FIELDS):
            raise LookupError(name)
        try:
            struct.pack_into(f"{len(numbers)}{form[-1]}", bytes_of(blank), offset, *numbers)
        except struct.error:
            raise LookupError(name) from None


@cache
def _numbers(record: Any) -> dict[str, tuple[str, int]]:
    """The struct format and offset of each run of numbers."""
    return {name: (form, offset) for name, form, offset in _walk(record, "", 0)}


def _walk(record: type[Record], stem: str, start: int) -> Iterator[tuple[str, str, int]]:
    for field in record._fields.values():
        name, at, count = stem + field.name, start + field.offset, math.prod(field.shape)
        if field.role in ("link", "alias"):
            continue
        if field.code:
            yield name, f"{count}{field.code}", at
            continue
        for place in range(count):
            item = f"{name}[{place}]" if field.shape else name
            yield from _walk(field.nested, f"{item}.", at + place * field.item_size)
            if field.room:
                yield item, f"{field.room}q", at + (place + 1) * field.item_size - 8 * field.room
