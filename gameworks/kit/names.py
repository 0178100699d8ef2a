"""Numbered names: a game's actions, kinds of decision, events and components."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, Any, TypeAlias, cast, get_args

from gameworks.files.errors import InputError, unknown

MAX_NAMES = 1_000_000
MAX_SETS = 2048
NONE = -1
"""No card, no seat, or a pass."""

SEAT = "seat"
Meaning: TypeAlias = "NamesType | str | None"
"""What a number stands for: one of some names, a `SEAT`, or only itself."""


@dataclass(frozen=True)
class Picks:
    """What a kind of decision picks: one of some names, a `SEAT`, a `bool`, or one of a range."""

    kind: Any
    optional: bool
    if_any: bool
    several: bool = False
    out_of: int = 0  # if each set of several is one action: the most things on offer

    @property
    def has_moves(self) -> bool:
        """Whether it picks a kind of move, together with what that kind picks."""
        return isinstance(self.kind, NamesType) and any(self.kind._picks)


@dataclass(frozen=True)
class NameSpec:
    count: int | None
    first: int
    text: str
    of: Meaning = None
    picks: Picks | None = None


def checked_count(what: str, count: Any, limit: int = MAX_NAMES) -> int:
    if not hasattr(count, "__index__") or count < 0:
        raise InputError(f"{what}() needs a whole number that is 0 or more, not {count!r}.")
    if count > limit:
        raise InputError(f"{what}() is given {count:,} entries; the limit is {limit:,}.")
    return operator.index(count)


def meaning_of(kind: Any) -> Meaning:
    if isinstance(kind, NamesType):
        return kind
    if SEAT in get_args(kind):
        return SEAT
    raise InputError(f"Give kit.Seat, or a class of Names such as Card, not {kind!r}.")


def named(count: int | None = None, *, first: int = 0, text: str = "", of: Any = None) -> int:
    """The next free number, or the first of `count` in a row.

    `SQUARE = named(3)` stands for `square_0` to `square_2`; with `first=1` they are shown as
    `square_1` to `square_3`. `text` is how a replay tells an event, or an action. `of` says what
    a row of actions names: `Seat`, or a class of `Names`.
    """
    count = None if count is None else checked_count("named", count)
    return NameSpec(count, first, text, of and meaning_of(of))  # type: ignore[return-value]


def picks(kind: Any, text: str = "", *, optional: bool = False, if_any: bool = False) -> int:
    """A kind of decision that picks one of some `Names`, a `Seat`, a `bool` or one of a range.

    `text` is its line in a replay, with `{seat}` and `{pick}`. An `optional` one may be passed,
    and one marked `if_any` is passed when there is nothing to pick. `choose` then gives `NONE`.
    """
    if isinstance(kind, range):
        if kind.step != 1 or kind.start < 0 or not checked_count("picks", len(kind)):
            raise InputError(f"picks() needs a range that counts up from 0 or more, not {kind}.")
    elif kind is not bool:
        kind = meaning_of(kind)
    if set(fields_of(text)) - {"pick"}:
        raise InputError(f"A decision's text takes only {{seat}} and {{pick}}, unlike {text!r}.")
    for move in filter(None, kind._picks) if isinstance(kind, NamesType) else ():
        if move.several or move.optional or move.if_any or move.has_moves:
            raise InputError(
                f"Each kind of move in {kind.__name__} is a named() or a plain picks(kind, text). "
                "For anything more, ask a second question after the move is chosen."
            )
    return NameSpec(None, 0, text, picks=Picks(kind, optional, if_any))  # type: ignore[return-value]


def picks_some(kind: Any, text: str = "", *, out_of: int = 0) -> int:
    """A kind of decision for `choose_some`, which picks several of some `Names`, seats or numbers.

    Bots pick them one at a time. If at most `out_of` things are ever on offer, as with dice, give
    that number: each set of them is then one action.
    """
    spec: Any = picks(kind, text)
    if kind is bool or spec.picks.has_moves:
        raise InputError("picks_some() takes a class of plain Names, kit.Seat or a range.")
    if checked_count("picks_some", out_of, MAX_SETS) and (
        spec.picks.kind == SEAT or math.comb(len(kind) + out_of, out_of) > MAX_SETS
    ):
        raise InputError(
            f"With out_of, picks_some() takes names or numbers that make at most {MAX_SETS:,} "
            "sets. Leave out_of out, and bots will pick one thing at a time."
        )
    return replace(spec, picks=replace(spec.picks, several=True, out_of=out_of))  # type: ignore[no-any-return]


@cache
def fields_of(text: str) -> list[str]:
    """The fields of an event's text that `tell` fills, in order."""
    names = (name for _, name, _, _ in Formatter().parse(text) if name and name != "seat")
    return list(dict.fromkeys(names))


class NamesType(type):
    _labels: tuple[str, ...] = ()
    _texts: tuple[str, ...] = ()
    _meanings: tuple[tuple[Meaning, int] | None, ...] = ()
    _picks: tuple[Picks | None, ...] = ()

    def __len__(cls) -> int:
        return len(cls._labels)

    def __bool__(cls) -> bool:
        return True

    def __iter__(cls) -> Iterator[str]:
        return iter(cls._labels)

    def __getitem__(cls, key: Any) -> Any:
        """The number of a name, or the name of a number."""
        if not isinstance(key, str):
            if key == NONE:
                raise InputError(f"NONE is no {cls.__name__}, and has no name. Test for it first.")
            return cls._labels[key]
        if key.lower() not in cls._labels:
            raise unknown(cls.__name__.lower(), key, cls._labels)
        return cls._labels.index(key.lower())

    def all_but(cls, *numbers: int) -> tuple[int, ...]:
        """The numbers of all other names."""
        return tuple(number for number in range(len(cls)) if number not in numbers)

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
        for name, spec in list(vars(cls).items()):
            if not isinstance(spec, NameSpec):
                continue
            setattr(cls, name, len(cls._labels))
            labels, texts = [name.lower()], [spec.text]
            if spec.count is not None:
                numbers = range(spec.first, spec.first + spec.count)
                labels = [f"{name.lower()}_{number}" for number in numbers]
                texts = [spec.text.replace("{n}", str(number)) for number in numbers]
            cls._labels += tuple(labels)
            cls._texts += tuple(texts)
            cls._meanings += tuple((spec.of, n) if spec.of else None for n in range(len(labels)))
            cls._picks += (spec.picks,) * len(labels)


def make_names(
    name: str, base: type[Names], labels: Sequence[str], meanings: Any, members: Mapping[str, Any]
) -> type[Names]:
    """A subclass of `base` with these labels, which start with those of `base`."""
    added = len(labels) - len(base)
    body: dict[str, Any] = {label.upper(): labels.index(label) for label in labels[len(base) :]}
    body |= {key: number for key, number in members.items() if not hasattr(base, key)}
    tables = {
        "_labels": tuple(labels),
        "_texts": base._texts + ("",) * added,
        "_meanings": tuple(meanings),
        "_picks": (None,) * len(labels),
    }
    return cast(type[Names], NamesType(name, (base,), body | tables))
