"""The length of the game, and the decks with which it can be played."""

from typing import Any

from gameworks import kit

MOST_CARDS = 128
USUAL_TOKENS = {2: 7, 3: 5, 4: 4}


class Settings(kit.Settings):
    tokens: int = kit.setting(
        0,
        "The points that end the game; 0 for 7, 5 or 4 with 2, 3 or 4 players.",
        low=0,
        high=100,
    )


class Tables(kit.Record):
    tokens: int
    face_up: int  # how many cards are set aside for all to see


def prepare(settings: Any, players: int) -> Tables:
    tables = Tables()
    tables.tokens = settings.tokens or USUAL_TOKENS[players]
    tables.face_up = 3 if players == 2 else 0
    cards = sum(row.copies for row in settings.cards)
    fewest = 1 + tables.face_up + players + 1  # those set aside, the hands, and one to draw
    if not fewest <= cards <= MOST_CARDS:
        raise kit.InputError(
            f"The deck has {cards} cards, and {players} players need {fewest} to {MOST_CARDS}. "
            "Change cards.NAME.copies."
        )
    return tables
