"""Numbered names: a game's actions, kinds of decision, events and components."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, Any

from gameworks.files.errors import InputError, unknown

MAX_NAMES = 1_000_000


@dataclass(frozen=True)
class Slot:
    count: int | None
    first: int
    text: str


def checked_count(what: str, count: Any, limit: int = MAX_NAMES) -> int:
    if not hasattr(count, "__index__") or count < 0:
        raise InputError(f"{what}() needs a whole number that is 0 or more, not {count!r}.")
    if count > limit:
        raise InputError(f"{what}() is given {count:,} entries; the limit is {limit:,}.")
    return operator.index(count)


def named(count: int | None = None, *, first: int = 0, text: str = "") -> int:
    """The next free number, or the first of `count` in a row.

    `SQUARE = named(3)` stands for `square_0` to `square_2`; with `first=1` they are shown as
    `square_1` to `square_3`. `text` is how a replay tells an event, or an action.
    """
    count = None if count is None else checked_count("named", count)
    return Slot(count, first, text)  # type: ignore[return-value]


@cache
def fields_of(text: str) -> list[str]:
    """The fields of an event's text that `tell` fills, in order."""
    names = (name for _, name, _, _ in Formatter().parse(text) if name and name != "seat")
    return list(dict.fromkeys(names))


class NamesType(type):
    _labels: tuple[str, ...] = ()
    _texts: tuple[str, ...] = ()

    def __len__(cls) -> int:
        return len(cls._labels)

    def __bool__(cls) -> bool:
        return True

    def __iter__(cls) -> Iterator[str]:
        return iter(cls._labels)

    def __getitem__(cls, key: Any) -> Any:
        """The number of a name, or the name of a number."""
        if not isinstance(key, str):
            return cls._labels[key]
        if key.lower() not in cls._labels:
            raise unknown(cls.__name__.lower(), key, cls._labels)
        return cls._labels.index(key.lower())

    if not TYPE_CHECKING:

        def __getattr__(cls, name: str) -> int:
            if name.startswith("_"):
                raise AttributeError(name)
            if name.lower() in cls._labels:
                return cls[name]
            choices = [key for key in vars(cls) if not key.startswith("_")]
            raise AttributeError(str(unknown(cls.__name__.lower(), name, choices)))

    def __repr__(cls) -> str:
        return f"{cls.__name__}({', '.join(cls._labels)})"


class Names(metaclass=NamesType):
    """A list of names, numbered from 0. `Action.ROLL` is a plain int.

    `Action["roll"]` is the same number, `Action[0]` is its name, and `list(Action)` names all.
    """

    def __init_subclass__(cls) -> None:
        labels, texts = list(cls._labels), list(cls._texts)
        for name, slot in list(vars(cls).items()):
            if not isinstance(slot, Slot):
                continue
            setattr(cls, name, len(labels))
            if slot.count is None:
                labels.append(name.lower())
                texts.append(slot.text)
                continue
            for number in range(slot.first, slot.first + slot.count):
                labels.append(f"{name.lower()}_{number}")
                texts.append(slot.text.replace("{n}", str(number)))
        cls._labels, cls._texts = tuple(labels), tuple(texts)
