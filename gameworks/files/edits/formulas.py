"""Which formulas a change to some cells may affect."""

import re
import sys
from collections.abc import Collection, Mapping

from gameworks.files.edits.cells import Address, Area
from gameworks.files.tables import column_number

REFERENCE = re.compile(
    r"(?<![\w.])(?:(?:'(?P<quoted>(?:[^']|'')+)'|(?P<worksheet>[\w.]+))!)?"
    r"\$?(?P<left>[A-Z]{1,3})(?:\$?(?P<top>\d+)|(?=:))"
    r"(?::\$?(?P<right>[A-Z]{1,3})\$?(?P<bottom>\d+)?)?(?![\w(])"
)
STRING = re.compile(r'"[^"]*"')
NO_REFERENCE = re.compile(r"\b(?!INDIRECT|OFFSET)[\w.]+\(|\b(TRUE|FALSE)\b")
UNTRACED = re.compile(r"[^\W\d]|[:\[]")


def area_of(reference: str, worksheet: str) -> Area:
    """`reference` is such as `B2`, `B2:C9`, `B:C` or `Prices!$B$2`."""
    found = REFERENCE.fullmatch(reference)
    assert found
    left, right = sorted(map(column_number, (found["left"], found["right"] or found["left"])))
    top, bottom = 1, sys.maxsize - 1
    if found["top"]:
        top, bottom = sorted(map(int, (found["top"], found["bottom"] or found["top"])))
    named = (found["quoted"] or "").replace("''", "'") or found["worksheet"]
    return Area(named or worksheet, range(top, bottom + 1), range(left, right + 1))


def affected(
    formulas: Mapping[Address, str], changed: Collection[Address], watched: Collection[Address]
) -> list[Address]:
    """The watched formulas that depend on a changed cell, not counting those through each other."""
    if not any(cell in formulas for cell in watched):
        return []
    waiting = {cell: _inputs(text, cell.worksheet) for cell, text in formulas.items()}
    found = []
    while changed:
        reached = [
            cell
            for cell, areas in waiting.items()
            if areas is None or any(area.holds(each) for area in areas for each in changed)
        ]
        for cell in reached:
            del waiting[cell]
        found += [cell for cell in reached if cell in watched]
        changed = [cell for cell in reached if cell not in watched]
    return found


def _inputs(formula: str, worksheet: str) -> list[Area] | None:
    """None if it may read any cell, as it may through a named range."""
    formula = STRING.sub("", formula)
    if UNTRACED.search(NO_REFERENCE.sub("", REFERENCE.sub("", formula))):
        return None
    return [area_of(found[0], worksheet) for found in REFERENCE.finditer(formula)]
