"""Which setting holds a number on a card."""

from gameworks.engine.game import Game, setting_fields

COSTS = ("cost", "price")
PLACES = (
    "cards.{card}.{of}",
    "{of}.{card}",
    "{of}s.{card}",
    "{card}.{of}",
    "{card}_{of}",
    "{of}_{card}",
)


def setting_for(game: Game, card: str, number: str) -> str | None:
    """A sheet's cell, or a setting such as `smithy_cost`. A cost may be called a price."""
    known = setting_fields(game)
    names = [number, *COSTS] if number in COSTS else [number]
    keys = (place.format(card=card, of=name) for name in names for place in PLACES)
    return next((key for key in keys if key in known), None)


def cost_of(game: Game, card: str, number: str = "cost") -> float | None:
    key = setting_for(game, card, number)
    value = game.settings.flat()[key] if key else None
    return value if isinstance(value, int | float) else None
