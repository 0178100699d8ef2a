"""Cards and piles as things on the table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gameworks.engine.field_descriptions import describe_value
from gameworks.engine.game import Game, rules_of
from gameworks.engine.narration import capitalise
from gameworks.engine.sheet_cells import SheetColumn, sheet_cells
from gameworks.engine.story.known_cards import KnownCards, PilePlace, pile_places
from gameworks.kit.names import NONE
from gameworks.view.colours import colour_of, suggested_colour
from gameworks.view.model import Owned, Thing, Token, Zone

TEXT_COLUMNS = {"text", "card_text", "rules_text", "effect", "ability", "description", "rules"}
COST_COLUMNS = ("cost", "price")
FEW_CARDS = 5
LONG_HAND = 12


@lru_cache(maxsize=64)
def faces_of(game: Game, cards: Any) -> tuple[Thing, ...]:
    """Each card's name, with the cells that the rules read, under the settings, and its text."""
    piles = pile_places(rules_of(game), game.players)
    by_deck = {place.index[0] for place in piles if place.index}  # where a card lies says that
    cells = sheet_cells(game).get(cards, ())
    columns = [each for each in cells if each.name != "copies" and each.names not in by_deck]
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
            tokens += [Token(float(cell), name, colour_of(name, column.resource))] if cell else []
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
    others = tuple((name, tuple(some)) for name, some in amounts.items() if name != paid and some)
    named = (each for each in colours if suggested_colour(each[0]))
    colour = colour_of(*next(named, colours[0] if colours else (title, card)))
    cost, facts = tuple(amounts.get(paid, ())), (*numbers, *words)
    text = _text(cards, card)
    return Thing("card", title, None, colour, (cards, card), cost, facts, text, amounts=others)


def _text(cards: Any, card: int) -> str:
    columns = cards._sheet.columns if hasattr(cards, "_sheet") else ()
    texts = (each.cells[card].text for each in columns if each.names & TEXT_COLUMNS)
    return " ".join(filter(None, texts))


def card_text(card: Thing) -> str:
    """Its cost, its other cells and its text."""
    costs = [f"cost {_tokens_text(card.cost)}"] if card.cost else []
    amounts = (f"{heading} {_tokens_text(tokens)}" for heading, tokens in card.amounts)
    return ". ".join(filter(None, ("; ".join([*costs, *amounts, *card.facts]), card.text)))


def _tokens_text(tokens: Iterable[Token]) -> str:
    return ", ".join(f"{token.count:g} {token.label}".strip() for token in tokens)


def pile_zones(game: Game, state: Any, viewer: int | None) -> Iterator[Owned]:
    """A market's deck lies at the start of its row."""
    places = pile_places(rules_of(game), game.players)
    zones = {place: _zone(game, place, place.known(state, viewer), viewer) for place in places}
    for market in (place for place in places if place.field.deck):
        decks = (p for p in zones if (p.field.name, p.index) == (market.field.deck, market.index))
        if deck := next(decks, None):
            stack = Thing("back", "in the deck", zones.pop(deck).size, name=deck.index)
            zones[market] = replace(zones[market], things=(stack, *zones[market].things))
    return ((place.owner, zone) for place, zone in zones.items())


@lru_cache(maxsize=4096)
def _zone(game: Game, place: PilePlace, known: KnownCards, viewer: int | None) -> Zone:
    field, faces = place.field, faces_of(game, place.field.meaning)
    is_small = field.room <= FEW_CARDS
    if field.seen_by == "nobody" and not (viewer is None and is_small):
        knows_top = viewer is not None and known.top != NONE
        things = [replace(faces[known.top], note="on top")] if knows_top else []
        if face_down := len(known) - len(things):
            things.append(Thing("back", "face down", face_down, name=place.index))
        return Zone(field.name, place.title, "stack", tuple(things), len(known))
    if field.deck:
        return Zone(field.name, place.title, "market", tuple(faces[card] for card in known.order))
    is_hand = field.seen_by == "owner" and (viewer == place.owner or (viewer is None and is_small))
    are_few = 0 < sum(getattr(field.meaning, "_copies", ())) <= LONG_HAND and place.owner is None
    is_large = is_hand or are_few or (is_small and field.seen_by != "owner")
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
