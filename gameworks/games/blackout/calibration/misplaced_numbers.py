"""Numbers that have slipped out of their column, which would leave a count of 1 unnoticed."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from gameworks.files.tables import Row
from gameworks.games.blackout.people import normalise_name

AMOUNT = re.compile(r"[x×]? ?\d[\d.,]* ?[x×]?")
THOUSANDS, UNITS = re.compile(r"[1-9]\d{0,2}"), re.compile(r"\d{3}(\.\d+)?( ?ms)?")
MIN_CONSISTENT_ROWS = 3


class MisplacedNumber(NamedTuple):
    row: int
    place: int
    found: str
    expected: str


class MisplacedNumberFinder:
    """Watches the attempts under one header. Some doubts are settled only by later rows."""

    def __init__(self, header: Sequence[str], commas: bool) -> None:
        self.header = header
        places = {name: place for place, name in enumerate(header)}
        self.count, self.result = places.get("count"), places["result"]
        self.name_places = [places[name] for name in ("roller", "placer") if name in places]
        self.may_split = [places[name] for name in ("result", "count") if commas and name in places]
        self.rows = 0
        self.unheaded: list[MisplacedNumber] = []
        self.as_names: dict[str, MisplacedNumber] = {}
        self.splits: dict[int, list[MisplacedNumber]] = defaultdict(list)
        self.alone: Counter[int] = Counter()
        """How often three digits follow each of these columns and cannot be part of it."""

    def watch(self, row: Row) -> None:
        self.rows += 1
        if any(self._is_split(row, place) for place in self.may_split):
            return
        if self.count is not None and row.cell(self.count).strip():
            return
        advice = "If it is a count, it goes in the column count"
        for place in range(min([self.result + 1, *self.name_places]), len(row.cells)):
            if not row.cells[place] or not AMOUNT.fullmatch(
                text := normalise_name(row.cells[place])
            ):
                continue
            if place in self.name_places:
                stray = MisplacedNumber(row.number, place, text, f"a player's name. {advice}")
                self.as_names.setdefault(text, stray)
            elif not self._has_heading(place):
                expected = f"no number. {advice}; if not, give this column a heading"
                self.unheaded.append(MisplacedNumber(row.number, place, text, expected))

    def found(self, players: Container[str]) -> Iterator[MisplacedNumber]:
        yield from self.unheaded
        yield from (stray for name, stray in self.as_names.items() if name not in players)
        for place, strays in self.splits.items():
            # The next column may really hold three digits, as where games are numbered from 101.
            habit = self.alone[place] or len(strays) == self.rows >= MIN_CONSISTENT_ROWS
            if not (habit and self._has_heading(place + 1)):
                yield from strays

    def _is_split(self, row: Row, place: int) -> bool:
        """Without quotation marks, 1,200 is two cells."""
        before, after = row.cell(place).strip(), row.cell(place + 1).strip()
        if not UNITS.fullmatch(after):
            return False
        if not THOUSANDS.fullmatch(before):
            self.alone[place] += 1
            return False
        expected = (
            f"{before}{after} without its comma. If these are two cells, write the first as "
            f"{before}.0"
        )
        self.splits[place].append(MisplacedNumber(row.number, place, f"{before},{after}", expected))
        return True

    def _has_heading(self, place: int) -> bool:
        return place < len(self.header) and bool(self.header[place])
