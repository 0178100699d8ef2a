"""Hashes of a function together with everything that it reaches."""

import ast
import hashlib
import inspect
import textwrap
from dataclasses import fields
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from gameworks.engine.references import is_built_in, is_rule, methods, references
from gameworks.kit.names import NamesType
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
        self.seen: dict[Any, str] = {}

    def digest(self, value: Any) -> str:
        if not isinstance(value, FunctionType | type):
            return _hash(self._parts(value))
        if value not in self.seen:
            self.seen[value] = value.__name__  # stands in, should it reach itself
            self.seen[value] = _hash(self._parts(value))
        return self.seen[value]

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
        if value is None or isinstance(value, int | float | complex | str | bytes | np.generic):
            return value
        if isinstance(value, CodeType):
            names = value.co_names, value.co_varnames, value.co_freevars, value.co_argcount
            return value.co_code, value.co_exceptiontable, names, self.digest(value.co_consts)
        return getattr(value, "__module__", ""), getattr(value, "__name__", type(value).__name__)

    def _body(self, function: FunctionType) -> Any:
        if self.portable:
            code = function.__code__
            return _bare_source(code, code.co_filename) or self.digest(code)
        return self.digest(function.__code__), is_built_in(function)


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
