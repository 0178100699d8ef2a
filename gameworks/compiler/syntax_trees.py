"""A function's source in a form that ignores comments, layout and the version of Python."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

from gameworks.files.errors import CompileError

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

SYNTAX = "generated_from"  # where a generated function keeps its syntax
WITHOUT_EFFECT = {"annotation", "returns", "type_comment", "type_params", "kind", "ctx"}
RECEIVED: dict[CodeType, Definition] = {}
"""The syntax that came with pickled functions, whose files may be out of reach."""


@lru_cache(maxsize=4096)
def definition(code: CodeType, file: str) -> Definition | None:
    """Its syntax tree; None if the source is lost or has changed. Copy it before editing."""
    try:
        tree, compiled = _parsed("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return None
    if Path(file).is_file() and code not in compiled:
        return None
    found = [
        node for node in ast.walk(tree) if isinstance(node, Definition) and _defines(node, code)
    ]
    return found[-1] if found else None  # of nested lambdas, the innermost that holds the code


def definition_of(function: FunctionType) -> Definition | None:
    code = function.__code__
    known = getattr(function, SYNTAX, None) or RECEIVED.get(code)
    return known or definition(code, code.co_filename)


@lru_cache(maxsize=4096)
def syntax_of(code: CodeType, file: str) -> tuple[Any, frozenset[str]] | None:
    """Its tree, and the names in it."""
    node, names = definition(code, file), set[str]()
    if node is None:
        return None
    arguments = [argument.arg for argument in ast.walk(node.args) if isinstance(argument, ast.arg)]
    return (arguments, _normalised(node.body, names)), frozenset(names)


@lru_cache(maxsize=64)
def _parsed(source: str) -> tuple[ast.AST, list[CodeType]]:
    with warnings.catch_warnings(action="ignore"):  # they were given when it was loaded
        tree = ast.parse(source)
        return tree, list(_nested(compile(tree, "", "exec", dont_inherit=True)))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _defines(node: Definition, code: CodeType) -> bool:
    if not isinstance(node, ast.Lambda):
        first = min(part.lineno for part in (node, *node.decorator_list))
        return (node.name, first) == (code.co_name, code.co_firstlineno)
    if (code.co_name, code.co_firstlineno) != ("<lambda>", node.lineno):
        return False
    body: Any = node.body
    starts = [(line, column) for line, _, column, end in code.co_positions() if column or end]
    span = (body.lineno, body.col_offset), (body.end_lineno, body.end_col_offset)
    return any(span[0] <= start < span[1] for start in starts) and all(
        start >= (node.lineno, node.col_offset) for start in starts
    )


def compile_error(function: FunctionType, reason: str, line: int | None = None) -> CompileError:
    code = function.__code__
    line = line or code.co_firstlineno
    source = linecache.getline(code.co_filename, line).strip()
    return CompileError(
        f"{function.__name__} cannot be compiled: {reason}\n"
        f'  File "{code.co_filename}", line {line}\n    {source}'
    )


def _normalised(node: Any, names: set[str]) -> Any:
    if isinstance(node, list):
        return [_normalised(item, names) for item in node if not _is_docstring(item)]
    if not isinstance(node, ast.AST):
        return ascii(node)
    if isinstance(node, ast.Name):
        names.add(node.id)
    parts = dict(ast.iter_fields(node))
    if isinstance(node, ast.JoinedStr):  # some versions leave empty pieces in an f-string
        parts["values"] = [part for part in node.values if getattr(part, "value", None) != ""]
    keys = sorted(key for key in parts.keys() - WITHOUT_EFFECT if parts[key] not in (None, []))
    return type(node).__name__, [(key, _normalised(parts[key], names)) for key in keys]


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
