"""Checks on the arguments that simulations and analyses share."""

import secrets
from typing import Any

from gameworks.engine.draws import DEFAULT_DRAWS, MAX_DRAWS, MIN_DRAWS, Draws
from gameworks.engine.game import as_game
from gameworks.engine.interval_options import DEFAULT_CONFIDENCE, DEFAULT_OPTIONS, IntervalOptions
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.files.typed_numbers import read_number, read_whole
from gameworks.policies.lookup import policies_by_seat

MAX_GAMES = 10**10
MAX_SEED = 2**64 - 1
MAX_WORKERS = 1024
MIN_CONFIDENCE, MAX_CONFIDENCE = 0.5, 0.999999


def checked_int(what: str, value: Any, low: int, high: int) -> int:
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


def checked_fraction(what: str, value: Any, example: str = "0.01 is one point") -> float:
    if 0 < (number := float(read_number(value) or 0)) < 1:
        return number
    raise InputError(f"{what} must lie between 0 and 1 ({example}), not {value!r}.")


def checked_confidence(value: Any, default: float = DEFAULT_CONFIDENCE) -> float:
    """A confidence level, written as 0.9 or 90%."""
    if value is None:
        return default
    text = str(value).strip()
    level = float(read_number(text.removesuffix("%")) or 0) / (100 if text.endswith("%") else 1)
    if not MIN_CONFIDENCE <= level <= MAX_CONFIDENCE:
        raise InputError(
            f"confidence must be from {MIN_CONFIDENCE} to {MAX_CONFIDENCE} (0.95 gives 95% "
            f"intervals), not {value!r}."
        )
    return round(level, 12)


def draw_count(value: Any) -> int:
    if isinstance(value, bool):
        return DEFAULT_DRAWS if value else 0
    count = checked_int("draws", value, 0, MAX_DRAWS)
    if 0 < count < MIN_DRAWS:
        raise InputError(
            f"draws is {count}, too few to show a spread. Give {MIN_DRAWS} or more, or 0 for none."
        )
    return count


def interval_options(draws: Any = None, confidence: Any = None) -> IntervalOptions:
    requested = None if draws is None else Draws(count := draw_count(draws), from_prior=count > 0)
    return IntervalOptions(requested, checked_confidence(confidence))


def precision_for(match: Match, value: Any) -> float:
    """Half the width of an interval: a share of the win, or an amount of the score."""
    if match.drawn:
        raise InputError(
            "No number of games can promise a precision, since uncertain parameters are drawn. "
            "Give games; or draws=0, to take the parameters as known."
        )
    if not (scoring := match.columns.scoring):
        return checked_fraction("precision", value)
    if (number := float(read_number(value) or 0)) > 0:
        return number
    raise InputError(f"precision must be a number of {scoring.name} above 0, not {value!r}.")


def game_count(games: Any) -> int:
    return checked_int("games", games, 1, MAX_GAMES)


def seed_or_random(seed: Any) -> int:
    """The seed that was given, or a fresh one that is short enough to type again."""
    return secrets.randbelow(10**9) if seed is None else checked_int("seed", seed, 0, MAX_SEED)


def derive_seed(seed: int, purpose: int) -> int:
    """A repeatable seed for games that must differ from the run's own, such as a pilot's."""
    return (seed + purpose * 0x9E3779B97F4A7C15) & MAX_SEED


def match_of(
    game: Any,
    policy: Any,
    seed: Any,
    compiled: bool = True,
    options: IntervalOptions = DEFAULT_OPTIONS,
) -> Match:
    game = as_game(game)
    return Match(game, policies_by_seat(game, policy), seed_or_random(seed), compiled, options)
