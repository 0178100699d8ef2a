"""The lines of a replay that tell what was gained, paid and stolen."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from gameworks.engine.expansion.bags import bags_in
from gameworks.engine.expansion.roles import with_role
from gameworks.engine.field_descriptions import axes_of, describe_value
from gameworks.engine.game import Game, blank_state_of, rules_of
from gameworks.kit.bags.bag import AMOUNT, MOVED, STOLEN
from gameworks.kit.names import SEAT

BAG_EVENTS = AMOUNT, MOVED, STOLEN


class BagName(NamedTuple):
    kinds: Any
    seat: int | None
    text: str
    """For a seat's bag it is empty, unless the seat has several of these resources."""
    is_open: bool

    @property
    def in_full(self) -> str:
        if self.seat is None:
            return f"the {self.text}"
        return f"seat {self.seat}'s {self.text}" if self.text else f"seat {self.seat}"


def bag_names(game: Game) -> dict[int, BagName]:
    """By each bag's offset in the state."""
    owned = [each for each in with_role(rules_of(game).state, "bag") if each.axes[:1] == (SEAT,)]
    names = {}
    for field, indices, bag in bags_in(blank_state_of(game)):
        is_owned = field in owned
        is_main = is_owned and field == next(f for f in owned if f.meaning is field.meaning)
        places = [
            str(describe_value(axis, index))
            for axis, index in zip(axes_of(field), indices, strict=True)
            if axis != SEAT
        ]
        text = "" if is_main and not places else field.name.replace("_", " ")
        if places:
            text += f" ({', '.join(places)})"
        seat = indices[0] if is_owned else None
        names[bag.state_offset] = BagName(field.meaning, seat, text, field.seen_by == "all")
    return names


class BagNarrator:
    """Takes the log's `BAG_EVENTS` in order."""

    def __init__(self, game: Game) -> None:
        self.game, self.amounts = game, Counter[int]()

    @cached_property
    def names(self) -> dict[int, BagName]:
        return bag_names(self.game)

    def line(self, entry: Sequence[int], viewer: int | None = None) -> str:
        """Empty until a move's last entry. A `viewer` is told only what that seat saw."""
        _, _, event, _, first, second, _ = entry
        if event == AMOUNT:
            self.amounts[first] += second
            return ""
        source, to = self.names.get(first), self.names.get(second)
        amounts, self.amounts = self.amounts, Counter()
        if not (amounts and (either := source or to)):
            return ""
        *most, last = (f"{n} {describe_value(either.kinds, kind)}" for kind, n in amounts.items())
        what = f"{', '.join(most)} and {last}" if most else last
        is_seen = any(bag and (bag.is_open or viewer in (None, bag.seat)) for bag in (source, to))
        if event == STOLEN and not is_seen:
            what = f"1 {either.kinds.__name__.lower()}"
        return _sentence(source, to, f"{what} at random" if event == STOLEN else what)


def _sentence(source: BagName | None, to: BagName | None, what: str) -> str:
    origin = f" from {source.in_full}" if source else ""
    if to and to.seat is not None:
        verb = "takes" if source else "gains"
        return f"Seat {to.seat} {verb} {what}{origin}{f' ({to.text})' if to.text else ''}."
    destination = f" to {to.in_full}" if to else ""
    if source and source.seat is not None:
        which = f" ({source.text})" if source.text else ""
        return f"Seat {source.seat} pays {what}{which}{destination}."
    if to:
        return f"The {to.text} gets {what}{origin}."
    assert source is not None
    return f"The {source.text} loses {what}."
