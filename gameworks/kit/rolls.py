"""Dice that are rolled together. They have no order, so they are kept as a count for each face."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np

from gameworks.files.errors import InputError
from gameworks.kit.annotations import Array, FieldSpec, Int8, SeenBy, array, check_seen_by
from gameworks.kit.names import NONE, Meaning, NamesType
from gameworks.kit.primitives import can_log, local, record_at_offset, unlikely
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.state import State, tell
from gameworks.kit.streams import Rng

MAX_DICE = 100
MAX_FACE = 100
MAX_SIDES = 1000
ROLLED = -10
"""The log has an entry for each die: the dice's offset, its face, and how many entries follow."""

BAD_COUNT = f"A roll is of 0 to {MAX_DICE} dice."


def dice(count: int, faces: Any = None, *, seen_by: SeenBy = "all") -> Any:
    """So many dice of one kind: `dice: Dice = dice(5)`. By default their faces are 1 to 6.

    `faces` is the number of sides, a class of `Names`, or a list with the face of each side.
    They are seen by "all", by the "owner" of each of a `PerSeat`, or by "nobody".
    """
    check_seen_by(seen_by)
    if not (_is_whole(count) and 1 <= count <= MAX_DICE):
        raise InputError(f"dice() takes from 1 to {MAX_DICE} dice, not {count!r}.")
    if isinstance(faces, NamesType):
        return DiceSpec(role="dice", seen_by=seen_by, of=faces, room=int(count))
    if _is_whole(faces):
        faces = range(1, faces + 1)
    return DiceSpec(role="dice", seen_by=seen_by, room=int(count), details=faces)


class DiceSpec(FieldSpec):
    # In a class, `dice: Dice = dice(5)` hides the function from the fields that follow.
    __call__ = staticmethod(dice)


def _is_whole(number: Any) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool)


class Dice(Record):
    """The faces that some dice show, from the lowest, `dice[0]`, to the highest, `dice[-1]`."""

    if TYPE_CHECKING:
        counts: Array[int]  # by face
        kept: Array[int]  # the same, for the dice that the last reroll kept
        size: int
        usual_size: int
        owner: int
        shown_to: int  # a bit for each seat that `reveal_dice` has shown this roll
        state_offset: int
        _sides: tuple[int, ...]

        def _next_face(self, rng: Rng) -> int: ...

    else:

        def __class_getitem__(cls, faces):
            return Annotated[cls, faces]

    @classmethod
    def _declare(cls, where: str, field: Field, spec: FieldSpec) -> Field:
        if spec.role != "dice" or len(field.shape) != field.exact:
            raise InputError(
                f"{where}: dice are written `{field.name}: Dice = dice(5)`, or with PerSeat[Dice]."
            )
        if spec.seen_by == "owner" and not field.exact:
            raise InputError(f"{where} is seen by its owner, so it must be a PerSeat[Dice].")
        names, seen_by = spec.of or field.meaning, "nobody" if field.hidden else spec.seen_by
        record = dice_record(_checked_sides(where, names, spec.details), names)
        field = replace(field, record=record, role="dice", meaning=names, room=spec.room)
        return replace(field, seen_by=seen_by, hidden=seen_by != "all")

    def count(self, face: int) -> int:
        """How many dice show this face."""
        return int(self.counts[face]) if 0 <= face < len(self.counts) else 0

    def total(self) -> int:
        total = 0
        for face in range(len(self.counts)):
            total += face * int(self.counts[face])
        return total

    def most_alike(self) -> int:
        """The most dice that show the same face."""
        most = 0
        for face in range(len(self.counts)):
            most = max(most, int(self.counts[face]))
        return most

    def sets(self, size: int) -> int:
        """How many faces are shown by exactly so many dice. Two pairs are `sets(2) == 2`."""
        found = 0
        for face in range(len(self.counts)):
            found += int(size > 0) & int(self.counts[face] == size)
        return found

    def longest_run(self) -> int:
        """The most faces in a row: 3 for the dice 2, 3, 3, 4, 6."""
        longest = run = 0
        for face in range(len(self.counts)):
            run = (run + 1) * int(self.counts[face] > 0)
            longest = max(longest, run)
        return longest

    def __len__(self) -> int:
        return self.size

    def __contains__(self, face: int) -> bool:
        return self.count(face) > 0

    def __getitem__(self, place: int) -> int:
        place += self.size if place < 0 else 0
        for face in range(len(self.counts)):
            if 0 <= place < self.counts[face]:
                return face
            place -= int(self.counts[face])
        raise InputError("No die can be seen at that place. Roll first, or test len(dice).")

    def __iter__(self) -> Iterator[int]:
        """Over the faces that they show when the loop starts."""
        return iter([face for face, count in enumerate(self.counts) for _ in range(count)])

    def __repr__(self) -> str:
        return f"Dice({list(self)})"


def _checked_sides(where: str, names: Meaning, faces: Any) -> tuple[int, ...]:
    highest = len(names) - 1 if isinstance(names, NamesType) else MAX_FACE
    if isinstance(names, NamesType) and len(names) > MAX_FACE:
        raise InputError(f"{where}: the dice have {len(names):,} faces; the limit is {MAX_FACE}.")
    if faces is None:
        faces = range(len(names)) if isinstance(names, NamesType) else range(1, 7)
    if not (isinstance(faces, range | list | tuple) and faces and not faces[MAX_SIDES:]):
        raise InputError(
            f"{where}: `faces` is the number of sides, a class of Names, or a list of 1 to "
            f"{MAX_SIDES:,} faces."
        )
    for face in faces:
        if not (_is_whole(face) and 0 <= face <= highest):
            raise InputError(
                f"{where}: a face is a whole number from 0 to {highest}, not {face!r}. For other "
                "faces, list them in a class of Names, and give the field the type Dice[Face]."
            )
    return tuple(map(int, faces))


@cache
def dice_record(sides: tuple[int, ...], names: Meaning) -> type[Dice]:
    length = len(names) if isinstance(names, NamesType) else max(sides) + 1
    fields = [Field(name, "b", shape=(length,), axes=(names,)) for name in ("counts", "kept")]
    own = {"usual_size": "b", "owner": "b", "shown_to": "i", "state_offset": "i"}
    fields += [Field("size", "b"), *(Field(name, own[name], role="engine") for name in own)]
    record = make_record("Dice", Dice, fields)
    count, lowest, table = len(sides), sides[0], np.array(sides)

    def in_a_row(self: Dice, rng: Rng) -> int:
        return lowest + rng.below(count)

    def from_the_table(self: Dice, rng: Rng) -> int:
        return int(table[rng.below(count)])

    is_in_a_row = sides == tuple(range(lowest, lowest + count))
    record._next_face = in_a_row if is_in_a_row else from_the_table  # type: ignore[method-assign]
    record._sides = sides
    return record


class FaceCounts(Record):
    counts: Array[Int8] = array(MAX_FACE + 1)


def roll(dice: Dice, count: int | None = None) -> None:
    """Roll all the dice, or else so many. Those that were rolled before are put away."""
    size = dice.usual_size if count is None else count
    if unlikely(not 0 <= size <= MAX_DICE):
        raise InputError(BAD_COUNT)
    for face in range(len(dice.counts)):
        dice.counts[face] = dice.kept[face] = 0
    dice.size = size
    _throw(dice, size)


def reroll(dice: Dice, keep: Iterable[int]) -> None:
    """Roll the dice again, apart from one for each face in `keep`."""
    before, others = local(FaceCounts).counts, dice.size
    for face in range(len(dice.counts)):
        before[face] = dice.counts[face]
        dice.counts[face] = dice.kept[face] = 0
    for face in keep:
        if unlikely(not 0 <= face < len(dice.counts) or dice.kept[face] == before[face]):
            raise InputError("`keep` has a face that the dice do not show, or has it too often.")
        dice.counts[face] = dice.kept[face] = dice.kept[face] + 1
        others -= 1
    _throw(dice, others)


def _throw(dice: Dice, count: int) -> None:
    if count == 0:
        return
    state = record_at_offset(dice, -dice.state_offset, State)
    for _ in range(count):
        dice.counts[dice._next_face(state.chance)] += 1
    dice.shown_to = 0
    if can_log() and unlikely(state.ledger.log is not None):
        for place in range(dice.size):
            tell(state, ROLLED, dice.owner, dice.state_offset, dice[place], dice.size - 1 - place)


def reveal_dice(dice: Dice, to: int = NONE) -> None:
    """Show secret dice to every seat, or to the seat `to`, until they are next rolled."""
    if unlikely(not NONE <= to < record_at_offset(dice, -dice.state_offset, State).players):
        raise InputError("reveal_dice: `to` is no seat at the table.")
    dice.shown_to |= -1 if to == NONE else 1 << to
