"""Checks on the arguments that every way of playing takes."""

import secrets
from typing import Any

from gameworks.engine.game import as_game
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.files.typed_numbers import read_number, read_whole
from gameworks.policies.lookup import table_of

MAX_GAMES = 10**10
MAX_SEED = 2**64 - 1
MAX_WORKERS = 1024


def whole_number(what: str, value: Any, low: int, high: int) -> int:
    try:
        number = read_whole(str(value))
    except InputError as error:
        raise InputError(f"{what} is ambiguous: {error}") from None
    if number is None:
        raise InputError(f"{what} must be a whole number from {low:,} to {high:,}, not {value!r}.")
    if not low <= number <= high:
        raise InputError(
            f"{what} is {value}, which is out of range. Give a whole number from {low:,} to "
            f"{high:,}; the nearest is {low if number < low else high:,}."
        )
    return int(number)


def fraction(what: str, value: Any, example: str = "0.01 is one point") -> float:
    if 0 < (number := float(read_number(value) or 0)) < 1:
        return number
    raise InputError(f"{what} must lie between 0 and 1 ({example}), not {value!r}.")


def precision_for(match: Match, value: Any) -> float:
    """Half the width of an interval: a share of the win, or an amount of the score."""
    if not (scoring := match.columns.scoring):
        return fraction("precision", value)
    if (number := float(read_number(value) or 0)) > 0:
        return number
    raise InputError(f"precision must be a number of {scoring.name} above 0, not {value!r}.")


def game_count(games: Any) -> int:
    return whole_number("games", games, 1, MAX_GAMES)


def chosen_seed(seed: Any) -> int:
    """The seed that was given, or a fresh one that is short enough to type again."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def other_seed(seed: int, purpose: int) -> int:
    """A seed for games that must be fresh, such as a pilot's, and yet repeatable."""
    return (seed + purpose * 0x9E3779B97F4A7C15) & MAX_SEED


def match_of(game: Any, policy: Any, seed: Any, compiled: bool = True) -> Match:
    game = as_game(game)
    return Match(game, table_of(game, policy), chosen_seed(seed), compiled)
