"""What a column of a card sheet holds: whole numbers, fractions, ticks or words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gameworks.files.errors import InputError
from gameworks.files.tables import Formula
from gameworks.kit.names import NamesType
from gameworks.kit.settings import MAX_WHOLE
from gameworks.kit.sheets.slugs import attribute, slug
from gameworks.kit.typed_text import as_word, collapse_spaces, to_ascii_signs

MAX_CARDS = 2_000

# A spreadsheet saves a tick box in its own language.
YES = {"x", "yes", "y", "true", "wahr", "vrai", "verdadero", "✓", "✔"}
NO = {"no", "n", "false", "falsch", "faux", "falso", ""}
FAILED_FORMULA = re.compile(r"#(N/A|DIV/0!|[A-Z]+[!?])")
FORMATTED_NUMBER = re.compile(
    r"(?P<sign>[-−–+]?) ?[$€£¥]? ?(?P<late_sign>[-−–+]?)"
    r"(?P<digits>[\d.,][\d.,'’ ]*?)(?P<power>[eE][-+]?\d{1,3})? ?(?P<unit>[$€£¥%]?)"
)
DECIMAL = re.compile(r"\d+\.?|\d*(?P<mark>[.,])\d+")
IN_THOUSANDS = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<gap>[.,'’ ])\d{3}(?:(?P=gap)\d{3})*)"
    r"(?:(?!(?P=gap))[.,](?P<fraction>\d+))?"
)
AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}(?P<mark>[.,])\d{3}")
"""1,500 is a fraction in one country, and thousands in the next."""
MARKED_NUMBER = re.compile(r"[^\d]*?(?P<number>[-−–]?[$€£¥]?[.,]?\d(?:[\d.,]*\d)?%?)[^\d]*")
COUNT = re.compile(r"[x×]? ?(?P<number>\d{1,4})(?:[.,]0+)? ?[x×*]?", re.IGNORECASE)


class SheetCell(NamedTuple):
    text: str
    row: int


@dataclass(frozen=True)
class ColumnValues:
    """A column as the rules read it, with a value for each card."""

    kind: type
    each: tuple[Any, ...]
    words: tuple[str, ...] = ()
    """The choices, if it holds words."""
    names: NamesType | None = None
    """The `Names` whose labels the words are, or the resources of the cost that it is part of."""
    resource: int | None = None


@dataclass(frozen=True)
class Column:
    """A column as it was typed, with a cell for each card."""

    where: str
    letters: str
    heading: str
    cells: Sequence[SheetCell]
    has_decimal_points: bool
    """Whether the kind of file suggests that 1.125 is a fraction."""
    ignores_marks: bool = False
    """Whether `$2*` and `3 wood` are read as their numbers."""
    call: str = "kit.cards"
    """The function to which a message says to add an argument."""

    @property
    def names(self) -> set[str]:
        """The names by which the rules may read it."""
        return {slug(self.heading), attribute(self.heading)} - {"", "copies"}

    @property
    def place(self) -> str:
        return f"{self.where}, column {self.letters} ({self.heading})"

    def values(self) -> ColumnValues:
        self.check_formulas()
        number = next((cell for cell in self.cells if _is_meant_as_number(cell.text)), None)
        if (
            number
            or self.ignores_marks
            or not any(collapse_spaces(cell.text) for cell in self.cells)
        ):
            return self._as_numbers(number)
        words = tuple(as_word(cell.text) for cell in self.cells)
        if _are_meant_as_ticks(words):
            return self._as_ticks(words)
        return ColumnValues(str, words, tuple(sorted(set(words))))

    def could_be_copies(self) -> bool:
        """Whether it mostly holds small whole numbers that are not just row numbers."""
        filled = [text for cell in self.cells if (text := to_ascii_signs(cell.text))]
        counts = [int(found["number"]) for text in filled if (found := COUNT.fullmatch(text))]
        if 2 * len(counts) <= len(filled) or set(counts) in ({0}, {1}) or sum(counts) > MAX_CARDS:
            return False
        return len(counts) < 5 or counts != list(range(counts[0], counts[0] + len(counts)))

    def copies(self) -> tuple[int, ...]:
        advice = f"Write a whole number from 0 to {MAX_CARDS:,}, or leave it blank for 1."
        return self.whole_numbers(1, MAX_WHOLE, "a number of copies", advice)

    def whole_numbers(self, blank: int, most: int, what: str, advice: str) -> tuple[int, ...]:
        self.check_formulas()
        numbers = self._numbers(blank, advice)
        for cell, number in zip(self.cells, numbers, strict=True):
            if not 0 <= number <= most or number % 1:
                raise self.fault(cell, f"is not {what}. {advice}")
        return tuple(map(int, numbers))

    def check_formulas(self) -> None:
        for cell in self.cells:
            if isinstance(cell.text, Formula):
                advice = "Open the file in a spreadsheet program and save it, or type the value."
                raise self.fault(cell, f"is a formula with no saved value. {advice}")
            if FAILED_FORMULA.fullmatch(cell.text.strip()):
                raise self.fault(cell, "comes from a formula that failed. Fix the formula.")

    def fault(self, cell: SheetCell, problem: str) -> InputError:
        text = collapse_spaces(cell.text)
        shown = text if len(text) <= 60 else f"{text[:57]}..."
        return InputError(
            f"{self.where}, row {cell.row}, column {self.letters} ({self.heading}): "
            f"{shown!r} {problem}"
        )

    def _as_numbers(self, example: SheetCell | None) -> ColumnValues:
        advice = "Write a plain number, or leave it blank for 0."
        if example and FORMATTED_NUMBER.fullmatch(to_ascii_signs(example.text)):
            advice += f" The column counts as numbers since row {example.row} holds one."
        numbers = self._numbers(0, advice)
        if any(number % 1 for number in numbers):
            return ColumnValues(float, tuple(numbers))
        return ColumnValues(int, tuple(map(int, numbers)))

    def _as_ticks(self, words: Sequence[str]) -> ColumnValues:
        for cell, word in zip(self.cells, words, strict=True):
            if word not in YES | NO:
                argument = f"replace={ {collapse_spaces(cell.text): 'no'}!r}"
                raise self.fault(
                    cell,
                    "is neither yes nor no, as the rest of the column is. Write one of those, "
                    f"or give its value in {self.call}, as in `{argument}`.",
                )
        return ColumnValues(bool, tuple(word in YES for word in words))

    def _numbers(self, blank: float, advice: str) -> list[float]:
        texts = [self.number_text(cell.text) for cell in self.cells]
        found = [FORMATTED_NUMBER.fullmatch(text) for text in texts]
        unambiguous = [
            each["digits"]
            for each in found
            if each and not AMBIGUOUS_NUMBER.fullmatch(each["digits"])
        ]
        decimal_marks = {read["mark"] for each in unambiguous if (read := DECIMAL.fullmatch(each))}
        numbers = []
        for cell, text, parts in zip(self.cells, texts, found, strict=True):
            if parts:
                self._refuse_ambiguous(cell, parts["digits"], decimal_marks)
            number = _number(parts) if parts else None if text else blank
            if number is None:
                raise self.fault(cell, f"is not a number. {advice} {self.way_to_a_number(cell)}")
            if abs(number) > MAX_WHOLE:
                raise self.fault(cell, f"is past the limit of {MAX_WHOLE:,}.")
            numbers.append(float(number))
        return numbers

    def number_text(self, typed: str) -> str:
        """A cell without the marks that this column ignores."""
        text = to_ascii_signs(typed)
        if not self.ignores_marks or FORMATTED_NUMBER.fullmatch(text):
            return text
        return found["number"] if (found := _marked_number(text)) else text

    def way_to_a_number(self, cell: SheetCell) -> str:
        if not self.ignores_marks and _marked_number(to_ascii_signs(cell.text)):
            argument = f"numbers={[self.heading]!r}"
            return (
                f"To read each cell's number and ignore the rest, add `{argument}` to {self.call}."
            )
        argument = f"replace={ {collapse_spaces(cell.text): 0}!r}"
        return f"Or give its value in {self.call}, as in `{argument}`."

    def _refuse_ambiguous(self, cell: SheetCell, digits: str, decimal_marks: set[str]) -> None:
        ambiguous = AMBIGUOUS_NUMBER.fullmatch(digits)
        if not ambiguous or ambiguous["mark"] in decimal_marks:
            return
        is_usual = self.has_decimal_points and ambiguous["mark"] == "." and "," not in decimal_marks
        if is_usual and not digits.endswith("0"):
            return
        large, small = digits.replace(ambiguous["mark"], ""), digits.replace(",", ".")
        small = small.rstrip("0").rstrip(".") if small.endswith("0") else f"{small}0"
        raise self.fault(cell, f"could mean {large} or {small}. Write the one that you mean.")


def _marked_number(text: str) -> re.Match[str] | None:
    """None unless there is just one number: `1-2` and `1½` have two."""
    has_other_digits = any(
        character.isnumeric() and not character.isdecimal() for character in text
    )
    return None if has_other_digits else MARKED_NUMBER.fullmatch(text)


def number_in(text: str) -> float | None:
    """What a cell holds, read without regard to the rest of its column."""
    parts = FORMATTED_NUMBER.fullmatch(to_ascii_signs(text))
    return _number(parts) if parts else None


def _number(parts: re.Match[str]) -> float | None:
    if DECIMAL.fullmatch(parts["digits"]):
        digits = parts["digits"].replace(",", ".")
    elif grouped := IN_THOUSANDS.fullmatch(parts["digits"]):
        digits = f"{grouped['whole'].replace(grouped['gap'], '')}.{grouped['fraction'] or 0}"
    else:
        return None
    sign = parts["sign"] + parts["late_sign"]
    if len(sign) > 1:
        return None
    size = float(digits + (parts["power"] or "")) / (100 if parts["unit"] == "%" else 1)
    # A spreadsheet shows 15 digits, and a formula's rounding error lies beyond them.
    return float(f"{size:.15g}") * (1 if sign in ("", "+") else -1)


def _is_meant_as_number(text: str) -> bool:
    """It has a digit and no word: `$3+` and `1-2` are faulty numbers, and `tier 1` is a word."""
    return any(map(str.isnumeric, text)) and (
        not any(map(str.isalpha, text)) or bool(FORMATTED_NUMBER.fullmatch(to_ascii_signs(text)))
    )


def _are_meant_as_ticks(words: Sequence[str]) -> bool:
    """Whether it is a yes/no column. One stray `TBD` must not turn it into a column of words."""
    filled = [word for word in words if word]
    if {"x", "y"} <= set(filled) and not {"yes", "no", "n"} & set(filled):
        return False  # they are letters
    ticks = sum(word in YES | NO for word in filled)
    return 2 * ticks > len(filled) or {"yes", "no"} <= set(filled)
