"""Uncertain parameters: game i of a match is played under draw i % n of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

DEFAULT_DRAWS, MIN_DRAWS, MAX_DRAWS = 200, 10, 2000


class Uncertainty(Protocol):
    """What is not known of a policy's parameters."""

    @property
    def who(self) -> str:
        """Policies that stand for the same one share their draws."""

    @property
    def held(self) -> int:
        """The draws that its calibration gave. With none, its draws come from a prior."""

    def steps(self, count: int) -> Mapping[str, Sequence[float]]:
        """Each parameter's draws, in standard deviations of the prior from its own value."""

    def in_words(self, parameter: str) -> str:
        """Whose it is, and what it means."""

    def drawn(self, count: int) -> Sequence[Any]:
        """The parameters under each draw."""


@dataclass(frozen=True)
class Draws:
    count: int = DEFAULT_DRAWS
    from_prior: bool = False
    """Whether those who were never calibrated are drawn too."""

    def covers(self, uncertainty: Uncertainty | None) -> bool:
        return bool(self.count and uncertainty and (self.from_prior or uncertainty.held))

    def among(self, policies: Iterable[Any]) -> list[Uncertainty]:
        """What is drawn of these policies."""
        distinct = {id(each): each for policy in policies for each in policy._uncertainties()}
        return list(filter(self.covers, distinct.values()))


NO_DRAWS = Draws(0)
