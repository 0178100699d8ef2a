"""Training: two cores against one, and a sheet of 900 kinds of card."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gameworks as gw
from benchmarks import memory
from benchmarks.timing import Figure, Pace, on_cores
from gameworks.learning.config import TrainingConfig
from gameworks.learning.training import run_training

DECISIONS = {"gigantomaskmarade": 1_000_000, "love_letter": 1_000_000, "dominion": 1_000_000}
KINDS = 900


def large_sheet(seconds: int = 20) -> Iterator[Figure]:
    """The game of `gameworks new --kind cards`, with rows added to its sheet."""
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "large.py")
        new = [sys.executable, "-m", "gameworks", "new", rules.with_suffix(""), "--kind", "cards"]
        subprocess.run(new, check=True, capture_output=True)
        rows = rules.with_suffix(".csv").read_text(encoding="utf-8").splitlines()
        rows += [f"Card {n},1,{n % 7},{int(n % 11 == 0)}," for n in range(len(rows), KINDS + 1)]
        rules.with_suffix(".csv").write_text("\n".join(rows), encoding="utf-8")
        words = ["train", rules, "--seconds", seconds, "--seed", 1, "--out", f"{folder}/large.bot"]
        megabytes, whole = memory.measure(*words, cache=f"{folder}/cache")
    work = f"`train` for {seconds} s on a sheet of {KINDS} kinds"
    yield Figure(f"{work}: peak memory, with compiling", megabytes, "MB")
    yield Figure(f"{work}: the whole command, with compiling", whole, "s")


def second_core() -> Iterator[Figure]:
    """Compiling is left out."""
    for name, decisions in DECISIONS.items():
        config, paces = TrainingConfig(gw.game(name), 1, decisions), {1: Pace([]), 2: Pace([])}
        for _ in range(5):
            for cores, pace in paces.items():
                with on_cores(cores):
                    trained = run_training(config, cores, quiet=True)
                pace.rounds.append(trained.decisions / trained.seconds)
        one, two = paces.values()
        work, source = f"Training `{name}`, two cores against one", f"{two} and {one} decisions/s"
        yield Figure(work, two.over(one), "×", source=source)


def figures() -> Iterator[Figure]:
    yield from large_sheet()  # first, because a child process's peak starts at its parent's size
    yield from second_core()
