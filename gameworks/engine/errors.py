"""What can go wrong between a game, a policy and the engine."""

from gameworks.kit.errors import GameworksError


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


class SlipError(Exception):
    """Compiled code stopped at a slip, which is its argument."""
