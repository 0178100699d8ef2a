"""The two main games: on one core, uncompiled, on two cores, and in longer runs."""

from collections.abc import Iterator

import gameworks as gw
from benchmarks.timing import Figure, playing, race

CHICKS, BLACKOUT = gw.game("gigantomaskmarade", 4), gw.game("blackout", 5)
TABLES = [
    ("4 `random` chicks", CHICKS, "random", 250_000),
    ("4 `greedy` chicks", CHICKS, "greedy", 60_000),
    ("5 Blackout adults", BLACKOUT, "human", 80_000),
]
PLAIN_GAMES = 20
SCALING_ROUNDS = 21
"""A shared core's speed wanders by more than the room between the goal and 2."""


def figures() -> Iterator[Figure]:
    for table, game, policy, goal in TABLES:
        on_one = playing(game, policy, 2 * goal)
        on_two = playing(game, policy, 4 * goal, cores=2)
        one, two = race(on_one, on_two, rounds=SCALING_ROUNDS)
        fast, plain = race(on_one, playing(game, policy, PLAIN_GAMES, compiled=False), rounds=3)
        yield Figure(f"{table}, one core", one.median, "games/s", goal)
        yield Figure(f"{table}, two cores against one", two.over(one), "×", 1.8, None, f"{two}/s")
        yield Figure(f"{table}, against uncompiled", fast.over(plain), "×", 100, None, f"{plain}/s")

    short, long = race(*(playing(CHICKS, "random", n) for n in (300_000, 3_000_000)), rounds=5)
    source = "3,000,000 and 300,000 games of `random` chicks"
    yield Figure("Time for ten times the games", 10 * short.over(long), "×", None, 10.5, source)
