"""python -m benchmarks.answers [GAME ...]: how long a designer waits for an answer."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import HEADER, Figure, machine

# The command line without the shipped bots, so that all training is counted.
FROM_NOTHING = """
import pathlib
from gameworks.cli.main import main
from gameworks.learning import bot_cache
bot_cache.SHIPPED = pathlib.Path("nowhere")
main()
"""
FIRST = "its first report, with all compiling and training"
WARM_UP = "compiling"
FOUR_COSTS = "price dominion smithy --vary cost=3,4,5,6"
WORKS = {
    "love_letter": [
        (FIRST, "report love_letter"),
        ("a second, on another seed", "report love_letter --seed 2"),
    ],
    "dominion": [
        (f"{FIRST}, ten cards priced", "report dominion"),
        ("then one card at four costs", FOUR_COSTS),
    ],
    **{
        name: [
            (WARM_UP, f"report {name} --games 300"),
            ("its report", f"report {name}"),
        ]
        for name in ("gigantomaskmarade", "blackout")
    },
}


def figures(name: str) -> Iterator[Figure]:
    """La Gigantomaskmarade and Blackout use the bots that they ship."""
    start = ["-c", FROM_NOTHING] if name in ("love_letter", "dominion") else ["-m", "gameworks"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"GAMEWORKS_CACHE": folder}
        for work, words in WORKS[name]:
            seeded = words if "--seed" in words else f"{words} --seed 1"
            command = [sys.executable, *start, *seeded.split()]
            began = time.perf_counter()
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, check=True
            )
            seconds = time.perf_counter() - began
            print(done.stdout.decode(), file=sys.stderr)
            if work != WARM_UP:
                yield Figure(f"`{name}`: {work}", seconds, "s")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answers")
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"of {', '.join(WORKS)}")
    names = parser.parse_args().games or WORKS
    for name in set(names) - set(WORKS):
        parser.error(f"there is no game {name!r}. Choose from {', '.join(WORKS)}.")
    print(f"{machine()}\n\n{HEADER}", flush=True)
    for figure in (figure for name in names for figure in figures(name)):
        print(figure, flush=True)


if __name__ == "__main__":
    main()
