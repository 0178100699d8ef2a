"""Which effects of which actions a bot looks at, and how compiled code is told so."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.expansion.rules import declared_rules, redealing_of
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.state_layout import StateLayout, nothing_hidden
from gameworks.policies.determinization import pausing_seating
from gameworks.policies.network.effects import effects_function
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.records import EffectRequest, Effects

EffectPlan = Mapping[str, Mapping[str, Sequence[str]]]
"""By kind of decision and action, the fields whose changes count. It is part of a bot's file."""
OTHER_ACTIONS = "*"


def can_try_actions(game: Game) -> bool:
    """Whether secrets can be dealt again at every decision. With `consistent`, that may be slow."""
    rules = rules_of(game)
    if rules.resample is None and layout_of(game).secrets:
        return False
    redealing = redealing_of(rules)
    return not declared_rules(rules).consistent and not (
        redealing and redealing.problem_for_search()
    )


def field_masks(plan: EffectPlan, game: Game, encoding: Encoding) -> Any:
    """For each kind of decision and action, a bit for each field that counts."""
    masks = np.zeros((len(game.decisions), encoding.actions), np.int64)
    for number, decision in enumerate(game.decisions):
        by_action = {
            action: sum({encoding.field_bits.get(field, 0) for field in fields})
            for action, fields in plan.get(decision, {}).items()
        }
        usual = by_action.get(OTHER_ACTIONS, 0)
        masks[number] = [by_action.get(label, usual) for label in encoding.action_labels]
    return masks


def pass_action_of(game: Game) -> int:
    """-1 if the game has none."""
    actions = list(game.actions)
    return actions.index("pass") if "pass" in actions else -1


def effects_for(game: Game, encoding: Encoding, masks: Any, compiled: bool) -> Effects:
    effects, layout = encoding.effects(), layout_of(game)
    effects.fields = masks.ravel()
    effects.decisions = int(masks.any(axis=1) @ (1 << np.arange(len(masks))))
    effects.advance, effects.seating = layout.advance(compiled), pausing_seating(game, compiled)
    effects.pass_action = pass_action_of(game)
    effects.entry = _entry_point(layout, effects.advance._address, compiled)
    return effects


@lru_cache(maxsize=16)
def _entry_point(layout: StateLayout, advance: int, compiled: bool) -> EntryPoint:
    """Rules that were redefined have another `advance`."""
    function = effects_function(layout, layout.rules.resample or nothing_hidden)
    return EntryPoint(function, EffectRequest, compiled, "the look-ahead of a learned bot")
