from pathlib import Path

import gameworks as gw
from gameworks import kit

LOTTERY = str(Path(__file__).with_name("lottery.py"))
CARELESS = "careful:care=0"
QUICK_LEARNER = "learned:decisions=400000"
# One firing in ten is a jackpot that counts, and its lander would have won half the time anyway.
JACKPOT_EFFECT = 0.05


def lottery(players=2, **settings):
    return gw.game(LOTTERY, players, settings)


def row(table, **keys):
    """The one row of a tidy table that has these keys."""
    for key, value in keys.items():
        table = table[table[key] == value]
    assert len(table) == 1
    return table.iloc[0]


def near(estimate, truth):
    """Whether an estimate is within four standard errors of the truth."""
    return abs(estimate.value - truth) <= estimate.high - estimate.low


def bazaar(players=2, **cells):
    """`jewel_cost=1` sets that cell of the sheet."""
    settings = {"cards." + ".".join(key.rsplit("_", 1)): value for key, value in cells.items()}
    return gw.game(Path(__file__).with_name("bazaar.py"), players, settings)


def quest(players=2, **settings):
    return gw.game(Path(__file__).with_name("quest.py"), players, settings)


def wins_with_a_lead(lead):
    """A hero's exact win share in a quest of two, if it adds so much more than the other."""
    gaps = [ours + lead - theirs for ours in range(20) for theirs in range(20)]
    return sum((gap > 0) + (gap == 0) / 2 for gap in gaps) / 400


@gw.policy
def keenest(seen, legal, rng):
    """Buys the card with the most points in the bazaar, if it has any."""
    actions = kit.members(legal)
    cards = [card for card in actions if card != actions[-1]]
    best = max(cards, key=lambda card: seen.cards[card].points + rng.random())
    return best if seen.cards[best].points > 0 else actions[-1]
