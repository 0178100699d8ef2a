"""Playing stored games again, to learn whether a seed still gives them."""

import time
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from gameworks.engine.match import Match
from gameworks.engine.rows import Rows
from gameworks.files.errors import GameworksError, InputError
from gameworks.runs.pool import Pool
from gameworks.runs.storage.match_spec import NO_KNOWN_CHANGE, ReplayCheck

SMALLEST_SAMPLE, LARGEST_SAMPLE = 20, 10_000
SAMPLE_SECONDS = 3.0
OTHER_GAMES = "the seed now gives other games."


def check_reproducible(
    stored: Iterator[Rows], match: Match, replay_check: ReplayCheck, pool: Pool
) -> None:
    """Raises an InputError, worded to follow a colon, if the stored games do not come out again.

    Games are independent, so the first ones are as good a sample as any.
    """
    _ = match.lineup  # compiling must not use up the sample's time
    deadline, count = time.monotonic() + SAMPLE_SECONDS, 0
    for part in stored:
        first = int(part.games[0])
        games = range(first, first + len(part))[
            : None if replay_check.every_game else LARGEST_SAMPLE
        ]
        pool.progress.total += len(games)
        chunks = pool.map(lambda chunk, stop: match.play(chunk, stop=stop), games, [match])
        with closing(chunks):
            for played in _explaining_failures(chunks, replay_check):
                if difference := first_difference(part, played):
                    raise InputError(f"{OTHER_GAMES} {difference} {replay_check.reason}")
                count += len(played)
                is_late = count >= SMALLEST_SAMPLE and time.monotonic() > deadline
                if not replay_check.every_game and (is_late or count >= LARGEST_SAMPLE):
                    return


def _explaining_failures(played: Iterator[Rows], replay_check: ReplayCheck) -> Iterator[Rows]:
    try:
        yield from played
    except GameworksError as error:
        reason = "" if replay_check == NO_KNOWN_CHANGE else f" {replay_check.reason}"
        raise InputError(f"its games now fail.{reason}\n{error}") from error.__cause__


def differing_cells(part: Rows, played: Rows) -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
    """For each number that differs, its game's index in `played` and its column."""
    return np.argwhere((part.values[:, played.games - part.games[0]] != played.values).T)


def first_difference(part: Rows, played: Rows) -> str:
    """A sentence on the first difference. Empty if there is none."""
    for index, column in differing_cells(part, played)[:1]:
        game = played.games[index]
        old, new = part.values[column, game - part.games[0]], played.values[column, index]
        return f"In game {game}, {part.columns.names[column]} was {old} and is now {new}."
    return ""
