"""Uncertain parameters: game i of a match is played under draw i % n of them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol

from gameworks.engine.game import Game, rules_of
from gameworks.files.errors import InputError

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
_asked: ContextVar[Draws | None] = ContextVar("draws", default=None)


def draws_for(policies: Iterable[Any]) -> Draws:
    """Those that were asked for. By default, those that the policies' calibrations hold."""
    return _asked.get() or Draws(min((each.held for each in Draws().among(policies)), default=0))


def draws_were_requested() -> bool:
    return _asked.get() is not None


@contextmanager
def using_draws(draws: Draws | None) -> Iterator[None]:
    """For every match that is made inside. None leaves them as they are."""
    before = _asked.set(draws or _asked.get())
    try:
        yield
    finally:
        _asked.reset(before)


def require_uncertain_parameters(game: Game) -> None:
    kinds = (getattr(bot, "parameters", None) for bot in rules_of(game).bots.values())
    if not any(kind and kind()._uncertainty(()) for kind in kinds):
        raise InputError(
            f"No bot of {game.title} has uncertain parameters, so there is nothing to draw. "
            "Leave draws out; to try other values of a setting, sweep it."
        )
