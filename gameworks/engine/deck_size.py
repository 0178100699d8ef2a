"""How many cards a game has, in words."""

from typing import Any

from gameworks.engine.expansion.roles import with_role
from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.game import Game, rules_of


def deck_size(game: Game) -> str:
    """Such as "24 cards of 3 kinds". A sheet that the rules only read, as of prices, is no deck."""
    rules, sizes = rules_of(game), {}
    names = {sheet: name for name, sheet in sheets_of(rules).items() if sheet._copies}
    decks: list[Any] = [rules.cards, *(field.meaning for field in with_role(rules.state, "pile"))]
    for sheet in dict.fromkeys(decks):
        if name := names.get(sheet):
            cards, kinds = sum(row.copies for row in getattr(game.settings, name)), len(sheet)
            sizes[name] = (
                f"{cards:,} {'card' if cards == 1 else 'cards'} of "
                f"{kinds:,} {'kind' if kinds == 1 else 'kinds'}"
            )
    return ", and ".join(
        f"{size} ({name})" if len(sizes) > 1 else size for name, size in sizes.items()
    )
