"""Which cards are in the game, and how many of each."""

from typing import Any

from gameworks import kit
from gameworks.kit import Array, Int16, array

Card = kit.cards("cards.csv")

KINDS = len(Card)
BASIC = (Card.COPPER, Card.SILVER, Card.GOLD, Card.ESTATE, Card.DUCHY, Card.PROVINCE, Card.CURSE)
FIRST_DECK = ((Card.COPPER, 7), (Card.ESTATE, 3))
KINGDOM_SIZE = 10
FIRST_GAME = "cellar, market, merchant, militia, mine, moat, remodel, smithy, village, workshop"
MOST_CARDS = 400  # that one seat could come to own
MOST_CARDS_IN_ALL = MOST_CARDS + 3 * sum(copies for _, copies in FIRST_DECK)  # with three rivals


class Settings(kit.Settings):
    kingdom: tuple[str, ...] = kit.setting(
        FIRST_GAME, "The kingdom's cards, 1 to 10; or random, to draw ten for each game."
    )


class Tables(kit.Record):
    pile_size: Array[Int16] = array(Card)
    by_lot: Array[bool] = array(Card)  # the cards from which each game draws its kingdom


def prepare(settings: Any, players: int) -> Tables:
    tables, sizes = Tables(), pile_sizes(settings, players)
    for card, size in sizes.items():
        tables.pile_size[card] = size
        tables.by_lot[card] = is_random(settings) and card not in BASIC and size > 0
    if not sizes[Card.PROVINCE]:
        raise kit.InputError("The supply would have no Province. Raise cards.province.copies.")
    kingdom = sorted(size for card, size in sizes.items() if card not in BASIC)[-KINGDOM_SIZE:]
    supply = sum(kingdom) + sum(sizes[card] for card in BASIC)
    if supply > (most := MOST_CARDS - sum(copies for _, copies in FIRST_DECK)):
        raise kit.InputError(
            f"The supply would have {supply} cards; the limit is {most}. Lower cards.NAME.copies."
        )
    return tables


def components(settings: Any, *, players: int = 4) -> list[kit.Component]:
    """The copies in the supply and in the first decks. A card that is left out has none."""
    sizes, dealt = pile_sizes(settings, players), dict(FIRST_DECK)
    return [
        kit.Component(
            name,
            sizes.get(card, 0) + players * dealt.get(card, 0),
            title=name.replace("_", " ").title(),
        )
        for card, name in enumerate(Card)
    ]


def pile_sizes(settings: Any, players: int) -> dict[int, int]:
    """The sheet has the copies for four players, with the Coppers that they start with."""
    sizes = {}
    for card in (*BASIC, *kingdom_of(settings)):
        row = settings.cards[card]
        if card == Card.COPPER:
            sizes[card] = max(row.copies - dict(FIRST_DECK)[card] * players, 0)
        elif card == Card.CURSE:
            sizes[card] = row.copies * (players - 1) // 3
        elif row.type == "victory" and players == 2:
            sizes[card] = row.copies * 2 // 3
        else:
            sizes[card] = row.copies
    return sizes


def is_random(settings: Any) -> bool:
    return [name.lower() for name in settings.kingdom] == ["random"]


def kingdom_of(settings: Any) -> list[int]:
    """The cards that it names, or all that may be drawn."""
    if is_random(settings):
        return list(Card.all_but(*BASIC))
    kingdom: list[int] = []
    for name in settings.kingdom:
        if Card[name] in (*BASIC, *kingdom):
            raise kit.InputError(f"Setting kingdom: {name} is in the supply already. Leave it out.")
        kingdom.append(Card[name])
    if not 1 <= len(kingdom) <= KINGDOM_SIZE:
        raise kit.InputError(
            f"Setting kingdom has {len(kingdom)} cards. Give 1 to {KINGDOM_SIZE}, or random."
        )
    return kingdom
