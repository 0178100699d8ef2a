"""Policies in given seats at given tables, all on the games of one seed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.game import Game
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Games, Match
from gameworks.policies.base import Policy
from gameworks.runs.pool import Pool

Lineup = tuple[Policy, ...]
Measure = Callable[[Match, Games, StopSignal], NDArray[Any]]
"""Plays some games at a table, and gives an array by game and seat."""

BLOCK = 1000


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


def payoffs(match: Match, games: Games, stop: StopSignal) -> NDArray[np.float64]:
    return match.play(games, stop=stop).payoffs


class Experiment:
    """Groups of seats that are to be compared. Seats at the same table share one match."""

    def __init__(
        self,
        game: Game,
        groups: Mapping[Any, Sequence[SeatAssignment]],
        seed: int,
        options: IntervalOptions,
    ) -> None:
        self.players, self.confidence = game.players, options.confidence
        places: dict[Lineup, int] = {}

        def place(lineup: Lineup) -> int:
            return places.setdefault(lineup, len(places))

        self._groups = {
            key: [(seat, place(lineup), place(otherwise)) for lineup, seat, otherwise in group]
            for key, group in groups.items()
        }
        self.matches = Match.several(game, list(places), seed, options)

    @property
    def tables(self) -> list[Match]:
        """The table of each seat, group by group."""
        return [self.matches[table] for group in self._groups.values() for _, table, _ in group]

    def by_game(
        self, pool: Pool, games: Sequence[Games], measure: Measure = payoffs, block: int = BLOCK
    ) -> NDArray[Any]:
        """What each group's seat got, by group and game. Its nth seat plays `games[n]`."""
        seats = [seat for group in self._groups.values() for seat, _, _ in group]
        parts: list[list[NDArray[Any]]] = [[] for _ in self._groups]
        shared_out = [*games] * len(self._groups)
        for place, part in pool.map_blocks(measure, self.tables, shared_out, block):
            parts[place // len(games)].append(part[:, seats[place]].copy())
        in_order = np.argsort(np.concatenate(games), kind="stable")
        return np.array([np.concatenate(group)[in_order] for group in parts])
