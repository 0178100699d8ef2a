"""Finds code that takes the empty seats of `score`, or of an array like it, for players."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from gameworks.engine.rows import Rows
from gameworks.engine.user_code.loading import is_users_file
from gameworks.files.errors import GameworksError, PlayError
from gameworks.kit import cells, slips
from gameworks.kit.cells import Cells
from gameworks.kit.slips import Slip

Line = tuple[str, int]
Play = Callable[[], Rows]


class Witness:
    """Notes how each line uses such arrays, and on some lines cuts them to the table."""

    def __init__(self, cut: Line | None = None) -> None:
        self.cut = cut
        self.whole: dict[Line, tuple[str, int]] = {}
        self.indices: dict[tuple[Line, int, str, int], set[int]] = defaultdict(set)

    def __call__(self, name: str, array: Any) -> Any:
        if len(array) == array.players[0]:
            return array
        watched = array.view(Watched)
        watched.source, watched.name, watched.witness = array, name, self
        return watched

    def used_whole(self, watched: "Watched") -> Any:
        line, _ = _caller()
        array = watched.source.view(Cells)
        if is_users_file(line[0]):
            self.whole[line] = watched.name, len(array)
        return array[: watched.source.players[0]] if line == self.cut else array

    def indexed(self, watched: "Watched", index: Any) -> Any:
        first = index[0] if isinstance(index, tuple) and index else index
        if not isinstance(first, int | np.integer):
            return self.used_whole(watched)
        line, offset = _caller()
        if is_users_file(line[0]):
            self.indices[line, offset, watched.name, len(watched.source)].add(int(first))
        return watched.source


class Watched(Cells):
    source: Any
    name: str
    witness: Witness

    def __getitem__(self, index: Any) -> Any:
        return self.witness.indexed(self, index)[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self.witness.indexed(self, index)[index] = value

    def __len__(self) -> int:
        return len(self.witness.used_whole(self))

    def __iter__(self) -> Iterator[Any]:
        yield from self.witness.used_whole(self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        options = {key: _unwatched(value) for key, value in options.items()}
        return getattr(ufunc, method)(*_unwatched(inputs), **options)

    def __array_function__(self, function: Any, types: Any, args: Any, keywords: Any) -> Any:
        return function(*_unwatched(args), **{k: _unwatched(v) for k, v in keywords.items()})

    def __getattribute__(self, name: str) -> Any:
        if name[0] != "_" and hasattr(np.ndarray, name):
            return getattr(self.witness.used_whole(self), name)
        return super().__getattribute__(name)


def _unwatched(value: Any) -> Any:
    if type(value) in (tuple, list):
        return type(value)(map(_unwatched, value))
    return value.witness.used_whole(value) if isinstance(value, Watched) else value


def _caller() -> tuple[Line, int]:
    frame = slips.calling_frame()
    return (frame.f_code.co_filename, frame.f_lineno), frame.f_lasti


def _played(play: Play, witness: Witness) -> Rows:
    token = cells.SEAT_WITNESS.set(witness)
    try:
        return play()
    finally:
        cells.SEAT_WITNESS.reset(token)


def slips_over_empty_seats(play: Play, players: int) -> Iterator[Slip]:
    """A line is at fault if the games change when it sees only the seats at the table."""
    witness = Witness()
    try:
        rows = _played(play, witness)
    except PlayError:  # the stand-in for an array does not suit all code
        return
    for line, (name, room) in witness.whole.items():
        with suppress(GameworksError):  # a line that copies the whole array needs the whole
            if not np.array_equal(_played(play, Witness(line)).values, rows.values):
                yield Slip(slips.EMPTY_SEATS, slips.seats_fix(name, room), *line)
    for (line, _, name, room), indices in witness.indices.items():
        # A loop over the whole array starts at seat 0, or passes more than one empty seat.
        if 0 < min(indices) < max(indices) == players < room - 1 and line not in witness.whole:
            fix = f"{name}[{players}] is nobody's. The seat after the last is 0: use next_seat."
            yield Slip("an index past the last seat", fix, *line)
