import numpy as np

CHANCE = 1 / (1 + np.exp(-np.arange(6) / 7))


def roll(chance):
    return 1 + 3 * (chance.random() < CHANCE[chance.below(6)])
