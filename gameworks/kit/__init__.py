"""All that the author of a game or a policy imports. See docs/reference/kit.md."""

from gameworks.files.errors import InputError, unknown
from gameworks.files.text import read_text, read_toml
from gameworks.kit.annotations import (
    Array,
    Counter,
    Hidden,
    Int8,
    Int16,
    Int32,
    Link,
    PerSeat,
    Seat,
    alias,
    array,
    counters,
    each_bit,
    sealed,
    trait,
)
from gameworks.kit.bags.bag import Bag, bag, shortfall
from gameworks.kit.bags.costs import cost, resources
from gameworks.kit.bags.knowledge import BagView
from gameworks.kit.bags.moves import can_pay, gain, pay, steal
from gameworks.kit.bits import BitSet, Legal
from gameworks.kit.contract import Bot, Component, Rules
from gameworks.kit.decisions import actions_for, choose, choose_move, choose_some, public, together
from gameworks.kit.drawing import Drawing, Layout, Scene, Spot
from gameworks.kit.names import NONE, Names, named, picks, picks_some
from gameworks.kit.piles.markets import Market, market, refill, take
from gameworks.kit.piles.moves import (
    add,
    deal,
    draw,
    draw_up_to,
    fill,
    fill_decks,
    gather,
    insert,
    move,
    move_all,
    move_at,
    pass_on,
    remove,
    reveal,
    shuffle,
    swap,
)
from gameworks.kit.piles.pile import Pile, pile, piles
from gameworks.kit.piles.views import PileView
from gameworks.kit.places.derived import corners, edges
from gameworks.kit.places.grids import grid, hexes, track
from gameworks.kit.places.maps import map, regions
from gameworks.kit.places.patterns import group, largest_group, longest_line, longest_path, majority
from gameworks.kit.places.pieces import Pieces, pieces
from gameworks.kit.primitives import local, members
from gameworks.kit.records import Record
from gameworks.kit.rolls import Dice, dice, reroll, reveal_dice, roll
from gameworks.kit.settings import Options, Settings, setting
from gameworks.kit.sheets.names import cards
from gameworks.kit.sheets.records import Sheet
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
    win,
)
from gameworks.kit.streams import Rng

__all__ = [
    "NONE",
    "Array",
    "Bag",
    "BagView",
    "BitSet",
    "Bot",
    "Component",
    "Counter",
    "Dice",
    "Drawing",
    "Hidden",
    "InputError",
    "Int8",
    "Int16",
    "Int32",
    "Layout",
    "Legal",
    "Link",
    "Market",
    "Names",
    "Observation",
    "Options",
    "PerSeat",
    "Pieces",
    "Pile",
    "PileView",
    "Record",
    "Rng",
    "Rules",
    "Scene",
    "Seat",
    "Settings",
    "Sheet",
    "Spot",
    "State",
    "actions_for",
    "add",
    "alias",
    "all_lose",
    "array",
    "ask",
    "bag",
    "begin_turn",
    "best_score_wins",
    "can_pay",
    "cards",
    "choose",
    "choose_move",
    "choose_some",
    "corners",
    "cost",
    "counters",
    "deal",
    "dice",
    "draw",
    "draw_up_to",
    "each_bit",
    "edges",
    "fill",
    "fill_decks",
    "fires",
    "gain",
    "gather",
    "grid",
    "group",
    "hexes",
    "insert",
    "largest_group",
    "local",
    "longest_line",
    "longest_path",
    "majority",
    "map",
    "market",
    "members",
    "move",
    "move_all",
    "move_at",
    "named",
    "next_seat",
    "pass_on",
    "pay",
    "picks",
    "picks_some",
    "pieces",
    "pile",
    "piles",
    "public",
    "read_text",
    "read_toml",
    "refill",
    "regions",
    "remove",
    "reroll",
    "resources",
    "reveal",
    "reveal_dice",
    "roll",
    "sealed",
    "setting",
    "shortfall",
    "shuffle",
    "steal",
    "swap",
    "take",
    "tell",
    "together",
    "track",
    "trait",
    "unknown",
    "win",
]
