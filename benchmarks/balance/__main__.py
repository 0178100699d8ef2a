"""Plants faults at random, and measures how many are found and mended, and how long that takes.

Each step's result is kept on disk, so a second run does only what is missing.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from benchmarks.balance import planting, waiting
from benchmarks.balance.trials import Sound, Trial
from benchmarks.timing import HEADER, Figure, machine

TRIALS, BALANCED = 4, 2
PARTS = ("times", "find", "mend", "again")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.balance", description=__doc__)
    add = parser.add_argument
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--only", nargs="+", choices=list(planting.games(Path())), help="the games")
    add("--minutes", type=float, default=10, help="for each run of balance")
    add("--games", type=int, default=8000, help="that screen the options")
    add("--first", type=int, default=1, help="the seed of the first trial")
    add("--out", type=Path, default=Path("out/balance"), help="where the results are kept")
    return parser.parse_args()


def share(work: str, outcomes: dict[str, list[bool]]) -> Figure:
    every = [each for own in outcomes.values() for each in own]
    details = "; ".join(f"{name} {sum(own)} of {len(own)}" for name, own in outcomes.items())
    return Figure(work, 100 * sum(every) / len(every), "%", details)


def figures(asked: argparse.Namespace) -> Iterator[Figure]:
    if "times" in asked.parts:
        for part in (waiting.splendor, waiting.reports, waiting.kinds_of_card):
            yield from part()
    trials: dict[str, list[Trial]] = {}
    for name, game in planting.games(asked.out).items() if set(asked.parts) - {"times"} else ():
        if name in (asked.only or [name]):
            sound = Sound(name, game(), asked.games, asked.out)
            trials[name] = [Trial(sound, asked.first + number) for number in range(TRIALS)]

    def of_each(test, count=TRIALS) -> dict[str, list]:
        return {
            n: [test(t, f) for t in own[:count] for f in t.planted] for n, own in trials.items()
        }

    if "find" in asked.parts:
        yield share("Planted faults that are found", of_each(lambda t, f: f.subject in t.found))
        yield share("Those that also rank above the game's own", of_each(Trial.is_found_first))
        alarms = [len(each.false_alarms) for own in trials.values() for each in own]
        work = "False alarms that a longer run does not bear out"
        yield Figure(
            work, sum(alarms) / len(alarms), "a trial", f"{sum(alarms)} in {len(alarms)} trials"
        )
    if "mend" in asked.parts:
        work = f"Planted faults that `balance` mends in {asked.minutes:g} minutes"
        yield share(work, of_each(lambda t, f: t.is_mended(f, asked.minutes), BALANCED))
    if "again" in asked.parts:
        edits = {
            name: [len(each.balanced_again(asked.minutes)["changes"]) for each in own[:BALANCED]]
            for name, own in trials.items()
        }
        details = "; ".join(f"{name} {' and '.join(map(str, own))}" for name, own in edits.items())
        most = max(map(max, edits.values()))
        yield Figure(
            "The most edits that it makes to its own result, on another seed", most, "", details
        )


def main() -> None:
    asked = parse_arguments()
    asked.out.mkdir(parents=True, exist_ok=True)
    print(f"{machine()}\n\n{HEADER}", flush=True)
    for figure in figures(asked):
        print(figure, flush=True)


if __name__ == "__main__":
    main()
