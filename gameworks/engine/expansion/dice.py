"""What follows from a game's dice: what a seat sees of them, and how they are rolled in search."""

from collections.abc import Iterator
from typing import Any

from gameworks.kit.names import NONE
from gameworks.kit.records import Field, Record
from gameworks.kit.rolls import Dice
from gameworks.kit.streams import Rng


def dice_fields(record: type[Record]) -> list[Field]:
    return [field for field in record._fields.values() if field.role == "dice"]


def dice_in(state: Any) -> Iterator[tuple[Field, int, Dice]]:
    """Each set of dice in play, with its field and its owner."""
    for field in dice_fields(type(state)):
        value = getattr(state, field.name)
        for owner, dice in enumerate(value) if field.shape else [(NONE, value)]:
            yield field, owner, dice


def initialise_dice(state: Any) -> None:
    """Tell the dice of a blank state where they lie, whose they are, and how many."""
    for field, owner, dice in dice_in(state):
        dice.state_offset, dice.owner = dice._offset - state._offset, owner
        dice.usual_size = field.room


def _sees(dice: Dice, seat: int, owner_sees: bool) -> bool:
    return (owner_sees and seat == dice.owner) or dice.shown_to >> seat & 1 == 1


def observe_dice(dice: Dice, seat: int, owner_sees: bool, seen: Dice) -> None:
    seen.size = dice.size
    if _sees(dice, seat, owner_sees):
        for face in range(len(dice.counts)):
            seen.counts[face], seen.kept[face] = dice.counts[face], dice.kept[face]


def redraw_dice(dice: Dice, seat: int, owner_sees: bool, rng: Rng) -> None:
    if not _sees(dice, seat, owner_sees):
        for face in range(len(dice.counts)):
            dice.counts[face] = dice.kept[face] = 0
        for _ in range(dice.size):
            dice.counts[dice._next_face(rng)] += 1


def secret_dice_line(field: Field, function: str, last: str) -> str:
    """Source that calls a function above for each set of dice. In `last`, `{}` is its path."""
    path = f"{field.name}[other]" if field.shape else field.name
    call = f"{function}(state.{path}, seat, {field.seen_by == 'owner'}, {last.format(path)})"
    return f"for other in range(state.players): {call}" if field.shape else call
