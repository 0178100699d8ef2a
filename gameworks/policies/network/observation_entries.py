"""An observation, flattened into scalar entries, each with its type."""

import itertools
import struct
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.kit.bits import Bits
from gameworks.kit.names import SEAT, Meaning, NamesType
from gameworks.kit.places.names import PlacesType
from gameworks.kit.records import Field, Record, size_of
from gameworks.kit.state import Observation, State

Entity = tuple[NamesType, int]


@dataclass(frozen=True)
class ObservationEntry:
    field: str
    """The dotted name of its field, which all the entries of an array share."""
    indices: tuple[str, ...] = ()
    """Its indices in the array, without the seat."""
    first_bit: int = 0
    bits: int = 0
    is_float: bool = False
    meaning: Meaning = None
    seat: int | None = None
    entity: Entity | None = None
    """The card or the square that indexes it."""

    @property
    def name(self) -> str:
        return self.field + "".join(f"[{index}]" for index in self.indices)


def observation_entries(game: Game, bitmask_fields: Collection[str] = ()) -> list[ObservationEntry]:
    """Each of the `bitmask_fields` is split into an entry for each bit."""
    rules, record = declared_rules(rules_of(game)), layout_of(game).observation
    # Without `play`, an array with an entry for each possible player is taken to be by seat.
    seats = 0 if rules.play else rules.players[-1]
    entries = []
    for entry in _flatten(record, ObservationEntry(""), seats):
        if entry.field == "seat":
            entry = replace(entry, meaning=None)  # its position in the order of play
        elif entry.field == "decision":
            entry = replace(entry, meaning=game.decisions)
        entries += _each_bit(entry, None, entry.bits) if entry.field in bitmask_fields else [entry]
    return [entry for entry in entries if (entry.seat or 0) < game.players]


def signature(game: Game) -> dict[str, Any]:
    """The declarations that a bot depends on. They are the same for any number of players."""
    fields = layout_of(game).observation._fields
    own = (f for f in fields.values() if f.name not in State._fields | Observation._fields)
    described = {f"the field {field.name}": _declaration(field) for field in own}
    return described | {"the actions": list(game.actions), "the decisions": list(game.decisions)}


def _declaration(field: Field) -> Any:
    if field.role == "link":
        return None
    names = [list(m) if isinstance(m, NamesType) else m for m in (field.meaning, *field.axes)]
    inner = field.record._fields.values() if field.record else ()
    parts = {part.name: _declaration(part) for part in inner}
    return [list(field.shape[field.exact :]), list(filter(None, names)), parts]


def _flatten(
    record: type[Record], parent: ObservationEntry, seats: int
) -> Iterator[ObservationEntry]:
    for field in record._fields.values():
        if field.role in ("link", "alias") or (parent.field and field.role == "engine"):
            continue
        axes = [*field.axes, *[None] * len(field.shape)][: len(field.shape)]
        if axes and axes[0] is None and field.shape[0] == seats and parent.seat is None:
            axes[0] = SEAT
        for position, indices in enumerate(itertools.product(*map(range, field.shape))):
            start = parent.first_bit + 8 * (field.offset + position * field.item_size)
            entry = replace(
                parent, field=f"{parent.field}.{field.name}".lstrip("."), first_bit=start
            )
            for axis, index in zip(axes, indices, strict=True):
                entry = _indexed(entry, axis, index)
            if field.record and issubclass(field.record, Bits):
                yield from _each_bit(entry, field.meaning, 8 * size_of(field.record))
            elif field.record:
                yield from _flatten(field.record, entry, seats)
            elif field.as_bits:
                yield from _each_bit(entry, field.meaning, 8 * field.item_size)
            else:
                bits = 1 if field.code == "?" else 8 * struct.calcsize(field.code)
                yield replace(entry, bits=bits, is_float=field.code == "d", meaning=field.meaning)


def _indexed(entry: ObservationEntry, axis: Meaning, index: int) -> ObservationEntry:
    if axis == SEAT and entry.seat is None:
        return replace(entry, seat=index)
    if isinstance(axis, PlacesType) and entry.entity:  # each kind of piece is a field of its own
        kinds, kind = entry.entity
        entry = replace(entry, field=f"{entry.field}.{kinds[kind]}", indices=entry.indices[:-1])
    if isinstance(axis, NamesType):
        return replace(entry, indices=(*entry.indices, axis[index]), entity=(axis, index))
    return replace(entry, indices=(*entry.indices, str(index)))


def _each_bit(entry: ObservationEntry, meaning: Meaning, bits: int) -> list[ObservationEntry]:
    count = min(bits, len(meaning)) if isinstance(meaning, NamesType) else bits
    single = replace(entry, bits=1, meaning=None)
    return [
        _indexed(replace(single, first_bit=entry.first_bit + bit), meaning, bit)
        for bit in range(count)
    ]
