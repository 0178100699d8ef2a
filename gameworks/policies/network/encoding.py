"""The embedding tables for one game and number of players: which row each input value selects.

The names of the tables and of their rows are part of the format of a bot's file.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from gameworks.compiler.vectors import VECTOR_LENGTH
from gameworks.engine.game import Game, is_played_for_turns, layout_of
from gameworks.engine.sheet_cells import SheetColumn, sheet_cells
from gameworks.engine.state_layout import StateLayout
from gameworks.kit.annotations import MAX_SEATS
from gameworks.kit.memory import aligned_zeros
from gameworks.kit.names import NONE, SEAT, NamesType
from gameworks.kit.primitives import signed
from gameworks.kit.records import Record, dtype_of, size_of
from gameworks.kit.state import State
from gameworks.policies.network import value_codes
from gameworks.policies.network.observation_entries import ObservationEntry, observation_entries
from gameworks.policies.network.records import (
    ENDING_BIT,
    FIELD_BITS,
    IS_FLOAT,
    NO_ENTITY,
    REPLY_BIT,
    SCAN_BITS,
    ChangeEncoder,
    Effects,
    EntryEncoder,
    HeadEncoder,
    Network,
    dense_rows,
)
from gameworks.policies.network.scans import scans_for
from gameworks.policies.network.value_codes import CodeTable

ENDING, REPLY = "the game ends", "a reply wins"
ENDINGS = "won", "tied", "lost"


class Encoding:
    """`modes` has each entry's most common value, by default 0. That value has no lookup."""

    def __init__(
        self, game: Game, modes: Mapping[str, int], bitmask_fields: Sequence[str], width: int
    ) -> None:
        self.players, self.actions = game.players, len(game.actions)
        self.width, self.blocks = width, width // VECTOR_LENGTH
        self.tables: dict[str, tuple[int, Sequence[str]]] = {}
        """Each table's first row, and the labels of its rows."""
        self.row_count = 0
        self._field_of_table: dict[int, int] = {}
        """For the first row of each table of changes, the number of its field's bit."""
        self._table("layers", list(map(str, range(dense_rows(self.blocks)))))
        self._first_entity: dict[Any, int] = {SEAT: 0}
        self.entity_count = MAX_SEATS
        self.entity_of_action = np.array(list(map(self._entity, game.actions._meanings)), np.int32)
        self._names_seats = bool((self.entity_of_action == 0).any())
        self.action_labels = [self._action_label(game, action) for action in range(self.actions)]
        self.action_table = self.row_count
        for decision in game.decisions:
            self._table(f"action at {decision}", self.action_labels)

        for sheet, column in self._columns(game):
            labels = column.words or value_codes.number_codes().labels
            self._table(f"its cell {column.name} in {sheet.__name__}", labels)

        entries = observation_entries(game, bitmask_fields)
        skipped = {entry: _skipped_value(entry, modes) for entry in entries}
        self._scans, positions = scans_for(skipped, size_of(layout_of(game).observation))
        self._first_code: dict[CodeTable, int] = {}
        shape = self.players, len(self._scans) * SCAN_BITS
        self._encoders = _aligned(EntryEncoder, shape)
        self._head_encoders = _aligned(HeadEncoder, shape)
        self._change_encoders = _aligned(ChangeEncoder, shape)
        fields = dict.fromkeys(entry.field for entry in entries)
        self.field_bits = {name: 1 << n % (FIELD_BITS - 2) for n, name in enumerate(fields)}
        self.field_bits |= {ENDING: ENDING_BIT, REPLY: REPLY_BIT}
        for entry in entries:
            self._add_entry(entry, positions[entry.first_bit])
        for name in (ENDING, REPLY):
            self._add_changes(name, self._table(name, ENDINGS), len(ENDINGS))
        self._codes = np.concatenate([table.codes.ravel() for table in self._first_code])

    def network(self, weights: Any, places: Any, game: Game) -> Network:
        """`game` may have other cells in its sheets than the one that the encoding is for."""
        network = Network()
        network.cell_starts, network.cells = self._cell_lookups(game)
        network.weights, network.blocks, network.places = weights, self.blocks, places
        network.players, network.actions = self.players, self.actions
        network.action_table, network.entity_of_action = self.action_table, self.entity_of_action
        network.scans, network.encoders = self._scans, self._encoders
        network.codes, network.factors = self._codes, value_codes.factors()
        network.head_encoders, network.entity_count = self._head_encoders, self.entity_count
        earned = State._fields["turn" if is_played_for_turns(game) else "score"]
        network.earned_offset = layout_of(game).slot._fields["state"].offset + earned.offset
        network.earned_stride, network.sharpness = earned.item_size if earned.shape else 0, 1.0
        return network

    def _columns(self, game: Game) -> Iterator[tuple[NamesType, SheetColumn]]:
        """Of the sheets whose cards actions name, unless each card has a word of its own."""
        for sheet, columns in sheet_cells(game).items():
            for column in columns if sheet in self._first_entity else ():
                if len(column.words) < len(sheet):
                    yield sheet, column

    def _cell_lookups(self, game: Game) -> tuple[Any, Any]:
        """Where each entity's lookups start, and the lookups. A blank cell or a 0 has none."""
        by_entity: list[list[int]] = [[] for _ in range(NO_ENTITY + 1)]
        for sheet, column in self._columns(game):
            first, _ = self.tables[f"its cell {column.name} in {sheet.__name__}"]
            for entity, cell in enumerate(column.cells, self._first_entity[sheet]):
                if isinstance(cell, str):
                    by_entity[entity] += [first + column.words.index(cell)] if cell else []
                elif cell:
                    by_entity[entity] += [first + each for each in value_codes.lookups_for(cell)]
        starts = np.cumsum([0, *map(len, by_entity)], dtype=np.int32)
        return starts, np.array(list(itertools.chain(*by_entity)), np.int64)

    def effects(self) -> Effects:
        """With the parts that come from the encoding."""
        effects, fields = Effects(), self._change_encoders["field"][0].reshape(-1, SCAN_BITS)
        effects.action_table = self.action_table
        effects.endings, effects.replies = (self.tables[name][0] for name in (ENDING, REPLY))
        effects.scans, effects.fields_in_scan = self._scans, np.bitwise_or.reduce(fields, axis=1)
        effects.encoders, effects.change_encoders = self._encoders, self._change_encoders
        effects.codes = self._codes
        return effects

    def field_of_rows(self, rows: Any) -> Any:
        """For a row that stands for a change, the number of its field's bit; otherwise -1."""
        fields = [self._field_of_table.get(first, -1) for first, _ in self.tables.values()]
        return np.array(fields)[self._table_numbers(rows)]

    def _table_numbers(self, rows: Any) -> Any:
        return np.searchsorted([first for first, _ in self.tables.values()], rows, "right") - 1

    def names(self, rows: Any) -> Iterator[tuple[str, str]]:
        """The table and the label of each of these rows of the weight matrix."""
        tables = list(self.tables.items())
        for row, number in zip(rows, self._table_numbers(rows), strict=True):
            table, (first, labels) = tables[number]
            yield table, labels[row - first]

    def _table(self, name: str, labels: Sequence[str]) -> int:
        """The first row of this table, which is added if it is new."""
        if name not in self.tables:
            self.tables[name] = self.row_count, labels
            self.row_count += len(labels)
        return self.tables[name][0]

    def _by_seat(self, name: str, labels: Sequence[str], entry: ObservationEntry) -> int:
        """An entry that belongs to a seat has a table for each offset from the acting seat."""
        if entry.seat is None:
            return self._table(name, labels)
        offsets = range(self.players)
        return min(self._table(f"{name} of seat +{n}", labels) for n in offsets)

    def _entity(self, meaning: Any) -> int:
        if meaning is None:
            return NO_ENTITY
        kind, index = meaning
        if kind not in self._first_entity:
            self._first_entity[kind] = self.entity_count
            self.entity_count += len(kind)
        is_known = index < (self.players if kind == SEAT else len(kind))
        return self._first_entity[kind] + index if is_known else NO_ENTITY

    def _action_label(self, game: Game, action: int) -> str:
        entity = self.entity_of_action[action]
        return f"seat +{entity}" if entity < MAX_SEATS else game.actions[action]

    def _code_table(self, entry: ObservationEntry) -> CodeTable:
        if entry.meaning == SEAT:
            table = value_codes.seat_codes(self.players)
        elif isinstance(entry.meaning, NamesType):
            table = value_codes.name_codes(entry.meaning)
        else:
            table = value_codes.flag_codes() if entry.bits == 1 else value_codes.number_codes()
        self._first_code.setdefault(table, sum(each.codes.size for each in self._first_code))
        return table

    def _add_changes(self, field: str, first: int, size: int, tables: int = 1) -> None:
        for number in range(tables):
            self._field_of_table[first + number * size] = self.field_bits[field].bit_length() - 1

    def _add_entry(self, entry: ObservationEntry, position: int) -> None:
        """Add the tables that it needs, and fill in its encoders."""
        table, (word, shift) = self._code_table(entry), divmod(entry.first_bit, 64)
        size, values = len(table.labels), table.codes.shape[1]
        trunk_table = self._by_seat(entry.name, table.labels, entry)
        change_table = self._by_seat(f"change in {entry.name}", table.labels, entry)
        self._add_changes(
            entry.field, change_table, size, 1 if entry.seat is None else self.players
        )
        entity = seat = first_value = NO_ENTITY
        entity_table = seat_table = value_table = 0
        entities = []
        if entry.entity and entry.entity[0] in self._first_entity:
            entity, name = self._first_entity[entry.entity[0]] + entry.entity[1], entry.field
            entity_table = self._by_seat(f"its entry in {name}", table.labels, entry)
            entities.append(entity)
        if entry.seat is not None and self._names_seats:
            seat = entry.seat
            seat_table = self._table(f"that seat's {entry.name}", table.labels)
            entities.append(seat)
        if entry.meaning in self._first_entity:
            first_value = self._first_entity[entry.meaning]
            value_table = self._by_seat(f"it is {entry.field}", ["true"], entry)
            count = len(entry.meaning) if isinstance(entry.meaning, NamesType) else self.players
            entities += range(first_value, first_value + min(count, 64))
        for acting in range(self.players):
            offset = 0 if entry.seat is None else (entry.seat - acting) % self.players
            self._encoders[acting, position] = (
                _bits_modulo_64(entities),
                trunk_table + offset * size,
                8 * word,
                self._first_code[table] + acting % len(table.codes) * values,
                values,
                table.lowest,
                IS_FLOAT if entry.is_float else 64 - shift - entry.bits,
                64 - entry.bits,
            )
            self._head_encoders[acting, position] = (
                *(entity, entity_table + offset * size),
                *(seat, seat_table),
                *(first_value, value_table + offset),
            )
            self._change_encoders[acting, position] = (
                self.field_bits[entry.field],
                change_table + offset * size,
                table is value_codes.number_codes(),
            )


def encoding_for(
    game: Game, modes: Mapping[str, int], bitmask_fields: Sequence[str], width: int
) -> Encoding:
    """A run's checkpoints and a game's variants share one, as it can take a second to make."""
    table = _Table(layout_of(game), game.players, game)
    return _cached_encoding(table, tuple(modes.items()), tuple(bitmask_fields), width)


@dataclass(frozen=True)
class _Table:
    """Games that differ only in their settings have the same encoding."""

    layout: StateLayout
    players: int
    game: Game = field(compare=False)


@lru_cache(maxsize=4)
def _cached_encoding(
    table: _Table, modes: tuple[tuple[str, int], ...], bitmask_fields: tuple[str, ...], width: int
) -> Encoding:
    return Encoding(table.game, dict(modes), bitmask_fields, width)


def _aligned(record: type[Record], shape: tuple[int, int]) -> Any:
    return aligned_zeros(math.prod(shape) * size_of(record)).view(dtype_of(record)).reshape(shape)


def _bits_modulo_64(numbers: Iterable[int]) -> int:
    return int(signed(sum({1 << number % 64 for number in numbers})))


def _skipped_value(entry: ObservationEntry, modes: Mapping[str, int]) -> int:
    # An entry that holds a seat or a card always needs its lookup, for the action that names it.
    holds_entity = entry.meaning == SEAT or (entry.meaning and not entry.entity)
    return NONE if holds_entity else modes.get(entry.name, 0)
