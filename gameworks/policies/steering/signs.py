"""The numbers in an observation by which a plan may go: `supply[province]`, `turn`, `lead`."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gameworks.engine.game import Game, rules_of
from gameworks.policies.network.cells import cells_of

LEAD = "lead"
NO_SIGNS = ("seat", "decision", "players")


@dataclass(frozen=True)
class Sign:
    name: str
    first_bits: tuple[int, ...]
    """Where it lies for each seat. The lead is worked out from the scores that lie there."""
    bits: int
    is_own: bool
    """Whether each seat has one."""
    card: str = ""
    """The card that it is an entry for."""
    in_pile: bool = False


def signs_of(game: Game) -> dict[str, Sign]:
    """The plain numbers that all seats share, and the acting seat's own."""
    entries: dict[str, list[Any]] = {}
    for cell in cells_of(game):
        if not (cell.is_float or cell.meaning or cell.field in NO_SIGNS):
            entries.setdefault(cell.name.replace(".counts[", "["), []).append(cell)
    fields = rules_of(game).state._fields.values()
    signs, piles = {}, {"unseen", *(field.name for field in fields if field.role == "pile")}
    for name, (cell, *others) in entries.items():
        places = [each.first_bit for each in (cell, *others)] * (1 if others else game.players)
        card = cell.thing[0][cell.thing[1]] if cell.thing else ""
        in_pile = cell.field.partition(".")[0] in piles
        signs[name] = Sign(name, tuple(places), cell.bits, cell.seat is not None, card, in_pile)
    if "score" in signs and game.players > 1:
        signs[LEAD] = Sign(LEAD, signs["score"].first_bits, signs["score"].bits, True)
    return signs


def values_of(game: Game, sign: Sign, observations: Any, seats: Any) -> Any:
    """In each of some raw observations, for the seat that acts there."""
    words, lines = observations.view(np.int64), np.arange(len(seats))
    word, shift = np.divmod(np.array(sign.first_bits), 64)
    by_seat = words[:, word] << 64 - shift - sign.bits >> 64 - sign.bits
    own = by_seat[lines, seats]
    if sign.name != LEAD:
        return own & 1 if sign.bits == 1 else own
    direction = -1 if rules_of(game).low_score_leads else 1
    rivals = direction * by_seat
    rivals[lines, seats] = np.iinfo(np.int32).min
    return direction * own - rivals.max(axis=1)
