"""Which setting holds a number on a card."""

from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.game import Game, rules_of, setting_fields
from gameworks.policies.constraints.card_taking import TAKING_VERBS, card_taking_of

COSTS = ("cost", "price")
PLACES = (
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
    cells = (f"{sheet}.{{card}}.{{of}}" for sheet in ("cards", *sheets_of(rules_of(game))))
    places = *cells, *PLACES
    keys = (place.format(card=card, of=name) for name in names for place in places)
    return next((key for key in keys if key in known), None)


def cost_of(game: Game, card: str, number: str = "cost") -> float | None:
    key = setting_for(game, card, number)
    value = game.settings.flat()[key] if key else None
    return value if isinstance(value, int | float) else None


def are_offered(game: Game) -> bool:
    """Whether its cards are bought or drafted. One that is dealt may be meant to be held back."""
    takes = card_taking_of(game)
    has_costs = any(setting_for(game, card, "cost") for card in takes.titles)
    return has_costs or not set(takes.ways) <= TAKING_VERBS[1]
