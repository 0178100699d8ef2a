"""Plain fields and bare arrays as things on the table."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gameworks.engine.field_descriptions import axes_of, describe_value, is_numbered
from gameworks.engine.game import Game
from gameworks.engine.sheet_cells import sheet_cells
from gameworks.engine.story.picked import NUMBER
from gameworks.engine.story.piece_lines import piece_name
from gameworks.kit.bags.bag import Amounts
from gameworks.kit.bits import Bits
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.places.pieces import Pieces
from gameworks.kit.records import Field, Record
from gameworks.kit.rolls import Dice
from gameworks.view.cards import faces_of
from gameworks.view.colours import colour_of
from gameworks.view.field_values import content_of, value_in
from gameworks.view.model import Owned, Thing, Zone

MAX_ENTRIES = 400
"""Of a bare array. A longer one is cut short."""
SHORT_LIST = 16


def field_zones(game: Game, seen: Record, field: Field, in_game: frozenset[Any]) -> list[Owned]:
    """`in_game` has the names of the cards in any pile."""
    return _cached_zones(game, field, content_of(seen, field), in_game)


@lru_cache(maxsize=1024)
def _cached_zones(game: Game, field: Field, content: bytes, in_game: frozenset[Any]) -> list[Owned]:
    """Most fields are the same from one line of a story to the next."""
    return list(_owned_zones(game, field, value_in(content, field), in_game))


def _owned_zones(game: Game, field: Field, value: Any, in_game: Container[Any]) -> Iterator[Owned]:
    axes, title = axes_of(field), field.name.replace("_", " ")
    if isinstance(value, Pieces):
        yield from _supplies(game, field, value) if value._is_limited else ()
    elif field.role == "trait" and field.labels:
        yield from _traits(game, field, value)
    elif axes[:1] == [SEAT]:
        for seat in range(game.players):
            yield from ((seat, zone) for zone in _zones(game, field, title, value[seat], axes[1:]))
    elif len(axes) == 1 and _is_supply(field, axes[0]):
        faces = zip(faces_of(game, axes[0]), value.tolist(), strict=True)
        piles = (replace(face, count=n) for face, n in faces if n or face.name in in_game)
        yield None, Zone(field.name, title, "supply", tuple(piles))
    else:
        yield from ((None, zone) for zone in _zones(game, field, title, value, axes))


def _supplies(game: Game, field: Field, pieces: Any) -> Iterator[Owned]:
    title = f"{field.name.replace('_', ' ')} left"
    for seat in range(game.players):
        supply = pieces.supply[seat].tolist()
        things = tuple(
            Thing("value", piece_name(field, kind) if supply[1:] else "", text=str(left))
            for kind, left in enumerate(supply)
        )
        yield seat, Zone(field.name, title, "values" if supply[1:] else "value", things)


def _traits(game: Game, field: Field, value: Any) -> Iterator[Owned]:
    """A trait whose names are those of a sheet is a card in front of its seat."""
    sheet = next((each for each in sheet_cells(game) if tuple(each) == field.labels), None)
    title = field.name.replace("_", " ")
    for seat, number in enumerate(value.tolist()[: game.players]):
        if not 0 <= number < len(field.labels):
            yield seat, Zone(field.name, title, "value", (_value(field, "", number),))
        elif sheet:
            yield seat, Zone(field.name, title, "small-cards", (faces_of(game, sheet)[number],))
        else:
            name = Thing("value", "", text=field.labels[number].replace("_", " "))
            yield seat, Zone(field.name, title, "value", (name,))


def _bag(field: Field, title: str, bag: Any) -> Zone:
    """Each resource keeps its spot, unless nothing at all is known of the bag."""
    kinds, counts = bag._fields["counts"].axes[0], bag.counts.tolist()
    unknown = len(bag) - sum(counts)
    things = []
    for kind, count in enumerate(counts):
        name = str(describe_value(kinds, kind))
        if count or not unknown:
            things.append(Thing("token", name, count, colour_of(name, kind), (kinds, kind)))
    if unknown:
        things.append(Thing("back", "unseen", unknown))
    return Zone(field.name, title, "tokens", tuple(things), len(bag))


def _dice(field: Field, dice: Dice) -> Iterator[Thing]:
    for face, (count, kept) in enumerate(zip(dice.counts, dice.kept, strict=True)):
        label = str(describe_value(field.meaning, face))
        colour = colour_of(label, face) if field.meaning else ""
        die = Thing("die", label, None, colour, (field.meaning or NUMBER, face))
        yield from [replace(die, note="kept")] * kept + [die] * (count - kept)
    yield from [Thing("die", "?")] * (len(dice) - sum(dice.counts))


def _is_supply(field: Field, axis: Meaning) -> bool:
    """Whether it counts the copies of each card of a sheet."""
    return hasattr(axis, "_sheet") and field.code in ("b", "h", "i", "q") and not field.meaning


def _zones(
    game: Game, field: Field, title: str, value: Any, axes: Sequence[Meaning]
) -> Iterator[Zone]:
    is_set = field.as_bits or (field.record is not None and issubclass(field.record, Bits))
    if not axes and is_set:
        members = _bits(field, value) if field.as_bits else list(value)
        things = tuple(_value(field, "", member, is_member=True) for member in members)
        yield Zone(field.name, title, "values", things, is_detail=is_numbered(field.meaning))
    elif not axes and isinstance(value, Amounts):
        yield _bag(field, title, value)
    elif not axes and isinstance(value, Dice):
        yield Zone(field.name, title, "dice", tuple(_dice(field, value)))
    elif not axes and field.record:
        for part in field.record._fields.values():
            if part.role not in ("engine", "alias") and not (part.is_pointer or part.hidden):
                name = f"{title}, {part.name.replace('_', ' ')}"
                inner = _zones(game, part, name, getattr(value, part.name), axes_of(part))
                yield from (replace(zone, field=field.name) for zone in inner)
    elif not axes:
        yield Zone(field.name, title, "value", (_value(field, "", value),))
    elif is_set or field.record or len(axes) > 2 or (axes[1:] and any(axes)):
        count = game.players if axes[0] == SEAT else min(len(value), MAX_ENTRIES)
        for index in range(count):
            name = f"{title}, {describe_value(axes[0], index)}"
            inner = _zones(game, field, name, value[index], axes[1:])
            yield from (replace(zone, is_detail=zone.is_detail or count > 4) for zone in inner)
    elif axes[0] is None:
        cells = value.ravel().tolist()
        things = tuple(_value(field, "", cell) for cell in cells[:MAX_ENTRIES])
        columns = value.shape[1] if axes[1:] else min(len(cells), SHORT_LIST)
        is_long = len(cells) > (MAX_ENTRIES if axes[1:] else 4 * SHORT_LIST)
        yield Zone(field.name, title, "grid", things, columns=columns, is_detail=is_long)
    else:
        yield _by_name(field, title, value.tolist(), axes[0])


def _by_name(field: Field, title: str, values: list[Any], axis: Any) -> Zone:
    is_long, empty = len(values) > SHORT_LIST, NONE if field.meaning else 0
    is_detail = is_long or hasattr(axis, "_sheet")
    things = [
        replace(_value(field, str(describe_value(axis, index)), value), name=(axis, index))
        for index, value in enumerate(values)
        if value != empty or not is_detail
    ]
    return Zone(field.name, title, "values", tuple(things[:MAX_ENTRIES]), is_detail=is_detail)


def _bits(field: Field, value: int) -> list[int]:
    return [bit for bit in range(8 * field.item_size) if value >> bit & 1]


def _value(field: Field, label: str, value: Any, is_member: bool = False) -> Thing:
    meaning = field.meaning
    if field.code == "?":
        return Thing("value", label, text="yes" if value else "no")
    if meaning and value < 0:
        return Thing("value", label, text="none" if value == NONE else "?")
    if meaning == SEAT:
        return Thing("value", label, text=f"seat {value}", seat=int(value))
    name = (meaning, int(value)) if is_member and meaning else None
    if isinstance(meaning, NamesType) and not is_numbered(meaning):
        text = str(describe_value(meaning, value))
        return Thing("value", label, None, colour_of(text, value), name, text=text)
    return Thing("value", label, name=name, text=f"{value:g}" if field.code == "d" else str(value))
