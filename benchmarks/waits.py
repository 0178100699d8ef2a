"""Whole commands beside a checkout of the first release, on one core. It needs Linux."""

import csv
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.release import RELEASE, ROOT, checkout
from benchmarks.timing import ROUNDS, Figure, on_cores

ENDLESS = "replay pig --policy hold:at=0 --set max_steps=100000000 --seed 1 --set max_turns="
WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024e-6)
"""
"""A small process in between, since a child's peak memory starts at its parent's size."""


def figures() -> Iterator[Figure]:
    with checkout() as released, tempfile.TemporaryDirectory() as folder, on_cores(1):

        def both(command: str, times: int = 1) -> list[list[float]]:
            """The seconds and the megabytes, now and in the release."""
            rounds = [
                [_cost(command, tree, folder) for tree in (ROOT, released)] for _ in range(times)
            ]
            return [
                [statistics.median(costs[side][what] for costs in rounds) for side in (0, 1)]
                for what in (0, 1)
            ]

        def figure(work: str, costs: list[float], unit: str) -> Figure:
            source = f"{costs[0]:,.4g} and {costs[1]:,.4g} {unit}"
            return Figure(f"{work}, against {RELEASE}", costs[0] / costs[1], "×", None, 0.5, source)

        for game in ("gigantomaskmarade", "blackout"):
            command = f"simulate {game} --games 1000"
            both(command)
            yield figure(f"A warm start of `{game}`", both(command, ROUNDS)[0], "s")
        edits = _edits(folder, [(ROOT, ""), (released, ""), (ROOT, "--kind cards")])
        yield figure("From an edit of the starter game to its result", edits, "s")
        yield Figure("The same, for the starter card game", edits[2], "s")
        both(f"{ENDLESS}10")
        yield figure("A replay of a million turns", both(f"{ENDLESS}1000000")[1], "MB")
        _write_sheet(Path(folder, "club.csv"))
        yield figure("Calibrating 100 people at 200 tables", both("calibrate club.csv")[0], "s")


def _edits(folder: str, starters: list[tuple[Path, str]]) -> list[float]:
    """Each side's own starter gets a new line each time, in a function deep in its rules."""
    seconds: list[list[float]] = [[] for _ in starters]
    for side, (tree, kind) in enumerate(starters):
        _cost(f"new starter{side} {kind}", tree, folder)
    for edit in range(ROUNDS + 1):
        for side, (tree, _) in enumerate(starters):
            file = Path(folder, f"starter{side}.py")
            line = f"    if seat == {1000 + edit}: raise ValueError\n"
            edited, count = re.subn(r"(def (bank|rivals)\(.*\n)", rf"\1{line}", file.read_text())
            assert count == 1
            file.write_text(edited)
            seconds[side].append(_cost(f"simulate {file.name} --games 1000", tree, folder)[0])
    return [statistics.median(each[1:]) for each in seconds]


def _cost(command: str, tree: Path, folder: str) -> tuple[float, float]:
    environment = os.environ | {"PYTHONPATH": str(tree), "GAMEWORKS_CACHE": folder}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = [sys.executable, "-c", WATCHER, sys.executable, "-m", "gameworks", *command.split()]
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"`gameworks {command}` failed in {tree}.")
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes


def _write_sheet(path: Path) -> None:
    """Made up by lot: tables of five, each with twenty lost races."""
    people, lot = [f"p{number}" for number in range(100)], random.Random(1)
    rows = [["game", "player", "task", "load", "result", "roller", "placer"]]
    for game in range(200):
        table = lot.sample(people, 5)
        for who in table:
            rows.append([game, who, "recite", lot.randrange(3, 12), lot.choice(["ok", "wrong"])])
        for task in lot.choices(["blue", "monkey", "wild_blue"], k=20):
            load, roller = (lot.randrange(3), "") if task == "blue" else ("", lot.choice(table))
            rows.append([game, lot.choice(table), task, load, "lost", roller, lot.choice(table)])
    with path.open("w", newline="") as file:
        csv.writer(file).writerows(rows)
