"""Uncertain parameters: game i of a match is played under draw i % n of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

DEFAULT_DRAWS, MIN_DRAWS, MAX_DRAWS = 200, 10, 2000


class Uncertainty(Protocol):
    """The uncertainty in a policy's parameters."""

    @property
    def who(self) -> str:
        """The person whom the policy models. Policies for the same person share their draws."""

    @property
    def held(self) -> int:
        """How many draws its calibration holds. If that is 0, draws come from a prior."""

    def steps(self, count: int) -> Mapping[str, Sequence[float]]:
        """Each parameter's draws, in standard deviations of the prior from its own value."""

    def in_words(self, parameter: str) -> str:
        """The parameter's meaning, and the person whom it describes."""

    def drawn(self, count: int) -> Sequence[Any]:
        """The parameters under each draw."""


@dataclass(frozen=True)
class Draws:
    count: int = DEFAULT_DRAWS
    from_prior: bool = False
    """Whether people who were never calibrated get draws too, from the prior."""

    def covers(self, uncertainty: Uncertainty | None) -> bool:
        return bool(self.count and uncertainty and (self.from_prior or uncertainty.held))

    def among(self, policies: Iterable[Any]) -> list[Uncertainty]:
        """The uncertainties of these policies that these draws cover."""
        distinct = {id(each): each for policy in policies for each in policy._uncertainties()}
        return list(filter(self.covers, distinct.values()))


NO_DRAWS = Draws(0)
