"""The line in a replay for a roll of dice."""

from collections.abc import Sequence

from gameworks.engine.expansion.dice import dice_fields
from gameworks.engine.field_descriptions import describe_several
from gameworks.kit.records import Field, Record


def dice_at(state: type[Record], offset: int) -> Field:
    """The field of the dice that a log's entry is about."""
    return next(f for f in dice_fields(state) if f.offset <= offset < f.offset + f.size)


def roll_line(state: type[Record], owner: int, offset: int, faces: Sequence[int]) -> str:
    field = dice_at(state, offset)
    shown, name = describe_several(field.meaning, faces), field.name.replace("_", " ")
    which = f" ({name})" if dice_fields(state)[1:] else ""
    if field.shape:
        return f"Seat {owner} rolls {shown}{which}."
    return f"The dice show {shown}{which}." if faces[1:] else f"The die shows {shown}{which}."
