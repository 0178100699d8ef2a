"""The pieces of a state, and their moves in words."""

import re
from collections import Counter
from functools import lru_cache
from typing import Any

from gameworks.engine.expansion.roles import with_role
from gameworks.engine.field_descriptions import describe_copies, describe_value
from gameworks.engine.game import Game, layout_of
from gameworks.kit.places.pieces import pieces_on
from gameworks.kit.records import Field, bytes_of

Standing = Counter[tuple[int, int, int]]
"""How many pieces there are, by place, seat and kind."""


def pieces_in(game: Game, state: Any, seat: int | None) -> dict[Field, Standing]:
    """Those that the seat sees."""
    return {
        field: standing(getattr(state, field.name))
        for field in with_role(type(state), "pieces")
        if seat is None or (not field.hidden and field.name in layout_of(game).observation._fields)
    }


def standing(pieces: Any) -> Standing:
    record: Any = type(pieces)
    return _standing(record, bytes(bytes_of(pieces)))


@lru_cache(maxsize=256)
def _standing(record: Any, content: bytes) -> Standing:
    found = pieces_on(record(memoryview(content)))
    return Counter({(place, seat, kind): count for place, seat, kind, count in found})


def piece_name(field: Field, kind: int) -> str:
    kinds = field.nested._kinds  # type: ignore[attr-defined]
    return str(describe_value(kinds, kind)) if kinds else field.name.replace("_", " ")


def piece_lines(
    before: dict[Field, Standing], after: dict[Field, Standing], last_line: str
) -> list[str]:
    """A single piece whose place the last line named is not told twice."""
    lines = []
    for field in (field for field in after if after[field] is not before[field]):
        come, gone = after[field] - before[field], before[field] - after[field]
        if come.total() == 1 and gone.total() <= 1 and _is_named(field, min(come), last_line):
            continue
        for seat, kind in sorted({key[1:] for key in come + gone}):
            off, on = (_places(field, each, seat, kind) for each in (gone, come))
            way = f"from {off} to {on}" if off and on else f"onto {on}" if on else f"off {off}"
            lines.append(f"seat {seat}'s {piece_name(field, kind)}: {way}.")
    return lines


def _is_named(field: Field, piece: tuple[int, int, int], line: str) -> bool:
    place, _, kind = piece
    words = [str(describe_value(field.meaning, place))]
    if field.nested._kinds:  # type: ignore[attr-defined]
        words.append(piece_name(field, kind))
    return all(re.search(rf"\b{re.escape(word)}(?!\w)", line) for word in words)


def _places(field: Field, pieces: Standing, seat: int, kind: int) -> str:
    own = sorted((key[0], count) for key, count in pieces.items() if key[1:] == (seat, kind))
    return ", ".join(describe_copies(field.meaning, place, count) for place, count in own)
