"""All that a folder of playtests says, as plain data."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

from gameworks.analysis.playtests.choices import (
    Choice,
    CostlyMove,
    OptionRate,
    choices_in,
    costliest_moves,
    option_rates,
)
from gameworks.analysis.playtests.times import Times, times_of
from gameworks.engine.game import Game, without_position
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.runs.playtests.entries import Move
from gameworks.runs.playtests.log import PlaytestLog
from gameworks.runs.playtests.replaying import ChangedRulesError, game_of
from gameworks.runs.pool import Pool
from gameworks.stats.intervals import Estimate

LINES_BEFORE_A_NOTE = 4


@dataclass(frozen=True)
class FlaggedMoment:
    file: str
    note: int
    turn: int
    name: str
    text: str
    story: list[str]
    """The last lines before it."""


@dataclass(frozen=True)
class People:
    games: int
    finished: int
    times: Times
    compared: int
    """The decisions at which the bot was asked too."""
    not_compared: dict[str, str]
    """Why, for each file. Its times and notes still count."""
    options: list[OptionRate]
    costliest: list[CostlyMove]
    flagged: list[FlaggedMoment]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda items: {k: _as_data(v) for k, v in items})


def _as_data(value: Any) -> Any:
    if isinstance(value, Estimate):
        return {key: None if math.isnan(end) else end for key, end in value._asdict().items()}
    return value


def people_beside_bot(
    logs: Sequence[PlaytestLog],
    match: Match,
    bot_for: Callable[[Game], Policy],
    games: int,
    pool: Pool,
) -> People:
    """`match` has the present rules and settings. A log may have any number of players."""
    game, confidence = without_position(match.game), match.options.confidence

    @cache
    def table_for(players: int) -> Match:
        sized = game if players == game.players else game.with_settings({"players": players})
        return match.variant(sized, [bot_for(sized)] * players)

    choices: list[Choice] = []
    not_compared = {}
    for log in logs:
        try:
            played = game_of(log, game)
            if played.settings == game.settings:
                choices += list(choices_in(log, played, table_for(played.players)))
            else:
                not_compared[log.label] = "other settings, or another card sheet"
        except ChangedRulesError:
            not_compared[log.label] = "earlier rules"
        except InputError as error:
            not_compared[log.label] = str(error)
    return People(
        games=len(logs),
        finished=sum(log.moves[-1].result is not None for log in logs),
        times=times_of(logs, confidence),
        compared=len(choices),
        not_compared=not_compared,
        options=option_rates(choices, confidence),
        costliest=costliest_moves(choices, games, pool),
        flagged=[moment for log in logs for moment in _flagged(log)],
    )


def _flagged(log: PlaytestLog) -> list[FlaggedMoment]:
    return [
        FlaggedMoment(
            file=log.label,
            note=number,
            turn=flag.moves[-1].turn,
            name=log.names[flag.note.seat],
            text=flag.note.text,
            story=_without_headings(flag.moves)[-LINES_BEFORE_A_NOTE:],
        )
        for number, flag in enumerate(log.flags, 1)
    ]


def _without_headings(moves: Sequence[Move]) -> list[str]:
    return [line.strip() for move in moves for line in move.story if line.startswith(" ")]
