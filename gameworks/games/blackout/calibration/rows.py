"""From the rows of one worksheet to attempts: headers, comments, and cells that cannot be read."""

import re
from collections.abc import Iterator, Sequence

from gameworks.files.tables import MAX_ROWS, Formula, Row, Table, column_letters
from gameworks.games.blackout.calibration.misplaced_numbers import MisplacedNumberFinder
from gameworks.games.blackout.calibration.row_parsing import BadCellError, clean_name, read_row
from gameworks.games.blackout.calibration.tasks import COLUMNS, REQUIRED, TASKS, Attempt
from gameworks.games.blackout.people import normalise_name
from gameworks.kit import InputError

MAX_PEOPLE = 100
FAULTS_SHOWN = 10
SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/0]{3,}[!?])")
NUMBERED = re.compile(r"# ?\d+")
ROW_INSIDE_CELL = re.compile(rf"[,;\t|] *({'|'.join(TASKS)}) *([,;\t|])[^\n]*\2", re.IGNORECASE)


def headings_in(cells: Sequence[str]) -> int:
    """How many of the required columns a row names."""
    return len({*map(normalise_name, cells)} & {*REQUIRED})


class AttemptReader:
    """It adds the players that it meets to `names`, and its warnings to `notes`."""

    def __init__(self, table: Table, header: Row, names: dict[str, str], notes: list[str]) -> None:
        self.table, self.names, self.notes = table, names, notes
        self.faults: list[str] = []
        self._finders: dict[int, MisplacedNumberFinder] = {}  # by their header's row
        self._games = {"", "0"}
        self._commented_out: list[int] = []
        self._take_header(header)

    def attempts(self) -> Iterator[tuple[int, str, Attempt, int]]:
        """Each with its row's number, its game and its count."""
        game, first = "", self._header_row
        for row in self.table.rows:
            if not any(row.cells):
                continue
            cells = {name: row.cell(index) for name, index in self._columns.items()}
            label = cells.pop("game", "")
            if self._is_comment(row):
                self._note_if_attempt(row, cells)
                continue
            try:
                self._check_readable(row)
                found = self._attempt(cells)
            except BadCellError as bad:
                if headings_in(row.cells) < len(REQUIRED):
                    index = self._columns.get(bad.column)
                    text = "" if index is None else row.cell(index)
                    self.fault(row.number, bad.column, text, bad.expected)
                    continue
                found = None
            if not found and headings_in(row.cells) == len(REQUIRED):
                self._take_header(row)
                continue
            if label and normalise_name(label) not in ("", "game"):
                game = self._game(row, normalise_name(label))
            if found and row.number - first > MAX_ROWS:
                raise InputError(f"{self.table.where} is over the limit of {MAX_ROWS:,} rows.")
            if found:
                self._finders[self._header_row].check_row(row)
                yield row.number, game, *found
        self._finish()

    def fault(self, number: int, column: str, found: str, expected: str) -> None:
        header = next(each.header for at, each in reversed(self._finders.items()) if at < number)
        index = header.index(column) if column in header else None
        self._fault_at(number, column, index, found, expected)

    def stop_if_faulty(self) -> None:
        more = ["More cells follow that cannot be read."] if self.faults[FAULTS_SHOWN:] else []
        if self.faults:
            raise InputError("\n".join(self.faults[:FAULTS_SHOWN] + more))

    def _take_header(self, row: Row) -> None:
        """A header applies to the rows below it, down to the next header."""
        header = [normalise_name(cell) for cell in row.cells]
        for name in COLUMNS:
            if header.count(name) > 1:
                raise InputError(f"{self.table.where} has two columns called {name}. Rename one.")
        if others := [name for name in header if name and name not in COLUMNS]:
            self.notes.append(f"Columns not read: {', '.join(others)}.")
        self._header_row = row.number
        self._columns = {name: header.index(name) for name in COLUMNS if name in header}
        self._finders[row.number] = MisplacedNumberFinder(
            header, commas=self.table.separator == ","
        )
        self._known: dict[tuple[str, ...], tuple[Attempt, int] | None] = {}

    def _is_comment(self, row: Row) -> bool:
        index = next((index for index, cell in enumerate(row.cells) if cell.strip()), 0)
        start = row.cells[index].strip()
        if not start.startswith("#") or SPREADSHEET_ERROR.fullmatch(start):
            return False
        is_label = NUMBERED.fullmatch(start) and index != self._columns["player"]  # as in game #2
        return not is_label and not (start == "#" and headings_in(row.cells) == len(REQUIRED))

    def _note_if_attempt(self, row: Row, cells: dict[str, str]) -> None:
        try:
            read_row(cells)
        except BadCellError:
            return
        self._commented_out.append(row.number)

    def _check_readable(self, row: Row) -> None:
        for name, index in self._columns.items():
            if isinstance(row.cell(index), Formula):
                advice = "Open the file in a spreadsheet and save it, or type the value"
                raise BadCellError(
                    name, f"a value, which was not saved with this formula. {advice}"
                )
        if SPREADSHEET_ERROR.fullmatch(row.cell(self._columns["player"])):
            raise BadCellError("player", "a name")
        if any("\n" in cell and ROW_INSIDE_CELL.search(cell) for cell in row.cells):
            raise InputError(
                f"{self.table.where}, row {row.number}: a cell runs on into the rows below. "
                "Close its quotation mark, or take that out."
            )

    def _attempt(self, cells: dict[str, str]) -> tuple[Attempt, int] | None:
        """None if the cells are empty, or hold only a comment."""
        key = tuple(cells.values())
        if key not in self._known:
            filled = [cell.strip() for cell in key if cell.strip()]
            if not filled or (len(filled) == 1 and filled[0].startswith("#")):
                self._known[key] = None
            else:
                self._known[key] = found = read_row(cells)
                self.names.setdefault(found[0].player, clean_name(cells["player"]))
            if len(self.names) > MAX_PEOPLE:
                where = self.table.where
                raise InputError(f"{where} has more than the limit of {MAX_PEOPLE} players.")
        return self._known[key]

    def _game(self, row: Row, label: str) -> str:
        """Notes a game number that may be a count typed into the neighbouring column."""
        is_new_number = label not in self._games and label.isdecimal() and len(label) <= 4
        has_count = "count" in self._columns and row.cell(self._columns["count"]).strip()
        if is_new_number and not has_count and str(int(label) - 1) not in self._games:
            self.notes.append(
                f"{self.table.where}, row {row.number}: {label} is read as the number of a game. "
                "If it is a count, move it to the column count."
            )
        self._games |= {label, label.lstrip("0")}
        return label

    def _finish(self) -> None:
        for finder in self._finders.values():
            for number, index, found, expected in finder.found(self.names):
                column = Row(0, finder.header).cell(index) or "with no heading"
                self._fault_at(number, column, index, found, expected)
        self.stop_if_faulty()
        if rows := self._commented_out:
            listed = ", ".join(map(str, rows[:FAULTS_SHOWN]))
            if len(rows) > FAULTS_SHOWN:
                listed += ", ..."
            noun = "rows" if len(rows) > 1 else "row"
            self.notes.append(
                f"{self.table.where}: a # makes a comment of {noun} {listed}. "
                "If a name starts with #, put an apostrophe before it."
            )

    def _fault_at(
        self, number: int, column: str, index: int | None, found: str, expected: str
    ) -> None:
        letters = "" if index is None else f" ({column_letters(index)})"
        shown = repr(found.strip()[:40]) if found.strip() else "nothing"
        self.faults.append(
            f"{self.table.where}, row {number}, column {column}{letters}: found {shown}, "
            f"expected {expected}."
        )
        if len(self.faults) > FAULTS_SHOWN:
            self.stop_if_faulty()
