"""A match whose rows also hold the user's own measures, or those of a game's course."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.analysis.shared import measures
from gameworks.analysis.shared.course import course_measures
from gameworks.analysis.shared.cycles import Cycle, turn_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.history import LOGGED_CHUNK
from gameworks.engine.match import Games, Match
from gameworks.engine.rows import Rows
from gameworks.engine.seating import Lineup
from gameworks.engine.user_code.loading import describe_error, load_file
from gameworks.files.errors import InputError, unknown
from gameworks.kit.state import Log
from gameworks.stats.intervals import Floats

Asked = dict[str, Callable[[Any], Any] | None]
"""The user's functions by name. None stands for a measure of the course."""

MAX_MEASURES = 100
LARGEST = 1e100
CHECKED_CHUNK = 4096
IN_FILE = re.compile(r"(?P<file>.+\.py):(?P<name>[^:]+)", re.I | re.S)
EXAMPLE = 'measures={"close": lambda table: abs(table.score_0 - table.score_1) < 5}'


def read_measures(given: Any) -> Asked:
    """From names and their functions; or a list of functions, `FILE.py:NAME` and course names."""
    if given is None:
        return {}
    if isinstance(given, Mapping):
        named = list(given.items())
    else:
        items = given if isinstance(given, list | tuple) else [given]
        named = [(None, item) for item in items]
    if len(named) > MAX_MEASURES:
        raise InputError(f"{len(named):,} measures: the limit is {MAX_MEASURES}.")
    asked: Asked = {}
    for key, item in named:
        own_name, function = _found(item)
        name = own_name if key is None or function is None else key
        if not (isinstance(name, str) and name.isidentifier()):
            raise InputError(
                f"A measure needs a name of letters, digits and _, not {name!r}. "
                f"Give one: {EXAMPLE}"
            )
        if function and (name in measures.COURSE or measures.is_share(name)):
            raise _taken(name)
        if name in asked:
            raise InputError(f"The measure {name} is given twice. Keep one.")
        asked[name] = function
    return asked


def _found(item: Any) -> tuple[str, Any]:
    if callable(item):
        return getattr(item, "__name__", ""), item
    if not isinstance(item, str):
        raise InputError(f"A measure is a function of the table, not {item!r}. For one: {EXAMPLE}")
    if in_file := IN_FILE.fullmatch(item.strip()):
        offered = {k: f for k, f in vars(load_file(in_file["file"])).items() if callable(f)}
        if in_file["name"] not in offered:
            raise unknown(f"measure in {in_file['file']}:", in_file["name"], offered)
        return in_file["name"], offered[in_file["name"]]
    if (name := item.strip().lower()) not in measures.COURSE:
        raise unknown("measure", item, [*measures.COURSE, "FILE.py:NAME"])
    return name, None


def _taken(name: str) -> InputError:
    return InputError(f"There is a measure called {name} already. Give yours another name.")


class Measured(Match):
    def __init__(self, plain: Match, asked: Asked) -> None:
        super().__init__(plain.game, plain.policies, plain.seed, options=plain.options)
        self._plain, self._asked = plain, asked
        self._of_course = [name for name, function in asked.items() if function is None]
        for name in asked.keys() & {*measures.names(plain.columns)}:
            raise _taken(name)
        if self._of_course and plain.game.players == 1:
            raise InputError(f"{self._of_course[0]} takes two players or more.")
        self.columns = replace(plain.columns, measures=tuple(asked))

    def __reduce__(self) -> Any:
        return Measured, (self._plain, self._asked)

    @property
    def lineup(self) -> Lineup:
        return self._plain.lineup

    def play(
        self,
        games: Games,
        skipped_firings: NDArray[np.int64] | None = None,
        stop: StopSignal | None = None,
        log: Log | None = None,
    ) -> Rows:
        rows = self._plain.play(games, skipped_firings, stop, log)
        found = self._course_measures(rows.games, stop) if self._of_course else {}
        for name, function in self._asked.items():
            if function:
                found[name] = _checked(name, function, rows)
        return Rows(self.columns, rows.games, rows.values, found)

    def _course_measures(
        self, games: NDArray[np.int64], stop: StopSignal | None
    ) -> dict[str, Floats]:
        tables = self._plain.tables if isinstance(self._plain, Cycle) else [self._plain]
        turns = turn_of(games, self.columns.draws, len(tables))
        found = {name: np.empty(len(games)) for name in self._of_course}
        for turn, table in enumerate(tables):
            own = np.flatnonzero(turns == turn)
            for start in range(0, len(own), LOGGED_CHUNK):
                places = own[start : start + LOGGED_CHUNK]
                seen = course_measures(table.game, table.play_logged(games[places], stop=stop))
                for name, values in found.items():
                    values[places] = seen[name]
        return found


def _checked(name: str, function: Callable[[Any], Any], rows: Rows) -> Floats:
    values, half = _numbers(name, function, rows), len(rows) // 2
    if 0 < half < CHECKED_CHUNK:
        again = _numbers(name, function, rows.part(slice(half, None)))
        if not np.allclose(again, values[half:], atol=0):
            raise InputError(
                f"The measure {name} gives a game another number beside other games. It gets the "
                "table in chunks of any size, so work each number out from its own row alone."
            )
    return values


def _numbers(name: str, function: Callable[[Any], Any], rows: Rows) -> Floats:
    import pandas as pd

    table = rows.table().copy()  # it may write into what it is given
    try:
        given = function(table)
    except Exception as error:
        columns = f"\nThe columns are: {', '.join(rows.arrays())}."
        hint = columns if isinstance(error, KeyError | AttributeError) else ""
        raise InputError(f"The measure {name} failed. {describe_error(error)}{hint}") from error
    if isinstance(given, pd.Series) and np.array_equal(given.index.sort_values(), rows.games):
        given = given.sort_index()
    try:
        is_text = np.asarray(given).dtype.kind in "USc"
        values = np.asarray(given, np.float64)
    except (TypeError, ValueError):
        is_text = True
    if is_text or given is None:
        raise InputError(f"The measure {name} must return numbers or booleans, one for each game.")
    if values.shape != (len(rows),):
        gave = (
            f"{' × '.join(map(str, values.shape))} numbers" if values.shape else "one number alone"
        )
        raise InputError(
            f"The measure {name} gave {gave}, where the table's length was {len(rows):,}. "
            "It must give a column, with one number for each row."
        )
    for place in np.flatnonzero(~(abs(values) <= LARGEST))[:1]:
        raise InputError(
            f"The measure {name} gave {values[place]} for game {rows.games[place]}. "
            "Give every game a finite number."
        )
    return values
