"""Yahtzee, built in and plainly written, against C, on one core. It needs a C compiler."""

import ctypes
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import gameworks as gw
from benchmarks import yahtzee
from benchmarks.timing import Figure, on_cores, playing, race

GAMES, PLAYERS, SEED = 30_000, 2, 1


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("yahtzee.c"), Path(folder, "yahtzee.so")
        flags = "-O3", "-march=native", "-shared", "-fPIC"
        subprocess.run(["cc", *flags, source, "-o", built], check=True)
        play = ctypes.CDLL(str(built)).play
    play.argtypes = ctypes.c_uint64, ctypes.c_int64, ctypes.c_int, np.ctypeslib.ndpointer(np.int32)
    scores = np.zeros((GAMES, PLAYERS), np.int32)

    def in_c() -> float:
        play(SEED, GAMES, PLAYERS, scores)
        return GAMES

    for name, rules in ("`yahtzee`", "yahtzee"), ("Yahtzee on bare arrays", yahtzee.GAME):
        game = gw.game(rules, PLAYERS)
        with on_cores(1):
            ours, theirs = race(playing(game, "greedy", GAMES), in_c)
        table = gw.simulate(game, "greedy", GAMES, SEED).table
        if not np.array_equal(table[[f"score_{seat}" for seat in range(PLAYERS)]], scores):
            raise SystemExit(f"{name} plays other games than the C program does.")
        work = f"{name}, with two greedy bots, against C"
        yield Figure(work, ours.over(theirs), "×", source=f"{ours} and {theirs} games/s")
