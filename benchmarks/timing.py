"""Timing things side by side on a noisy machine, and showing the figures."""

import os
import platform
import re
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import gameworks as gw
from gameworks.engine import specialised_loop

# Rates are those of a long run: the untimed round compiles what its first seconds would.
specialised_loop.COMPILES_AFTER = 0

ROUNDS = 7
HEADER = "| work | measured | details |\n|---|--:|---|"
PACKAGES = ("gameworks", "numba", "numpy", "open_spiel", "pgx", "jax", "pyminion", "catanatron")

Work = Callable[[], float]
"""Does some work, and returns how much: games or decisions."""


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    source: str = ""

    def __str__(self) -> str:
        return f"| {self.work} | {rounded(self.value)} {self.unit} | {self.source} |"


@dataclass(frozen=True)
class Pace:
    """Work a second, in each round."""

    rounds: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.rounds)

    def over(self, other: "Pace") -> float:
        """Round by round, so that a slow spell of the machine hits both sides."""
        return statistics.median(a / b for a, b in zip(self.rounds, other.rounds, strict=True))

    def __str__(self) -> str:
        return rounded(self.median)


def race(*works: Work, rounds: int = ROUNDS) -> list[Pace]:
    """Each runs once untimed, to compile. Then they take turns."""
    paces = [Pace([]) for _ in works]
    for work in works:
        work()
    for _ in range(rounds):
        for work, pace in zip(works, paces, strict=True):
            start = time.perf_counter()
            done = work()
            pace.rounds.append(done / (time.perf_counter() - start))
    return paces


def playing(game: Any, policy: Any, games: int, cores: int = 1, compiled: bool = True) -> Work:
    """A whole call of `gw.simulate`, with its rows and summaries."""

    def work() -> float:
        with on_cores(cores):
            return gw.simulate(game, policy, games, 1, workers=cores, compiled=compiled).games

    return work


@contextmanager
def on_cores(count: int) -> Iterator[None]:
    """Holds this thread, and those that it starts, to so many cores. Only Linux can."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[-count:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def rounded(number: float) -> str:
    short = float(f"{number:.3g}")
    return f"{short:,.0f}" if short >= 100 else f"{short:g}"


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    models = re.findall(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else []
    found = {each.name.lower().replace("-", "_"): each.version for each in distributions()}
    versions = ", ".join(f"{name} {found[name]}" for name in PACKAGES if name in found)
    return (
        f"{models[0] if models else platform.processor()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, {versions}."
    )
