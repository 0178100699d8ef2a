"""A network's weights in memory. Most of a game's embeddings are never used, and take no room."""

from typing import Any

import numpy as np

from gameworks.engine.game import Game
from gameworks.kit.memory import aligned_zeros
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.records import Network, dense_rows


def zero_rows(count: int, width: int) -> Any:
    return aligned_zeros(4 * width * count).view(np.float32).reshape(count, width)


class WeightMatrix:
    """The dense layers, a row of zeros for every unused embedding, and then the used ones."""

    def __init__(self, encoding: Encoding, room: int) -> None:
        """It has room for so many embeddings."""
        self.encoding, self._zeros = encoding, dense_rows(encoding.blocks)
        self.count = self._zeros + 1
        """The rows of `array` that are in use."""
        self.array = zero_rows(self.count + room, encoding.width)
        self.places = np.arange(encoding.row_count, dtype=np.int32).clip(max=self._zeros)
        """For each row of the encoding, its row of `array`."""

    def place(self, rows: Any) -> Any:
        """The places of these distinct rows of the encoding. Those that had none are given one."""
        new = rows[self.places[rows] == self._zeros]
        self.places[new] = self.count + np.arange(len(new))
        self.count += len(new)
        return self.places[rows]

    def network(self, game: Game) -> Network:
        return self.encoding.network(self.array, self.places, game)
