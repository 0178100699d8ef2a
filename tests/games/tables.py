"""What the card games' tests share."""

import numpy as np

from gameworks.kit import Rng


def choice_of(bot, table):
    """The action that a built-in bot takes at this moment of a scenario."""
    legal = np.isin(list(table.game.actions), table.legal)
    return table.game.actions[bot(table.seen_by(table.state.seat), legal, Rng())]
