"""Writing a new number, tick or word as the designer wrote the cell and the rest of its column."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from gameworks.kit.sheets.columns import (
    AMBIGUOUS_NUMBER,
    DECIMAL,
    IN_THOUSANDS,
    Column,
    ColumnValues,
    number_in,
)
from gameworks.kit.sheets.typed_columns import label_spellings
from gameworks.kit.typed_text import as_word

NUMBER = re.compile(
    r"(?P<before>\D*?)(?P<sign>[-−–+]?)(?P<currency>[$€£¥]\s?|)(?P<late_sign>[-−–+]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?)(?:[eE][-+]?\d+)?(?P<after>\D*)"
)
TICKS = (
    ("yes", "no"), ("y", "n"), ("true", "false"), ("wahr", "falsch"), ("vrai", "faux"),
    ("verdadero", "falso"),
)  # fmt: skip


def number_text(value: float, old: str, column: Column, separator: str) -> str:
    """`old` with another number in it: `$2*` gives `$3*`."""
    numbers = [found for cell in column.cells if (found := NUMBER.fullmatch(cell.text))]
    model = NUMBER.fullmatch(old) or _shared_form(numbers)
    decimals = (DECIMAL.fullmatch(each["digits"]) for each in filter(None, (model, *numbers)))
    marks = (each["mark"] for each in decimals if each and each["mark"])
    mark = next(marks, "," if separator == ";" else ".")
    exact = Decimal(f"{value:.15g}")
    if model:
        for number in (exact, exact * 100):  # the second is for a percentage
            text = _in_form(number, model, mark)
            if number_in(column.number_text(text)) == float(exact):
                return text
    return ("-" if exact < 0 else "") + _digits(exact, "", mark)


def choice_text(value: str | bool, old: str, values: ColumnValues, texts: Sequence[str]) -> str:
    """A tick, a word or a name. `texts` has the column's cells."""
    alike = [text for text, each in zip(texts, values.each, strict=True) if each == value]
    if alike:
        return most_common(alike)
    if isinstance(value, bool):
        yes, no = next((pair for pair in TICKS if as_word(old) in pair), ("x", ""))
        return in_case_of(old, yes if value else no)
    if not value or values.names is None:
        return value
    example = old if old.strip() else max(texts, key=len)
    if number_in(example) is not None:
        spellings = label_spellings(values.names)
        return [text for text, label in spellings.items() if label == value][-1]
    titles: Sequence[str] = getattr(values.names, "_titles", ())
    return titles[values.names[value]] if titles else in_case_of(example, value.replace("_", " "))


def most_common(texts: Iterable[str]) -> str:
    return Counter(texts).most_common(1)[0][0]


def in_case_of(example: str, word: str) -> str:
    if example.isupper():
        return word.upper()
    return word.capitalize() if example.strip()[:1].isupper() else word


def _shared_form(numbers: Sequence[re.Match[str]]) -> re.Match[str] | None:
    """The form for a blank cell. A mark that only one card has, such as `*`, means something."""
    forms = {each.group("before", "currency", "after") for each in numbers}
    is_shared = len(forms) == 1 and (len(numbers) > 1 or number_in(numbers[0][0]) is not None)
    return numbers[0] if is_shared else None


def _in_form(number: Decimal, model: re.Match[str], mark: str) -> str:
    old_sign = model["sign"] + model["late_sign"]
    plus, minus = ("+", "-") if old_sign == "+" else ("", old_sign or "-")
    sign = minus if number < 0 else plus
    start = model["currency"] + sign if model["late_sign"] else sign + model["currency"]
    return model["before"] + start + _digits(number, model["digits"], mark) + model["after"]


def _digits(number: Decimal, old: str, mark: str) -> str:
    """With at least the old number's decimal places, and its gaps between thousands."""
    whole, _, fraction = f"{abs(number).normalize():,f}".partition(".")
    if (decimal := DECIMAL.fullmatch(old)) and decimal["mark"]:
        fraction = fraction.ljust(len(old.partition(decimal["mark"])[2]), "0")
    grouped = IN_THOUSANDS.fullmatch(re.sub(r"\s", " ", old))
    gap = old[grouped.start("gap")].strip(".,") if grouped else ""  # 1,500 would be ambiguous
    digits = whole.replace(",", gap) + (mark + fraction if fraction else "")
    return f"{digits}0" if AMBIGUOUS_NUMBER.fullmatch(digits) else digits
