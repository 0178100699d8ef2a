"""`kit.resources` and `kit.cost`, and the reading of a text such as "2 wood, 1 stone"."""

import re
from typing import Any

from gameworks.files.errors import InputError, unknown
from gameworks.kit.names import Names, NamesType, make_names
from gameworks.kit.typed_text import as_word

MAX_RESOURCES = 256
MAX_AMOUNT = 2**15 - 1

FREE = ("", "-", "–", "—", "0", "free", "none", "nothing")
SEPARATOR = re.compile(r"[,;+&\n]|\band\b")
NAME = r"(?P<name>[^\W\d][\w '’-]*?)"
NUMBER_FIRST = re.compile(rf"(?:(?P<number>\d{{1,9}}) ?(?:x |× ?|\* ?)?)?{NAME}")
NUMBER_LAST = re.compile(rf"{NAME} ?(?: x|[×*:= ]) ?(?P<number>\d{{1,9}})")
BEFORE_NUMBER = re.compile(r"(?<=\D) (?=\d)")


def resources(*names: str, name: str = "Resource") -> Any:
    """A class of `Names`: `Resource = resources("wood", "stone")` gives `Resource.WOOD`."""
    labels = [label_of(each) if isinstance(each, str) else "" for each in names]
    if not labels or not all(re.fullmatch(r"[^\W\d_]\w*", label) for label in labels):
        raise InputError(
            f'kit.resources takes names that start with a letter, as in kit.resources("wood", '
            f'"stone"), not {names!r}.'
        )
    for label in labels:
        if labels.count(label) > 1:
            raise InputError(f"kit.resources is given {label!r} twice. Take one out.")
    return make_names(name, Names, labels, [None] * len(labels), {})


def cost(kinds: Any, text: str) -> tuple[int, ...]:
    """An amount of each resource: `ROAD = cost(Resource, "1 wood, 1 brick")`."""
    if not isinstance(text, str):
        raise InputError(f'kit.cost takes a text, such as "2 wood, 1 stone", not {text!r}.')
    try:
        return read_cost(checked_resources(kinds, "kit.cost"), text)
    except ValueError as error:
        raise InputError(f"kit.cost: {text!r} cannot be read. {error}") from None


def checked_resources(kinds: Any, user: str) -> NamesType:
    if not isinstance(kinds, NamesType) or not len(kinds):
        raise InputError(f"{user} takes what kit.resources(...) gives, not {kinds!r}.")
    if len(kinds) > MAX_RESOURCES:
        raise InputError(f"{user} is given {len(kinds):,} resources; the limit is {MAX_RESOURCES}.")
    return kinds


def label_of(text: str) -> str:
    return "_".join(as_word(text).replace("-", " ").split())


def resource_named(kinds: NamesType, text: str) -> int | None:
    """It may be in the singular or the plural."""
    label, labels = label_of(text), list(kinds)
    forms = label, label.removesuffix("s"), label.removesuffix("es"), f"{label}s"
    return next((labels.index(form) for form in forms if form in labels), None)


def read_cost(kinds: NamesType, text: str) -> tuple[int, ...]:
    """Raises a ValueError that says what is wrong with the text."""
    amounts = [0] * len(kinds)
    if as_word(text) not in FREE:
        for part in filter(None, map(as_word, SEPARATOR.split(text.lower()))):
            for item in BEFORE_NUMBER.split(part) if part[0].isdigit() else [part]:
                resource, number = _read_item(kinds, item)
                amounts[resource] += number
    if max(amounts) > MAX_AMOUNT:
        raise ValueError(f"The limit for an amount is {MAX_AMOUNT:,}.")
    return tuple(amounts)


def _read_item(kinds: NamesType, item: str) -> tuple[int, int]:
    if item.isdecimal() and len(kinds) == 1:
        return 0, int(item)
    readings = filter(None, (pattern.fullmatch(item) for pattern in (NUMBER_FIRST, NUMBER_LAST)))
    name = ""
    for reading in readings:
        name = reading["name"]
        if (resource := resource_named(kinds, name)) is not None:
            return resource, int(reading["number"] or 1)
    if name and not re.search(r"\d|\bor\b", name):
        raise ValueError(str(unknown("resource", name, kinds)))
    example = ", ".join(f"{2 - index} {label}" for index, label in enumerate(list(kinds)[:2]))
    raise ValueError(f"Write whole numbers, each with its resource, as in '{example}'.")
