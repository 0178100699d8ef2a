"""python -m benchmarks.learning [--seeds N] [GAME ...]: how strong a bot gets by self-play."""

import argparse
import itertools
import statistics
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import gameworks as gw
from benchmarks import exact, memory
from benchmarks.timing import HEADER, Figure, machine, playing, race

WITH_WITCH = "cellar, market, merchant, militia, witch, moat, remodel, smithy, village, workshop"
FRESH_SEED = 99


def share(game, bot, opponent, games: int) -> float:
    """The bot's win share in per cent, alone among copies of the opponent, averaged over seats."""
    seats = range(game.players)
    tables = ([bot if n == seat else opponent for n in seats] for seat in seats)
    runs = (gw.simulate(game, table, games // game.players, FRESH_SEED) for table in tables)
    return 100 * np.mean([run.win_rates().share[seat] for seat, run in enumerate(runs)])


def against(opponent: str, games: int) -> Callable[..., float]:
    return lambda game, bot: share(game, bot, opponent, games)


def against_optimal_pig(game, bot) -> float:
    return share(game, bot, exact.optimal_pig()[0], 500_000)


def losses_to_perfect_play(game, bot, games: int = 200_000) -> float:
    table = gw.simulate(game, [exact.perfect_tic_tac_toe(), bot], games, FRESH_SEED).table
    return 100 * (table["win_0"] == 1).mean()


def exploitability(game, bot) -> float:
    return exact.exploitability(game, bot._weights)


def relative_to_sharp(game, bot) -> float:
    return share(game, bot, "human", 400_000) / share(game, "human:tactics=sharp", "human", 400_000)


@dataclass(frozen=True)
class Trial:
    name: str
    players: int
    seconds: int
    what: str
    measure: Callable[..., float]
    unit: str
    settings: dict[str, Any] = field(default_factory=dict)


TRIALS = [
    Trial("pig", 2, 30, "win share against optimal play", against_optimal_pig, "%"),
    Trial(
        "tic_tac_toe", 2, 30, "losses as second player to perfect play", losses_to_perfect_play, "%"
    ),
    Trial("kuhn_poker", 2, 30, "exploitability", exploitability, "chips"),
    Trial("leduc_poker", 2, 120, "exploitability", exploitability, "chips"),
    Trial(
        "gigantomaskmarade", 4, 60, "win share among three `greedy`", against("greedy", 80_000), "%"
    ),
    Trial(
        "blackout", 4, 60, "win share, relative to `human:tactics=sharp`", relative_to_sharp, "×"
    ),
    Trial("love_letter", 2, 60, "win share against `sensible`", against("sensible", 40_000), "%"),
    Trial("sushi_go", 2, 120, "win share against `by_list`", against("by_list", 40_000), "%"),
    Trial("dominion", 2, 300, "win share against `smithy`", against("smithy", 20_000), "%"),
    Trial(
        "dominion",
        2,
        300,
        "win share against `witch`, with Witch",
        against("witch", 20_000),
        "%",
        settings={"kingdom": WITH_WITCH},
    ),
]


def figures(trial: Trial, seeds: int) -> Iterator[Figure]:
    game = gw.game(trial.name, trial.players, trial.settings)
    bots = [gw.train(game, trial.seconds, seed) for seed in range(1, seeds + 1)]
    found = [trial.measure(game, bot) for bot in bots]
    millions = statistics.median(bot.decisions for bot in bots) / 1e6
    source = f"{', '.join(f'{x:.3g}' for x in found)}; {millions:.0f} million decisions"
    work = f"`{trial.name}`, {trial.seconds} s: {trial.what}"
    yield Figure(work, statistics.median(found), trial.unit, source=source)
    if trial.name == "gigantomaskmarade":
        (pace,) = race(playing(game, bots[0], 2000))
        decisions = gw.simulate(game, bots[0], 2000, seed=1).table["decisions"].mean()
        yield Figure(
            "`gigantomaskmarade`: the trained bot's play, on one core",
            pace.median * decisions,
            "decisions/s",
        )


def peak_memory() -> Iterator[Figure]:
    for name in ("gigantomaskmarade", "dominion"):
        with tempfile.TemporaryDirectory() as cache:
            words = ["train", name, "--seconds", 20, "--out", f"{cache}/peak.bot"]
            megabytes, _ = memory.measure(*words, cache=cache)
        work = f"`{name}`: peak memory of `gameworks train`, with compiling"
        yield Figure(work, megabytes, "MB")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning")
    parser.add_argument("games", nargs="*", metavar="GAME", help="or memory")
    parser.add_argument("--seeds", type=int, default=3, help="the figure is their median")
    asked = parser.parse_args()
    print(f"{machine()}\n\n{HEADER}", flush=True)
    chosen = asked.games or ["memory", *(trial.name for trial in TRIALS)]
    # Memory comes first, because a child process's peak starts at its parent's size.
    parts = [peak_memory()] if "memory" in chosen else []
    parts += [figures(trial, asked.seeds) for trial in TRIALS if trial.name in chosen]
    for figure in itertools.chain(*parts):
        print(figure, flush=True)


if __name__ == "__main__":
    main()
