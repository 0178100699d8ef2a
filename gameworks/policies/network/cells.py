"""An observation as a list of numbers, each with what it means."""

import itertools
import struct
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gameworks.engine.elaboration.rules import declared
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.kit.bits import Bits
from gameworks.kit.names import SEAT, Meaning, NamesType
from gameworks.kit.records import Field, Record, size_of
from gameworks.kit.state import Observation, State

Thing = tuple[NamesType, int]


@dataclass(frozen=True)
class Cell:
    field: str
    """The dotted name of its field, which all the entries of an array share."""
    indices: tuple[str, ...] = ()
    """Which entry it is, but for the seat."""
    first_bit: int = 0
    bits: int = 0
    is_float: bool = False
    meaning: Meaning = None
    seat: int | None = None
    thing: Thing | None = None
    """The card or the square that it is an entry for."""

    @property
    def name(self) -> str:
        return self.field + "".join(f"[{index}]" for index in self.indices)


def cells_of(game: Game, masks: Mapping[str, Any] = {}) -> list[Cell]:
    """`masks` names the fields whose numbers were seen to be sets of bits."""
    rules, record = declared(rules_of(game)), layout_of(game).observation
    # In the older style, an array as long as the largest table is taken to be by seat.
    seats = 0 if rules.play else rules.players[-1]
    cells = []
    for cell in _in_record(record, Cell(""), seats):
        if cell.field == "seat":
            cell = replace(cell, meaning=None)  # its place in the order of play
        elif cell.field == "decision":
            cell = replace(cell, meaning=game.decisions)
        cells += _each_bit(cell, None, cell.bits) if cell.field in masks else [cell]
    return [cell for cell in cells if (cell.seat or 0) < game.players]


def signature(game: Game) -> dict[str, Any]:
    """All that the game's author has declared and a bot relies on, whatever the table."""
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


def _in_record(record: type[Record], at: Cell, seats: int) -> Iterator[Cell]:
    for field in record._fields.values():
        if field.role in ("link", "alias"):
            continue
        axes = [*field.axes, *[None] * len(field.shape)][: len(field.shape)]
        if axes and axes[0] is None and field.shape[0] == seats and at.seat is None:
            axes[0] = SEAT
        for place, indices in enumerate(itertools.product(*map(range, field.shape))):
            start = at.first_bit + 8 * (field.offset + place * field.item_size)
            cell = replace(at, field=f"{at.field}.{field.name}".lstrip("."), first_bit=start)
            for axis, index in zip(axes, indices, strict=True):
                cell = _entry(cell, axis, index)
            if field.record and issubclass(field.record, Bits):
                yield from _each_bit(cell, field.meaning, 8 * size_of(field.record))
            elif field.record:
                yield from _in_record(field.record, cell, seats)
            elif field.as_bits:
                yield from _each_bit(cell, field.meaning, 8 * field.item_size)
            else:
                bits = 1 if field.code == "?" else 8 * struct.calcsize(field.code)
                yield replace(cell, bits=bits, is_float=field.code == "d", meaning=field.meaning)


def _entry(cell: Cell, axis: Meaning, index: int) -> Cell:
    if axis == SEAT and cell.seat is None:
        return replace(cell, seat=index)
    if isinstance(axis, NamesType):
        return replace(cell, indices=(*cell.indices, axis[index]), thing=(axis, index))
    return replace(cell, indices=(*cell.indices, str(index)))


def _each_bit(cell: Cell, meaning: Meaning, bits: int) -> list[Cell]:
    count = min(bits, len(meaning)) if isinstance(meaning, NamesType) else bits
    single = replace(cell, bits=1, meaning=None)
    return [
        _entry(replace(single, first_bit=cell.first_bit + bit), meaning, bit)
        for bit in range(count)
    ]
