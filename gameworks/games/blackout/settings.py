"""The settings: the track, the die, the limits, ages and handicaps."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from gameworks import kit
from gameworks.games.blackout.names import (
    MAX_FACES,
    MAX_NICKNAMES,
    MAX_SQUARES,
    OBJECTS,
    THEMES,
    TICKS,
)
from gameworks.kit import InputError, Options, setting, unknown

MAX_PIPS = 20
MAX_TOKENS = 1000
SQUARES = (
    "start", "blue", "red", "green", "orange",
    *(f"yellow:{name}" for name in OBJECTS),
    *(f"green:{name}" for name in THEMES),
)  # fmt: skip
TRACK = (
    "start, blue, yellow:cats, red, green, blue, orange, yellow:rockets, blue, green, red, blue, "
    "yellow:bears, orange, green, blue, red, yellow:bicycles, blue, green, orange, red"
)


def _square(given: Any) -> str:
    name = "".join(str(given).lower().split())
    if name not in SQUARES:
        raise unknown("square", given, SQUARES)
    return name


def _face(given: Any) -> int | str:
    face = str(given).strip().lower()
    if face == "wild":
        return face
    pips = face.removesuffix(".0")
    if pips not in map(str, range(1, MAX_PIPS + 1)):
        raise InputError(f"{given!r} is no face. Give a number from 1 to {MAX_PIPS}, or wild.")
    return int(pips)


def _between(fewest: int, most: int, things: str) -> AfterValidator:
    def checked(listed: tuple[Any, ...]) -> tuple[Any, ...]:
        if not fewest <= len(listed) <= most:
            raise InputError(f"Give {fewest} to {most} {things}, not {len(listed)}.")
        return listed

    return AfterValidator(checked)


Square = Annotated[str, BeforeValidator(_square)]
Face = Annotated[int | str, BeforeValidator(_face)]


class People(Options):
    ages: tuple[int, ...] = setting(
        (),
        "One age for each seat. Without them, the order of age is drawn.",
        low=0,
        high=150,
        per_seat=True,
    )


class Settings(kit.Settings):
    track: Annotated[tuple[Square, ...], _between(2, MAX_SQUARES, "squares")] = setting(
        TRACK, f"A loop of squares: {', '.join(SQUARES)}.", basis="assumption"
    )
    die: Annotated[tuple[Face, ...], _between(1, MAX_FACES, "faces")] = setting(
        "1, 2, 3, 4, 5, wild", f"The faces: 1 to {MAX_PIPS}, or wild.", basis="assumption"
    )
    nicknames: int = setting(8, "Nickname cards.", low=0, high=MAX_NICKNAMES)
    token_limit: int = setting(7, "The tokens that end the game.", low=1, high=MAX_TOKENS)
    placer_edge: int = setting(
        2,
        "Ticks of 10 ms gained by the seat that set out the monkeys, below 7 players.",
        low=0,
        high=TICKS,
        basis="assumption",
    )
    people: People = People()
    start_tokens: tuple[int, ...] = setting(
        0, "A handicap: tokens that a seat starts with.", low=0, high=MAX_TOKENS - 1, per_seat=True
    )
    pardons: tuple[int, ...] = setting(
        0, "A handicap: a seat's first tokens are let off.", low=0, high=MAX_TOKENS, per_seat=True
    )
