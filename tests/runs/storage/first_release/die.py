SIDES = 6


def roll(chance):
    return chance.below(SIDES)
