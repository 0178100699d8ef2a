"""Games a second beside a checkout of the first release, on one core. It needs the git history."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.timing import Figure, on_cores, race

RELEASE = "f0cf54c"
ROOT = Path(__file__).parents[1]
TABLES = [
    ("gigantomaskmarade", "random", 100_000),
    ("gigantomaskmarade", "greedy", 25_000),
    ("blackout", "human", 35_000),
    ("pig", "random", 150_000),
    ("tic_tac_toe", "random", 2_000_000),
]
PLAYER = """
import sys
import gameworks as gw
for line in sys.stdin:
    game, policy, games = line.split()
    run = gw.simulate(game, policy, int(games), seed=1, workers=1)
    print(run.lengths().value.tolist(), flush=True)
"""


def figures() -> Iterator[Figure]:
    with checkout() as folder, on_cores(1), player(ROOT) as ours, player(folder) as released:
        for table in TABLES:
            if ours(*table) != released(*table):
                raise SystemExit(f"The release plays other games of {table[0]}.")
            now, then = race(*(working(play, table) for play in (ours, released)), rounds=21)
            work = f"`{table[0]}`, `{table[1]}`, against {RELEASE}"
            yield Figure(work, now.over(then), "×", 1 / 1.05, source=f"{now} and {then} games/s")


@contextmanager
def checkout() -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", RELEASE, "gameworks"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def working(play, table):
    return lambda: play(*table) and table[2]


@contextmanager
def player(tree: Path):
    """Plays in a process that imports the package from this tree. Gives the games' lengths."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": str(tree)}
    with subprocess.Popen(
        [sys.executable, "-c", PLAYER], cwd=tree, env=environment, **pipes
    ) as process:

        def play(*words):
            print(*words, file=process.stdin, flush=True)
            return process.stdout.readline()

        yield play
