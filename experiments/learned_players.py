"""Which findings on the two first games survive a learned player?"""

import argparse
import tempfile
from functools import cache
from pathlib import Path

import gameworks as gw
from gameworks.policies.lookup import resolve

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--games", type=int, default=100_000)
parser.add_argument("--seed", type=int, default=1)
given = parser.parse_args()

CHICKS, BLACKOUT = gw.game("gigantomaskmarade"), gw.game("blackout")


def cell(row, value="value", scale=100):
    return f"{scale * row[value]:.1f} ± {scale * (row['high'] - row['low']) / 2:.2f}"


@cache
def impact(game, bot):
    return gw.card_impact(game, bot, given.games // 10, given.seed).table


def card(name):
    def effect(game, bot):
        table = impact(game, bot)
        return cell(
            table.loc[name].rename({"lander_low": "low", "lander_high": "high"}), "lander_effect"
        )

    return effect


def played(read):
    return lambda game, bot: read(gw.simulate(game, bot, given.games, given.seed))


def seat(number):
    return played(lambda run: cell(run.win_rates().loc[number], "share"))


def child(game, bot):
    """With three adults, in every seat."""
    table = [f"{bot}:profile=child", bot, bot, bot]
    swept = gw.sweep(game, {"players": [4]}, table, given.games, given.seed, rotate=True)
    return cell(swept.table.set_index("measure").loc["win_0"])


turns = played(lambda run: cell(run.lengths().loc["mean"], scale=1))
FIGURES = [
    (CHICKS, "first seat's share", seat(0)),
    (CHICKS, "last seat's share", seat(3)),
    (CHICKS, "turns", turns),
    (CHICKS, "a firing of Bokado", card("bokado")),
    (CHICKS, "a firing of Masque", card("masque")),
    (CHICKS, "a firing of Pause-pipi", card("pause_pipi")),
    (BLACKOUT, "first seat's share", seat(0)),
    (BLACKOUT, "turns", turns),
    (BLACKOUT, "games tied", played(lambda run: cell(run.outcomes().loc["tie"], "share"))),
    (BLACKOUT, "a child's share among three adults", child),
]

with tempfile.TemporaryDirectory() as folder:
    # As files, the shipped bots play as they are, and no second bot is trained.
    files = {game: f"{folder}/{game.name}.bot" for game in (CHICKS, BLACKOUT)}
    for game, file in files.items():
        Path(file).write_bytes(resolve(game, "learned")._weights.content)
    print("| game | figure | its own bot | `learned` |\n|---|---|--:|--:|")
    for game, figure, measure in FIGURES:
        own = "greedy" if game is CHICKS else "human"
        print(f"| {game.title} | {figure} | {measure(game, own)} | {measure(game, files[game])} |")
