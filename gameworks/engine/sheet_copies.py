"""Writing copies of a game's sheets, with the cells that its settings change."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.game import Game, rules_of
from gameworks.files.edits.csv_file import edited_csv
from gameworks.files.edits.workbooks import edited_workbook
from gameworks.files.errors import InputError
from gameworks.files.inputs import is_input, note_input
from gameworks.files.paths import PathName, numbered, output_path, user_path
from gameworks.files.writing import write_file
from gameworks.kit.sheets.edits import EditedSheet
from gameworks.kit.sheets.sources import source_of_sheet


def write_sheet_copies(game: Game, folder: PathName | None = None) -> list[Path]:
    """Writes `STEM-balanced.SUFFIX` for each file in which a setting differs from its cell.

    Nothing is written unless every copy, when it is read, gives the game's settings.
    """
    edited = [sheets for sheets in _by_file(game) if any(sheet.changes for sheet in sheets)]
    contents = [_copy_of(sheets) for sheets in edited]
    paths = _paths_of_copies(edited, folder)
    for path, content in zip(paths, contents, strict=True):
        write_file(path, content, keep_ours=True)
    return paths


def check_sheet_copies(game: Game, folder: PathName | None = None) -> None:
    """Refuses now what would stop a copy of any sheet from being written later."""
    files = _by_file(game)
    for sheets in files:
        for sheet in sheets:
            sheet.source.content()
    _paths_of_copies(files, folder)


def _by_file(game: Game) -> list[list[EditedSheet]]:
    groups = getattr(game.settings, "_groups", {})
    files: dict[str, list[EditedSheet]] = {}
    for name, names in sheets_of(rules_of(game)).items():
        source = source_of_sheet(names)
        note_input(source.file)
        sheet = EditedSheet(groups[name], getattr(game.settings, name), source)
        files.setdefault(os.path.realpath(source.file), []).append(sheet)
    return list(files.values())


def _paths_of_copies(files: Iterable[Sequence[EditedSheet]], folder: PathName | None) -> list[Path]:
    paths: dict[str, Path] = {}  # by a name in which case does not count, as on Windows and macOS
    for sheets in files:
        file = sheets[0].source.file
        names = numbered(user_path(folder or ".") / f"{file.stem}-balanced{file.suffix}")
        free = next(n for n in names if n.name.casefold() not in paths and not is_input(n))
        paths[free.name.casefold()] = output_path(free, free.suffix.lower())
    return list(paths.values())


def _copy_of(sheets: Sequence[EditedSheet]) -> bytes:
    source = sheets[0].source
    content, *_ = (sheet.source.content() for sheet in sheets)
    try:
        edits = {cell: edit for sheet in sheets for cell, edit in sheet.edits().items()}
        if separator := source.layout.separator:
            copy = edited_csv(content, source.file, separator, edits)
        else:
            read = {cell: text for sheet in sheets for cell, text in sheet.cells_read().items()}
            copy = edited_workbook(content, edits, read)
        for sheet in sheets:
            sheet.check_copy(copy)
    except InputError as error:
        changes = "; ".join(change for sheet in sheets for change in sheet.describe_changes())
        raise InputError(
            f"Cannot write an edited copy of {source.file}. {error} "
            f"Type the values in by hand: {changes}."
        ) from None
    return copy
