"""Holds a run's rows until its table is needed: in memory at first, then in a temporary file."""

import shutil
import tempfile
import threading
import weakref
from collections.abc import Iterator
from itertools import chain, starmap
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.rows import Columns, Rows
from gameworks.files.cache import cache_folder

IN_MEMORY_BYTES = 1 << 26
Packed = NDArray[np.signedinteger[Any]]


def table_bytes(columns: Columns, games: int) -> int:
    return games * (4 * len(columns.names) + 8 * columns.players + 16)


def fits_in_memory(size: int) -> bool:
    if size <= IN_MEMORY_BYTES:
        return True
    import psutil

    return bool(2 * size <= psutil.virtual_memory().total)


def packed(rows: Rows) -> Packed:
    largest = max(int(rows.values.max()), -int(rows.values.min()))
    return rows.values.astype(np.int8 if largest < 128 else np.int16 if largest < 32768 else "i4")


class RowStore:
    """The rows of games 0, 1, 2 and so on. `is_complete` is false if they were not all kept."""

    def __init__(self, columns: Columns, games: int, keep: bool = True) -> None:
        self.columns, self.games = columns, games
        self.is_complete = keep and fits_in_memory(table_bytes(columns, games))
        self._in_memory: list[Packed] = []
        self._total_bytes = 0
        self._in_file: list[tuple[int, tuple[int, ...], np.dtype[Any]]] = []
        self._file: IO[bytes] | None = None

    def __getstate__(self) -> dict[str, Any]:
        """An open file cannot be pickled, so a store that has one gives up its rows."""
        emptied = {"is_complete": False, "_in_memory": [], "_in_file": [], "_file": None}
        state = vars(self) | (emptied if self._file else {})
        return {name: value for name, value in state.items() if name != "_reading"}

    def add(self, part: Packed) -> None:
        if not self.is_complete:
            return
        self._total_bytes += part.nbytes
        if self._total_bytes <= IN_MEMORY_BYTES:
            self._in_memory.append(part)
            return
        try:
            file = self._file or self._open()
            self._in_file.append((file.tell(), part.shape, part.dtype))
            part.tofile(file)
        except OSError:
            self.is_complete, self._in_memory = False, []
            if self._file:
                self._file.close()

    def _open(self) -> IO[bytes]:
        # The system's temporary folder may be held in memory.
        folder = cache_folder()
        if shutil.disk_usage(folder).free < 2 * table_bytes(self.columns, self.games):
            raise OSError("too little disk space")
        self._file = tempfile.TemporaryFile(buffering=0, dir=folder)  # noqa: SIM115
        self._reading = threading.Lock()
        weakref.finalize(self, self._file.close)
        return self._file

    def _parts(self) -> Iterator[tuple[slice, Packed]]:
        first = 0
        for part in chain(self._in_memory, starmap(self._read, self._in_file)):
            yield slice(first, first := first + part.shape[1]), part

    def _read(self, offset: int, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Packed:
        assert self._file
        with self._reading:
            self._file.seek(offset)
            return np.fromfile(self._file, dtype, shape[0] * shape[1]).reshape(shape)

    def __iter__(self) -> Iterator[Rows]:
        for games, part in self._parts():
            yield Rows(self.columns, np.arange(games.start, games.stop), part.astype(np.int32))

    def whole(self) -> Rows:
        values = np.empty((len(self.columns.names), self.games), np.int32)
        for games, part in self._parts():
            values[:, games] = part
        return Rows(self.columns, np.arange(self.games), values)
