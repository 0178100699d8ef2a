"""A pick of several as a person meets it: one question, whatever actions it takes."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.kit.decisions import ActionRange
from gameworks.kit.primitives import read_only
from gameworks.kit.several import ANY_NUMBER, picked_field, take_things


@dataclass(frozen=True)
class Several:
    kind: Any
    """What the decision picks: a class of `Names`, `SEAT` or a range."""
    options: tuple[int, ...]
    """In rising order, with an entry for each copy."""
    at_least: int
    at_most: int
    block: ActionRange
    taken: tuple[int, ...] = ()
    """The things that are picked already. The engine takes a step that has only one option."""

    def allows(self, picks: Iterable[int]) -> bool:
        picks = sorted(picks)
        if tuple(picks[: len(self.taken)]) != self.taken:
            return False
        are_offered = all(picks.count(pick) <= self.options.count(pick) for pick in picks)
        return are_offered and self.at_least <= len(picks) <= self.at_most

    def actions(self, picks: Iterable[int]) -> list[int]:
        """The actions that pick these things, in order, with any that are forced or taken."""
        if self.block.sets:
            return [self.block.sets.action_function()(picks)]
        return [*(self.block.shift + pick for pick in sorted(picks)), self.block.passing]


def several_question(game: Game, state: Any) -> Several | None:
    """The whole question that is open in this state; None if the decision is no pick of several."""
    picks = None if state.over else game.decisions._picks[state.decision]
    if not (picks and picks.several):
        return None
    rules: Any = rules_of(game)
    block, unbounded = rules.blocks[state.decision], copy.copy(state)
    unbounded.picking.at_least, unbounded.picking.at_most = 0, ANY_NUMBER

    def allowed() -> list[int]:
        legal = layout_of(game).legal()
        rules.legal(read_only(unbounded), legal)
        return [action for action in legal if action != block.passing]

    if block.sets:
        options, taken = list(block.sets.things[allowed()[-1] - block.shift]), []
    else:
        picked = getattr(unbounded.picking, picked_field(game.decisions[state.decision]))
        options, taken = [], take_things(picked)
        while actions := allowed():  # picking the lowest each time goes through them all
            options.append(actions[0] - block.shift)
            picked[options[-1]] += 1
    bounds = state.picking.at_least, state.picking.at_most
    at_least, at_most = (min(bound, len(options)) for bound in bounds)
    return Several(picks.kind, tuple(options), at_least, at_most, block, tuple(taken))
