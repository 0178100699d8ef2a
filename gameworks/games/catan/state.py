"""The parts of the game, and its decisions."""

from typing import Annotated

from gameworks import kit
from gameworks.games.catan.settings import Settings
from gameworks.kit import Array, Bag, Int8, PerSeat, Pieces, Pile, Seat, array, named, picks

Resource = kit.resources("lumber", "brick", "wool", "grain", "ore")
Harbour = kit.resources(*Resource, "any")  # one for a single resource has that resource's number
Card = kit.cards("cards.csv")
Item = kit.cards("prices.csv", name="Item", cost=Resource)
Hex = kit.hexes(radius=2)
Corner = kit.corners(Hex)
Path = kit.edges(Corner, name="Path")


class Building(kit.Names):
    SETTLEMENT = named()
    CITY = named()


class Move(kit.Names):
    ROLL = named(text="{seat} rolls.")
    ROAD = picks(Path, "{seat} builds a road on {pick}.")
    SETTLEMENT = picks(Corner, "{seat} builds a settlement at {pick}.")
    CITY = picks(Corner, "{seat} builds a city at {pick}.")
    BUY = named(text="{seat} buys a development card.")
    PLAY = picks(Card, "{seat} plays {pick}.")
    TRADE = picks(Resource, "{seat} trades for {pick}.")
    END = named(text="{seat} ends the turn.")


class Decision(kit.Names):
    TURN = picks(Move)
    PLACE = picks(Move)  # a piece that costs nothing
    PAY = picks(Resource, "{seat} pays with {pick}.")
    DISCARD = kit.picks_some(Resource, "{seat} discards {pick}.")
    ROBBER = picks(Hex, "{seat} moves the robber to {pick}.")
    ROB = picks(Seat, "{seat} robs {pick}.", if_any=True)
    PLENTY = picks(Resource, "{seat} takes {pick}.", if_any=True)
    MONOPOLY = picks(Resource, "{seat} names {pick}.")


class Event(kit.Names):
    LONGEST_ROAD = named(text="{seat} now has the longest road.")
    LARGEST_ARMY = named(text="{seat} now has the largest army.")


class State(kit.State):
    settings: Settings
    prices: kit.Sheet[Item]
    terrain: Array[Annotated[Int8, Resource]] = array(Hex)  # NONE for the desert
    number: Array[Int8] = array(Hex)
    harbour: Array[Annotated[Int8, Harbour]] = array(Corner)
    robber: Hex
    buildings: Pieces[Corner] = kit.pieces(
        Building, each={Building.SETTLEMENT: 5, Building.CITY: 4}
    )
    roads: Pieces[Path] = kit.pieces(each=15)
    dice: kit.Dice = kit.dice(2)
    bank: Bag[Resource]
    hand: PerSeat[Bag[Resource]] = kit.bag(seen_by="owner")
    deck: Pile = kit.pile(seen_by="nobody")
    held: PerSeat[Pile] = kit.pile(seen_by="owner")
    bought: PerSeat[Pile] = kit.pile(seen_by="owner")  # in this turn, so not yet playable
    rate: PerSeat[Array[Int8]] = array(Resource)  # how many of each the bank asks for one card
    knights: PerSeat[Int8]
    road_length: PerSeat[Int8]
    longest_road: Seat
    largest_army: Seat
    has_rolled: bool
    has_played: bool
    income: PerSeat[Array[Int8]] = array(Resource)  # this and the next: see prospects.py
    open_sites: PerSeat[Int8]
