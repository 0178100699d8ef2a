"""Whole commands on one core: after an edit, and on large inputs. It needs Linux."""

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
    with tempfile.TemporaryDirectory() as folder, on_cores(1):
        for kind in ("dice", "cards"):
            work = f"From an edit of the `{kind}` starter game to its result"
            yield Figure(work, _seconds_after_an_edit(kind, folder), "s")
        _cost(f"{ENDLESS}10", folder)  # compiles
        _, megabytes = _cost(f"{ENDLESS}1000000", folder)
        yield Figure("Peak memory of a replay of a million turns", megabytes, "MB")
        _write_sheet(Path(folder, "club.csv"))
        seconds, _ = _cost("calibrate club.csv", folder)
        yield Figure("Calibrating 100 people at 200 tables", seconds, "s")


def _seconds_after_an_edit(kind: str, folder: str) -> float:
    """The starter gets a new line each time, in a function deep in its rules."""
    _cost(f"new starter_{kind} --kind {kind}", folder)
    file, seconds = Path(folder, f"starter_{kind}.py"), []
    for edit in range(ROUNDS + 1):
        line = f"    if seat == {1000 + edit}: raise ValueError\n"
        edited, count = re.subn(r"(def (bank|rivals)\(.*\n)", rf"\1{line}", file.read_text())
        assert count == 1
        file.write_text(edited)
        seconds.append(_cost(f"simulate {file.name} --games 1000", folder)[0])
    return statistics.median(seconds[1:])  # the first compiles the whole game


def _cost(command: str, folder: str) -> tuple[float, float]:
    environment = os.environ | {"GAMEWORKS_CACHE": folder}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    words = [sys.executable, "-c", WATCHER, sys.executable, "-m", "gameworks", *command.split()]
    done = subprocess.run(words, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"`gameworks {command}` failed.")
    seconds, megabytes = map(float, done.stdout.split())
    return seconds, megabytes


def _write_sheet(path: Path) -> None:
    """Simulated: tables of five, each with twenty lost races."""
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
