"""What follows from a game's markets: their decks, and the settings for their sizes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gameworks.files.errors import InputError
from gameworks.kit.contract import Rules
from gameworks.kit.piles.pile import MAX_ROOM, PILE_BYTES
from gameworks.kit.records import Field, Record
from gameworks.kit.settings import Settings, setting


def market_fields(record: type[Record]) -> list[Field]:
    return [field for field in record._fields.values() if field.deck is not None]


def _most_face_up(market: Field) -> int:
    return min(max(4 * market.room, 16), MAX_ROOM)


def sized_market(market: Field, rules: Rules) -> Field:
    """It has room for the largest value of its setting."""
    return replace(market, deck=_deck_of(market, rules), room=_most_face_up(market))


def _deck_of(market: Field, rules: Rules) -> str:
    decks = [
        field.name
        for field in rules.state._fields.values()
        if (field.role, field.seen_by) == ("pile", "nobody")
        and (field.meaning or rules.cards) is market.meaning
        and _lines_up(field, market)
    ]
    if market.deck in decks or (len(decks) == 1 and not market.deck):
        return market.deck or decks[0]
    if decks:
        raise InputError(
            f"{rules.name}: say which of {', '.join(decks)} refills {market.name}, as in "
            f'market(..., deck="{decks[0]}").'
        )
    raise InputError(
        f"{rules.name}: no deck refills {market.name}. Declare one for the same cards, with "
        'pile(seen_by="nobody"). With piles(Level, ...), declare market(Level, ...).'
    )


def _lines_up(deck: Field, market: Field) -> bool:
    """Whether it is one deck for all the field's markets, or has a deck for each."""
    return not deck.shape or (
        deck.axes == market.axes and (deck.exact or deck.shape == market.shape)
    )


def market_settings(state: type[Record]) -> Iterator[tuple[Field, str, Any]]:
    for field in market_fields(state):
        meaning = f"The cards that lie face up: {field.name.replace('_', ' ')}."
        size = setting(field.room, meaning, low=1, high=_most_face_up(field))
        yield field, f"{field.name}_face_up", size


def initialise_markets(state: Any, settings: Settings) -> None:
    """Tell each market of a blank state its size, and where its deck lies."""
    for field in market_fields(type(state)):
        markets, decks = getattr(state, field.name), getattr(state, str(field.deck))
        for index, market in enumerate(markets if field.shape else [markets]):
            deck = decks[index] if state._fields[field.deck].shape else decks
            market.piles_to_deck = (deck._offset - market._offset) // PILE_BYTES
            market.room = getattr(settings, f"{field.name}_face_up")
            market.capacity = min(market.capacity, market.room)
