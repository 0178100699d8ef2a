"""Writing a new cost as the designer wrote the cell and the rest of its column."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from gameworks.kit.bags.costs import (
    BEFORE_NUMBER,
    NUMBER_FIRST,
    NUMBER_LAST,
    SEPARATOR,
    read_cost,
    resource_named,
)
from gameworks.kit.names import NamesType
from gameworks.kit.sheets.spelling import in_case_of, most_common

GAP = re.compile(rf"((?:\s*(?:{SEPARATOR.pattern}))+\s*)", re.IGNORECASE)
FORMS = [re.compile(rf"{form.pattern}\.?", re.IGNORECASE) for form in (NUMBER_FIRST, NUMBER_LAST)]


class Item(NamedTuple):
    """One part of a cost, such as `2 wood`, and the text that joins it to the part before."""

    gap: str
    parts: re.Match[str]
    resource: int

    @property
    def amount(self) -> int:
        return int(self.parts["number"] or 1)


def cost_text(cost: tuple[int, ...], old: str, kinds: NamesType, texts: Sequence[str]) -> str:
    """`texts` has the cells of the column, as they are read."""
    if len(kinds) == 1 and (old.strip() or max(texts, key=len)).strip().isdecimal():
        return str(cost[0])
    if not any(cost):
        free = [text for text in texts if not any(read_cost(kinds, text))]
        return most_common(free or ["-"])
    text = _edited(cost, old, kinds, texts)
    with suppress(ValueError):
        if read_cost(kinds, text) == cost:
            return text
    return ", ".join(f"{n} {label}" for n, label in zip(cost, kinds, strict=True) if n)


def _edited(cost: tuple[int, ...], old: str, kinds: NamesType, texts: Sequence[str]) -> str:
    own, before = list(_items(old, kinds)), read_cost(kinds, old)
    examples = own + [item for text in texts for item in _items(text, kinds)]
    usual_gap = next((item.gap for item in examples if item.gap), ", ")
    due = {resource: amount for resource, amount in enumerate(cost) if amount}
    pieces = []
    for item in own:
        amount = due.pop(item.resource, 0)
        if cost[item.resource] == before[item.resource]:
            pieces += [item.gap, item.parts[0]]
        elif amount:
            pieces += [item.gap, _item_text(item.resource, amount, kinds, [item, *examples])]
    for resource, amount in due.items():
        pieces += [usual_gap, _item_text(resource, amount, kinds, examples)]
    return "".join(pieces[1:])


def _items(text: str, kinds: NamesType) -> Iterator[Item]:
    pieces = ["", *GAP.split(text.strip())]
    for gap, part in zip(pieces[::2], pieces[1::2], strict=True):
        for item in BEFORE_NUMBER.split(part) if part[:1].isdigit() else [part]:
            for parts in filter(None, (form.fullmatch(item) for form in FORMS)):
                if (resource := resource_named(kinds, parts["name"])) is not None:
                    yield Item(gap, parts, resource)
                    break
            gap = " "


def _item_text(resource: int, amount: int, kinds: NamesType, examples: Sequence[Item]) -> str:
    """In the form of the first example that can show the amount."""
    name = kinds[resource].replace("_", " ")
    if same := [item for item in examples if item.resource == resource]:
        # Of `1 coin` and `3 coins`, the one that suits the amount.
        name = min(same, key=lambda item: (item.amount == 1) != (amount == 1)).parts["name"]
    elif examples:
        name = in_case_of(examples[0].parts["name"], name)
    form = next((item.parts for item in examples if item.parts["number"] or amount == 1), None)
    if form is None:
        return f"{amount} {name}"
    text, new = form[0], {"name": name, "number": str(amount)}
    for group in sorted(filter(form.group, new), key=form.start, reverse=True):
        text = text[: form.start(group)] + new[group] + text[form.end(group) :]
    return text
