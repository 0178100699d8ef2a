import gameworks as gw
from gameworks.games.dominion.steps import tally
from gameworks.games.dominion.supply import BASIC, Card


def moment(hand, deck="", discard="", rivals=("",), kingdom="", settings=None, **fields):
    """Seat 0 is to play an action card. Decks are given from the top, and a rival as "hand / deck".

    The kingdom is Village, the cards named here, and those that seat 0 holds. The scenario stops
    at every decision, so a turn waits at its buy.
    """
    named = dict.fromkeys(f"village {kingdom} {hand}".split())
    settings = {"kingdom": [card for card in named if Card[card] not in BASIC], **(settings or {})}
    table = gw.scenario(gw.game("dominion", 1 + len(rivals), settings), stop_at_forced=True)
    seats = [(hand, deck, discard), *((*rival.split("/"), "", "")[:3] for rival in rivals)]
    table.set(hand=[s[0].split() for s in seats], deck=[s[1].split()[::-1] for s in seats])
    table.set(discard=[s[2].split() for s in seats])
    for seat, piles in enumerate(seats):
        for card, owned in table.owned[seat].items():
            more = " ".join(piles).split().count(card) - owned
            if more:
                table.call(tally, seat, Card[card], more, more)
    return table.set(**fields)


def shopping(coins, **more):
    """Seat 0 is to buy."""
    return moment("", **more).choose("pass").set(coins=coins)
