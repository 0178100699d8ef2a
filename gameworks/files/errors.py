"""The errors that Gameworks raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches

MAX_LISTED = 60


class GameworksError(Exception):
    """An error whose message is meant for the user as it stands."""


class InputError(GameworksError, ValueError):
    """A name, value or file that cannot be used. The message gives the cause and the fix."""


class IllegalActionError(GameworksError, ValueError):
    """A policy chose an action that was not open to it."""


class PlayError(GameworksError):
    """A game's rules or a policy failed during play."""

    def __init__(self, message: str, game: int) -> None:
        super().__init__(message, game)
        self.game = game
        self.entries: list[tuple[int, ...]] = []  # the log up to the failure, if one was kept

    def __str__(self) -> str:
        return str(self.args[0])


class CompileError(GameworksError):
    """A function uses Python that cannot be compiled."""


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is none of `choices`. It suggests the closest."""
    valid = list(choices)
    if not valid:
        return InputError(f"Unknown {kind} {name!r}: there are none to choose from.")
    guess = nearest(str(name), valid)
    listed = f"Valid choices: {', '.join(valid)}."
    if len(valid) > MAX_LISTED:
        alike = get_close_matches(guess, valid, n=6, cutoff=0)
        listed = f"Of {len(valid):,} valid choices, the closest are {', '.join(alike)}."
    return InputError(f"Unknown {kind} {name!r}. Did you mean {guess!r}? {listed}")


def nearest(name: str, choices: list[str]) -> str:
    typed, spelled = name.strip().lower(), {choice.lower(): choice for choice in choices}
    same_ending = [choice for choice in spelled if choice.endswith(f".{typed}")]
    same_start = [choice for choice in spelled if choice.startswith(typed)]
    close = get_close_matches(typed, spelled, n=1, cutoff=0.75)
    found = same_ending or close or same_start or get_close_matches(typed, spelled, cutoff=0)
    return spelled[found[0]]
