"""What lies on the table, and the decisions that come up."""

from typing import Any

from gameworks import kit
from gameworks.kit import Array, Int16, Link, PerSeat, Pile, array, picks, pile

Card = kit.cards("cards.csv")

BASIC_CARDS = Card.CURSE + 1  # they come first in the sheet
KINGDOM_SIZE = 10
FIRST_GAME = "cellar, market, merchant, militia, mine, moat, remodel, smithy, village, workshop"


class Settings(kit.Settings):
    kingdom: tuple[str, ...] = kit.setting(
        FIRST_GAME, "The kingdom's cards, 1 to 10; or random, for ten others in each game."
    )


class Tables(kit.Record):
    in_kingdom: Array[bool] = array(Card)
    drawn_by_lot: bool


class Decision(kit.Names):
    PLAY = picks(Card, "{seat} plays {pick}.", optional=True)
    BUY = picks(Card, "{seat} buys {pick}.", optional=True)
    GAIN = picks(Card, "{seat} gains {pick}.", if_any=True)
    DISCARD = picks(Card, "{seat} discards {pick}.", if_any=True)
    MAY_DISCARD = picks(Card, "{seat} discards {pick}.", optional=True)
    TRASH = picks(Card, "{seat} trashes {pick}.", if_any=True)
    MAY_TRASH = picks(Card, "{seat} trashes {pick}.", optional=True)
    PUT_BACK = picks(Card, "{seat} puts {pick} on its deck.", if_any=True)
    RETRIEVE = picks(Card, "{seat} takes {pick} from its discards, onto its deck.", optional=True)
    SET_ASIDE = picks(bool, "{seat} sets the card aside.")


class State(kit.State):
    settings: Settings
    tables: Link[Tables]

    supply: Array[Int16] = array(Card)
    in_game: Array[bool] = array(Card)
    empty_piles: Int16
    owned: PerSeat[Array[Int16]] = array(Card)
    cards_owned: PerSeat[Int16]
    turns_taken: PerSeat[Int16]

    active: kit.Seat  # whose turn it is
    actions: Int16
    buys: Int16
    coins: kit.Int32
    merchants: Int16

    deck: PerSeat[Pile] = pile(seen_by="nobody", room=256)
    hand: PerSeat[Pile] = pile(seen_by="owner", room=256)
    discard: PerSeat[Pile] = pile(seen_by="all", room=256)
    looking: PerSeat[Pile] = pile(seen_by="owner", room=2)  # off the deck, for its owner's eyes
    shown: Pile = pile(seen_by="all", room=128)  # off a deck, or set aside
    in_play: Pile = pile(seen_by="all", room=256)

    bought: PerSeat[Array[kit.Counter]] = kit.counters(Card)


def prepare(settings: Any, players: int) -> Tables:
    tables, wanted = Tables(), settings.kingdom
    tables.drawn_by_lot = [name.lower() for name in wanted] == ["random"]
    for name in () if tables.drawn_by_lot else wanted:
        card = Card[name]
        if card < BASIC_CARDS or tables.in_kingdom[card]:
            raise kit.InputError(f"Setting kingdom: {name} is in the supply already. Leave it out.")
        tables.in_kingdom[card] = True
    if not 1 <= len(wanted) <= KINGDOM_SIZE:
        raise kit.InputError(
            f"Setting kingdom has {len(wanted)} cards. Give 1 to {KINGDOM_SIZE}, or random."
        )
    return tables
