"""One policy alone at a table of another, in every seat, on the same seeds."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared.pairs import as_arrays, histogram
from gameworks.analysis.shared.plans import effort, play
from gameworks.engine.game import Game
from gameworks.engine.game_slots import Stop
from gameworks.engine.match import Match
from gameworks.policies.base import Policy
from gameworks.runs.pool import Pool
from gameworks.stats import fairness, intervals
from gameworks.stats.intervals import Estimate

Lineup = tuple[Policy, ...]
Histograms = dict[str, Counter[int]]


def whole_win(players: int) -> int:
    """A win, in units that any number of winners can share without a fraction."""
    return math.lcm(*range(1, players + 1))


def win_units(winners: NDArray[np.int32], seat: Any, players: int) -> NDArray[np.int64]:
    each = whole_win(players) // np.maximum(np.bitwise_count(winners), 1).astype(np.int64)
    units: NDArray[np.int64] = (winners >> seat & 1) * each
    return units


@dataclass(frozen=True)
class Performance:
    """How the lone policy did. The games that share a seed are one unit of error."""

    players: int
    games_per_seed: int
    seeds: Histograms

    @property
    def games(self) -> int:
        return self.seeds["won"].total()

    @property
    def together(self) -> bool:
        """Whether the table always won or lost as one, so that no seat could beat another."""
        return set(self.seeds["divided"]) == {0}

    def win_share(self, among: int = 1) -> Estimate:
        return fairness.share_of(*self._per_game("won", whole_win(self.players)), among)

    def gain(self, among: int = 1) -> Estimate:
        """Over what the table's own policy wins in its place."""
        return fairness.difference(*self._per_game("gain", whole_win(self.players)), among)

    def edge(self, among: int = 1) -> Estimate:
        """Over the even share. Where all win or lose together that is always 0, so the gain."""
        if self.together:
            return self.gain(among)
        scale = whole_win(self.players) * self.players
        return fairness.difference(*self._per_game("edge", scale), among)

    def measures(self) -> dict[str, Estimate]:
        turns, counts = self._per_game("turns")
        return {
            "win_share": self.win_share(),
            "edge": self.edge(),
            "no_winner": fairness.share_of(*self._per_game("no_winner")),
            "turns": intervals.mean(float(turns @ counts), float(turns**2 @ counts), self.games),
        }

    def _per_game(self, name: str, scale: int = 1) -> tuple[fairness.Floats, NDArray[np.int64]]:
        sums, counts = as_arrays(self.seeds[name])
        return sums / (scale * self.games_per_seed), counts


class SeatAssignment(NamedTuple):
    """A seat at a table."""

    lineup: Lineup
    seat: int
    otherwise: Lineup
    """The table against which its gain is measured."""


def alone(players: int, policy: Policy, others: Policy) -> list[SeatAssignment]:
    """A policy in every seat in turn, at a table of another."""
    table = (others,) * players
    return [SeatAssignment((*table[:n], policy, *table[n + 1 :]), n, table) for n in range(players)]


def rotated(lineup: Sequence[Policy], member: int) -> list[SeatAssignment]:
    """One member of a mixed table, as the whole table moves round the seats."""
    tables = [(*lineup[n:], *lineup[:n]) for n in range(len(lineup))]
    return [
        SeatAssignment(table, (member - n) % len(table), table) for n, table in enumerate(tables)
    ]


class Rotation:
    """Plays each distinct table once. A group's performance is its mean over its seats."""

    def __init__(
        self, game: Game, groups: Mapping[Any, Sequence[SeatAssignment]], seed: int
    ) -> None:
        self.players = game.players
        places: dict[Lineup, int] = {}

        def place(lineup: Lineup) -> int:
            return places.setdefault(lineup, len(places))

        self._games = {
            key: [
                (seat, place(lineup), place(otherwise)) for lineup, seat, otherwise in assignments
            ]
            for key, assignments in groups.items()
        }
        self.matches = [Match(game, lineup, seed) for lineup in places]
        self.effort = effort(self.matches)

    def run(self, pool: Pool, games: int) -> dict[Any, Performance]:
        totals: dict[Hashable, Histograms] = {key: defaultdict(Counter) for key in self._games}
        if self.matches:
            for part in play(pool, self._play, games, self.matches):
                for key, histograms in part.items():
                    for name, counts in histograms.items():
                        totals[key][name].update(counts)
        return {
            key: Performance(self.players, len(self._games[key]), totals[key]) for key in totals
        }

    def _play(self, chunk: range, stop: Stop) -> dict[Hashable, Histograms]:
        played = (match.play(chunk, stop=stop) for match in self.matches)
        ends = [(rows["winners"].copy(), rows["turns"].astype(np.int64)) for rows in played]
        players, found = self.players, {}
        for key, games in self._games.items():
            sums: dict[str, Any] = defaultdict(int)
            for seat, match, without in games:
                winners, turns = ends[match]
                won = win_units(winners, seat, players)
                sums["won"] += won
                sums["edge"] += players * won - whole_win(players) * (winners != 0)
                sums["gain"] += won - win_units(ends[without][0], seat, players)
                sums["no_winner"] += winners == 0
                sums["divided"] += (winners != 0) & (winners != (1 << players) - 1)
                sums["turns"] += turns
            found[key] = {name: histogram(values) for name, values in sums.items()}
        return found
