"""The functions that a game or a policy is made of, and what the names in them stand for."""

import ast
import builtins
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import (
    closure_of,
    is_own_function,
    methods,
    references,
    written_members,
)
from gameworks.compiler.syntax_trees import Definition
from gameworks.compiler.user_classes import field_names, is_value_class
from gameworks.kit.primitives import PLAIN_ENTRIES
from gameworks.kit.records import Record

UNRESOLVED: Any = object()


def reachable(roots: Iterable[Any]) -> Iterator[FunctionType]:
    """Each function among `roots`, and each that those may call."""
    seen = {id(PLAIN_ENTRIES)}  # it leads to every other game
    pending = list(roots)
    for value in pending:
        if id(value) in seen:
            continue
        seen.add(id(value))
        if is_own_function(value):
            yield value
            pending += references(value).values()
        elif isinstance(value, type) and issubclass(value, Record):
            pending += methods(value).values()
            pending += [field.record for field in value._fields.values()]
        elif is_value_class(value):
            pending += written_members(value).values()
        elif is_value_class(type(value)):
            pending += [type(value), *(getattr(value, n) for n in field_names(type(value)))]
        elif isinstance(value, Mapping | tuple | list):
            items = value.values() if isinstance(value, Mapping) else value
            pending += (item for item in items if callable(item) or is_value_class(type(item)))


def attributes_read(roots: Iterable[Any]) -> frozenset[str]:
    """The names of all fields that a game's or a policy's own functions may read."""

    def names_in(code: CodeType) -> Iterator[str]:
        yield from code.co_names
        for constant in code.co_consts:  # a field is also read as observation["name"]
            yield from names_in(constant) if isinstance(constant, CodeType) else [constant]

    functions = (each for each in reachable(roots) if owner_of(each) is not Owner.FRAMEWORK)
    return frozenset(n for each in functions for n in names_in(each.__code__) if isinstance(n, str))


def local_names(node: Definition) -> set[str]:
    parts = list(ast.walk(node))
    stored = {p.id for p in parts if isinstance(p, ast.Name) and not isinstance(p.ctx, ast.Load)}
    return stored | {part.arg for part in parts if isinstance(part, ast.arg)}


class Scope:
    """What the names outside a function stand for."""

    def __init__(self, function: FunctionType, node: Definition) -> None:
        self.locals = local_names(node)
        self.outside = vars(builtins) | function.__globals__ | closure_of(function)

    def resolve(self, node: ast.AST) -> Any:
        """The value of `Card.GUARD` or of `kit.tell`; UNRESOLVED if only known at run time."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name) and node.id not in self.locals:
            return self.outside.get(node.id, UNRESOLVED)
        if (
            isinstance(node, ast.Attribute)
            and (owner := self.resolve(node.value)) is not UNRESOLVED
        ):
            return getattr(owner, node.attr, UNRESOLVED)
        return UNRESOLVED
