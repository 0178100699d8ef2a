"""Which rulings change the game? Each is flipped by itself, on the same seeds."""

import argparse

import gameworks as gw

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", default=200_000)
parser.add_argument("--seed", default=1)
given = parser.parse_args()

FLIPS = [
    ("face_up_cards", "spent"),
    ("head_from", "any_gain"),
    ("head_from", "card_only"),
    ("head_from", "own_landing"),
    ("masque_swap", "face_down"),
    ("mask_refusal", "exempts_self"),
    ("tunnels", "from_stop"),
    ("tunnels", "one_hop"),
    ("bokado_finish", "shared"),
]
SHOWN = {"turns": 1, "win_0": 100, "win_3": 100, "tie": 100}

game = gw.game("gigantomaskmarade", 4)
print("Changes in turns, and in points of share. Bold ones are sure.\n")
print("| ruling | turns | first seat | last seat | ties |\n|---|---|---|---|---|")
for ruling, value in FLIPS:
    result = gw.compare(game, {f"rulings.{ruling}": value}, "greedy", given.games, given.seed)
    table, verdicts = result.table.set_index("measure"), result.verdicts.set_index("measure")
    cells = []
    for measure, scale in SHOWN.items():
        change, low, high = scale * table.loc[measure]
        bold = "**" if verdicts.verdict[measure] in ("higher", "lower") else ""
        cells.append(f"{bold}{change:+.2f}{bold} ± {(high - low) / 2:.2f}")
    print(f"| `{ruling}={value}` | {' | '.join(cells)} |")
