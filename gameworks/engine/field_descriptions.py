"""Fields and their values in words, from what they are declared to mean."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from gameworks.kit.bags.bag import Amounts
from gameworks.kit.bits import Bits
from gameworks.kit.contract import Rules
from gameworks.kit.names import NONE, SEAT, Meaning, NamesType
from gameworks.kit.piles.views import PileView
from gameworks.kit.places.pieces import Pieces
from gameworks.kit.records import Field

SEEN_BY_TEXT = {"all": "all", "owner": "its owner", "nobody": "nobody"}


def describe_value(meaning: Meaning, number: int) -> Any:
    if meaning == SEAT:
        return "nobody" if number == NONE else f"seat {number}"
    if not isinstance(meaning, NamesType):
        return number
    if not 0 <= number < len(meaning):
        return "nothing" if number == NONE else number
    titles = getattr(meaning, "_titles", ())
    return titles[number] if titles else meaning[number].replace("_", " ")


def describe_copies(meaning: Meaning, card: int, count: int) -> str:
    name = describe_value(meaning, card)
    return f"{name} ×{count}" if count > 1 else str(name)


def describe_several(meaning: Any, things: Sequence[int]) -> str:
    """Numbers are listed one by one, and the copies of a name are counted."""
    if not isinstance(meaning, NamesType):
        return ", ".join(str(describe_value(meaning, thing)) for thing in things)
    return ", ".join(describe_copies(meaning, *each) for each in Counter(things).items())


def axes_of(field: Field) -> list[Meaning]:
    """What each index of an array field stands for; None where that is not declared."""
    return [*field.axes, *[None] * len(field.shape)][: len(field.shape)]


@cache
def is_numbered(meaning: Meaning) -> bool:
    """Whether its names are mere numbering: `square_0`, `square_1` and so on."""
    if not isinstance(meaning, NamesType) or hasattr(meaning, "_titles"):
        return False
    prefix = next(iter(meaning), "").rpartition("_")[0]
    return all(name == f"{prefix}_{number}" for number, name in enumerate(meaning))


@cache
def meanings_by_name(rules: Rules) -> dict[str, Meaning]:
    """What an event's field stands for, if it is named like a state's field or a `Names` class."""
    fields = [field for field in rules.state._fields.values() if not field.as_bits]
    kinds = [
        rules.cards,
        *(f.meaning for f in fields),
        *(p and p.kind for p in rules.decisions._picks),
        *(m and m.kind for p in rules.decisions._picks if p and p.has_moves for m in p.kind._picks),
    ]
    by_class = {kind.__name__.lower(): kind for kind in kinds if isinstance(kind, NamesType)}
    meanings = {f.name: f.meaning for f in fields if f.meaning and f.code} | by_class
    return {name: meaning for name, meaning in meanings.items() if not is_numbered(meaning)}


def describe_field(field: Field, players: int) -> dict[str, Any]:
    """For `gameworks list`."""
    shape = list(field.shape_for(players))
    noun = field.meaning.__name__.lower() if isinstance(field.meaning, NamesType) else field.meaning
    if field.role == "link":
        meaning = "shared by all games"
    elif field.record and issubclass(field.record, PileView):
        meaning = f"a pile of {noun}s, seen by {SEEN_BY_TEXT[field.seen_by]}"
    elif field.record and issubclass(field.record, Amounts):
        meaning = f"a bag of {noun}s, seen by {SEEN_BY_TEXT[field.seen_by]}"
    elif field.role == "dice":
        meaning = f"dice, seen by {SEEN_BY_TEXT[field.seen_by]}"
    elif field.record and issubclass(field.record, Pieces):
        meaning = f"each seat's pieces, on {noun}s"
    elif field.as_bits or (field.record and issubclass(field.record, Bits)):
        meaning = (
            f"a {'bit for each' if field.as_bits else 'set, each member a'} {noun or 'number'}"
        )
    elif field.record:
        meaning = f"a record of {', '.join(field.record._fields)}"
    else:
        meaning = f"a {noun}" if noun else "true or false" if field.code == "?" else "a number"
    axes = [str(getattr(axis, "__name__", axis)) for axis in field.axes if axis]
    indexed_by = f", for each {' and '.join(axes).lower()}" if axes else ""
    return {"name": field.name, "shape": shape, "meaning": meaning + indexed_by}
