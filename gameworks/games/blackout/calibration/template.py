"""Writing a sheet, empty or filled in. An existing file is never replaced."""

import io
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from gameworks.files.paths import output_path
from gameworks.files.tables import openpyxl
from gameworks.files.writing import write_file
from gameworks.games.blackout.calibration.tasks import COLUMNS, LOST, OK, TASKS, WON, SoloTask
from gameworks.kit import InputError
from gameworks.output.display import as_csv

CellRows = Sequence[Sequence[Any]]


def guide() -> Iterator[str]:
    """Without commas or semicolons, so that each line stays in one cell."""
    yield "Blackout: write one row for each attempt. Those that went well count as much as errors."
    for name, task in TASKS.items():
        results = (OK, *task.errors) if isinstance(task, SoloTask) else (LOST, WON, "a time in ms")
        load = f" Load: {task.load.meaning}." if task.load.meaning else ""
        yield f"Task {name} - {task.when}.{load} Result: {' / '.join(results)}."
    yield "A race needs only the row of who lost. From a video write each player's time instead."
    yield "Times run from the moment when the number is known or 'singe' is said."
    yield "roller: who rolled the wild or conducts. Needed for wild_blue and monkey."
    yield "placer: in a race with fewer than 7 players: who set out the monkeys. May be empty."
    yield "count: how many attempts went exactly like this row. Empty means 1."
    yield "game: a new number when the players at the table change. Empty means as above."


def new_sheet(name: str | os.PathLike[str]) -> Path:
    """The path for a new sheet. It is checked at once, before any games are played."""
    path = output_path(name, ".csv", ".xlsx")
    if path.exists():
        raise InputError(f"{path} exists, and may be filled in. Give another name, or delete it.")
    if path.suffix.lower() == ".xlsx":
        openpyxl()
    return path


def write_rows(path: Path, rows: CellRows, title: str = "") -> None:
    rows = [[f"'{cell}" if str(cell).startswith("#") else cell for cell in row] for row in rows]
    content = _as_xlsx(rows, title) if path.suffix.lower() == ".xlsx" else _as_csv(rows, title)
    write_file(path, content, keep_ours=True)


def _as_csv(rows: CellRows, title: str) -> bytes:
    import pandas as pd

    above = "".join(f"# {line}\n" for line in ([title] if title else guide()))
    cells = pd.DataFrame(rows, columns=COLUMNS, dtype=object)
    table = cells.astype(str).where(cells.notna(), "")
    return (above + as_csv(table)).encode("utf-8-sig")  # Excel needs the mark to read accents


def _as_xlsx(rows: CellRows, title: str) -> bytes:
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.worksheet.datavalidation import DataValidation

    def escape_formula(value: Any) -> Any:
        if not (isinstance(value, str) and value.startswith("=")):
            return None if value == "" else value
        cell = WriteOnlyCell(attempts, value)
        cell.data_type = "s"
        return cell

    book = openpyxl().Workbook(write_only=True)
    attempts, instructions = book.create_sheet("Attempts"), book.create_sheet("How to fill it in")
    above = [[title]] if title else []
    attempts.freeze_panes = f"A{len(above) + 2}"
    for column in "ABCDEFGH":
        attempts.column_dimensions[column].width = 16
    tasks = DataValidation("list", f'"{",".join(TASKS)}"', allow_blank=True)
    tasks.add(f"B{len(above) + 2}:B1048576")
    attempts.data_validations.append(tasks)
    for row in (*above, COLUMNS, *rows):
        attempts.append([escape_formula(value) for value in row])
    for line in guide():
        instructions.append([line])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
