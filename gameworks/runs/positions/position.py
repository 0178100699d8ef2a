"""`gw.position`: a moment of one game, which is accepted wherever a game is."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gameworks.engine.expansion.rules import redealing_of
from gameworks.engine.game import (
    POSITION_SUFFIX,
    Game,
    as_game,
    blank_state_of,
    first_state_of,
    has_secrets,
    layout_of,
    rules_of,
    start_of,
    without_position,
)
from gameworks.engine.match import LoggedGames, Match
from gameworks.engine.start import Start, state_values
from gameworks.files.errors import InputError
from gameworks.files.paths import output_path
from gameworks.files.writing import write_file
from gameworks.kit.primitives import read_only
from gameworks.kit.state import DECIDED, TURN
from gameworks.runs.arguments import checked_int
from gameworks.runs.positions.files import as_json, read_position


class Position(Game):
    """A game that always starts from one saved moment, with new random draws each time.

    `run.position` and `gw.position` make one, and `gw.scenario(position)` shows its fields.
    """

    game: Game
    """The same game from its beginning."""
    turn: int
    seat: int
    """The seat that is to act."""
    _start: Start

    def __init__(self, game: Game, start: Start) -> None:
        from_start = without_position(game)
        vars(self).update(vars(from_start))
        self.game, self._start = from_start, start
        self.turn, self.seat = start.turn, start.state.get("seat", [0])[0]

    @property
    def seen_by(self) -> int | None:
        """The seat whose knowledge is kept when secrets are redealt; None if they are not."""
        return self._start.seen_by

    @property
    def legal(self) -> list[str]:
        """The names of the actions that are open to the seat."""
        allowed, legal = layout_of(self).legal(), rules_of(self).legal
        if legal:
            legal(read_only(first_state_of(self)), allowed)
        return [self.actions[action] for action in allowed]

    def as_seen_by(self, seat: int | None) -> "Position":
        """Each game then redeals all that this seat cannot see. With None, nothing is redealt."""
        if seat is not None:
            seat = checked_int("seen_by", seat, 0, self.players - 1)
            if has_secrets(self) and not can_redraw(self):
                raise InputError(
                    f"The secrets of {self.name} cannot be dealt again: that takes decisions and, "
                    "for Hidden fields, a `resample` in its Rules. Add one, or leave seen_by out."
                )
            redealing = redealing_of(rules_of(self))
            if redealing and (problem := redealing.problem_at(first_state_of(self), seat)):
                raise InputError(f"This position cannot be dealt again for seat {seat}. {problem}")
        return Position(self, replace(self._start, seen_by=seat))

    def with_settings(self, settings: Mapping[str, Any]) -> "Position":
        """The changes hold from here on: what was dealt or set up stays as it is."""
        changed = self.game.with_settings(settings)
        if changed.players != self.players:
            raise InputError(
                f"This position has {self.players} players, so it cannot have {changed.players}."
            )
        if self._start.key is not None and changed.settings != self.settings:
            raise InputError(
                f"{self.name} has no decisions, so its position is reached by playing the game "
                "again, and other settings would not lead there. Take one from a run with them."
            )
        return Position(changed, self._start)

    def action_values(
        self, policy: Any = None, games: int | None = None, seed: int | None = None, **more: Any
    ) -> Any:
        """What each legal action is worth to the seat: see `gw.action_values`."""
        from gameworks.analysis.actions import action_values  # see the import rules

        return action_values(self, policy, games, seed, **more)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a `.position` file, whose path is accepted wherever a game's name is."""
        file = output_path(path, POSITION_SUFFIX)
        write_file(file, as_json(self.game, self._start, file.parent), keep_ours=True)

    def __reduce__(self) -> Any:
        return Position, (self.game, self._start)

    def __repr__(self) -> str:
        seen = "" if self.seen_by is None else f", as seat {self.seen_by} sees it"
        where = f"turn {self.turn} of {self._start.origin}"
        return f"<position of {self.name}: {where}, seat {self.seat} to act{seen}>"


def position(source: Any, game: Any = None) -> Position:
    """The position in a `.position` file, or that of a scenario.

    `game` replaces the game that the file names, if that was defined in a notebook or has moved.
    """
    if isinstance(source, str | os.PathLike):
        return Position(*read_position(source, game))
    found = as_position(source)
    if game is not None and (other := as_game(game).name) != found.name:
        raise InputError(f"This is a position of {found.name}, not of {other}.")
    return found


def as_position(given: Any) -> Position:
    if isinstance(found := as_game(given), Position):
        return found
    raise InputError(
        f"That takes a position, and {found.name} is a whole game. Get one from run.position, "
        "from gw.scenario, or with `gameworks replay --turn N --out FILE.position`."
    )


def can_redraw(game: Game) -> bool:
    return bool(rules_of(game).resample and rules_of(game).legal)


def position_of(game: Game, state: Any, origin: str) -> Position:
    turn, key = state.turn, None if rules_of(game).legal else state.ledger.key
    return Position(game, Start(state_values(state, blank_state_of(game)), origin, turn, key=key))


def position_in(match: Match, index: int, turn: Any) -> Position:
    logged = match.play_logged([index])
    first = start.turn if (start := start_of(match.game)) else 0
    turn = checked_int(f"The turn of game {index}", turn, first, int(logged.rows["turns"][0]))
    for found in positions_in(match, logged, [turn]):
        return found
    raise InputError(
        f"Game {index} has no decision from turn {turn} on, so it cannot stop there. "
        "Give an earlier turn."
    )


def positions_in(match: Match, logged: LoggedGames, turns: Sequence[int]) -> Iterator[Position]:
    """For each turn, in rising order, the game at its next decision, if there is one."""
    game, entries, index = match.game, logged.entries, int(logged.rows.games[0])
    origin = f"game {index} of seed {match.seed}"
    if start := start_of(game):
        origin += f" from {start.origin}"
    if rules_of(game).legal:
        decision_turns = entries["turn"][entries["event"] == DECIDED]
        before = first_state_of(game).ledger.steps
        steps = [
            before + n
            for n in np.searchsorted(decision_turns, turns).tolist()
            if n < len(decision_turns)
        ]
        yield from (position_of(game, state, origin) for state in match.paused(index, steps))
        return
    if start:
        raise InputError(f"{game.name} has no decisions: take positions from a run of whole games.")
    turn_starts = entries["turn"][entries["event"] == TURN]
    snapshots = match.play_logged([index], whole_states=True).snapshots
    for number in (n for n in np.searchsorted(turn_starts, turns).tolist() if n < len(turn_starts)):
        yield position_of(game, rules_of(game).state(snapshots[number].data), origin)
