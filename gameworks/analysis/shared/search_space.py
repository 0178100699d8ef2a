"""The values that a sweep or a search tries for each setting."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from numbers import Real
from typing import Any

from gameworks.analysis.shared.variants import Variants, number_or_text
from gameworks.files.errors import InputError
from gameworks.files.typed_numbers import POINT_OR_THOUSANDS, refuse_thousands
from gameworks.runs.provenance import as_typed

NUMBER = r"[-+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
SPAN = re.compile(rf"\s*({NUMBER})\s*\.\.\s*({NUMBER})\s*")
MOST_VALUES = 10_000


def grid_axes(variants: Variants, vary: Any) -> dict[str, Sequence[Any]]:
    """Each setting's values: a list, or text such as `2,3,4`, `2..5` or `[1,0],[0,1]`."""
    return {key: _values(key, given) for key, given in _by_key(variants, vary).items()}


def search_axes(variants: Variants, vary: Any) -> dict[str, Sequence[Any]]:
    """As for a grid, but a span may run over fractions, and may also be written `(low, high)`."""
    axes = {}
    for key, given in _by_key(variants, vary).items():
        if isinstance(given, tuple) and len(given) == 2 and all(isinstance(e, Real) for e in given):
            given = "..".join(f"{Decimal(str(end)):f}" for end in given)
        if isinstance(given, str) and (span := SPAN.fullmatch(given)):
            axes[key] = _span(variants, key, Decimal(span[1]), Decimal(span[2]))
            continue
        values = _values(key, given)
        for value in (values[0], values[-1]) if isinstance(values, range) else values:
            variants.check(key, value)
        if not isinstance(values, range) and is_ordered(values):
            values = sorted(values, key=number_or_text)
        axes[key] = values
    return axes


def is_ordered(values: Sequence[Any]) -> bool:
    return isinstance(values, range) or not any(isinstance(number_or_text(v), str) for v in values)


def _by_key(variants: Variants, vary: Any) -> dict[str, Any]:
    if not isinstance(vary, Mapping) or not vary:
        raise InputError(
            'Name the settings to vary and their values, as in {"players": [2, 3, 4]}, '
            "or --vary players=2,3,4 on the command line."
        )
    return variants.by_key(vary)


def _values(key: str, given: Any) -> Sequence[Any]:
    if isinstance(given, str):
        given = _read(key, given)
    if isinstance(given, range) and given:
        return given
    values = list(given) if isinstance(given, Iterable) else [given]
    if not values:
        raise InputError(f"{key} has no values to try. Give them as 2,3,4, or from low to high.")
    if len(values) > MOST_VALUES:
        raise InputError(f"{key} has {len(values):,} values: the limit is {MOST_VALUES:,}.")
    seen = set()
    for value in values:
        if number_or_text(value) in seen:
            raise InputError(f"{key} has the value {as_typed(value)} twice. Keep one.")
        seen.add(number_or_text(value))
    return values


def _read(key: str, text: str) -> Sequence[Any]:
    if span := SPAN.fullmatch(text):
        if "." in span[1] + span[2]:
            raise InputError(f"{key}={text}: a grid's span takes whole numbers. List the values.")
        return range(int(span[1]), int(span[2]) + 1)
    try:
        refuse_thousands(text)
    except InputError as error:
        raise InputError(f"{key}={text}: {error}") from None
    items = [item.strip() for item in re.findall(r"(?:\[[^\[\]]*\]|[^,])+", text)]
    for item in items:
        if ("[" in item or "]" in item) and not re.fullmatch(r"\[[^\[\]]*\]", item):
            raise InputError(f"{key}={text}: write each list in one pair of brackets: [1,0],[0,1].")
    return [item.strip("[]") for item in items if item]


def _span(variants: Variants, key: str, low: Decimal, high: Decimal) -> Sequence[Any]:
    for end in (low, high):
        if POINT_OR_THOUSANDS.fullmatch(str(end)):
            variants.check(key, str(end))  # refused where it must be a whole number
        variants.check(key, int(end) if end == int(end) else float(end))
    if low >= high:
        raise InputError(f"{key}={low}..{high}: give a span from low to high.")
    # A few hundred round numbers, which are easy to type again.
    step = Decimal(10) ** (math.floor(math.log10(high - low)) - 2)
    try:
        variants.check(key, float(low + min(step, Decimal("0.5"))))
    except InputError:  # the setting takes no fractions
        return range(int(low), int(high) + 1)
    return [*(float(low + n * step) for n in range(math.ceil((high - low) / step))), float(high)]
