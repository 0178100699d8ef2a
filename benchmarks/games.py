"""The two main games: on one core, uncompiled, on two cores, and in longer runs."""

from collections.abc import Iterator

import gameworks as gw
from benchmarks.timing import Figure, playing, race

GIGANTOMASKMARADE, BLACKOUT = gw.game("gigantomaskmarade", 4), gw.game("blackout", 5)
TABLES = [
    (GIGANTOMASKMARADE, "random", 500_000),
    (GIGANTOMASKMARADE, "greedy", 120_000),
    (BLACKOUT, "human", 160_000),
]
"""The game, the policy at every seat, and the games that each core plays in a round."""
PLAIN_GAMES = 20
SCALING_ROUNDS = 21  # many, since the speed of a shared core varies


def figures() -> Iterator[Figure]:
    for game, policy, games in TABLES:
        on_one = playing(game, policy, games)
        on_two = playing(game, policy, 2 * games, cores=2)
        one, two = race(on_one, on_two, rounds=SCALING_ROUNDS)
        fast, plain = race(on_one, playing(game, policy, PLAIN_GAMES, compiled=False), rounds=3)
        table = f"`{game.name}`, {game.players} `{policy}` bots"
        yield Figure(f"{table}, one core", one.median, "games/s")
        yield Figure("Two cores against one", two.over(one), "×", source=f"{two} games/s on two")
        source = f"{plain} games/s in plain Python"
        yield Figure("Compiled against plain Python", fast.over(plain), "×", source=source)

    runs = (playing(GIGANTOMASKMARADE, "random", games) for games in (300_000, 3_000_000))
    short, long = race(*runs, rounds=5)
    source = "3,000,000 and 300,000 `random` games of `gigantomaskmarade`"
    yield Figure("Time for ten times the games", 10 * short.over(long), "×", source=source)
