"""What every policy has."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from gameworks.engine.game import Game
from gameworks.engine.players import Player


class Policy(ABC):
    """A way to play, made by `gw.policy` or `gw.mix`. Its `name` appears in results."""

    name: str

    _recipe: Any = None
    """Plain data from which `resolve` makes it again; None if it exists only in this process."""

    @abstractmethod
    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        """A player for each kind of decision."""

    def _identity(self, game: Game) -> str:
        """A portable fingerprint of all that decides its actions."""
        return self.name

    def _parameter_names(self) -> list[str]:
        return []

    def _assuming(self) -> set[str]:
        """The names of its parts whose parameters are assumptions."""
        return set()

    def _with(self, values: Mapping[str, Any]) -> "Policy":
        """This policy with some of its parameters changed."""
        return self

    def __repr__(self) -> str:
        return f"<policy {self.name}>"


def spelled(name: str, values: Mapping[str, Any]) -> str:
    """`NAME:key=value,...`"""

    def text(value: Any) -> str:
        return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)

    pairs = ",".join(f"{key}={text(value)}" for key, value in values.items())
    return f"{name}:{pairs}" if pairs else name
