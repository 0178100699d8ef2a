"""The results of some games, as the driver writes them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gameworks.kit.state import OUTCOMES

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Columns:
    """What a game's rows hold. It is plain data, so stored rows open without their game."""

    players: int
    counters: tuple[str, ...]
    traits: dict[str, tuple[str, ...]]
    """Each trait's labels, if it has any."""

    @property
    def names(self) -> list[str]:
        seats = range(self.players)
        scores = [f"score_{seat}" for seat in seats]
        traits = [f"{trait}_{seat}" for trait in self.traits for seat in seats]
        return ["outcome", "turns", "decisions", "winners", *scores, *self.counters, *traits]


@dataclass(frozen=True)
class Rows:
    columns: Columns
    games: NDArray[np.int64]
    values: NDArray[np.int32]
    """One line for each of `columns.names`."""

    def __len__(self) -> int:
        return len(self.games)

    def __getitem__(self, name: str) -> NDArray[np.int32]:
        line: NDArray[np.int32] = self.values[self.columns.names.index(name)]
        return line

    @property
    def wins(self) -> NDArray[np.float64]:
        """Each seat's share of the win: a row for each game."""
        return win_shares(self["winners"], self.columns.players)

    def arrays(self) -> dict[str, Any]:
        """The columns of `run.table`, with numbers in the place of labels."""
        arrays: dict[str, Any] = {"game": self.games}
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
        import pandas as pd

        arrays = self.arrays()
        for name, labels in self.labels().items():
            arrays[name] = pd.Categorical.from_codes(arrays[name], labels)
        return pd.DataFrame(arrays, index=self.games)


def join(parts: list[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    games = np.concatenate([part.games for part in parts])
    return Rows(parts[0].columns, games, np.concatenate([part.values for part in parts], axis=1))


def win_shares(winners: NDArray[np.integer[Any]], players: int) -> NDArray[np.float64]:
    """From a bit for each winner to 1/k for each of k winners."""
    won = winners[None, :] >> np.arange(players, dtype=np.int32)[:, None] & 1
    shares: NDArray[np.float64] = (won / np.maximum(np.bitwise_count(winners), 1)).T
    return shares
