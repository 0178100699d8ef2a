"""Where games start, if not at the beginning. It is plain data, so a state's layout may change."""

import math
import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from gameworks.engine.expansion.fields import named_piles
from gameworks.files.errors import InputError
from gameworks.kit.piles.pile import Pile, cards_in
from gameworks.kit.piles.store import reserve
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
        if not has_secrets:
            secrets = ""
        elif self.seen_by is None:
            secrets = " What is hidden stays as it lies, the order of any deck included."
        else:
            secrets = f" What seat {self.seen_by} cannot see is dealt again for each."
        return (
            f"The games go on from turn {self.turn} of {self.origin}, with fresh dice."
            f"{secrets} Lengths and counters include what went before."
        )


def state_values(state: Record, blank: Record) -> StateValues:
    values = {}
    for name, (form, offset) in _numbers(type(blank)).items():  # type: ignore[arg-type]
        if not name.startswith(UNSAVED_FIELDS):
            both = (struct.unpack_from(form, bytes_of(each), offset) for each in (state, blank))
            values[name] = _up_to_last_difference(*both)
    for name, _, _, pile in named_piles(state):
        values[f"{name}.size"] = _up_to_last_difference([pile.size], [0])
        values[f"{name}.has_new_cards"] = _up_to_last_difference([pile.has_new_cards], [False])
        values[name] = _up_to_last_difference(cards_in(pile)[: pile.size], [0] * pile.size)
    return {name: numbers for name, numbers in values.items() if numbers}


def _up_to_last_difference(numbers: Sequence[Any], blank: Sequence[Any]) -> list[Any]:
    differences = np.flatnonzero(np.not_equal(numbers, blank))
    return list(numbers[: differences[-1] + 1]) if len(differences) else []


def write_state_values(blank: Record, values: StateValues) -> None:
    """Raises a LookupError for a name that the state lacks, or for numbers that do not fit."""
    values = dict(values)
    for name, _, _, pile in named_piles(blank):
        size, has_new = values.pop(f"{name}.size", [0]), values.pop(f"{name}.has_new_cards", [0])
        try:
            _fill_pile(pile, values.pop(name, []), *size, *has_new)
        except (InputError, TypeError, ValueError):
            raise LookupError(name) from None
    for name, numbers in values.items():
        form, offset = _numbers(type(blank))[name]  # type: ignore[arg-type]
        if len(numbers) > int(form[:-1]) or name.startswith(UNSAVED_FIELDS):
            raise LookupError(name)
        try:
            struct.pack_into(f"{len(numbers)}{form[-1]}", bytes_of(blank), offset, *numbers)
        except struct.error:
            raise LookupError(name) from None


def _fill_pile(pile: Pile, cards: list[int], size: int, has_new_cards: bool) -> None:
    if len(cards) > size or not reserve(pile, size):
        raise ValueError("the cards do not fit")
    pile.size, pile.has_new_cards = size, has_new_cards
    for index in range(size):
        cards_in(pile)[index] = cards[index] if index < len(cards) else 0


@cache
def _numbers(record: Any) -> dict[str, tuple[str, int]]:
    """The struct format and offset of each number or array, apart from those of piles."""
    return {name: (form, offset) for name, form, offset in _walk(record, "", 0)}


def _walk(record: type[Record], prefix: str, start: int) -> Iterator[tuple[str, str, int]]:
    for field in record._fields.values():
        name, offset, count = prefix + field.name, start + field.offset, math.prod(field.shape)
        if field.role in ("link", "alias", "pile") or name == "_store":
            continue
        if field.code:
            yield name, f"{count}{field.code}", offset
            continue
        for index in range(count):
            item = f"{name}[{index}]" if field.shape else name
            yield from _walk(field.nested, f"{item}.", offset + index * field.item_size)
