"""What does `exploit` find against the bots of the two first games?"""

import argparse

import gameworks as gw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--decisions", type=int, default=2_000_000)
parser.add_argument("--seed", type=int, default=1)
given = parser.parse_args()

TABLES = {"gigantomaskmarade": ("greedy", "learned"), "blackout": ("human", "learned")}

print("| game | table of | even | the reply's share |\n|---|---|--:|--:|")
for name, policies in TABLES.items():
    game = gw.game(name)
    for policy in policies:
        found = gw.exploit(game, policy, seed=given.seed, decisions=given.decisions, games=10_000)
        _, share, low, high = found.table.iloc[0]
        cell = f"{100 * share:.1f} ± {50 * (high - low):.1f}"
        print(f"| {game.title} | `{policy}` | {100 // game.players} | {cell} |")
