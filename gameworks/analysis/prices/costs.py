"""Which setting holds a number on a card, and how the card is had."""

from gameworks.engine.expansion.markets import market_fields
from gameworks.engine.expansion.sheets import main_sheet_name, sheets_of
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
    return next((key for key in _possible_keys(game, card, number) if key in known), None)


def numbers_by_resource(game: Game, card: str, number: str = "cost") -> list[str]:
    """Such as `cost.wood` and `cost.stone`, if the card has an amount of each resource."""
    starts = tuple(f"{key}." for key in _possible_keys(game, card, number))
    keys = (key for key in setting_fields(game) if key.startswith(starts))
    return [".".join(key.split(".")[-2:]) for key in keys]


def _possible_keys(game: Game, card: str, number: str) -> list[str]:
    rules = rules_of(game)
    names = [number, *COSTS] if number in COSTS else [number]
    sheets = main_sheet_name(rules) or "cards", *sheets_of(rules)
    places = *(f"{sheet}.{{card}}.{{of}}" for sheet in sheets), *PLACES
    return [place.format(card=card, of=name) for name in names for place in places]


def cost_of(game: Game, card: str, number: str = "cost") -> float | None:
    key = setting_for(game, card, number)
    value = game.settings.flat()[key] if key else None
    return value if isinstance(value, int | float) else None


def are_offered(game: Game) -> bool:
    """Whether its cards are bought or drafted. One that is dealt may be meant to be held back."""
    takes = card_taking_of(game)
    has_costs = any(
        setting_for(game, card, "cost") or numbers_by_resource(game, card) for card in takes.titles
    )
    return has_costs or not set(takes.ways) <= TAKING_VERBS[1]


def is_in_a_market(game: Game, card: str) -> bool:
    return any(card in list(field.meaning or ()) for field in market_fields(rules_of(game).state))
