"""A user's `NamedTuple` or dataclass. Compiled code holds either as a tuple with named fields."""

import collections
import dataclasses
from functools import cache
from types import FunctionType
from typing import Any

from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import written_members


def is_value_class(kind: Any) -> bool:
    if not isinstance(kind, type):
        return False
    if issubclass(kind, tuple):
        return hasattr(kind, "_fields")
    if not dataclasses.is_dataclass(kind) or owner_of(kind) is Owner.FRAMEWORK:
        return False
    return not {"__init__", "__post_init__", "__eq__", "__lt__"} & written_members(kind).keys()


def field_names(kind: Any) -> tuple[str, ...]:
    if issubclass(kind, tuple):
        return tuple(kind._fields)
    return tuple(field.name for field in dataclasses.fields(kind))


@cache
def as_named_tuple(kind: Any) -> Any:
    """The class itself, or one of named tuples that has a dataclass's fields and methods."""
    if issubclass(kind, tuple):
        return kind
    twin = collections.namedtuple(kind.__name__, field_names(kind))  # type: ignore[misc]
    for name in written_members(kind):
        if isinstance(member := getattr(kind, name, None), FunctionType | property):
            setattr(twin, name, member)
    return twin
