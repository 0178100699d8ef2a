"""The features of an observation that a plan can test: `supply[province]`, `turn`, `lead`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gameworks.engine.game import Game, rules_of
from gameworks.policies.network.observation_entries import observation_entries

LEAD = "lead"
NOT_FEATURES = ("seat", "decision", "players")


@dataclass(frozen=True)
class Feature:
    name: str
    first_bits: tuple[int, ...]
    """Where it lies for each seat. The lead is worked out from the scores that lie there."""
    bits: int
    is_own: bool
    """Whether each seat has one."""
    card: str = ""
    """The card that it is an entry for."""
    in_pile: bool = False


def features_of(game: Game) -> dict[str, Feature]:
    """The plain numbers that all seats share, and the acting seat's own."""
    entries: dict[str, list[Any]] = {}
    for cell in observation_entries(game):
        if not (cell.is_float or cell.meaning or cell.field in NOT_FEATURES):
            entries.setdefault(cell.name.replace(".counts[", "["), []).append(cell)
    fields = rules_of(game).state._fields.values()
    features, piles = {}, {"unseen", *(field.name for field in fields if field.role == "pile")}
    for name, (cell, *others) in entries.items():
        places = [each.first_bit for each in (cell, *others)] * (1 if others else game.players)
        card = cell.entity[0][cell.entity[1]] if cell.entity else ""
        in_pile = cell.field.partition(".")[0] in piles
        features[name] = Feature(
            name, tuple(places), cell.bits, cell.seat is not None, card, in_pile
        )
    if "score" in features and game.players > 1:
        features[LEAD] = Feature(LEAD, features["score"].first_bits, features["score"].bits, True)
    return features


def feature_values(game: Game, feature: Feature, observations: Any, seats: Any) -> Any:
    """In each of some raw observations, for the seat that acts there."""
    words, lines = observations.view(np.int64), np.arange(len(seats))
    word, shift = np.divmod(np.array(feature.first_bits), 64)
    by_seat = words[:, word] << 64 - shift - feature.bits >> 64 - feature.bits
    own = by_seat[lines, seats]
    if feature.name != LEAD:
        return own & 1 if feature.bits == 1 else own
    direction = -1 if rules_of(game).low_score_leads else 1
    rivals = direction * by_seat
    rivals[lines, seats] = np.iinfo(np.int32).min
    return direction * own - rivals.max(axis=1)
