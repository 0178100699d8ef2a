"""Pieces as a test reads and writes them: for each seat its places, or its places by kind."""

from collections.abc import Iterable, Mapping
from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.names import NamesType
from gameworks.kit.places.pieces import Pieces, pieces_on
from gameworks.kit.primitives import copy_record


def read_pieces(pieces: Pieces[Any]) -> list[Any]:
    seats, kinds = range(pieces.players), pieces._kinds
    places: list[list[list[str]]] = [[[] for _ in kinds or [0]] for _ in seats]
    for place, seat, kind, count in pieces_on(pieces):
        places[seat][kind] += [pieces._places[place]] * count
    if kinds is None:
        return [own[0] for own in places]
    return [{kind: at for kind, at in zip(kinds, own, strict=True) if at} for own in places]


def write_pieces(name: str, pieces: Pieces[Any], value: Any) -> None:
    """The seats that are given take all their pieces back first. After an error nothing differs."""
    example = "{'ship': ['a1', 'b2']}" if pieces._kinds else "['a1', 'b2']"
    wrong_form = InputError(f"{name} takes for each seat its places, such as {example}.")
    if not _is_collection(value):
        raise wrong_form
    by_seat = dict(value.items() if isinstance(value, Mapping) else enumerate(value))
    changed = pieces.__copy__()
    for seat in by_seat:
        if seat not in range(pieces.players):
            raise InputError(f"{name} has no seat {seat!r}. It has 0 to {pieces.players - 1}.")
        changed.take_all(seat)
    for seat, own in by_seat.items():
        if isinstance(own, Mapping) != bool(pieces._kinds) and own not in ([], {}):
            raise wrong_form
        for kind, places in own.items() if isinstance(own, Mapping) else [(0, own)]:
            if not _is_collection(places):
                raise wrong_form
            for place in places:
                _put(name, changed, seat, place, _number(pieces._kinds, kind) if kind else 0)
    copy_record(pieces, changed)


def _put(name: str, pieces: Pieces[Any], seat: int, given: Any, kind: int) -> None:
    place = _number(pieces._places, given)
    if not pieces.has_room(place):
        raise InputError(f"{name} has no room for another piece on {pieces._places[place]}.")
    if not pieces.left(seat, kind):
        raise InputError(f"{name} gives seat {seat} more pieces than its supply holds.")
    pieces.put(seat, place, kind)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _number(names: NamesType | None, given: Any) -> int:
    assert names is not None
    return int(given if given in range(len(names)) else names[str(given)])
