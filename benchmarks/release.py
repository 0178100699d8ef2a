"""Games a second beside a checkout of the first release, on one core. It needs the git history."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.timing import Figure, Work, on_cores, race

RELEASE = "f0cf54c"
ROOT = Path(__file__).parents[1]
PLAIN_PIG = ROOT / "gameworks/games/pig.py"
"""Both sides play this file, since the release's own was written round the branch predictor."""
TABLES = [
    ("`random` chicks", "gigantomaskmarade", "random", 200_000, 1.4),
    ("`greedy` chicks", "gigantomaskmarade", "greedy", 40_000, 2),
    ("5 Blackout adults", "blackout", "human", 70_000, 1.8),
    ("`random` Pig, written plainly", PLAIN_PIG, "random", 300_000, 2),
    ("`random` tic-tac-toe", "tic_tac_toe", "random", 4_000_000, 1 / 1.05),
]
PLAYER = """
import functools, hashlib, json, sys
import gameworks as gw
{setting}
game_of = functools.cache(gw.game)
for line in sys.stdin:
    game, policy, games, is_checked = json.loads(line)
    run = gw.simulate(game_of(game), policy, games, seed=1, workers=1)
    rows = run.table.to_csv(index=False) if is_checked else ""
    print(hashlib.sha256(rows.encode()).hexdigest(), flush=True)
"""
TUNING = "from gameworks.engine import tuned_loop as loop; loop."
TUNED, UNTUNED = f"{TUNING}COMPILES_AFTER = 0", f"{TUNING}LOOKS_IN_CACHE_AFTER = 1e9"
CHECKED_GAMES = 100_000


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        released = stack.enter_context(checkout())
        stack.enter_context(on_cores(1))
        sides = [(ROOT, TUNED), (ROOT, UNTUNED), (released, "")]
        players = [stack.enter_context(player(*side)) for side in sides]
        for title, game, policy, games, goal in TABLES:
            works = [working(play, str(game), policy, games) for play in players]
            tuned, usual, then = race(*works, rounds=11)
            if len({play(str(game), policy, CHECKED_GAMES, True) for play in players}) > 1:
                raise SystemExit(f"The release gives other rows for {title}.")
            source = f"{tuned} and {then} games/s; {usual.over(then):.2f} × until it is tuned"
            yield Figure(f"{title}, against {RELEASE}", tuned.over(then), "×", goal, source=source)


@contextmanager
def checkout() -> Iterator[Path]:
    archive = subprocess.check_output(["git", "archive", RELEASE, "gameworks"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def working(play, game: str, policy: str, games: int) -> Work:
    return lambda: play(game, policy, games, False) and games


@contextmanager
def player(tree: Path, setting: str):
    """Plays in a process that imports the package from this tree. Gives a hash of the rows."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": str(tree)}
    with subprocess.Popen(
        [sys.executable, "-c", PLAYER.format(setting=setting)], cwd=tree, env=environment, **pipes
    ) as process:

        def play(*words):
            print(json.dumps(words), file=process.stdin, flush=True)
            return process.stdout.readline() or sys.exit(f"{words} failed in {tree}.")

        yield play
