"""Hashes of a function together with everything that it reaches."""

import ast
import hashlib
import inspect
import sys
import textwrap
from dataclasses import fields
from functools import lru_cache, partial
from types import CodeType, FunctionType, MethodType
from typing import Any

import numpy as np

from gameworks.engine.references import PACKAGE, STANDARD_LIBRARY, is_rule, methods, references
from gameworks.kit.names import NamesType
from gameworks.kit.primitives import PLAIN_ENTRIES
from gameworks.kit.records import Field, Record


def fingerprint(*values: Any, portable: bool = False) -> str:
    """A hash that changes whenever the behaviour of `values` might.

    By default it reads the loaded bytecode, so it is true even if the file has been edited since.
    A `portable` one reads the source without its comments, and holds across versions of Python.
    """
    return Walk(portable).digest(values)


class Walk:
    def __init__(self, portable: bool) -> None:
        self.portable = portable
        self.seen: dict[int, tuple[Any, str]] = {}

    def digest(self, value: Any) -> str:
        if value is None or isinstance(value, int | float | complex | str | bytes | np.generic):
            return repr(value)
        if value is PLAIN_ENTRIES:  # the engine's own bookkeeping
            return ""
        if id(value) not in self.seen:
            self.seen[id(value)] = value, "itself"  # holding the value keeps its id unique
            self.seen[id(value)] = value, _hash(self._parts(value))
        return self.seen[id(value)][1]

    def _parts(self, value: Any) -> Any:
        if is_rule(value):
            reached = references(value), value.__defaults__, value.__kwdefaults__
            return self._body(value), self.digest(reached)
        if isinstance(value, type) and issubclass(value, Record):
            return self.digest((list(value._fields.values()), methods(value)))
        if isinstance(value, Field):
            return [self.digest(getattr(value, part.name)) for part in fields(value)]
        if isinstance(value, NamesType):
            return list(value)
        if isinstance(value, dict):
            return [self.digest(item) for item in value.items()]
        if isinstance(value, tuple | list):
            return [self.digest(item) for item in value]
        if isinstance(value, set | frozenset):
            return sorted(map(self.digest, value))
        if isinstance(value, np.ndarray):
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
            return value.co_code, value.co_exceptiontable, names, self.digest(value.co_consts)
        return self._object(value)

    def _object(self, value: Any) -> Any:
        if isinstance(value, partial):
            return self.digest((value.func, value.args, value.keywords))
        if isinstance(value, MethodType):
            return self.digest((value.__func__, value.__self__))
        if isinstance(value, type) and _is_users(value):
            owners = filter(_is_users, value.__mro__)
            members = [item for owner in owners for item in vars(owner).items()]
            return self.digest([item for item in members if item[0][0] != "_" or is_rule(item[1])])
        if _is_users(type(value)):
            return self.digest((type(value), getattr(value, "__dict__", None)))
        if is_rule(wrapped := getattr(value, "__wrapped__", None)):
            return self.digest(wrapped)
        return getattr(value, "__module__", ""), getattr(value, "__name__", type(value).__name__)

    def _body(self, function: FunctionType) -> Any:
        if self.portable:
            code = function.__code__
            return _bare_source(code, code.co_filename) or self.digest(code)
        return self.digest(function.__code__)


def _is_users(kind: type) -> bool:
    """Whether a class comes from a user's own file or notebook."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if file is None:
        return kind.__module__.partition(".")[0] not in sys.stdlib_module_names
    return not file.startswith((PACKAGE, STANDARD_LIBRARY)) and "site-packages" not in file


def _hash(parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@lru_cache(maxsize=4096)
def _bare_source(code: CodeType, _file: str) -> str | None:
    try:
        (function,) = ast.parse(textwrap.dedent(inspect.getsource(code))).body
    except (OSError, SyntaxError, TypeError, ValueError):
        return None
    if not isinstance(function, ast.FunctionDef):
        return None
    body = function.body[1:] if ast.get_docstring(function) else function.body
    arguments = ", ".join(argument.arg for argument in function.args.args)
    return "\n".join([arguments, *map(ast.unparse, body)])
