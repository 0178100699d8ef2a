"""A design of the user's own: the settings of each cell of a sweep."""

import os
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from gameworks.analysis.shared.variants import Variants, number_or_text, spelled_out
from gameworks.files.errors import InputError
from gameworks.files.tables import Formula, column_letters, open_tables

MAX_CELLS = 2_000
Lines = list[tuple[str, Sequence[Any]]]
"""Each row's cells, after what a message calls it."""


def read_points(variants: Variants, given: Any) -> list[dict[str, Any]]:
    is_file = isinstance(given, str | os.PathLike)
    names, lines = _from_file(variants, given) if is_file else _from_frame(given)
    keys = [key for name in names for key in variants.by_key({name: None})]
    for key in (key for key in keys if keys.count(key) > 1):
        raise InputError(f"The points have two columns for {key}. Keep one.")
    if not (keys and lines):
        raise InputError("There are no points. Give a column for each setting, and a row a cell.")
    if len(lines) > MAX_CELLS:
        raise InputError(f"There are over {MAX_CELLS:,} points, which is the limit. Give fewer.")
    points: dict[Any, dict[str, Any]] = {}
    for where, cells in lines:
        point = dict(zip(keys, cells, strict=True))
        for key in (key for key, cell in point.items() if cell is None):
            raise InputError(f"{where} has no value for {key}. Fill it in.")
        if points.setdefault(tuple(map(number_or_text, cells)), point) is not point:
            raise InputError(f"{where} repeats the point {spelled_out(point)}. Keep one.")
    return list(points.values())


def _from_frame(given: Any) -> tuple[list[str], Lines]:
    import pandas as pd

    is_rows = isinstance(given, list | tuple) and all(isinstance(row, Mapping) for row in given)
    if not (is_rows or isinstance(given, pd.DataFrame)):
        raise InputError(
            "points is a DataFrame, a list of dicts or a file, with a column for each setting, "
            f"not {type(given).__name__}."
        )
    frame = pd.DataFrame(given)[: MAX_CELLS + 1].convert_dtypes().astype(object)
    rows = frame.where(frame.notna(), None).to_numpy().tolist()
    places = (f"Row {label} of the points" for label in frame.index)
    return list(map(str, frame.columns)), list(zip(places, rows, strict=True))


def _from_file(variants: Variants, path: Any) -> tuple[list[str], Lines]:
    def is_known(cell: str) -> bool:
        try:
            return bool(variants.by_key({cell: None}))
        except InputError:
            return False

    def headings_in(cells: Sequence[str]) -> int:
        return sum(map(is_known, filter(None, cells)))

    with open_tables(path, headings_in) as tables:
        headers = [(table, table.find_header(headings_in, 1)) for table in tables]
        found = [(table, header) for table, header in headers if header.cells and not table.hidden]
        if len(found) != 1:
            raise InputError(
                f"{path} must hold one table whose header names settings, such as players; it has "
                f"{len(found)}. `gameworks list {variants.game.name}` shows their names."
            )
        ((table, header),) = found
        rows = list(islice((row for row in table.rows if any(row.cells)), MAX_CELLS + 1))
    places = [place for place, name in enumerate(header.cells) if name]
    for row in rows:
        for place, cell in enumerate(row.cells):
            if isinstance(cell, Formula) or (cell and place not in places):
                fault = "a formula with no value" if place in places else "no heading"
                raise InputError(
                    f"{table.where}: cell {column_letters(place)}{row.number} has {fault}. "
                    "Give each column a setting's name, and each cell a value."
                )
    lines: Lines = [
        (f"{table.where}, row {row.number}", [row.cell(place) or None for place in places])
        for row in rows
    ]
    return [header.cells[place] for place in places], lines
