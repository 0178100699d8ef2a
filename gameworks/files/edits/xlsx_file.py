"""Editing an xlsx file's XML. Saving with openpyxl would drop the values of all its formulas."""

import io
import posixpath
import warnings
from collections.abc import Iterator
from typing import Any

from gameworks.files.edits.archive import (
    Archive,
    children,
    descendants,
    new_element,
    remove,
    remove_attributes,
)
from gameworks.files.edits.cells import Address, Area, Edit
from gameworks.files.edits.formulas import area_of
from gameworks.files.tables import openpyxl

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class XlsxFile:
    def __init__(self, archive: Archive, content: bytes) -> None:
        self.archive = archive
        self.book = next(self._parts_of("", "officeDocument"))[1]
        parts = dict(self._parts_of(self.book, "worksheet"))
        self.worksheets = {
            sheet.getAttribute("name"): parts.get(sheet.getAttributeNS(RELATIONSHIPS, "id"), "")
            for sheet in descendants(archive.read(self.book), "sheet")
        }
        self.formulas: dict[Address, str] = {}
        self.arrays: list[Area] = []
        for cell, formula in _formulas_in(content):
            if isinstance(formula, str):
                self.formulas[cell] = formula
            else:
                self.arrays.append(area_of(formula.ref, cell.worksheet))
                text = getattr(formula, "text", "table")  # a data table may read any cell
                self.formulas |= dict.fromkeys(self.arrays[-1].cells(), text)
        if self.formulas:
            self._recalculate_on_opening()

    def merges(self, worksheet: str) -> list[Area]:
        merges = descendants(self._document(worksheet), "mergeCell")
        return [area_of(merge.getAttribute("ref"), worksheet) for merge in merges]

    def unmerge(self, area: Area) -> None:
        merges = list(descendants(self._document(area.worksheet), "mergeCell"))
        merge = merges[self.merges(area.worksheet).index(area)]
        remove_attributes(merge.parentNode, "count")
        remove(merge if len(merges) > 1 else merge.parentNode)
        first, *others = map(self._cell, area.cells())
        for cell in others:
            cell.setAttribute("s", first.getAttribute("s") or "0")

    def write(self, address: Address, edit: Edit) -> None:
        cell = self._cell(address)
        kind = edit.kind(cell.getAttribute("t") in ("s", "str", "inlineStr"))
        if not edit.keeps_formula:
            self._remove_formula(cell, address.worksheet)
        remove(*children(cell, "v", "is"))
        remove_attributes(cell, "t", "cm", "vm")
        if not edit.new:
            return
        value = new_element(cell, "v", edit.new)
        if kind == "boolean":
            cell.setAttribute("t", "b")
            value = new_element(cell, "v", "1" if edit.new.lower() == "true" else "0")
        elif kind == "text" and children(cell, "f"):
            cell.setAttribute("t", "str")
        elif kind == "text":
            cell.setAttribute("t", "inlineStr")
            value = new_element(cell, "is")
            text = value.appendChild(new_element(cell, "t", edit.new))
            text.setAttribute("xml:space", "preserve")
        cell.appendChild(value)

    def _document(self, worksheet: str) -> Any:
        return self.archive.edit(self.worksheets[worksheet])

    def _cell(self, address: Address) -> Any:
        """It is added if the file lacks it, as it lacks most blank cells."""
        root = self._document(address.worksheet).documentElement
        row = _child_at(children(root, "sheetData")[0], "row", address.row, str(address.row))
        count = len(row.childNodes)
        cell = _child_at(row, "c", address.column + 1, address.name)
        if len(row.childNodes) > count:
            cell.setAttribute("s", _blank_style(root, row, address.column + 1))
            # Both are optional, and state the extent of the cells.
            remove(*children(root, "dimension"))
            remove_attributes(row, "spans")
        return cell

    def _remove_formula(self, cell: Any, worksheet: str) -> None:
        for formula in children(cell, "f"):
            remove(formula)
            if formula.getAttribute("t") == "shared" and formula.hasAttribute("ref"):
                self._unshare(worksheet, formula.getAttribute("si"))

    def _unshare(self, worksheet: str, group: str) -> None:
        """Only the first cell of a formula that was filled down has its text."""
        for formula in descendants(self._document(worksheet), "f"):
            if formula.getAttribute("si") == group:
                (address,) = area_of(formula.parentNode.getAttribute("r"), worksheet).cells()
                own = new_element(formula, "f", self.formulas[address].removeprefix("="))
                formula.parentNode.replaceChild(own, formula)

    def _recalculate_on_opening(self) -> None:
        """Excel makes its list of formula cells anew, and calls a file with a wrong one damaged."""
        for settings in descendants(self.archive.edit(self.book), "calcPr"):
            settings.setAttribute("fullCalcOnLoad", "1")
        for key, part in self._parts_of(self.book, "calcChain"):
            self.archive.parts.pop(part, None)
            links = descendants(self.archive.edit(_links_of(self.book)), "Relationship")
            remove(*(link for link in links if link.getAttribute("Id") == key))
            types = descendants(self.archive.edit("[Content_Types].xml"), "Override")
            remove(*(each for each in types if each.getAttribute("PartName") == f"/{part}"))

    def _parts_of(self, part: str, kind: str) -> Iterator[tuple[str, str]]:
        """The parts of this kind that a part links to, each after the id of its link."""
        for link in descendants(self.archive.read(_links_of(part)), "Relationship"):
            if link.getAttribute("Type").endswith(f"/{kind}"):
                target = posixpath.join(posixpath.dirname(part), link.getAttribute("Target"))
                yield link.getAttribute("Id"), posixpath.normpath(target).lstrip("/")


def _links_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _formulas_in(content: bytes) -> list[tuple[Address, Any]]:
    found = []
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it would drop
        for sheet in openpyxl().load_workbook(io.BytesIO(content), read_only=True).worksheets:
            sheet.reset_dimensions()
            cells = (cell for row in sheet.iter_rows() for cell in row if cell.data_type == "f")
            found += [(Address(sheet.title, c.row, c.column - 1), c.value) for c in cells]
    return found


def _child_at(parent: Any, tag: str, wanted: int, name: str) -> Any:
    """The row or cell with this number, from 1. One that states none follows the one before it."""
    number, following = 0, None
    for child in children(parent, tag):
        if not (stated := child.getAttribute("r")):
            number += 1
        else:
            number = int(stated) if tag == "row" else area_of(stated, "").columns.stop
        if number == wanted:
            return child
        if number > wanted:
            following = child
            break
    child = parent.insertBefore(new_element(parent, tag), following)
    child.setAttribute("r", name)
    return child


def _blank_style(root: Any, row: Any, column: int) -> str:
    """The style in which a cell that the file lacks is shown: its row's, or else its column's."""
    styles = [row.getAttribute("s")] + [
        each.getAttribute("style")
        for group in children(root, "cols")
        for each in children(group, "col")
        if int(each.getAttribute("min")) <= column <= int(each.getAttribute("max"))
    ]
    return next(filter(None, styles), "0")
