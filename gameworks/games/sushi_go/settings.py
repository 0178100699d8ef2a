"""The deal, and the decks with which it can be made."""

from typing import Any

from gameworks import kit

ROUNDS = 3
HAND_SIZES = {2: 10, 3: 9, 4: 8, 5: 7}
MOST_CARDS = 512


class Tables(kit.Record):
    hand_size: int


def prepare(settings: Any, players: int) -> Tables:
    tables = Tables()
    tables.hand_size = HAND_SIZES[players]
    cards, fewest = sum(row.copies for row in settings.cards), ROUNDS * players * tables.hand_size
    if not fewest <= cards <= MOST_CARDS:
        raise kit.InputError(
            f"The deck has {cards} cards, and {players} players need {fewest} to {MOST_CARDS}. "
            "Change cards.NAME.copies."
        )
    return tables
