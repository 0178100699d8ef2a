"""Can a child win Blackout against adults, and what handicap evens it out?

The child sits in each seat in turn, and is let off its first tokens.
"""

import argparse
import math

import gameworks as gw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=50_000, help="For each seat of the child.")
parser.add_argument("--seed", type=int, default=1)
given = parser.parse_args()

PARDONS = (0, 4, 8, 10, 11, 12, 13, 14, 15)


def childs_share(players, pardons):
    """With the half-width of its interval. Each seat has its own seed, so the errors add."""
    shares, errors = [], []
    for child in range(players):
        is_child = [seat == child for seat in range(players)]
        settings = {
            "pardons": [pardons * young for young in is_child],
            "people.ages": [8 if young else 40 for young in is_child],
        }
        table = ["human:profile=child" if young else "human" for young in is_child]
        game = gw.game("blackout", players, settings)
        seat = gw.simulate(game, table, given.games, given.seed + child).win_rates().loc[child]
        shares.append(seat.share)
        errors.append((seat.high - seat.low) / 2)
    return 100 * sum(shares) / players, 100 * math.hypot(*errors) / players


print("The child's win share (%), by its pardons. The nearest to even is bold.\n")
print("| players | even | " + " | ".join(map(str, PARDONS)) + " |")
print("|--:" * (len(PARDONS) + 2) + "|")
widest = 0
for players in range(3, 8):
    even = 100 / players
    shares, errors = zip(*(childs_share(players, pardons) for pardons in PARDONS), strict=True)
    nearest, widest = min(shares, key=lambda share: abs(share - even)), max(widest, *errors)
    cells = [f"**{share:.1f}**" if share == nearest else f"{share:.1f}" for share in shares]
    print(f"| {players} | {even:.1f} | {' | '.join(cells)} |")
print(f"\nEach is within {widest:.2f} points.")
