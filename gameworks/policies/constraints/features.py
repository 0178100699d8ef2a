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
    """Its bit offset in the observation, for each seat. For the lead, those of the scores."""
    bits: int
    is_own: bool
    """Whether each seat has one."""
    card: str = ""
    """The card that it counts, if any."""
    in_pile: bool = False


def features_of(game: Game) -> dict[str, Feature]:
    """The plain numbers that all seats share, and the acting seat's own."""
    entries: dict[str, list[Any]] = {}
    for entry in observation_entries(game):
        if not (entry.is_float or entry.meaning or entry.field in NOT_FEATURES):
            entries.setdefault(entry.name.replace(".counts[", "["), []).append(entry)
    fields = rules_of(game).state._fields.values()
    features, piles = {}, {"unseen", *(field.name for field in fields if field.role == "pile")}
    for name, (entry, *others) in entries.items():
        first_bits = [each.first_bit for each in (entry, *others)] * (1 if others else game.players)
        card = entry.entity[0][entry.entity[1]] if entry.entity else ""
        in_pile = entry.field.partition(".")[0] in piles
        features[name] = Feature(
            name, tuple(first_bits), entry.bits, entry.seat is not None, card, in_pile
        )
    if "score" in features and game.players > 1:
        features[LEAD] = Feature(LEAD, features["score"].first_bits, features["score"].bits, True)
    return features


def feature_values(game: Game, feature: Feature, observations: Any, seats: Any) -> Any:
    """A feature's value in each of some raw observations, for the seat that acts there."""
    words, rows = observations.view(np.int64), np.arange(len(seats))
    word, shift = np.divmod(np.array(feature.first_bits), 64)
    by_seat = words[:, word] << 64 - shift - feature.bits >> 64 - feature.bits
    own = by_seat[rows, seats]
    if feature.name != LEAD:
        return own & 1 if feature.bits == 1 else own
    direction = -1 if rules_of(game).low_score_leads else 1
    rivals = direction * by_seat
    rivals[rows, seats] = np.iinfo(np.int32).min
    return direction * own - rivals.max(axis=1)
