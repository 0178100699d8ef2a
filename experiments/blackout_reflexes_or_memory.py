"""What decides Blackout: reflexes or memory?

One adult among adults gets a child's level in one faculty. The age gap is the yardstick, since
milliseconds and items have no common unit.
"""

import argparse

import gameworks as gw
from gameworks.games.blackout.people import profile_values

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", default=50_000, help="For each seat.")
parser.add_argument("--seed", default=1)
given = parser.parse_args()

FACULTIES = {
    "reflexes": ["rt_mu", "rt_sigma", "rt_tau"],
    "counting ahead": ["anticipation", "miscount"],
    "memory": ["span", "span_spread", "name_error", "track_error"],
    "speech and sums": ["omission", "add_error", "slip"],
    "self-control": ["miss", "imitation", "impulse"],
}
PLAYERS = (3, 5, 7)
child = profile_values("child")


def points_lost(parameters, players):
    weaker = "human:" + ",".join(f"{name}={child[name]}" for name in parameters)
    result = gw.tournament(gw.game("blackout", players), [weaker, "human"], given.games, given.seed)
    share = result.table.query("against == 'human' and measure == 'win_share'").iloc[0]
    return f"{100 * (1 / players - share.value):.1f} ± {50 * (share.high - share.low):.2f}"


print("Points of win share lost by having a child's level in one faculty\n")
print("| faculty | " + " | ".join(f"{players} players" for players in PLAYERS) + " |")
print("|---" + "|--:" * len(PLAYERS) + "|")
for faculty, parameters in FACULTIES.items():
    print(f"| {faculty} | {' | '.join(points_lost(parameters, n) for n in PLAYERS)} |")
