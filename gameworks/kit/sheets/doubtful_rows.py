"""Telling totals, notes and section headings from cards by their shape, in any language."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from gameworks.files.tables import Merged, Row
from gameworks.kit.sheets.columns import number_in
from gameworks.kit.typed_text import as_word

# Small sums are met by chance: the third of three cards often has 3 points, after a 1 and a 2.
SMALLEST_SUM = 4
LARGE_SUM, MANY_TERMS = 10, 3
MAX_WORDS_IN_NAME = 4


@dataclass(frozen=True)
class Line:
    """A row that is not empty. Its cells beside the name are keyed by column index."""

    row: Row
    title: str
    numbers: dict[int, float]
    words: dict[int, str]
    follows_gap: bool

    @classmethod
    def of(cls, row: Row, title: str, names_at: Sequence[int], follows_gap: bool) -> Self:
        numbers, words = {}, {}
        for at, text in enumerate(row.cells):
            is_name = at in names_at or (isinstance(text, Merged) and text.strip() == title)
            if is_name or not text.strip():
                continue
            if (number := number_in(text)) is None:
                words[at] = as_word(text)
            else:
                numbers[at] = number
        return cls(row, title, numbers, words, follows_gap)

    @property
    def filled(self) -> set[int]:
        return {*self.numbers, *self.words}


class Lines:
    """The rows of a sheet, each of which is judged against the others."""

    def __init__(self, lines: Sequence[Line], copies_at: int | None, width: int) -> None:
        self.lines, self.copies_at, self.width = lines, copies_at, width
        self.has_numbers = any(line.numbers for line in lines)
        usual = [line for line in lines if self._is_usual(line)]
        self.usual_count = len(usual)
        self.filled = Counter(at for line in usual for at in line.filled)
        self.words = Counter(word for line in usual for word in line.words.items())
        self.columns_with_negatives = {
            at for line in lines for at, number in line.numbers.items() if number < 0
        }
        self.last_gap = max((at for at, line in enumerate(lines) if line.follows_gap), default=0)

    def doubt(self, at: int) -> str:
        """Why a row may not be a card; empty if it looks like one."""
        if any(self._looks_like_total(at, group) for group in self._groups(at)):
            return "may be a total, since it holds the sum of other rows"
        if self._looks_like_note(at):
            return "may be a note or a heading, since it lacks what the other rows have"
        return ""

    def adds_up(self, at: int) -> bool:
        """Whether one of a row's numbers is the sum of other rows."""
        return any(self._sums(self.lines[at], group) for group in self._groups(at))

    def _is_usual(self, line: Line) -> bool:
        return bool(line.numbers if self.has_numbers else line.words)

    def _groups(self, at: int) -> list[Sequence[Line]]:
        """The groups of rows that this one could total: all, its section, or all but subtotals."""
        above = self.lines[:at]
        if not any(line.numbers for line in above):
            return [self.lines[at + 1 :]]
        starts = [n for n, line in enumerate(above) if line.follows_gap or not line.numbers]
        groups = [above, above[starts[-1] :]] if starts else [above]
        if self._ends_section(at):
            groups.append(_without_subtotals(above))
        return groups

    def _ends_section(self, at: int) -> bool:
        after = self.lines[at + 1 : at + 2]
        return not after or after[0].follows_gap or not after[0].numbers

    def _sums(self, line: Line, group: Sequence[Line]) -> dict[int, int]:
        """For each column in which the row holds the group's sum: how many numbers add up to it."""
        found = {}
        for column, number in line.numbers.items():
            total, terms = 0.0, 0
            for other in group:
                if term := other.numbers.get(column):
                    total, terms = total + term, terms + 1
                    if total > number + 1 and column not in self.columns_with_negatives:
                        break
            if number and math.isclose(number, total):
                found[column] = terms
        return found

    def _looks_like_total(self, at: int, group: Sequence[Line]) -> bool:
        line = self.lines[at]
        sums = {column: terms for column, terms in self._sums(line, group).items() if terms > 1}
        if not sums:
            return False
        large = [
            column_index
            for column_index in sums
            if sums[column_index] >= MANY_TERMS and line.numbers[column_index] >= LARGE_SUM
        ]
        is_at_edge = self._ends_section(at) or line.follows_gap
        if any(self.words[word] > 1 for word in line.words.items()):  # it has a type, as cards do
            return False
        if self.copies_at in large and is_at_edge:
            return True
        if not all(self._is_sum_or_mean(line, column, group) for column in line.numbers):
            return False
        if large:
            return True
        size = math.prod(abs(line.numbers[column]) for column in sums)
        return is_at_edge and size >= SMALLEST_SUM and not (line.words and len(sums) == 1)

    def _is_sum_or_mean(self, line: Line, column: int, group: Sequence[Line]) -> bool:
        """Whether a number is the group's sum or mean, by kinds or by copies."""
        rows = [other.numbers for other in group if other.numbers]
        number = line.numbers[column]
        copies = [1 if self.copies_at is None else row.get(self.copies_at, 1) for row in rows]
        for weights in ([1.0] * len(rows), copies):
            total = sum(w * row.get(column, 0) for w, row in zip(weights, rows, strict=True))
            is_mean = number % 1 and abs(number - total / (sum(weights) or 1)) < 0.051
            if is_mean or math.isclose(number, total):
                return True
        return False

    def _looks_like_note(self, at: int) -> bool:
        line = self.lines[at]
        own = int(self._is_usual(line))  # this row's own part in the counts
        others = self.usual_count - own
        if not others or any(self.words[word] > own for word in line.words.items()):
            return False
        expected = {
            column_index
            for column_index, count in self.filled.items()
            if count - (own if column_index in line.filled else 0) == others
        }
        missing = expected - line.filled
        if own:
            is_footer = 0 < self.last_gap <= at and others >= MANY_TERMS
            return is_footer and bool(missing) and 2 * len(missing) >= len(expected)
        is_rare = 3 * (len(self.lines) - self.usual_count) <= len(self.lines)
        clues = [
            line.follows_gap,
            len(line.title.split()) > MAX_WORDS_IN_NAME or ":" in line.title,
            any(not self.filled[column] for column in line.filled),
            self.width > 2 and self.copies_at in missing and is_rare,
        ]
        return len(missing) + sum(clues) >= 2 or (self.width > 2 and not line.filled)


def _without_subtotals(lines: Sequence[Line]) -> list[Line]:
    kept: list[Line] = []
    section: Counter[int] = Counter()
    for line in lines:
        if line.numbers and all(section[at] == number for at, number in line.numbers.items()):
            section.clear()
        else:
            section.update(line.numbers)
            kept.append(line)
    return kept
