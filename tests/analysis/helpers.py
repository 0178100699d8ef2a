from pathlib import Path

import gameworks as gw

LOTTERY = str(Path(__file__).with_name("lottery.py"))
CARELESS = "careful:care=0"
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
