"""Is starting with the mask an advantage?

Seat 0 both starts masked and plays first, so its win rate cannot say. Hand the mask to the last
seat instead, on the same seeds, and see what that seat gains by it.
"""

import argparse

import gameworks as gw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", default=200_000)
parser.add_argument("--seed", default=1)
given = parser.parse_args()

TABLES = [("greedy", "fire"), ("greedy", "spent"), ("random", "fire")]

print("What the last seat gains by starting with the mask, in points of win share\n")
print("| players | " + " | ".join(f"`{bot}`, `{ruling}`" for bot, ruling in TABLES) + " |")
print("|---" * (len(TABLES) + 1) + "|")
for players in range(2, 6):
    last, cells = players - 1, []
    for bot, ruling in TABLES:
        game = gw.game("gigantomaskmarade", players, {"rulings.face_up_cards": ruling})
        result = gw.compare(game, {"mask_starts": last}, bot, given.games, given.seed)
        value, low, high = 100 * result.table.set_index("measure").loc[f"win_{last}"]
        cells.append(f"{value:+.1f} ({low:+.1f} to {high:+.1f})")
    print(f"| {players} | {' | '.join(cells)} |")
