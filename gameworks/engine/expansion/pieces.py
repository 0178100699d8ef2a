"""What follows from a game's pieces: their records, their settings, and how they start."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, cast

from gameworks.engine.expansion.roles import with_role
from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE
from gameworks.kit.places.geometry import MAX_PIECES
from gameworks.kit.places.maps import MapType, room_column
from gameworks.kit.places.pieces import PiecesSpec
from gameworks.kit.places.records import pieces_record, set_up
from gameworks.kit.records import Field, Record
from gameworks.kit.settings import Settings, setting
from gameworks.kit.sheets.slugs import attribute


def spec_of(field: Field) -> PiecesSpec:
    spec: PiecesSpec = field.nested._spec  # type: ignore[attr-defined]
    return spec


def sized_pieces(field: Field, rules: Rules) -> Field:
    """An observation's field is a copy of the state's, so it takes the same record."""
    own = rules.state._fields.get(field.name)
    if own is None or (own.role, own.meaning, own.hidden) != (
        "pieces",
        field.meaning,
        field.hidden,
    ):
        raise InputError(
            f"{rules.name}: the observation's {field.name} has no open Pieces of that name and "
            "those places in the State to be copied from. Make it an array, and fill it in observe."
        )
    return replace(field, record=pieces_record(own.meaning, spec_of(own), rules.players[-1]))


def _supply_settings(field: Field) -> list[str]:
    """The name of each kind's setting; none if the supply has no limit."""
    spec = spec_of(field)
    names = [f"{field.name}_{kind}" for kind in spec.kinds] if spec.kinds else [field.name]
    return [f"{name}_supply" for name in names] if spec.each else []


def supply_settings(state: type[Record]) -> Iterator[tuple[Field, str, Any]]:
    """For each limited supply: its field, and the name and declaration of its setting."""
    for field in with_role(state, "pieces"):
        for name, count in zip(_supply_settings(field), spec_of(field).each, strict=True):
            what = name.removesuffix("_supply").replace("_", " ")
            meaning = f"The pieces that each seat has: {what}."
            yield field, name, setting(count, meaning, low=0, high=MAX_PIECES)


def initialise_pieces(state: Any, settings: Settings) -> None:
    for field in with_role(type(state), "pieces"):
        supply = [getattr(settings, name) for name in _supply_settings(field)] or [NONE]
        set_up(getattr(state, field.name), supply, _room(field, settings))


def _room(field: Field, settings: Any) -> list[int]:
    per_place, places = spec_of(field).per_place, cast(MapType, field.meaning)
    if not isinstance(per_place, str):
        return [NONE if per_place is None else per_place]
    group, column = places._group_in(settings), attribute(room_column(places, per_place).heading)
    rooms = [getattr(row, column) for row in getattr(settings, group)]
    for place, room in zip(places, rooms, strict=True):
        if not 0 <= room <= MAX_PIECES:
            raise InputError(
                f"Setting {group}.{place}.{column}: {room} is out of range. Give how many pieces "
                f"fit there, from 0 to {MAX_PIECES:,}."
            )
    return rooms
