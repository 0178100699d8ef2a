"""What an edit does to a workbook's merged cells and formulas, be it xlsx or ods."""

from collections.abc import Mapping

from gameworks.files.edits.archive import Archive
from gameworks.files.edits.cells import Address, Edit
from gameworks.files.edits.formulas import affected
from gameworks.files.edits.ods_file import OdsFile
from gameworks.files.edits.xlsx_file import XlsxFile
from gameworks.files.errors import InputError


def edited_workbook(
    content: bytes, edits: Mapping[Address, Edit], fixed: Mapping[Address, str]
) -> bytes:
    """`fixed` has the cells that must keep their values when the workbook is recalculated.

    If a formula in one of them depends on an edited cell, its value takes its place.
    """
    archive = Archive(content)
    book = OdsFile(archive) if "content.xml" in archive.parts else XlsxFile(archive, content)
    edits = _around_merges(book, edits)
    for cell in affected(book.formulas, edits, fixed.keys() - edits.keys()):
        edits[cell] = Edit(fixed[cell], fixed[cell])
    for cell, edit in edits.items():
        arrays = (area for area in book.arrays if area.holds(cell) and not edit.keeps_formula)
        if any(len(area.rows) * len(area.columns) > 1 for area in arrays):
            raise InputError(f"Cell {cell.name} is one of several that an array formula fills.")
        book.write(cell, edit)
    return archive.to_bytes()


def _around_merges(book: OdsFile | XlsxFile, edits: Mapping[Address, Edit]) -> dict[Address, Edit]:
    """A merged cell is split, unless all that it covers gets the same new text."""
    changed = dict(edits)
    for worksheet in {cell.worksheet for cell in edits}:
        for area in book.merges(worksheet):
            if not (inside := [edit for cell, edit in edits.items() if area.holds(cell)]):
                continue
            _, *covered = area.cells()
            if inside.count(inside[0]) > len(covered):
                changed = {cell: edit for cell, edit in changed.items() if cell not in covered}
            else:
                book.unmerge(area)
                changed = dict.fromkeys(covered, Edit(inside[0].old, inside[0].old)) | changed
    return changed
