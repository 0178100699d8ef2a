"""A word from a sheet's column, or a `Literal` setting, as rules and bots compare it."""

from functools import lru_cache
from typing import Any, NoReturn

from gameworks.files.errors import InputError, unknown
from gameworks.kit.names import NONE
from gameworks.kit.typed_text import as_word

MAX_SHOWN = 6


@lru_cache(maxsize=4096)
def place_among(choices: tuple[str, ...], typed: str) -> int:
    """The index of the choice meant, in any letter case. `NONE` for "" if no cell is blank."""
    if typed in choices:
        return choices.index(typed)
    words = [as_word(choice) for choice in choices]
    if as_word(typed) in words:
        return words.index(as_word(typed))
    if typed:
        raise unknown("value", typed, filter(None, choices))
    return NONE


def not_true_or_false(choices: tuple[str, ...]) -> str:
    example = max(choices)
    return (
        f"a word is neither true nor false, and this is one of {_listed(choices)}. "
        f'Compare it with a word, as in `== "{example}"`, or test for a blank cell with `== ""`.'
    )


def not_a_number(choices: tuple[str, ...]) -> str:
    return (
        f"a word is used as a number, and it is one of {_listed(choices)}. Compare it with a word "
        f'in quotes, as in `== "{max(choices)}"`. If it is from a sheet whose cells each hold a '
        "number, give the column's heading to kit.cards in `numbers=[...]`."
    )


def _listed(choices: tuple[str, ...]) -> str:
    shown = ", ".join(map(repr, choices[:MAX_SHOWN]))
    return shown if len(choices) <= MAX_SHOWN else f"{shown}, ..."


class Word(str):
    """A word in plain Python. Compiled code holds it as a `ChoiceType`."""

    choices: tuple[str, ...]

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Word):
            return str.__eq__(self, other)
        if isinstance(other, str):
            index = place_among(self.choices, other)
            return index != NONE and str.__eq__(self, self.choices[index])
        if isinstance(other, int | float):
            self._refuse_number()
        return NotImplemented

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__

    def __contains__(self, part: Any) -> bool:
        return as_word(part) in as_word(self)

    def __bool__(self) -> bool:
        raise InputError(not_true_or_false(self.choices))

    def __reduce__(self) -> Any:
        return str, (str(self),)

    def _refuse_number(self, *_: Any) -> NoReturn:
        raise InputError(not_a_number(self.choices))

    __mul__ = __rmul__ = __sub__ = __rsub__ = _refuse_number


@lru_cache(maxsize=256)
def words_of(choices: tuple[str, ...]) -> tuple[Word, ...]:
    words = tuple(map(Word, choices))
    for word in words:
        word.choices = choices
    return words
