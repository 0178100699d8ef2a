"""How long a command keeps its user waiting: with no compiled code yet, and afterwards."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks.timing import ROUNDS, Figure

GAMES = ("gigantomaskmarade", "blackout")


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:

        def seconds(*words: str, times: int = 1) -> float:
            return statistics.median(_seconds(words, folder) for _ in range(times))

        yield Figure("`--help`", seconds("--help", times=ROUNDS), "s")
        for game in GAMES:
            command = "simulate", game, "--games", "1000"
            yield Figure(f"First result of `{game}`, compiling", seconds(*command), "s")
            yield Figure("The same, once compiled", seconds(*command, times=ROUNDS), "s")
        for game in ("love_letter", "dominion"):
            command = "simulate", game, "--games", "1000"
            cold, warm = seconds(*command), seconds(*command, times=3)
            source = f"{cold:.1f} s to a first result, and {warm:.1f} s once compiled"
            yield Figure(f"Compiling `{game}`", cold - warm, "s", source=source)


def _seconds(words: tuple[str, ...], folder: str) -> float:
    environment = os.environ | {"GAMEWORKS_CACHE": folder}
    command = [sys.executable, "-m", "gameworks", *words]
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return time.perf_counter() - start
