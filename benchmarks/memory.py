"""Peak memory of long runs: only summarised, stored, and opened again.

    python -m benchmarks.memory
    python -m benchmarks.memory --game gigantomaskmarade --games 1e7

Each figure is the peak resident memory of a whole `gameworks` process, with a warm compile cache.
It needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

USUAL_RUNS = [("tic_tac_toe", 10**7), ("tic_tac_toe", 10**8), ("gigantomaskmarade", 10**7)]
"""A fast game at both sizes, and a game with wide rows."""


def measure(*words: object, cache: str = "") -> tuple[float, float]:
    """The peak megabytes and the seconds of one command."""
    command = [sys.executable, "-m", "gameworks", *map(str, words)]
    started = time.perf_counter()
    environment = os.environ | ({"GAMEWORKS_CACHE": cache} if cache else {})
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"`gameworks {' '.join(command[3:])}` failed.")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_maxrss * unit / 1e6, time.perf_counter() - started


def row(game: str, games: int, more: list[str]) -> None:
    """Prints a line of the table."""
    play = ["simulate", game, "--policy", "random", "--seed", 1, *more, "--games"]
    measure(*play, 10)
    # In the working folder, since the system's temporary one may be held in memory.
    with tempfile.TemporaryDirectory(prefix="memory-", dir=".") as folder:
        figures = [
            measure(*play, games),
            measure(*play, games, "--out", folder),
            measure("show", folder),
        ]
        on_disk = sum(path.stat().st_size for path in Path(folder).iterdir())
    cells = " | ".join(f"{peak:.0f} MB, {seconds:.0f} s" for peak, seconds in figures)
    print(f"| `{game}` | {games:,} | {cells} | {on_disk / 1e6:,.0f} MB |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--game", help="measure this game alone")
    parser.add_argument("--games", type=float, nargs="+", default=[1e7, 1e8], help="with --game")
    parser.add_argument("--workers", help="by default, one for each core")
    asked = parser.parse_args()
    runs = [(asked.game, int(games)) for games in asked.games] if asked.game else USUAL_RUNS
    more = ["--workers", asked.workers] if asked.workers else []
    print("| game | games | summarised | stored | opened | on disk |\n|---|--:|--:|--:|--:|--:|")
    for game, games in runs:
        row(game, games, more)


if __name__ == "__main__":
    main()
