"""Lets a command take a dataclass of options in place of each of them. Typer has no such thing."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import is_dataclass
from functools import wraps
from typing import Any


def with_groups_expanded(command: Callable[..., None]) -> Callable[..., None]:
    """The command as Typer needs it: with a parameter for each field of its dataclasses."""

    @wraps(command)
    def expanded(**values: Any) -> None:
        _call_with(command, values)

    parameters = list(_flat_parameters(command))
    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {each.name: each.annotation for each in parameters}
    return expanded


def _flat_parameters(function: Any) -> Iterator[inspect.Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        if is_dataclass(parameter.annotation):
            yield from _flat_parameters(parameter.annotation)
        else:
            yield parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)


def _call_with(function: Any, values: dict[str, Any]) -> Any:
    """Calls a command or builds a group, from the flat values that Typer has parsed."""
    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        is_group = is_dataclass(parameter.annotation)
        arguments[name] = _call_with(parameter.annotation, values) if is_group else values[name]
    return function(**arguments)
