"""Trains a bot for each trial and seed, measures it, and prints the table.

Bots and figures are kept on disk, so a second run does only what is missing. A row with a target
shows the worst seed, and any other row the median. Intervals are at 95%.
"""

import argparse
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import gameworks as gw
from benchmarks import memory
from benchmarks.learning import table
from benchmarks.learning.results import SeedResults
from benchmarks.learning.trials import TRIALS, Row, Subject, Trial
from benchmarks.timing import machine


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="TRIAL[/ROW]", help="or memory. * matches any text")
    add("--seeds", type=int, default=3, help="use seeds 1 to this")
    add("--release", type=Path, help="a checkout of the release, for the rows on speed")
    add("--out", type=Path, default=Path("out/learning"), help="where bots and figures are kept")
    add("--scale", type=float, default=1.0, help="multiplies the training and the games")
    add("--workers", type=int, help="for training; by default, one for each core")
    add("--retrain", action="store_true", help="train again, even if the bot is on disk")
    add("--remeasure", action="store_true", help="measure again, with the bots on disk")
    add("--show", action="store_true", help="only print what is on disk")
    asked = parser.parse_args()
    keys = [f"{trial.key}/{row.key}" for trial in TRIALS for row in trial.rows]
    for name in asked.names:
        if name != "memory" and not any(is_named(key, name) for key in keys):
            parser.error(f"there is no row {name!r}. The rows are: {', '.join(keys)}.")
    if asked.release and not (asked.release / "gameworks").is_dir():
        parser.error(f"{asked.release} is not a checkout of Gameworks.")
    if asked.scale <= 0 or asked.seeds < 1:
        parser.error("--scale and --seeds must be above 0.")
    return asked


def is_named(key: str, name: str) -> bool:
    return fnmatch(key, name) or fnmatch(key, f"{name}/*")


def complete(
    trial: Trial, rows: list[Row], results: SeedResults, asked: argparse.Namespace
) -> None:
    rows = [row for row in rows if asked.release or not row.needs_release]
    game = gw.game(trial.game, trial.players, trial.settings)
    if rows and (asked.retrain or not results.is_trained):
        results.train(game, asked.scale, asked.workers)
    subject = Subject(game, str(results.bot), results.seed, asked.scale, asked.release)
    for row in rows:
        if asked.remeasure or row.key not in results.stored["rows"]:
            results.measure(row, subject)


def print_peak_memory(scale: float) -> None:
    for name in ("gigantomaskmarade", "dominion"):
        with tempfile.TemporaryDirectory() as cache:
            words = ["train", name, "--seconds", 20 * scale, "--out", f"{cache}/peak.bot"]
            megabytes, _ = memory.measure(*words, cache=cache)
        work = f"`{name}`: peak memory of `gameworks train`, with compiling"
        print(f"| {work} | {megabytes:.0f} MB | | |", flush=True)


def main() -> None:
    asked = parse_arguments()
    folder = asked.out if asked.scale == 1 else asked.out / f"scale-{asked.scale:g}"
    names = asked.names or ["memory", "*"]
    print(f"{machine()}\n\n{table.HEADER}", flush=True)
    # Memory comes first, because a child process's peak starts at its parent's size.
    if "memory" in names and not asked.show:
        print_peak_memory(asked.scale)
    for trial in TRIALS:
        rows = [r for r in trial.rows if any(is_named(f"{trial.key}/{r.key}", n) for n in names)]
        seeds = [SeedResults(folder, trial, seed) for seed in range(1, asked.seeds + 1)]
        if rows and not asked.show:
            for results in seeds:
                complete(trial, rows, results, asked)
        for row in rows:
            print(table.line(trial, row, seeds), flush=True)


if __name__ == "__main__":
    main()
