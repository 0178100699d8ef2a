"""The embedding tables for one game and number of players: which row each input value selects."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from gameworks.engine.game import Game, layout_of
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.records import dtype_of, size_of
from gameworks.policies.network import records
from gameworks.policies.network.observation_entries import ObservationEntry, observation_entries
from gameworks.policies.network.records import DENSE_VECTORS, EntryEncoder, Network, TwoHot

# A number is interpolated between the embeddings of the two nearest knots (a two-hot encoding).
# The knots, and the names of the tables and rows below, are part of the format of a bot's file.
KNOTS = (
    -1024, -128, -32, -16, -8, -4, *range(-3, 13), 14, 16, 18, 20, 23, 26, 29, 32, 36, 40, 45, 50,
    56, 62, 68, 74, 80, 86, 92, 100, 128, 256, 1024,
)  # fmt: skip
NUMBER_LABELS = (*map(str, KNOTS), "magnitude")
SMALL_NUMBER = 2  # Most counts are no larger. They skip the magnitude, which halves their lookups.
FLOAT_SCALE = 10  # A float is encoded as a whole number of tenths.


@cache
def two_hot_table() -> Any:
    """A `TwoHot` for each whole number from the first knot to the last."""
    numbers = np.arange(KNOTS[0], KNOTS[-1] + 1)
    table = np.zeros(len(numbers), dtype_of(TwoHot))
    table["lower_knot"] = lower = np.searchsorted(KNOTS, numbers, "right") - 1
    table["upper_weight"] = (numbers - np.take(KNOTS, lower)) / np.append(np.diff(KNOTS), 1)[lower]
    excess = np.maximum(np.abs(numbers) - SMALL_NUMBER, 0)
    table["magnitude"] = 2 * np.sign(numbers) * excess / (excess + 8)
    return table


class Encoding:
    """`modes` has each entry's most common value, by default 0. That value has no lookup."""

    def __init__(self, game: Game, modes: Mapping[str, int], bitmask_fields: Sequence[str]) -> None:
        self.players, self.actions = game.players, len(game.actions)
        self.tables: dict[str, tuple[int, Sequence[str]]] = {}
        """Each table's first row in the weight matrix, and the labels of its rows."""
        self.vector_count = 0
        self.policy_head: list[int] = []
        """The rows that give logits. The other embeddings are inputs of the trunk."""
        self._table("layers", list(map(str, range(DENSE_VECTORS))))
        self._first_entity: dict[Any, int] = {SEAT: 0}
        self.entity_count = MAX_SEATS
        self.entity_of_action = np.array(list(map(self._entity, game.actions._meanings)), np.int32)
        labels = [self._action_label(game, action) for action in range(self.actions)]
        self.action_table = self.vector_count
        for decision in game.decisions:
            self._table(f"action at {decision}", labels, in_head=True)

        entries = observation_entries(game, bitmask_fields)
        size = size_of(layout_of(game).observation)
        mode_bits = np.zeros(size // 8, np.uint64)
        self.entry_of_bit = np.full(8 * size, -1, np.int32)
        self.encoders = np.zeros(len(entries), dtype_of(EntryEncoder))
        for number, entry in enumerate(entries):
            word, shift = divmod(entry.first_bit, 64)
            ones = (1 << entry.bits) - 1
            mode_bits[word] |= np.uint64((_skipped_value(entry, modes) & ones) << shift)
            self.entry_of_bit[entry.first_bit : entry.first_bit + entry.bits] = number
            mask = np.uint64(ones << shift).astype(np.int64)
            self.encoders[number] = (mask, shift, entry.bits, *self._encoder_fields(entry))
        # Links and padding may hold anything.
        used_bits = np.packbits(self.entry_of_bit >= 0, bitorder="little").view(np.uint64)
        self._modes = np.stack([mode_bits, used_bits], axis=1).copy()
        self._knots = two_hot_table()  # threads that miss its cache together each get their own

    def network(self, weights: Any) -> Network:
        """It points into this encoding and into `weights`, so both must outlive it."""
        network = Network()
        network.weights, network.players = weights.ctypes.data, self.players
        network.actions, network.action_table = self.actions, self.action_table
        network.observation_words, network.modes = len(self._modes), self._modes.ctypes.data
        network.encoders, network.knots = self.encoders.ctypes.data, self._knots.ctypes.data
        network.entry_of_bit = self.entry_of_bit.ctypes.data
        network.entity_of_action = self.entity_of_action.ctypes.data
        network.entity_count = self.entity_count
        return network

    def names(self, rows: Any) -> Iterator[tuple[str, str]]:
        """The table and the label of each of these rows of the weight matrix."""
        tables = list(self.tables.items())
        starts = [first for _, (first, _) in tables]
        for row, index in zip(rows, np.searchsorted(starts, rows, "right"), strict=True):
            table, (first, labels) = tables[index - 1]
            yield table, labels[row - first]

    def _table(self, name: str, labels: Sequence[str], in_head: bool = False) -> int:
        """The first row of this table, which is added if it is new."""
        if name not in self.tables:
            self.tables[name] = self.vector_count, labels
            if in_head:
                self.policy_head += range(self.vector_count, self.vector_count + len(labels))
            self.vector_count += len(labels)
        return self.tables[name][0]

    def _by_seat(
        self, name: str, labels: Sequence[str], entry: ObservationEntry, in_head: bool = False
    ) -> int:
        """An entry that belongs to a seat has a table for each offset from the acting seat."""
        if entry.seat is None:
            return self._table(name, labels, in_head)
        offsets = range(self.players)
        return min(self._table(f"{name} of seat +{n}", labels, in_head) for n in offsets)

    def _entity(self, meaning: Any) -> int:
        if meaning is None:
            return -1
        kind, index = meaning
        if kind not in self._first_entity:
            self._first_entity[kind] = self.entity_count
            self.entity_count += len(kind)
        is_known = index < (self.players if kind == SEAT else len(kind))
        return self._first_entity[kind] + index if is_known else -1

    def _action_label(self, game: Game, action: int) -> str:
        entity = self.entity_of_action[action]
        return f"seat +{entity}" if 0 <= entity < MAX_SEATS else game.actions[action]

    def _encoder_fields(self, entry: ObservationEntry) -> tuple[int, ...]:
        """The fields of its `EntryEncoder`, from `kind` on."""
        labels: Sequence[str]
        if entry.meaning == SEAT:
            kind, labels = records.SEAT_NUMBER, [f"seat +{n}" for n in range(self.players)]
        elif isinstance(entry.meaning, NamesType):
            kind, labels = records.NAME, _name_labels(entry.meaning)
        elif entry.bits == 1:
            kind, labels = records.FLAG, ["false", "true"]
        else:
            kind, labels = records.FLOAT if entry.is_float else records.NUMBER, NUMBER_LABELS
        trunk_table = self._by_seat(entry.name, labels, entry)
        entity = entity_table = seat_table = first_value_entity = value_table = -1
        if entry.entity and entry.entity[0] in self._first_entity:
            entity = self._first_entity[entry.entity[0]] + entry.entity[1]
            entity_table = self._by_seat(f"its entry in {entry.field}", labels, entry, in_head=True)
        if entry.seat is not None and (self.entity_of_action == 0).any():
            seat_table = self._table(f"that seat's {entry.name}", labels, in_head=True)
        if entry.meaning in self._first_entity:
            first_value_entity = self._first_entity[entry.meaning]
            value_table = self._by_seat(f"it is {entry.field}", ["true"], entry, in_head=True)
        seat = -1 if entry.seat is None else entry.seat
        head = entity, entity_table, seat_table, first_value_entity, value_table
        return kind, len(labels), seat, trunk_table, *head


@cache
def _name_labels(names: NamesType) -> Sequence[str]:
    return ["below none", "none", *names, "beyond all"]


def _skipped_value(entry: ObservationEntry, modes: Mapping[str, int]) -> int:
    # An entry that holds a seat or a card always needs its lookup, for the action that names it.
    holds_entity = entry.meaning == SEAT or (entry.meaning and not entry.entity)
    return NONE if holds_entity else modes.get(entry.name, 0)
