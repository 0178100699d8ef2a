"""What follows from a game's dice: what a seat sees of them, and how they are rolled in search."""

from collections.abc import Iterator
from typing import Any

from gameworks.engine.expansion.roles import with_role
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE
from gameworks.kit.records import Field
from gameworks.kit.rolls import MAX_DICE, Dice
from gameworks.kit.settings import Settings, setting
from gameworks.kit.streams import Rng


def dice_in(state: Any) -> Iterator[tuple[Field, int, Dice]]:
    """Each set of dice in play, with its field and its owner."""
    for field in with_role(type(state), "dice"):
        value = getattr(state, field.name)
        for owner, dice in enumerate(value) if field.shape else [(NONE, value)]:
            yield field, owner, dice


def dice_settings(rules: Rules) -> Iterator[tuple[Field, str, Any]]:
    """For each field of dice: itself, and the name and declaration of the setting for how many."""
    offers = [picks.out_of for picks in rules.decisions._picks if picks]
    for field in with_role(rules.state, "dice"):
        # A pick that is declared for so many things could not take more dice.
        most = min([MAX_DICE, *(out_of for out_of in offers if out_of >= field.room)])
        meaning = f"The dice in a roll of `{field.name}`, where the rules give no other number."
        yield field, f"{field.name}_count", setting(field.room, meaning, low=1, high=most)


def initialise_dice(state: Any, settings: Settings) -> None:
    """Tell the dice of a blank state where they lie, whose they are, and how many."""
    for field, owner, dice in dice_in(state):
        dice.state_offset, dice.owner = dice._offset - state._offset, owner
        dice.usual_size = getattr(settings, f"{field.name}_count")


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
