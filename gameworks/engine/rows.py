"""The results of some games, as the driver writes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from gameworks.kit.state import OUTCOMES

if TYPE_CHECKING:
    import pandas as pd

MAX_BLOCKS = 50
"""Columns that are not copied stay apart, and pandas warns of a table with a hundred such."""


@dataclass(frozen=True)
class Scoring:
    """What the seats are after, in a game that is played for the score."""

    low_leads: bool
    name: str = field(compare=False)

    @property
    def sign(self) -> int:
        return -1 if self.low_leads else 1


@dataclass(frozen=True)
class Columns:
    """What a game's rows hold. It is plain data, so stored rows open without their game."""

    players: int
    counters: tuple[str, ...]
    traits: dict[str, tuple[str, ...]]
    """Each trait's labels, if it has any."""
    scoring: Scoring | None = None
    """None in a game that is played for the win."""
    per_seat: tuple[str, ...] = field(default=(), compare=False)
    """The counters that each seat has, without the seat's number that ends their columns."""
    draws: int = field(default=0, compare=False)
    """If parameters are drawn: game i was played under draw i % draws."""
    measures: tuple[str, ...] = field(default=(), compare=False)
    """Those that were asked for, beside what every row has."""
    who: ClassVar[str] = "seat"
    """What the numbers in the columns' names count: seats, or players who move round them."""

    @property
    def scores(self) -> list[str]:
        return [f"score_{seat}" for seat in range(self.players)]

    @property
    def seat_counters(self) -> dict[str, list[str]]:
        """The columns of each counter that each seat has."""
        return {name: [f"{name}_{seat}" for seat in range(self.players)] for name in self.per_seat}

    @property
    def table_counters(self) -> list[str]:
        """The other counters."""
        own = {name for names in self.seat_counters.values() for name in names}
        return [name for name in self.counters if name not in own]

    @property
    def names(self) -> list[str]:
        seats = range(self.players)
        traits = [f"{trait}_{seat}" for trait in self.traits for seat in seats]
        return ["outcome", "turns", "decisions", "winners", *self.scores, *self.counters, *traits]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.names)}


@dataclass(frozen=True)
class Rows:
    columns: Columns
    games: NDArray[np.int64]
    values: NDArray[np.int32]
    """One line for each of `columns.names`."""
    measured: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    """Each of `columns.measures`. It is NaN for a game that does not count."""

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        line: NDArray[np.int32] = self.values[self.columns.places[name]]
        return line

    def part(self, which: Any) -> "Rows":
        measured = {name: values[which] for name, values in self.measured.items()}
        return Rows(self.columns, self.games[which], self.values[:, which], measured)

    @property
    def scores(self) -> NDArray[np.int64]:
        """A line for each seat."""
        return np.array([self[name] for name in self.columns.scores], np.int64)

    @property
    def wins(self) -> NDArray[np.float64]:
        """Each seat's share of the win: a row for each game."""
        return win_shares(self["winners"], self.columns.players)

    def arrays(self) -> dict[str, Any]:
        """The columns of `run.table`, with numbers in the place of labels."""
        arrays: dict[str, Any] = {"game": self.games}
        if self.columns.draws:
            arrays["draw"] = self.games % self.columns.draws
        for name, line in zip(self.columns.names, self.values, strict=True):
            if name == "winners":
                arrays |= {f"win_{seat}": share for seat, share in enumerate(self.wins.T)}
            else:
                arrays[name] = line
        return arrays

    def labels(self) -> dict[str, tuple[str, ...]]:
        """The columns whose numbers stand for words."""
        return {"outcome": OUTCOMES} | {
            f"{trait}_{seat}": labels
            for trait, labels in self.columns.traits.items()
            for seat in range(self.columns.players)
            if labels
        }

    def table(self) -> "pd.DataFrame":
        """It may share its memory with these rows."""
        import pandas as pd

        arrays = self.arrays()
        for name, labels in self.labels().items():
            arrays[name] = pd.Categorical.from_codes(arrays[name], labels)
        first, count = int(self.games[:1].sum()), len(self)
        in_a_row = count and self.games[-1] == first + count - 1 and _rises(self.games)
        index = pd.RangeIndex(first, first + count) if in_a_row else self.games
        return pd.DataFrame(arrays, index, copy=len(arrays) > MAX_BLOCKS)


def _rises(numbers: NDArray[np.int64]) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all())


def join(parts: list[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    games = np.concatenate([part.games for part in parts])
    return Rows(parts[0].columns, games, np.concatenate([part.values for part in parts], axis=1))


def win_shares(winners: NDArray[np.integer[Any]], players: int) -> NDArray[np.float64]:
    """From a bit for each winner to 1/k for each of k winners."""
    if len(winners) > 1 << players:  # looking each up is quicker
        endings = win_shares(np.arange(1 << players), players).T
        return endings.take(winners, axis=1, mode="wrap").T
    won = winners[None, :] >> np.arange(players, dtype=np.int32)[:, None] & 1
    shares: NDArray[np.float64] = (won / np.maximum(np.bitwise_count(winners), 1)).T
    return shares
