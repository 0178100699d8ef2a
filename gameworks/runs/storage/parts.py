"""One Parquet file of a stored run.

Its footer holds its own checksum and its sums. So a part is complete in itself: one rename adds
it to the run, and a summary needs no rows.
"""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from gameworks.engine.rows import Columns, Rows
from gameworks.stats.draws import ByDraw
from gameworks.stats.tally import Tally

METADATA_KEY = "gameworks"
CHECKSUM_KEY = "gameworks.sha256"
CHECKSUM_MARK = b"sha256-of-this-file:"
CHECKSUM_PLACEHOLDER = b"0" * 64
"""Takes the checksum's place while the checksum is computed."""

PART_CELLS = 8_000_000
PART_SIZES = (500_000, 200_000, 100_000, 50_000, 20_000, 10_000, 1000)


def games_per_part(columns: Columns) -> int:
    """Fewer for wide rows, so that a part takes little memory and is quick to write."""
    width = len(columns.names) + 2 * columns.players
    return next((size for size in PART_SIZES if size * width <= PART_CELLS), 100)


@dataclass(frozen=True)
class ParquetPart:
    run: str
    first: int
    tally: Tally
    content: bytes

    def rows(self, count: int | None = None) -> Rows:
        columns = self.tally.columns
        table = pq.ParquetFile(pa.BufferReader(self.content)).read(use_threads=False)[:count]
        values = np.zeros((len(columns.names), len(table)), np.int32)
        rows = Rows(columns, table["game"].to_numpy(), values)
        labels = rows.labels()
        for name, column_values in zip(columns.names, values, strict=True):
            if name == "winners":
                for seat in range(columns.players):
                    column_values |= (table[f"win_{seat}"].to_numpy() > 0).astype(np.int32) << seat
            elif name in labels:
                column_values[:] = _codes(table[name].combine_chunks(), labels[name])
            else:
                column_values[:] = table[name].to_numpy()
        return rows


def encode(rows: Rows, run: str) -> bytes:
    arrays = rows.arrays()
    for name, labels in rows.labels().items():
        codes = arrays[name]
        arrays[name] = pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), labels)
    table, sink = pa.table(arrays), pa.BufferOutputStream()
    metadata = {"run": run, "first": int(rows.games[0]), "sums": _tally_to_json(Tally.of(rows))}
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="zstd",
        use_dictionary=table.column_names[1:],
        column_encoding={"game": "DELTA_BINARY_PACKED"},
    ) as writer:
        writer.write_table(table)
        writer.add_key_value_metadata(
            {METADATA_KEY: json.dumps(metadata), CHECKSUM_KEY: CHECKSUM_MARK + CHECKSUM_PLACEHOLDER}
        )
    return _with_checksum(sink.getvalue().to_pybytes())


def decode(content: bytes, columns: Columns) -> ParquetPart | None:
    """None if any byte has changed."""
    if CHECKSUM_MARK not in content or _with_checksum(content) != content:
        return None
    metadata = json.loads(
        pq.read_metadata(pa.BufferReader(content)).metadata[METADATA_KEY.encode()]
    )
    return ParquetPart(
        metadata["run"], metadata["first"], _tally_from_json(metadata["sums"], columns), content
    )


def _with_checksum(content: bytes) -> bytes:
    offset = content.rindex(CHECKSUM_MARK) + len(CHECKSUM_MARK)
    before, after = content[:offset], content[offset + len(CHECKSUM_PLACEHOLDER) :]
    return (
        before + hashlib.sha256(before + CHECKSUM_PLACEHOLDER + after).hexdigest().encode() + after
    )


def _codes(column: Any, labels: tuple[str, ...]) -> Any:
    codes = [labels.index(label) for label in column.dictionary.to_pylist()]
    return np.array([*codes, -1])[column.indices.fill_null(-1).to_numpy()]


def _tally_to_json(tally: Tally) -> dict[str, Any]:
    return {
        "games": tally.games,
        "totals": tally.totals,
        "squares": tally.squares,
        "endings": [[*ending, count] for ending, count in tally.endings.items()],
        "turns": list(tally.turns.items()),
        "shortest_cut": tally.shortest_cut,
    } | ({"by_draw": tally.by_draw.mapped(_tally_to_json)} if tally.by_draw else {})


def _tally_from_json(sums: dict[str, Any], columns: Columns) -> Tally:
    by_draw = ByDraw(
        {
            int(n): _tally_from_json(draw_sums, columns)
            for n, draw_sums in sums.get("by_draw", {}).items()
        }
    )
    by_draw.games = sums["games"] if by_draw else 0
    return Tally(
        columns,
        sums["games"],
        Counter(sums["totals"]),
        Counter(sums["squares"]),
        Counter({(outcome, winners): count for outcome, winners, count in sums["endings"]}),
        Counter(dict(sums["turns"])),
        sums["shortest_cut"],
        by_draw=by_draw,
    )
