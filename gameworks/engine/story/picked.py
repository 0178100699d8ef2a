"""What an action picks."""

from typing import Any

from gameworks.engine.game import Game, rules_of
from gameworks.kit.names import NONE

NUMBER = "number"
Name = tuple[Any, int]
"""A class of `Names`, `SEAT` or `NUMBER`, and which one of them."""


def block_of(game: Game, decision: int) -> Any:
    """The actions of a decision that was declared with `picks`."""
    return rules_of(game).blocks[decision]  # type: ignore[attr-defined]


def passing_action(game: Game, decision: int) -> int:
    return block_of(game, decision).passing if game.decisions._picks[decision] else NONE


def what_is_picked(game: Game, decision: int, action: int) -> Name | None:
    """None for a pass, a yes or a no, a set of several, and an action that stands for itself."""
    picks = game.decisions._picks[decision]
    if picks is None:
        return game.actions._meanings[action]
    block = block_of(game, decision)
    if action == block.passing or block.sets:
        return None
    pick = action - block.shift
    if picks.has_moves:
        move, pick = block.move_of(action)
        picks = picks.kind._picks[move]
    if picks is None or picks.kind is bool:
        return None
    return NUMBER if isinstance(picks.kind, range) else picks.kind, pick
