"""Which of Blackout's findings survive if the assumed profiles are off, and what drives each?

Each profile is drawn from the prior of the calibration. A range holds 95% of the draws.
"""

import argparse

import gameworks as gw
from gameworks.analysis.shared.measures import measure
from gameworks.stats.sensitivity import sobol_sensitivity

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=500_000, help="For each figure.")
parser.add_argument("--seed", type=int, default=1)
given = parser.parse_args()

DRAWS = min(500, given.games // 20)
WITH_A_CHILD = ["human:profile=child", *["human"] * 3]
SLOW = gw.policy("human", rt_mu=280, rt_sigma=45, rt_tau=100)
FORGETFUL = gw.policy("human", span=6, span_spread=1.2)
FIVE, FOUR = gw.game("blackout", 5), gw.game("blackout", 4)
TABLES = {
    "five adults": (FIVE, "human"),
    "a child and three adults": (FOUR, WITH_A_CHILD),
    "the same, with 12 pardons": (FOUR.with_settings({"pardons": [12, 0, 0, 0]}), WITH_A_CHILD),
}
FIGURES = {"win_0": ("first seat's share", 100), "tie": ("games tied", 100), "turns": ("turns", 1)}
PLAYED = {"games": given.games, "seed": given.seed, "draws": DRAWS}


def show(title, label, scale, found, run):
    people = run._source.match().drawn
    steps = {(each.who, name): own for each in people for name, own in each.steps(DRAWS).items()}
    causes = ", ".join(
        f"{who}'s `{parameter}` {each.total:.0%}"
        for (who, parameter), each in sobol_sensitivity(found, steps).items()
        if each.total >= 0.15
    )
    value, low, high = (scale * end for end in found)
    print(f"| {title} | {label} | {value:.1f} ({low:.1f} to {high:.1f}) | {causes or 'none'} |")


print("| table | figure | over the draws | driven by |\n|---|---|--:|---|")
for title, (game, table) in TABLES.items():
    run = gw.simulate(game, table, **PLAYED)
    for name in FIGURES if table == "human" else ["win_0"]:
        show(title, *FIGURES[name], measure(run._tally, name), run)

adults = gw.simulate(FIVE, "human", DRAWS, given.seed, draws=DRAWS)
for title, before, after in (
    ("an adult with a child's reflexes", "human", SLOW),
    ("an adult with a child's memory", "human", FORGETFUL),
    ("those reflexes in place of that memory", FORGETFUL, SLOW),
):
    found = gw.compare(FIVE, {"policy_0": after}, [before, *["human"] * 4], **PLAYED)
    show(title, "points gained, at five", 100, found._pairs.change("win_0"), adults)
