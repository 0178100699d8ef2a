"""The piles of a state, as one seat knows them or as they really are."""

import struct
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product
from typing import Any

from gameworks.engine.field_descriptions import axes_of, describe_copies, describe_value
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE, SEAT
from gameworks.kit.piles.pile import FIRST_SEAT, KIND, PILE_BYTES, Pile
from gameworks.kit.records import Field


def _reader_of(*names: str) -> struct.Struct:
    """Unpacks these fields of a pile, which must be in the order in which they lie."""
    layout, end = "=", 0
    for field in (Pile._fields[name] for name in names):
        layout += f"{field.offset - end}x{field.code}"
        end = field.offset + field.size
    return struct.Struct(layout)


_HEADER = _reader_of("cards_offset", "size", "is_hand")


@dataclass(frozen=True)
class KnownCards:
    """What a `PileView` holds, read without filling a whole observation."""

    counts: tuple[tuple[int, int], ...] = ()
    """Each known kind and its copies, by kind."""
    unknown: int = 0
    top: int = NONE
    order: tuple[int, ...] = ()
    """The cards of a market, each of which keeps its spot."""

    def __len__(self) -> int:
        return self.unknown + sum(copies for _, copies in self.counts)

    def counter(self) -> Counter[int]:
        return Counter(dict(self.counts))


@dataclass(frozen=True, eq=False)
class PilePlace:
    """Where a pile lies in the state."""

    field: Field
    offset: int
    owner: int | None
    title: str
    """Without its owner."""
    index: tuple[Any, int] | None = None
    """Which one it is, if the field has a pile for each of some names."""

    @property
    def name(self) -> str:
        return self.title if self.owner is None else f"seat {self.owner}'s {self.title}"

    def known(self, state: Any, seat: int | None) -> KnownCards:
        """A story asks this hundreds of times for each pick, so it reads the bytes itself."""
        memory, at = state._memory, state._offset + self.offset
        cards_offset, size, is_hand = _HEADER.unpack_from(memory, at)
        words = bytes(memory[at + cards_offset : at + cards_offset + 8 * size])
        known = _known_cards(words, seat, seat in (None, self.owner) or not is_hand)
        return replace(known, order=tuple(Pile(memory, at))) if self.field.deck else known


@cache
def pile_places(rules: Rules, players: int) -> tuple[PilePlace, ...]:
    places = []
    for field in (field for field in rules.state._fields.values() if field.role == "pile"):
        axes, title = axes_of(field), field.name.replace("_", " ")
        for number, indices in enumerate(product(*map(range, field.shape))):
            by_axis = list(zip(axes, indices, strict=True))
            owner = next((index for axis, index in by_axis if axis == SEAT), None)
            index = next((each for each in by_axis if each[0] != SEAT), None)
            if owner is None or owner < players:
                name = f"{title} ({describe_value(*index)})" if index else title
                places.append(
                    PilePlace(field, field.offset + number * PILE_BYTES, owner, name, index)
                )
    return tuple(places)


@lru_cache(maxsize=1024)
def _known_cards(content: bytes, seat: int | None, knows_order: bool) -> KnownCards:
    words = memoryview(content).cast("q").tolist()
    kinds = [word & KIND if seat is None or word & FIRST_SEAT << seat else NONE for word in words]
    counts = Counter(kinds)
    unknown = counts.pop(NONE, 0)
    top = kinds[-1] if kinds and (knows_order or len(kinds) == 1) else NONE
    return KnownCards(tuple(sorted(counts.items())), unknown, top)


def cards_in_words(field: Field, known: Counter[int], unknown: int = 0) -> str:
    parts = [describe_copies(field.meaning, card, count) for card, count in sorted(known.items())]
    if unknown > 1:
        parts.append(f"{unknown} other cards" if parts else f"{unknown} cards")
    elif unknown:
        parts.append("another card" if parts else "a card")
    return ", ".join(parts)
