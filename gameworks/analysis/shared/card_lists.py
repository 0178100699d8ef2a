"""Which cards an analysis judges, and with how many games each."""

from typing import Any

import numpy as np

from gameworks.engine.game import Game, components_of, rules_of
from gameworks.files.errors import InputError
from gameworks.kit.names import NONE
from gameworks.kit.sheets.names import SheetType
from gameworks.policies.base import Policy
from gameworks.policies.constraints.card_taking import CardTaking, card_taking_of
from gameworks.runs.arguments import checked_int

MAX_GAMES = 1_000_000


def games_for_each(games: Any, usual: int, bot: Policy) -> int:
    if games is None:
        return max(usual // (1 + bot._playouts), 100)
    return checked_int("games", games, 2, MAX_GAMES)


def _refuse_shared_names(game: Game, takes: CardTaking) -> None:
    """Cards are told apart by their names, so two with one name would be judged as one."""
    sheets: dict[str, Any] = {}
    for action in np.nonzero(takes.card_of != NONE)[1]:
        sheet, card = game.actions._meanings[action] or (None, NONE)
        if isinstance(sheet, SheetType) and sheets.setdefault(sheet[card], sheet) is not sheet:
            raise InputError(
                f"{sheet._titles[card]} is both in {sheets[sheet[card]]._sheet.where} and in "
                f"{sheet._sheet.where}, so the two cannot be judged apart. Rename one of them."
            )


def cards_to_judge(game: Game, named: Any = None) -> list[str]:
    """Those that were named; by default, all in this game but its staples."""
    takes, staples = card_taking_of(game), rules_of(game).staples
    absent = {each.name for each in components_of(game) if not each.copies}
    if not takes.titles:
        return []
    _refuse_shared_names(game, takes)
    if not named:
        left_out = {*absent, *map(takes.label, staples)}
        return [card for card in takes.titles if card not in left_out]
    typed = named if isinstance(named, list | tuple | set) else [named]
    cards = list(
        dict.fromkeys(map(takes.label, sorted(typed) if isinstance(typed, set) else typed))
    )
    for card in absent.intersection(cards):
        raise InputError(
            f"{takes.titles[card]} has no copy in the game as it is set up. Put it in by a "
            f"setting: `gameworks list {game.name}` shows them."
        )
    return cards
