"""Reading an observer's sheet."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import combinations, islice
from pathlib import Path

from gameworks.games.blackout.calibration.cells import BadCell, read_row, tidy
from gameworks.games.blackout.calibration.grids import (
    HEADER_WITHIN,
    MAX_ROWS,
    Grid,
    grids,
    headings_in,
)
from gameworks.games.blackout.calibration.tasks import COLUMNS, LOST, OK, REQUIRED, TRIALS, Attempt
from gameworks.games.blackout.names import MAX_PLAYERS, MIN_PLAYERS
from gameworks.games.blackout.people import same
from gameworks.kit import InputError

MAX_PEOPLE = 100
MAX_TABLES = 200
FAULTS_SHOWN = 10
ALIKE = 0.85

Table = tuple[str, ...]


@dataclass
class Sheet:
    """Players go by their name as `same` gives it."""

    names: dict[str, str] = field(default_factory=dict)
    """Each player's name as it was first written."""
    attempts: Counter[Attempt] = field(default_factory=Counter)
    losses: dict[Table, Counter[Attempt]] = field(default_factory=dict)
    """The lost races once more, by who was at the table."""
    notes: list[str] = field(default_factory=list)


@dataclass
class Sitting:
    """The rows of one game."""

    attempts: Counter[Attempt] = field(default_factory=Counter)
    first_row: dict[Attempt, int] = field(default_factory=dict)


def read_sheet(path: Path) -> Sheet:
    sheet, titles, closest = Sheet(), [], []
    for title, grid in grids(path):
        where = f"{path}, worksheet {title}" if title else str(path)
        number, header = _find_header(grid)
        if headings_in(header) == len(REQUIRED):
            Reader(sheet, where, header).read(grid, number + 1)
            titles.append(title)
        elif headings_in(header) > 1:
            missing = " and ".join(name for name in REQUIRED if name not in map(same, header))
            closest.append(f"{where}, row {number}: the header has no column called {missing}.")
    if not titles:
        cause = (
            closest[0] if closest else f"{path} has no header in its first {HEADER_WITHIN} rows."
        )
        raise InputError(
            f"{cause} A sheet needs the columns {', '.join(REQUIRED)}. "
            "`gameworks calibrate --template` writes one."
        )
    if not sheet.attempts.total():
        raise InputError(f"{path} has no attempts yet. Write one to a row, under the header.")
    if len(sheet.losses) > MAX_TABLES:
        raise InputError(f"{path} has more than the limit of {MAX_TABLES} different tables.")
    if len(titles) > 1:
        sheet.notes.append(f"Worksheets read: {', '.join(titles)}.")
    sheet.notes += [f"Not read: {fault}" for fault in closest]
    results = {attempt.result for attempt in sheet.attempts if attempt.task in TRIALS}
    if results and OK not in results:
        sheet.notes.append(
            "No attempt on the sheet went well. If you noted only the errors, the error rates "
            "come out far too high: add the attempts that were ok."
        )
    sheet.notes = list(dict.fromkeys([*sheet.notes, *_doubts_about_names(sheet)]))
    return sheet


def _doubts_about_names(sheet: Sheet) -> Iterator[str]:
    """A misspelt name would seat one player more in each race."""
    named = {name for attempt in sheet.attempts for name in (attempt.roller, attempt.placer)}
    if strangers := sorted(named - {"", *sheet.names}):
        yield f"Rollers or placers with no row of their own: {', '.join(strangers)}."
    for one, other in combinations(sheet.names, 2):
        numbered = re.findall(r"\d+", one) != re.findall(r"\d+", other)
        if not numbered and SequenceMatcher(None, _plain(one), _plain(other)).ratio() > ALIKE:
            pair = f"{sheet.names[one]!r} and {sheet.names[other]!r}"
            yield f"{pair} are read as two players. If they are one, spell the name one way."


def _plain(name: str) -> str:
    """Without accents and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name))) or name


def _find_header(grid: Grid) -> tuple[int, Sequence[str]]:
    """The header and its row number or, failing that, the row that is most like one."""
    best: tuple[int, Sequence[str]] = 0, []
    for number, row in enumerate(islice(grid, HEADER_WITHIN), 1):
        if headings_in(row) > headings_in(best[1]):
            best = number, row
        if headings_in(row) == len(REQUIRED):
            break
    return best


class Reader:
    """Adds one worksheet to a sheet, or lists its bad cells."""

    def __init__(self, sheet: Sheet, where: str, header: Sequence[str]) -> None:
        self.sheet, self.where, self.header = sheet, where, [same(cell) for cell in header]
        for name in COLUMNS:
            if self.header.count(name) > 1:
                raise InputError(f"{where} has two columns called {name}. Rename one.")
        self.places = {name: self.header.index(name) for name in COLUMNS if name in self.header}
        if others := [name for name in self.header if name and name not in COLUMNS]:
            sheet.notes.append(f"Columns not read: {', '.join(others)}.")
        self.faults: list[str] = []
        self.known: dict[tuple[str, ...], tuple[Attempt, int] | None] = {}

    def read(self, grid: Grid, first: int) -> None:
        sittings: dict[str, Sitting] = defaultdict(Sitting)
        game = ""
        for number, row in enumerate(grid, first):
            cells = {name: row[at] if at < len(row) else "" for name, at in self.places.items()}
            label = same(cells.pop("game", ""))
            game = game if label in ("", "game") else label
            try:
                found = self._attempt(cells)
            except BadCell as bad:
                self._fault(number, bad.column, cells.get(bad.column, ""), bad.expected)
                continue
            if found:
                attempt, count = found
                sittings[game].attempts[attempt] += count
                sittings[game].first_row.setdefault(attempt, number)
            if found and number - first >= MAX_ROWS:
                raise InputError(f"{self.where} has more than the limit of {MAX_ROWS:,} rows.")
        self._stop_if_faulty()
        for sitting in sittings.values():
            self._add(sitting)
        self._stop_if_faulty()

    def _attempt(self, cells: dict[str, str]) -> tuple[Attempt, int] | None:
        """None for a row that is empty, a comment, or the header again."""
        key = tuple(cells.values())
        if key not in self.known:
            filled = [cell.strip() for cell in key if cell.strip()]
            is_comment = len(filled) == 1 and filled[0].startswith("#")
            if not filled or is_comment or headings_in(key) == len(REQUIRED):
                self.known[key] = None
            else:
                self.known[key] = found = read_row(cells)
                self.sheet.names.setdefault(found[0].player, tidy(cells["player"]))
            if len(self.sheet.names) > MAX_PEOPLE:
                raise InputError(f"{self.where} has more than the limit of {MAX_PEOPLE} players.")
        return self.known[key]

    def _add(self, sitting: Sitting) -> None:
        table = tuple(sorted({attempt.player for attempt in sitting.attempts}))
        listed = ", ".join(self.sheet.names[player] for player in table)
        for attempt, count in sitting.attempts.items():
            number = sitting.first_row[attempt]
            if attempt.result == LOST:
                self.sheet.losses.setdefault(table, Counter())[attempt] += count
                if not MIN_PLAYERS <= len(table) <= MAX_PLAYERS:
                    self.faults.append(
                        f"{self.where}, row {number}, column player: a race has {MIN_PLAYERS} to "
                        f"{MAX_PLAYERS} players, but this game's rows name {listed}. Give "
                        "everybody a row (a race that they won will do), spell each name one way, "
                        "and tell games apart in the column game."
                    )
                    break
                for column, name in (("roller", attempt.roller), ("placer", attempt.placer)):
                    if name and name not in table:
                        self._fault(number, column, name, f"a player of this game: {listed}")
        self.sheet.attempts.update(sitting.attempts)

    def _fault(self, number: int, column: str, found: str, expected: str) -> None:
        place = f" ({_letters(self.places[column])})" if column in self.places else ""
        shown = repr(found.strip()[:40]) if found.strip() else "nothing"
        self.faults.append(
            f"{self.where}, row {number}, column {column}{place}: found {shown}, "
            f"expected {expected}."
        )
        if len(self.faults) > FAULTS_SHOWN:
            self._stop_if_faulty()

    def _stop_if_faulty(self) -> None:
        more = ["More cells follow that cannot be read."] if self.faults[FAULTS_SHOWN:] else []
        if self.faults:
            raise InputError("\n".join(self.faults[:FAULTS_SHOWN] + more))


def _letters(place: int) -> str:
    """A column as a spreadsheet names it."""
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
