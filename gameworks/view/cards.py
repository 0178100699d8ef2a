"""Cards and piles as things on the table."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.game import Game
from gameworks.engine.narration import capitalise
from gameworks.engine.sheet_cells import SheetColumn, sheet_cells
from gameworks.engine.story.known_cards import KnownCards, PilePlace
from gameworks.kit.names import NONE
from gameworks.view.colours import colour_of, suggested_colour
from gameworks.view.model import Thing, Token, Zone

TEXT_COLUMNS = {"text", "card_text", "rules_text", "effect", "ability", "description", "rules"}
COST_COLUMNS = ("cost", "price")
FEW_CARDS = 5
LONG_HAND = 12


@lru_cache(maxsize=64)
def faces_of(game: Game, cards: Any) -> tuple[Thing, ...]:
    """Each card's name, with the cells that the rules read, under the settings, and its text."""
    columns = [each for each in sheet_cells(game).get(cards, ()) if each.name != "copies"]
    return tuple(_face(cards, card, columns) for card in range(len(cards)))


def _face(cards: Any, card: int, columns: list[SheetColumn]) -> Thing:
    title = capitalise(str(describe_value(cards, card)))
    amounts: dict[str, list[Token]] = {}
    numbers, words, colours = [], [], []
    for column in columns:
        cell, heading = column.cells[card], column.name.partition(".")[0].replace("_", " ")
        if column.resource is not None:
            name = str(describe_value(column.names, column.resource))
            tokens = amounts.setdefault(heading, [])
            tokens += [Token(cell, name, colour_of(name, column.resource))] if cell else []
        elif isinstance(cell, str):
            if cell:
                word = cell.replace("_", " ") if column.names else cell
                words.append(f"{heading}: {word}" if column.names and heading not in word else word)
                colours.append((word, column.words.index(cell) - bool(column.names)))
        elif heading in COST_COLUMNS:
            amounts[heading] = [Token(cell)]
        elif cell:
            numbers.append(heading if cell is True else f"{heading} {cell:g}")
    paid = next((name for name in COST_COLUMNS if name in amounts), "")
    others = [
        f"{name}: {tokens_text(some)}" for name, some in amounts.items() if name != paid and some
    ]
    named = (each for each in colours if suggested_colour(each[0]))
    colour = colour_of(*next(named, colours[0] if colours else (title, card)))
    cost, facts = tuple(amounts.get(paid, ())), (*numbers, *others, *words)
    return Thing("card", title, None, colour, (cards, card), cost, facts, _text(cards, card))


def _text(cards: Any, card: int) -> str:
    columns = cards._sheet.columns if hasattr(cards, "_sheet") else ()
    texts = (each.cells[card].text for each in columns if each.names & TEXT_COLUMNS)
    return " ".join(filter(None, texts))


def tokens_text(tokens: Iterable[Token]) -> str:
    return ", ".join(f"{token.count:g} {token.label}".strip() for token in tokens)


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
    if field.deck:
        return Zone(field.name, place.title, "cards", tuple(faces[card] for card in known.order))
    is_hand = field.seen_by == "owner" and (viewer == place.owner or (viewer is None and is_small))
    is_large = is_hand or (is_small and field.seen_by != "owner")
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
