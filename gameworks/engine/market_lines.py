"""What the log says of markets: which card was offered, and which was taken."""

from collections.abc import Sequence
from typing import Any

from gameworks.engine.expansion.fields import with_role
from gameworks.engine.field_descriptions import describe_value
from gameworks.kit.piles.markets import OFFERED, TAKEN
from gameworks.kit.records import Field

MARKET_EVENTS = {OFFERED: "offered", TAKEN: "taken"}


def market_at(state: Any, offset: int) -> Field:
    """The field of a state's type in which the market at this offset lies."""
    return next(f for f in with_role(state, "pile") if f.offset <= offset < f.offset + f.size)


def market_line(state: Any, entry: Sequence[int]) -> str:
    """A card that is taken needs no line: its pick has one."""
    _, _, event, _, offset, card, _ = entry
    if event == TAKEN:
        return ""
    return f"Now on offer: {describe_value(market_at(state, offset).meaning, card)}."
