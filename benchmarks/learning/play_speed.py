"""A bot's speed of play, against that of `learned` in another checkout of Gameworks.

Each side runs this file in a process of its own, and plays a round whenever it reads a line.
"""

import os
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import gameworks as gw

ROUNDS = 5
THIS_CHECKOUT = Path(__file__).parents[2]


def speed_ratios(name: str, bot: str, other: Path, games: int) -> tuple[float, float, float]:
    """The median, the lowest and the highest ratio of decisions a second, over the rounds."""
    with ExitStack() as stack:
        ours = stack.enter_context(_player(THIS_CHECKOUT, name, bot, games))
        theirs = stack.enter_context(_player(other, name, "learned", games))
        ratios = [_round(ours) / _round(theirs) for _ in range(ROUNDS + 1)]
    del ratios[0]  # the first round compiles
    return statistics.median(ratios), min(ratios), max(ratios)


def _player(checkout: Path, name: str, policy: str, games: int) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, __file__, name, policy, str(games)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
    )


def _round(player: subprocess.Popen[str]) -> float:
    print(file=player.stdin, flush=True)
    if not (answer := player.stdout.readline()):
        raise SystemExit("A process that measures the speed of play failed: see its error above.")
    return float(answer)


def _play_rounds(name: str, policy: str, games: str) -> None:
    for _ in sys.stdin:
        started = time.process_time()
        run = gw.simulate(name, policy, int(games), seed=1, workers=1)
        seconds = time.process_time() - started
        print(run.table["decisions"].sum() / seconds, flush=True)


if __name__ == "__main__":
    _play_rounds(*sys.argv[1:])
