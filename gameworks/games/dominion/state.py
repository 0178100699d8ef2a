"""What lies on the table, and the decisions that come up."""

from gameworks import kit
from gameworks.games.dominion.supply import MOST_CARDS, Card, Tables
from gameworks.kit import Array, Int16, Int32, Link, PerSeat, Pile, array, named, picks, pile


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
    SET_ASIDE = picks(Card, "{seat} sets {pick} aside.", optional=True)


class Event(kit.Names):
    KINGDOM = named(text="The kingdom has {card}.")
    COINS = named(text="{seat} has ${coins} to spend.")
    GIVEN = named(text="{seat} gains {card}.")
    TURNED_UP = named(text="{seat} turns up {card}.")
    SPARED = named(text="{seat} shows Moat, and is spared.")


class State(kit.State):
    tables: Link[Tables]

    supply: Array[Int16] = array(Card)
    in_game: Array[bool] = array(Card)
    empty_piles: Int16
    owned: PerSeat[Array[Int16]] = array(Card)
    scoring: PerSeat[Array[Int16]] = array(Card)  # those owned, less any that are blanked
    cards_owned: PerSeat[Int16]
    turns_taken: PerSeat[Int32]

    active: kit.Seat  # whose turn it is
    actions: Int32
    buys: Int32
    coins: Int32
    merchants: Int16

    deck: PerSeat[Pile] = pile(seen_by="nobody", room=MOST_CARDS)
    hand: PerSeat[Pile] = pile(seen_by="owner", room=MOST_CARDS)
    discard: PerSeat[Pile] = pile(seen_by="all", room=MOST_CARDS)
    looking: PerSeat[Pile] = pile(seen_by="owner", room=2)  # off the deck, for its owner's eyes
    shown: Pile = pile(seen_by="all", room=MOST_CARDS)  # off a deck, or set aside
    in_play: Pile = pile(seen_by="all", room=MOST_CARDS)

    bought: PerSeat[Array[kit.Counter]] = kit.counters(Card)
