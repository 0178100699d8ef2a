"""A state's fields as a test reads and writes them: lists, sets and dicts, with names in words."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from gameworks.checks.piece_values import read_pieces, write_pieces
from gameworks.engine.field_descriptions import axes_of, describe_several, is_numbered
from gameworks.files.errors import InputError, unknown
from gameworks.kit.bags.bag import Bag
from gameworks.kit.bags.costs import MAX_AMOUNT, cost
from gameworks.kit.bags.knowledge import SecretBag, hide_contents
from gameworks.kit.bits import Bits
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.piles.pile import BATCH_SHIFT
from gameworks.kit.piles.store import put_on_top
from gameworks.kit.places.pieces import Pieces
from gameworks.kit.records import Field
from gameworks.kit.rolls import MAX_DICE


def is_below(number: Any, limit: int) -> bool:
    is_whole = isinstance(number, Integral) and not isinstance(number, bool)
    return is_whole and bool(0 <= number < limit)


def read_field(state: Any, name: str) -> Any:
    field = _field(state, name)
    return _in_words(field, getattr(state, name), axes_of(field), state.players)


def write_field(state: Any, name: str, value: Any) -> None:
    field = _field(state, name)
    if name == "players" or field.role == "link":
        raise InputError(
            f"{name} is fixed for the whole game. Start from gw.game(name, players, settings)."
        )
    if field.code and not field.shape:
        setattr(state, name, _checked_number(field, value, state.players))
    else:
        _write(field, getattr(state, name), value, axes_of(field), state.players)


def _field(state: Any, name: str) -> Field:
    fields: dict[str, Field] = state._fields
    if name not in fields:
        raise unknown("field", name, (known for known in fields if known[0] != "_"))
    return fields[name]


def _words(meaning: Meaning) -> NamesType | None:
    return meaning if isinstance(meaning, NamesType) and not is_numbered(meaning) else None


def _in_words(field: Field, value: Any, axes: Sequence[Meaning], players: int) -> Any:
    if axes:
        count = players if axes[0] == SEAT else len(value)
        items = [_in_words(field, value[index], axes[1:], players) for index in range(count)]
        return dict(zip(keys, items, strict=True)) if (keys := _words(axes[0])) else items
    meaning = None if field.as_bits else field.meaning

    def word(number: Any) -> Any:
        if meaning and number == NONE:
            return None
        names = _words(meaning)
        return names[number] if names and 0 <= number < len(names) else number

    if field.role in ("pile", "dice"):
        return list(map(word, value))
    if isinstance(value, Pieces):
        return read_pieces(value)
    if isinstance(value, Bag):
        return {word(resource): value[resource] for resource in value.kinds()}
    if isinstance(value, Bits):
        return set(map(word, value))
    return word(value) if field.code else value


def _write(field: Field, part: Any, value: Any, axes: Sequence[Meaning], players: int) -> None:
    if axes:
        axis, count = axes[0], players if axes[0] == SEAT else len(part)
        entries = value.items() if isinstance(value, Mapping) else enumerate(_items(field, value))
        for key, item in entries:
            index = axis[key] if isinstance(key, str) and isinstance(axis, NamesType) else key
            if not is_below(index, count):
                what = "seat" if axis == SEAT else "entry"
                raise InputError(f"{field.name} has no {what} {key!r}. It has 0 to {count - 1}.")
            if field.code and not axes[1:]:
                part[index] = _checked_number(field, item, players)
            else:
                _write(field, part[index], item, axes[1:], players)
    elif field.role == "pile":
        cards = _members(field, value, part.kinds)
        part.size = 0
        for card in cards:
            put_on_top(part, card | 1 << BATCH_SHIFT)
    elif isinstance(part, Pieces):
        write_pieces(field.name, part, value)
    elif field.role == "dice":
        faces = checked_faces(field, value)
        part.counts[:], part.kept[:] = (
            np.bincount(np.array(faces, int), minlength=len(part.counts)),
            0,
        )
        part.size, part.shown_to = len(faces), 0
    elif isinstance(part, Bag):
        _fill_bag(field, part, value)
    elif isinstance(part, Bits):
        members = _members(field, value, players if field.meaning == SEAT else 64 * len(part.words))
        part.clear()
        for member in members:
            part.add(member)
    elif isinstance(value, Mapping):
        for name, item in value.items():
            inner = _field(part, name)
            if inner.code and not inner.shape:
                setattr(part, name, _checked_number(inner, item, players))
            else:
                _write(inner, getattr(part, name), item, axes_of(inner), players)
    else:
        raise InputError(f"{field.name} takes a dict of its own fields, not {value!r}.")


def checked_faces(field: Field, value: Any) -> list[int]:
    """The faces of some dice, which are given as numbers or as names."""
    items, sides = list(_items(field, value)), field.nested._sides  # type: ignore[attr-defined]
    if len(items) > MAX_DICE:
        raise InputError(f"{field.name} is given {len(items):,} dice; the limit is {MAX_DICE}.")
    for item in items:
        face = _number_of_name(field, item)
        if not (is_below(face, max(sides) + 1) and face in sides):
            faces = describe_several(field.meaning, sorted(set(sides)))
            raise InputError(f"{field.name} cannot show {item!r}. The faces are {faces}.")
    return [int(_number_of_name(field, item)) for item in items]


def _fill_bag(field: Field, bag: Any, value: Any) -> None:
    if isinstance(value, str):
        value = dict(enumerate(cost(field.meaning, value)))
    if not isinstance(value, Mapping):
        raise InputError(f'{field.name} takes a text such as "2 wood", or a dict, not {value!r}.')
    resources = _members(field, list(value), len(bag.counts))
    for amount in value.values():
        if not is_below(amount, MAX_AMOUNT + 1):
            raise InputError(f"{field.name} cannot hold {amount!r}. It holds 0 to {MAX_AMOUNT:,}.")
    bag.counts[:] = 0
    for resource, amount in zip(resources, value.values(), strict=True):
        bag.counts[resource] = amount
    if isinstance(bag, SecretBag):
        hide_contents(bag)


def _items(field: Field, value: Any) -> Iterable[Any]:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        raise InputError(f"{field.name} takes a list here, not {value!r}.")
    return value


def _members(field: Field, value: Any, limit: int) -> list[int]:
    members = [_number_of_name(field, item) for item in _items(field, value)]
    for member in members:
        if not is_below(member, limit):
            raise InputError(f"{field.name} cannot hold {member!r}. It holds 0 to {limit - 1}.")
    return list(map(int, members))


def _number_of_name(field: Field, value: Any) -> Any:
    has_names = isinstance(field.meaning, NamesType) and not field.as_bits
    return field.meaning[value] if has_names and isinstance(value, str) else value  # type: ignore[index]


def _checked_number(field: Field, value: Any, players: int) -> Any:
    number = NONE if value is None and field.code not in "?d" else _number_of_name(field, value)
    if not isinstance(number, (Real if field.code == "d" else Integral, np.bool_)):
        kind = {"d": "numbers", "?": "True or False"}.get(field.code, "whole numbers")
        raise InputError(f"{field.name} holds {kind}, not {value!r}.")
    if field.code not in "?d":
        low, high = np.iinfo(field.code).min, np.iinfo(field.code).max
        if field.meaning == SEAT and not field.as_bits:
            low, high = NONE, players - 1
        if not low <= int(number) <= high:  # type: ignore[arg-type]
            raise InputError(f"{field.name} cannot hold {value!r}. It holds {low} to {high}.")
    return number
