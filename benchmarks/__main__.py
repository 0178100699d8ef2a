"""python -m benchmarks [PART ...]"""

import argparse
import importlib

from benchmarks.timing import HEADER, machine

PARTS = (
    "rivals",
    "against_c",
    "games",
    "training",
    "policies",
    "cards",
    "card_games",
    "searching",
    "serving",
    "startup",
    "tables",
    "waits",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    for part in set(parts) - set(PARTS):
        parser.error(f"there is no part {part!r}. Choose from {', '.join(PARTS)}.")
    print(f"{machine()}\n\n{HEADER}", flush=True)
    for part in parts:
        for figure in importlib.import_module(f"benchmarks.{part}").figures():
            print(figure, flush=True)


main()
