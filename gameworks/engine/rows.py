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
"""Each column that is not copied stays a block of its own, and pandas warns at 100 blocks."""


@dataclass(frozen=True)
class Scoring:
    """Which way the score counts, in a game that is played for the score."""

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
    """The measures that the user asked for, beside the columns that every row has."""
    teams: tuple[tuple[int, ...], ...] = field(default=(), compare=False)
    """The seats of each team, if the game declares some."""
    who: ClassVar[str] = "seat"
    """What the number in a column's name refers to: a seat, or a player who changes seats."""

    @property
    def scores(self) -> list[str]:
        return [f"score_{seat}" for seat in range(self.players)]

    @property
    def seat_weights(self) -> NDArray[np.float64]:
        """What makes the seats' win shares equal in a fair game. A team splits its win."""
        weights = np.ones(self.players)
        for team in self.teams:
            weights[list(team)] = len(team) * len(self.teams) / self.players
        return weights

    @property
    def seat_counters(self) -> dict[str, list[str]]:
        """The columns of each counter that each seat has."""
        return {name: [f"{name}_{seat}" for seat in range(self.players)] for name in self.per_seat}

    @property
    def table_counters(self) -> list[str]:
        """The counters that belong to no one seat."""
        per_seat = {name for names in self.seat_counters.values() for name in names}
        return [name for name in self.counters if name not in per_seat]

    @property
    def names(self) -> list[str]:
        seats = range(self.players)
        traits = [f"{trait}_{seat}" for trait in self.traits for seat in seats]
        return ["outcome", "turns", "decisions", "winners", *self.scores, *self.counters, *traits]

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}


@dataclass(frozen=True)
class Rows:
    columns: Columns
    games: NDArray[np.int64]
    values: NDArray[np.int32]
    """An array of games' values for each of `columns.names`."""
    measured: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    """Each of `columns.measures`. It is NaN for a game that does not count."""

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        column: NDArray[np.int32] = self.values[self.columns.places[name]]
        return column

    def part(self, which: Any) -> "Rows":
        measured = {name: values[which] for name, values in self.measured.items()}
        return Rows(self.columns, self.games[which], self.values[:, which], measured)

    @property
    def scores(self) -> NDArray[np.int64]:
        """An array of scores for each seat."""
        return np.array([self[name] for name in self.columns.scores], np.int64)

    @property
    def wins(self) -> NDArray[np.float64]:
        """Each seat's share of the win: a row for each game."""
        return win_shares(self["winners"], self.columns.players)

    @property
    def payoffs(self) -> NDArray[np.float64]:
        """What each seat plays for, so that more is better: a row for each game."""
        scoring = self.columns.scoring
        return (scoring.sign * self.scores.T).astype(np.float64) if scoring else self.wins

    def arrays(self) -> dict[str, Any]:
        """The columns of `run.table`, with numbers in the place of labels."""
        arrays: dict[str, Any] = {"game": self.games}
        if self.columns.draws:
            arrays["draw"] = self.games % self.columns.draws
        for name, column in zip(self.columns.names, self.values, strict=True):
            if name == "winners":
                arrays |= {f"win_{seat}": share for seat, share in enumerate(self.wins.T)}
            else:
                arrays[name] = column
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
        """The table may share its memory with these rows."""
        import pandas as pd

        arrays = self.arrays()
        for name, labels in self.labels().items():
            arrays[name] = pd.Categorical.from_codes(arrays[name], labels)
        first, count = int(self.games[:1].sum()), len(self)
        is_consecutive = (
            count and self.games[-1] == first + count - 1 and _is_increasing(self.games)
        )
        index = pd.RangeIndex(first, first + count) if is_consecutive else self.games
        return pd.DataFrame(arrays, index, copy=len(arrays) > MAX_BLOCKS)


def _is_increasing(numbers: NDArray[np.int64]) -> bool:
    return bool((numbers[1:] > numbers[:-1]).all())


def join(parts: list[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    games = np.concatenate([part.games for part in parts])
    return Rows(parts[0].columns, games, np.concatenate([part.values for part in parts], axis=1))


def win_shares(winners: NDArray[np.integer[Any]], players: int) -> NDArray[np.float64]:
    """Turn a bit mask of winners into shares: each of k winners gets 1/k."""
    if len(winners) > 1 << players:  # looking each up is quicker
        by_mask = win_shares(np.arange(1 << players), players).T
        return by_mask.take(winners, axis=1, mode="wrap").T
    won = winners[None, :] >> np.arange(players, dtype=np.int32)[:, None] & 1
    shares: NDArray[np.float64] = (won / np.maximum(np.bitwise_count(winners), 1)).T
    return shares
