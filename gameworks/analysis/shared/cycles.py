"""A match in which the players move round the seats, and whose rows are by player."""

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
    """The games go to the tables in turn. At table k, seat 0 is taken by player k."""

    def __init__(self, tables: Sequence[Match]) -> None:
        self.tables, first = tables, tables[0]
        super().__init__(first.game, first.policies, first.seed, options=first.options)
        self.columns = ByPlayer(*(getattr(self.columns, f.name) for f in fields(Columns)))

    def __reduce__(self) -> Any:
        return Cycle, (self.tables,)

    @property
    def lineup(self) -> Lineup:
        return [seat for table in self.tables for seat in table.lineup]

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
        turns = turn_of(indices, self.columns.draws, len(self.tables))
        for turn, table in enumerate(self.tables):
            if (own := turns == turn).any():
                values[:, own] = _by_player(table.play(indices[own], stop=stop), turn)
        return Rows(self.columns, indices, values)


def turn_of(games: NDArray[np.int64], draws: int, tables: int) -> NDArray[np.int64]:
    """Each game's table. Each draw of the parameters must meet them all."""
    laps, draw = np.divmod(games, draws or 1)
    return np.asarray((laps + draw) % tables)


def rotating(match: Match) -> Cycle:
    policies = match.policies
    tables = [
        match.variant(game, (*policies[turn:], *policies[:turn]))
        for turn, game in enumerate(rotations_of(match.game))
    ]
    return Cycle(tables)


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
