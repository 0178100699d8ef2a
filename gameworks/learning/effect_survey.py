"""Finds out, from random play, which effects of actions are worth a bot's time.

Each action is tried twice, with other dice and another deal. A field that then differs shows luck,
and is left out. So is one that changes in the same way whatever the seat does. If an action always
has the same effects, its own embedding says as much, and it need not be tried at all.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gameworks.engine.game import aim_of, has_secrets, rules_of
from gameworks.files.errors import PlayError
from gameworks.learning.config import TrainingConfig
from gameworks.learning.records import ShardData
from gameworks.learning.shard import Shard
from gameworks.policies.network.effect_plan import (
    OTHER_ACTIONS,
    EffectPlan,
    can_try_actions,
    effects_for,
)
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.records import ENDING_BIT, FIELD_BITS, REPLY_BIT
from gameworks.policies.network.weight_matrix import WeightMatrix

MIN_GAMES, MIN_ACTIONS, MAX_ACTIONS = 32, 10_000, 60_000
"""The games, and the actions that are tried in them."""
MAX_LUCK = 0.25
"""The largest share of a field's changes that may differ between two tries."""
MIN_VARYING = 0.05
"""The share of a kind of decision at which some action must have other than its usual effects."""
MANY_ACTIONS = 24
"""With secrets, trying actions takes longer and shows less. At a decision with fewer actions than
this, a bot soon learns what each does, so it looks only for the game's end."""
ENOUGH_TRIES = 20  # of one action, to say that it changes nothing that counts
ENDING, REPLY = ENDING_BIT.bit_length() - 1, REPLY_BIT.bit_length() - 1


@dataclass(frozen=True)
class Tries:
    """A row for each legal action of each sample."""

    decision: Any
    action: Any
    is_first: Any
    """Whether it is its sample's first."""
    changes: Any
    """For each field, a hash of its changes; 0 if it has none."""
    again: Any
    """The same, from the second try."""

    def where(self, rows: Any) -> "Tries":
        return Tries(*(column[rows] for column in vars(self).values()))


def survey_effects(config: TrainingConfig, encoding: Encoding, compiled: bool) -> EffectPlan:
    game = config.game
    if not can_try_actions(game):
        return {}
    try:
        tries = _try_actions(config, encoding, compiled)
    except PlayError:  # If the fault is not in a new deal, training meets it too, and reports it.
        return {}
    plan = {}
    for number, decision in enumerate(game.decisions):
        if rules_of(game).free_choices and decision not in rules_of(game).free_choices:
            continue
        own = tries.where(tries.decision == number)
        only_endings = has_secrets(game) and len(np.unique(own.action)) < MANY_ACTIONS
        if masks := _masks_of_decision(own, encoding.actions, only_endings):
            plan[decision] = _named(masks, encoding)
    return plan


def _try_actions(config: TrainingConfig, encoding: Encoding, compiled: bool) -> Tries:
    game = config.game
    tries_replies = not has_secrets(game) and aim_of(game) != "score"
    mask = (1 << FIELD_BITS) - 1 & ~(0 if tries_replies else REPLY_BIT)
    masks = np.full((len(game.decisions), encoding.actions), mask)
    effects = effects_for(game, encoding, masks, compiled)
    self_play = replace(config, opponent=None, constraints=None, variants=())
    shard = Shard(self_play, 0, WeightMatrix(encoding, 0), ShardData(), effects)
    parts, games, actions, more = [], 0, 0, 2
    while actions < MAX_ACTIONS and (games < MIN_GAMES or (actions < MIN_ACTIONS and games < 4096)):
        both = []
        for effects.salt in (1, 2):
            (play,) = shard.start_rollout(0, range(games, games + more), 1)
            play()
            both.append(_changes(shard, encoding))
        (rows, is_first, changes), (_, _, again) = both
        count = min(len(changes), len(again))  # they differ only if the shard was full
        decision, action = np.divmod(rows - encoding.action_table, encoding.actions)
        parts.append([each[:count] for each in (decision, action, is_first, changes, again)])
        games, actions = games + more, actions + count
        more = min(games, max(games * (MAX_ACTIONS - actions) // max(actions, 1), 1))
    shard.close()
    return Tries(*map(np.concatenate, zip(*parts, strict=True)))


def _changes(shard: Shard, encoding: Encoding) -> tuple[Any, Any, Any]:
    """For each legal action of each sample: its embedding, whether it is the first, its hashes."""
    samples = shard.samples[: shard.size]
    samples = samples[np.cumsum(samples["legal_count"]) <= MAX_ACTIONS]
    counts, lengths = samples["legal_count"], samples["head_stop"] - samples["head_start"]
    sample = np.repeat(np.arange(len(samples)), lengths)
    position = np.arange(len(sample)) - (np.cumsum(lengths) - lengths)[sample]
    lookups = shard.lookups[samples["head_start"][sample] + position]
    is_action = position < counts[sample]
    field = encoding.field_of_rows(lookups["embedding"])
    cell = ((np.cumsum(counts) - counts)[sample] + lookups["target"]) * FIELD_BITS + field
    hashes = (lookups["embedding"].astype(np.int64) * 7919 + lookups["factor"]) ** 2 % 99991 + 1
    sums = np.bincount(cell[field >= 0], hashes[field >= 0], int(counts.sum()) * FIELD_BITS)
    changes = sums.astype(np.int32).reshape(-1, FIELD_BITS)
    return lookups["embedding"][is_action], position[is_action] == 0, changes


def _masks_of_decision(tries: Tries, actions: int, only_endings: bool) -> list[int]:
    """For each action, a bit for each field that counts. Empty if no action need be tried."""
    if not len(tries.action):
        return []
    changed, is_luck = (tries.changes | tries.again) != 0, tries.changes != tries.again
    changes, luck = (_sums_by_action(tries, each, actions) for each in (changed, is_luck))
    usual_luck = luck.sum(axis=0) / np.maximum(changes.sum(axis=0), 1)
    counts = (luck + usual_luck) / (changes + 1) <= MAX_LUCK
    tells_apart = (tries.changes[1:] != tries.changes[:-1])[~tries.is_first[1:]].any(axis=0)
    never_changed = ~changed.any(axis=0)
    never_changed[REPLY] = False  # the only one that costs time while nothing changes
    counts &= tells_apart | never_changed
    if only_endings:
        counts[:, :ENDING] = False
    has_effect = counts & (changes > 0)
    if not has_effect[:, [ENDING, REPLY]].any():
        if _share_varying(tries, counts) < MIN_VARYING:
            return []
        is_well_tried = np.bincount(tries.action, minlength=actions) >= ENOUGH_TRIES
        counts[is_well_tried & ~has_effect.any(axis=1)] = False
    masks: list[int] = (counts @ (1 << np.arange(FIELD_BITS))).tolist()
    return masks


def _sums_by_action(tries: Tries, flags: Any, actions: int) -> Any:
    rows, fields = np.nonzero(flags)
    cells = tries.action[rows] * FIELD_BITS + fields
    return np.bincount(cells, minlength=actions * FIELD_BITS).reshape(actions, FIELD_BITS)


def _share_varying(tries: Tries, counts: Any) -> float:
    effects = (tries.changes * counts[tries.action]).sum(axis=1, dtype=np.int64)
    pairs = Counter(zip(tries.action.tolist(), effects.tolist(), strict=True))
    usual = {action: effect for (action, effect), _ in reversed(pairs.most_common())}
    is_unusual = effects != [usual[action] for action in tries.action.tolist()]
    return float(np.logical_or.reduceat(is_unusual, np.flatnonzero(tries.is_first)).mean())


def _named(masks: list[int], encoding: Encoding) -> dict[str, list[str]]:
    def names(mask: int) -> list[str]:
        return [field for field, bit in encoding.field_bits.items() if bit & mask]

    ((usual, _),) = Counter(masks).most_common(1)
    by_action = zip(encoding.action_labels, masks, strict=True)
    return {OTHER_ACTIONS: names(usual)} | {
        label: names(mask) for label, mask in by_action if mask != usual
    }
