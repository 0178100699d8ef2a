"""Which vector of a network each value of each cell switches on, at one table of one game."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from gameworks.engine.game import Game, layout_of
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.records import dtype_of, size_of
from gameworks.policies.network import records
from gameworks.policies.network.cells import Cell, cells_of
from gameworks.policies.network.records import FIXED_VECTORS, Knot, Network, Reading

# A number shares its weight between the two of these that it lies between. They are part of the
# format of a bot's file.
KNOTS = (
    -1024, -128, -32, -16, -8, -4, *range(-3, 13), 14, 16, 18, 20, 23, 26, 29, 32, 36, 40, 45, 50,
    56, 62, 68, 74, 80, 86, 92, 100, 128, 256, 1024,
)  # fmt: skip
NUMBER_LABELS = (*map(str, KNOTS), "magnitude")
FEW = 2  # Most counts are no larger. They have no magnitude, which halves their work.
FLOAT_STEPS = 10


@cache
def knots() -> Any:
    """For each whole number from the first knot to the last."""
    numbers = np.arange(KNOTS[0], KNOTS[-1] + 1)
    table = np.zeros(len(numbers), dtype_of(Knot))
    table["below"] = below = np.searchsorted(KNOTS, numbers, "right") - 1
    table["beyond"] = (numbers - np.take(KNOTS, below)) / np.append(np.diff(KNOTS), 1)[below]
    past = np.maximum(np.abs(numbers) - FEW, 0)
    table["magnitude"] = 2 * np.sign(numbers) * past / (past + 8)
    return table


class Encoding:
    """`usual` has each cell's commonest value, which switches nothing on; by default, 0."""

    def __init__(self, game: Game, usual: Mapping[str, int], masks: Sequence[str]) -> None:
        self.players, self.actions = game.players, len(game.actions)
        self.groups: dict[str, tuple[int, Sequence[str]]] = {}
        self.vectors = 0
        self.scoring: list[int] = []
        """The vectors that score actions. The others feed the layers."""
        self._group("layers", list(map(str, range(FIXED_VECTORS))))
        self._firsts: dict[Any, int] = {SEAT: 0}
        self.things = MAX_SEATS
        self.thing_of_action = np.array(list(map(self._thing, game.actions._meanings)), np.int32)
        labels = [self._action_label(game, action) for action in range(self.actions)]
        self.first_action = self.vectors
        for decision in game.decisions:
            self._group(f"action at {decision}", labels, scores=True)

        cells = cells_of(game, dict.fromkeys(masks))
        size = size_of(layout_of(game).observation)
        self.usual, self.reading_of_bit = (
            np.zeros(size // 8, np.uint64),
            np.full(8 * size, -1, np.int32),
        )
        self.readings = np.zeros(len(cells), dtype_of(Reading))
        for number, cell in enumerate(cells):
            word, shift = divmod(cell.first_bit, 64)
            ones = (1 << cell.bits) - 1
            self.usual[word] |= np.uint64((_usual(cell, usual) & ones) << shift)
            self.reading_of_bit[cell.first_bit : cell.first_bit + cell.bits] = number
            mask = np.uint64(ones << shift).astype(np.int64)
            self.readings[number] = (mask, shift, cell.bits, *self._uses(cell))
        # Links and padding may hold anything.
        self.read_bits = np.packbits(self.reading_of_bit >= 0, bitorder="little").view(np.uint64)
        self._usual_and_read = np.stack([self.usual, self.read_bits], axis=1).copy()
        self._knots = knots()  # threads that miss its cache together each get their own

    def network(self, weights: Any) -> Network:
        """It points into this encoding and into `weights`, so both must outlive it."""
        network = Network()
        network.weights, network.players = weights.ctypes.data, self.players
        network.actions, network.first_action = self.actions, self.first_action
        network.words, network.usual = len(self.usual), self._usual_and_read.ctypes.data
        network.readings, network.knots = self.readings.ctypes.data, self._knots.ctypes.data
        network.reading_of_bit = self.reading_of_bit.ctypes.data
        network.thing_of_action, network.things = self.thing_of_action.ctypes.data, self.things
        return network

    def names(self, vectors: Any) -> Iterator[tuple[str, str]]:
        """The group and the label of each of these vectors."""
        groups = list(self.groups.items())
        starts = [first for _, (first, _) in groups]
        for vector, place in zip(vectors, np.searchsorted(starts, vectors, "right"), strict=True):
            group, (first, labels) = groups[place - 1]
            yield group, labels[vector - first]

    def _group(self, name: str, labels: Sequence[str], scores: bool = False) -> int:
        if name not in self.groups:
            self.groups[name] = self.vectors, labels
            self.scoring += range(self.vectors, self.vectors + len(labels) * scores)
            self.vectors += len(labels)
        return self.groups[name][0]

    def _by_seat(self, name: str, labels: Sequence[str], cell: Cell, scores: bool = False) -> int:
        """A group for each place at the table, counted from the seat that acts."""
        if cell.seat is None:
            return self._group(name, labels, scores)
        return min(self._group(f"{name} of seat +{n}", labels, scores) for n in range(self.players))

    def _thing(self, meaning: Any) -> int:
        if meaning is None:
            return -1
        kind, index = meaning
        if kind not in self._firsts:
            self._firsts[kind], self.things = self.things, self.things + len(kind)
        is_known = index < (self.players if kind == SEAT else len(kind))
        return self._firsts[kind] + index if is_known else -1

    def _action_label(self, game: Game, action: int) -> str:
        thing = self.thing_of_action[action]
        return f"seat +{thing}" if 0 <= thing < MAX_SEATS else game.actions[action]

    def _uses(self, cell: Cell) -> tuple[int, ...]:
        labels: Sequence[str]
        if cell.meaning == SEAT:
            kind, labels = records.SEAT_NUMBER, [f"seat +{n}" for n in range(self.players)]
        elif isinstance(cell.meaning, NamesType):
            kind, labels = records.NAME, _name_labels(cell.meaning)
        elif cell.bits == 1:
            kind, labels = records.FLAG, ["false", "true"]
        else:
            kind, labels = records.FLOAT if cell.is_float else records.NUMBER, NUMBER_LABELS
        own = self._by_seat(cell.name, labels, cell)
        thing = about_thing = about_seat = first_held = holds = -1
        if cell.thing and cell.thing[0] in self._firsts:
            thing = self._firsts[cell.thing[0]] + cell.thing[1]
            about_thing = self._by_seat(f"its entry in {cell.field}", labels, cell, scores=True)
        if cell.seat is not None and (self.thing_of_action == 0).any():
            about_seat = self._group(f"that seat's {cell.name}", labels, scores=True)
        if cell.meaning in self._firsts:
            first_held = self._firsts[cell.meaning]
            holds = self._by_seat(f"it is {cell.field}", ["true"], cell, scores=True)
        seat = -1 if cell.seat is None else cell.seat
        return kind, len(labels), seat, own, thing, about_thing, about_seat, first_held, holds


@cache
def _name_labels(names: NamesType) -> Sequence[str]:
    return ["below none", "none", *names, "beyond all"]


def _usual(cell: Cell, usual: Mapping[str, int]) -> int:
    # A field that holds a seat or a card must always say which, for the action that names it.
    holds_one = cell.meaning == SEAT or (cell.meaning and not cell.thing)
    return NONE if holds_one else usual.get(cell.name, 0)
