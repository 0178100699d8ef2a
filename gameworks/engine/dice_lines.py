"""The line in a replay for a roll of dice."""

from collections.abc import Sequence

from gameworks.engine.expansion.roles import field_at, with_role
from gameworks.engine.field_descriptions import describe_several
from gameworks.kit.records import Record


def roll_line(state: type[Record], owner: int, offset: int, faces: Sequence[int]) -> str:
    field = field_at(state, "dice", offset)
    shown, name = describe_several(field.meaning, faces), field.name.replace("_", " ")
    which = f" ({name})" if with_role(state, "dice")[1:] else ""
    if field.shape:
        return f"Seat {owner} rolls {shown}{which}."
    return f"The dice show {shown}{which}." if faces[1:] else f"The die shows {shown}{which}."
