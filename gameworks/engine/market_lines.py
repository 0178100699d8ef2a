"""What the log says of markets: which card was offered, and which was taken."""

from collections.abc import Sequence
from typing import Any

from gameworks.engine.expansion.roles import field_at
from gameworks.engine.field_descriptions import describe_value
from gameworks.kit.piles.markets import OFFERED, TAKEN

MARKET_EVENTS = {OFFERED: "offered", TAKEN: "taken"}


def market_line(state: Any, entry: Sequence[int]) -> str:
    """A card that is taken needs no line: its pick has one."""
    _, _, event, _, offset, card, _ = entry
    if event == TAKEN:
        return ""
    return f"Now on offer: {describe_value(field_at(state, 'pile', offset).meaning, card)}."
