"""A fixed baseline for Connect Four."""

from typing import Any

from gameworks import kit
from gameworks.games.connect_four.rules import COLUMNS, LINE, Cell


def simple(seen: Any, legal: Any, rng: kit.Rng) -> int:
    """Wins if it can, else blocks, else drops near the middle but not under a rival's win."""
    return max(kit.members(legal), key=lambda cell: appeal(seen, cell) + rng.random())


def appeal(seen: Any, cell: int) -> float:
    column, rival = Cell.column(cell), 1 - seen.seat
    above = Cell.at(column, Cell.row(cell) + 1)
    if kit.longest_line(seen.discs, seen.seat, through=cell) >= LINE:
        return 20.0
    if kit.longest_line(seen.discs, rival, through=cell) >= LINE:
        return 10.0
    if above != kit.NONE and kit.longest_line(seen.discs, rival, through=above) >= LINE:
        return -10.0
    return -0.5 * abs(column - COLUMNS // 2)  # type: ignore[no-any-return]
