"""Reading an observer's sheet."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path

from gameworks.files.tables import HEADER_WITHIN, open_tables
from gameworks.games.blackout.calibration.rows import AttemptReader, headings_in
from gameworks.games.blackout.calibration.tasks import LOST, OK, REQUIRED, SOLO_TASKS, Attempt
from gameworks.games.blackout.names import MAX_PLAYERS, MIN_PLAYERS
from gameworks.games.blackout.people import normalise_name
from gameworks.kit import InputError

MAX_TABLES = 200
SIMILAR_NAME_RATIO = 0.85

PlayerGroup = tuple[str, ...]


@dataclass
class ObserverSheet:
    """The attempts on a sheet. Players are keyed by `normalise_name`."""

    names: dict[str, str] = field(default_factory=dict)
    """Each player's name as it was first written."""
    attempts: Counter[Attempt] = field(default_factory=Counter)
    losses: dict[PlayerGroup, Counter[Attempt]] = field(default_factory=dict)
    """The lost races once more, by who was at the table."""
    notes: list[str] = field(default_factory=list)


@dataclass
class ObservedGame:
    """The rows of one game."""

    attempts: Counter[Attempt] = field(default_factory=Counter)
    first_row: dict[Attempt, int] = field(default_factory=dict)


def read_observer_sheet(path: Path) -> ObserverSheet:
    sheet, titles, unread = ObserverSheet(), [], []
    with open_tables(path, headings_in) as tables:
        for table in tables:
            if table.hidden:
                unread.append(f"{table.where} is hidden. If it holds attempts, unhide it.")
                continue
            header = table.find_header(headings_in, len(REQUIRED))
            missing = [name for name in REQUIRED if name not in map(normalise_name, header.cells)]
            if not missing:
                _add(sheet, AttemptReader(table, header, sheet.names, sheet.notes))
                titles.append(table.title)
            elif headings_in(header.cells) > 1:
                unread.append(
                    f"{table.where}, row {header.number}: the header has no column called "
                    f"{' and '.join(missing)}."
                )
    if not titles:
        cause = " ".join(unread) or f"{path} has no header in its first {HEADER_WITHIN} rows."
        raise InputError(
            f"{cause} A sheet needs the columns {', '.join(REQUIRED)}. "
            "`gameworks calibrate --template` writes one."
        )
    if not sheet.attempts.total():
        empty = f"{path} has no attempts yet. Write one to a row, under the header."
        raise InputError(" ".join([empty, *unread, *sheet.notes]))
    if len(sheet.losses) > MAX_TABLES:
        raise InputError(f"{path} has more than the limit of {MAX_TABLES} different tables.")
    if len(titles) > 1:
        sheet.notes.append(f"Worksheets read: {', '.join(titles)}.")
    sheet.notes += [f"Not read: {cause}" for cause in unread]
    results = {attempt.result for attempt in sheet.attempts if attempt.task in SOLO_TASKS}
    if results and OK not in results:
        sheet.notes.append(
            "No attempt on the sheet went well. If you noted only the errors, the error rates "
            "come out far too high: add the attempts that were ok."
        )
    sheet.notes = list(dict.fromkeys([*sheet.notes, *_name_warnings(sheet)]))
    return sheet


def _name_warnings(sheet: ObserverSheet) -> Iterator[str]:
    """Warns of names that may be misspelt, which would add a player to each race."""
    named = {name for attempt in sheet.attempts for name in (attempt.roller, attempt.placer)}
    if without_rows := sorted(named - {"", *sheet.names}):
        yield f"Rollers or placers with no row of their own: {', '.join(without_rows)}."
    for one, other in combinations(sheet.names, 2):
        numbered = re.findall(r"\d+", one) != re.findall(r"\d+", other)
        if (
            not numbered
            and SequenceMatcher(None, _letters_only(one), _letters_only(other)).ratio()
            > SIMILAR_NAME_RATIO
        ):
            pair = f"{sheet.names[one]!r} and {sheet.names[other]!r}"
            yield f"{pair} are read as two players. If they are one, spell the name one way."


def _letters_only(name: str) -> str:
    """Without accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))) or name


def _add(sheet: ObserverSheet, rows: AttemptReader) -> None:
    """Adds one worksheet, or lists its bad cells."""
    observed_games: dict[str, ObservedGame] = defaultdict(ObservedGame)
    for number, game, attempt, count in rows.attempts():
        observed_games[game].attempts[attempt] += count
        observed_games[game].first_row.setdefault(attempt, number)
    for observed in observed_games.values():
        _add_losses(sheet, observed, rows)
        sheet.attempts.update(observed.attempts)
    rows.stop_if_faulty()


def _add_losses(sheet: ObserverSheet, observed: ObservedGame, rows: AttemptReader) -> None:
    table = tuple(sorted({attempt.player for attempt in observed.attempts}))
    listed = ", ".join(sheet.names[player] for player in table)
    for attempt, count in observed.attempts.items():
        if attempt.result != LOST:
            continue
        number = observed.first_row[attempt]
        sheet.losses.setdefault(table, Counter())[attempt] += count
        if not MIN_PLAYERS <= len(table) <= MAX_PLAYERS:
            rows.faults.append(
                f"{rows.table.where}, row {number}, column player: a race has {MIN_PLAYERS} to "
                f"{MAX_PLAYERS} players, but this game's rows name {listed}. Give "
                "everybody a row (a race that they won will do), spell each name one way, "
                "and tell games apart in the column game."
            )
            return
        for column, name in (("roller", attempt.roller), ("placer", attempt.placer)):
            if name and name not in table:
                rows.fault(number, column, name, f"a player of this game: {listed}")
