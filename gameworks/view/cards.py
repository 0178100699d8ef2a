"""Cards and piles as things on the table."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.game import Game, rules_of
from gameworks.engine.narration import capitalise
from gameworks.engine.story.known_cards import KnownCards, PilePlace
from gameworks.kit.names import NONE
from gameworks.view.colours import colour_of
from gameworks.view.model import Thing, Token, Zone

TEXT_COLUMNS = {"text", "card_text", "rules_text", "effect", "ability", "description", "rules"}
COST_COLUMNS = ("cost", "price")
FEW_CARDS = 5
LONG_HAND = 12


@lru_cache(maxsize=64)
def faces_of(game: Game, cards: Any) -> tuple[Thing, ...]:
    """Each card's name, with the cells that the rules read, under the settings, and its text."""
    return tuple(_face(game, cards, card) for card in range(len(cards)))


def _face(game: Game, cards: Any, card: int) -> Thing:
    title = capitalise(str(describe_value(cards, card)))
    colour, cost, facts, text = "", (), [], ""
    if cards is rules_of(game).cards:
        for column, value in vars(game.settings.cards[card]).items():  # type: ignore[attr-defined]
            heading = column.replace("_", " ")
            if column in COST_COLUMNS and not isinstance(value, str):
                cost = (Token(value),)
            elif isinstance(value, str):
                words = game.settings.cards._choices[column]  # type: ignore[attr-defined]
                if word := "".join(value):
                    colour = colour or colour_of(word, words.index(value))
                    facts.append(word)
            elif value and column != "copies":
                facts.append(heading if value is True else f"{heading} {value:g}")
    if sheet := getattr(cards, "_sheet", None):
        texts = (each.cells[card].text for each in sheet.columns if each.names & TEXT_COLUMNS)
        text = " ".join(filter(None, texts))
    colour = colour or colour_of(title, card)
    return Thing("card", title, None, colour, (cards, card), cost, tuple(facts), text)


@lru_cache(maxsize=4096)
def pile_zone(game: Game, place: PilePlace, known: KnownCards, viewer: int | None) -> Zone:
    field, faces = place.field, faces_of(game, place.field.meaning)
    is_small = field.room <= FEW_CARDS
    if field.seen_by == "nobody" and not (viewer is None and is_small):
        top = [] if viewer is None or known.top == NONE else [faces[known.top]]
        things = [replace(face, note="on top") for face in top]
        things += (
            [Thing("back", "face down", len(known) - len(top))] if len(known) > len(top) else []
        )
        return Zone(field.name, place.title, "stack", tuple(things), len(known))
    is_hand = field.seen_by == "owner" and viewer in (None, place.owner)
    is_large = is_hand or (place.owner is None and is_small)
    things = []
    for card, count in known.counts:
        if is_large and len(known) <= LONG_HAND:
            things += [faces[card]] * count
        else:
            is_top = card == known.top and len(known.counts) > 1 and field.seen_by == "all"
            note = "on top" if is_top else ""
            things.append(replace(faces[card], count=count if count > 1 else None, note=note))
    if known.unknown:
        things.append(Thing("back", "unseen", known.unknown))
    kind = "cards" if is_large else "small-cards"
    return Zone(field.name, place.title, kind, tuple(things), len(known))  # type: ignore[arg-type]
