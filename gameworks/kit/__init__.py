"""All that the author of a game or a policy imports. See docs/reference/kit.md."""

from gameworks.files.errors import InputError, unknown
from gameworks.files.text import read_text, read_toml
from gameworks.kit.bits import BitSet, Legal
from gameworks.kit.contract import Bot, Component, Rules
from gameworks.kit.drawing import Drawing, Layout, Scene, Spot
from gameworks.kit.names import Names, named
from gameworks.kit.primitives import local, members
from gameworks.kit.records import (
    Array,
    Counter,
    Hidden,
    Int8,
    Int16,
    Int32,
    Link,
    PerSeat,
    Record,
    alias,
    array,
    counters,
)
from gameworks.kit.settings import Options, Settings, setting
from gameworks.kit.sheets.names import cards
from gameworks.kit.state import (
    Observation,
    State,
    all_lose,
    ask,
    begin_turn,
    best_score_wins,
    fires,
    next_seat,
    tell,
    trait,
    win,
)
from gameworks.kit.streams import Rng

__all__ = [
    "Array",
    "BitSet",
    "Bot",
    "Component",
    "Counter",
    "Drawing",
    "Hidden",
    "InputError",
    "Int8",
    "Int16",
    "Int32",
    "Layout",
    "Legal",
    "Link",
    "Names",
    "Observation",
    "Options",
    "PerSeat",
    "Record",
    "Rng",
    "Rules",
    "Scene",
    "Settings",
    "Spot",
    "State",
    "alias",
    "all_lose",
    "array",
    "ask",
    "begin_turn",
    "best_score_wins",
    "cards",
    "counters",
    "fires",
    "local",
    "members",
    "named",
    "next_seat",
    "read_text",
    "read_toml",
    "setting",
    "tell",
    "trait",
    "unknown",
    "win",
]
