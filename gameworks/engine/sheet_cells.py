"""The cells of a game's sheets under its settings, for whatever reads all cards at once."""

from typing import NamedTuple

from gameworks.engine.expansion.sheets import sheets_of
from gameworks.engine.game import Game, rules_of
from gameworks.kit.names import NamesType


class SheetColumn(NamedTuple):
    name: str
    """As its settings end: `points`, or `cost.wood` for one resource of a cost."""
    cells: tuple[float | str, ...]
    """One for each card: a number, True or False, or a word, which is "" if the cell is blank."""
    words: tuple[str, ...]
    """All that its cells may hold, under any settings. Empty unless it holds words."""
    names: NamesType | None
    """The `Names` that its words are labels of, or the resources of its cost."""
    resource: int | None
    """Which of those resources it counts, if it is part of a cost."""


def sheet_cells(game: Game) -> dict[NamesType, list[SheetColumn]]:
    """For each sheet, its copies and each column that the rules or their bots read."""
    found: dict[NamesType, list[SheetColumn]] = {}
    for name, sheet in sheets_of(rules_of(game)).items():
        values = getattr(game.settings, name)
        columns = zip(values._columns.items(), zip(*values._rows, strict=True), strict=True)
        found[sheet] = [
            SheetColumn(key, cells, column.words, column.names, column.resource)
            for (key, column), cells in columns
        ]
    return found
