"""A match whose games go to several tables by turns: so seats rotate, or traits are assigned."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.game import Game, setting_fields
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Games, Match
from gameworks.engine.rows import Columns, Rows
from gameworks.engine.seating import Lineup
from gameworks.kit.settings import setting_info
from gameworks.kit.state import Log

ROTATED = (
    "The table moved round the seats, each player with its policy and its own settings. So win_0 "
    "is the share of the player that was given first, wherever it sat."
)


class ByPlayer(Columns):
    who = "player"


class Cycle(Match):
    """Game i goes to table i % n. If they `rotate`, the rows are by player, and not by seat."""

    def __init__(self, tables: Sequence[Match], rotate: bool = False) -> None:
        super().__init__(
            tables[0].game, tables[0].policies, tables[0].seed, options=tables[0].options
        )
        self.tables, self._rotate = tables, rotate
        if rotate:
            self.columns = ByPlayer(*(getattr(self.columns, f.name) for f in fields(Columns)))

    def __reduce__(self) -> Any:
        return Cycle, (self.tables, self._rotate)

    @property
    def lineup(self) -> Lineup:
        return [seat for table in self.tables for seat in table.lineup]

    def turns(self, games: NDArray[np.int64]) -> Any:
        """Each game's table. Each draw of the parameters must meet them all."""
        laps, draws = np.divmod(games, self.columns.draws or 1)
        return (laps + draws) % len(self.tables)

    def play(
        self,
        games: Games,
        skipped_firings: NDArray[np.int64] | None = None,
        stop: StopSignal | None = None,
        log: Log | None = None,
    ) -> Rows:
        assert skipped_firings is None and log is None, "a cycle gives only rows"
        indices = np.asarray(games, np.int64)
        values = np.empty((len(self.columns.names), len(indices)), np.int32)
        for turn, table in enumerate(self.tables):
            if (own := self.turns(indices) == turn).any():
                rows = table.play(indices[own], stop=stop)
                values[:, own] = _by_player(rows, turn) if self._rotate else rows.values
        return Rows(self.columns, indices, values)


def rotating(match: Match) -> Cycle:
    """At table k, seat 0 is taken by player k."""
    policies = match.policies
    tables = [
        match.variant(game, (*policies[turn:], *policies[:turn]))
        for turn, game in enumerate(rotations_of(match.game))
    ]
    return Cycle(tables, rotate=True)


def rotations_of(game: Game) -> list[Game]:
    """What is set for each seat goes round with the players."""
    values = game.settings.flat()
    own = {
        key: values[key]
        for key, field in setting_fields(game).items()
        if setting_info(field).per_seat and len(set(values[key])) > 1
    }
    return [
        game.with_settings({key: (*each[turn:], *each[:turn]) for key, each in own.items()})
        if own and turn
        else game
        for turn in range(game.players)
    ]


def _by_player(rows: Rows, turn: int) -> NDArray[np.int32]:
    columns, players = rows.columns, rows.columns.players
    values, winners = rows.values.copy(), rows["winners"].astype(np.int64) << turn
    values[columns.places["winners"]] = (winners | winners >> players) & (1 << players) - 1
    for stem in ("score", *columns.per_seat, *columns.traits):
        for seat in range(players):
            values[columns.places[f"{stem}_{(seat + turn) % players}"]] = rows[f"{stem}_{seat}"]
    return values
