"""The gems, and a name for each mix of different colours that a seat may take."""

from itertools import combinations

import numpy as np

from gameworks import kit

Gem = kit.resources("white", "blue", "green", "red", "black", "gold", name="Gem")

MIXES = [mix for size in (3, 2, 1) for mix in combinations(range(Gem.GOLD), size)]
Mix = kit.resources(*("_".join(Gem[gem] for gem in mix) for mix in MIXES), name="Mix")
GEMS_IN = np.array([[int(gem in mix) for gem in range(len(Gem))] for mix in MIXES])

# By the colours that are left, as bits: the mixes of three of them, or else the one of all.
LEFT = [[gem for gem in range(Gem.GOLD) if bits >> gem & 1] for bits in range(1 << Gem.GOLD)]
MIXES_OF = [
    [MIXES.index(mix) for mix in combinations(left, min(len(left), 3)) if mix] for left in LEFT
]
