"""Tells `NONE` as an index, which is a mistake, from -1 for the last item.

Both are -1, so the source decides. An index counts from the end if it is written as a negative
number, or comes from a subtraction: `hand[-1]`, `score[seat - 1]`, or `score[left]` after
`left = seat - 1`. Any other index that turns out to be -1 is `NONE`.
"""

import ast
import inspect
import itertools
import linecache
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

from gameworks.kit.names import NONE
from gameworks.kit.pitfalls import NONE_AS_INDEX, PitfallError

KIT = str(Path(__file__).parent)
PACKAGE = str(Path(__file__).parents[1])
KEEP_THE_SIGN = ("min", "max", "int", "range", "reversed", "list", "tuple")

Span = tuple[int | None, ...]
"""The first and last line of a subscript, then its first and last column."""
Variable = tuple[str, str]
"""A function and one of its locals or `return`; or no function, and a field."""


@dataclass(frozen=True)
class Indices:
    """What the source of one file says about its indices."""

    may_be_none: dict[Span, tuple[bool, ...]]
    """For each subscript, an answer for each of its indices."""
    shared: tuple[Variable, ...]
    """The arguments, results and fields that count from the end. They affect other functions."""


def span_of(node: ast.expr) -> Span:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def indices_in(file: str) -> Indices:
    return _analyse("" if file.startswith(PACKAGE) else "".join(linecache.getlines(file)))


def refuse_none(index: Any) -> None:
    """Raise if the caller's -1 means NONE. The kit's arrays call this for any index of -1."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_filename.startswith(KIT):
        frame = frame.f_back
    assert frame is not None
    parts = index if isinstance(index, tuple) else (index,)
    may_be_none = _may_be_none_at(frame.f_code, frame.f_code.co_filename, frame.f_lasti)
    for part, is_guarded in zip(parts, may_be_none, strict=False):
        if is_guarded and is_none(part):
            raise PitfallError(NONE_AS_INDEX)


def is_none(index: Any) -> bool:
    if type(index) is tuple:
        return any(map(is_none, index))
    return hasattr(index, "__index__") and not getattr(index, "ndim", 0) and bool(index == NONE)


@lru_cache(maxsize=4096)
def _may_be_none_at(code: CodeType, file: str, offset: int) -> tuple[bool, ...]:
    span = next(itertools.islice(code.co_positions(), offset // 2, None))
    return indices_in(file).may_be_none.get(span, ())


@lru_cache(maxsize=64)
def _analyse(source: str) -> Indices:
    try:
        with warnings.catch_warnings(action="ignore"):  # they were given when it was loaded
            tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return Indices({}, ())
    return _SubtractionFinder(tree).indices()


class _SubtractionFinder:
    """Follows the results of subtractions through variables, calls and fields, by their names."""

    def __init__(self, tree: ast.AST) -> None:
        self.nodes = list(_with_function(tree, ""))
        self.parameters = {
            node.name: [argument.arg for argument in node.args.args]
            for _, node in self.nodes
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        }
        self.subtracted: set[Variable] = set()
        self.dicts: set[Variable] = set()

    def indices(self) -> Indices:
        assignments = [each for pair in self.nodes for each in self.assignments(*pair)]
        while found := {
            variable
            for variable, function, value in assignments
            if variable not in self.subtracted and self.is_subtracted(function, value)
        }:
            self.subtracted |= found
        self.dicts = {variable for variable, _, value in assignments if _is_dict(value)}
        subscripts = {
            span_of(node): self.may_be_none(function, node)
            for function, node in self.nodes
            if isinstance(node, ast.Subscript)
        }
        shared = (
            (function, name)
            for function, name in self.subtracted
            if not function or name in ("return", *self.parameters.get(function, ()))
        )
        return Indices(subscripts, tuple(sorted(shared)))

    def may_be_none(self, function: str, node: ast.Subscript) -> tuple[bool, ...]:
        if _variable(function, node.value) in self.dicts:  # NONE is as good a key as any
            return ()
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return tuple(
            not isinstance(part, ast.Constant | ast.Slice | ast.BinOp | ast.UnaryOp)
            and not self.is_subtracted(function, part)
            for part in parts
        )

    def assignments(self, function: str, node: ast.AST) -> Iterator[tuple[Variable, str, Any]]:
        """Each variable that the node sets, the function in which it does so, and the value."""
        pairs: list[tuple[Any, Any]] = []
        match node:
            case ast.Assign():
                pairs = [(target, node.value) for target in node.targets]
            case ast.AnnAssign() | ast.NamedExpr():
                pairs = [(node.target, node.value)]
            case ast.AugAssign():
                pairs = [(node.target, ast.BinOp(node.target, node.op, node.value))]
            case ast.For() | ast.comprehension():
                pairs = [(node.target, node.iter)]
            case ast.Return():
                yield (function, "return"), function, node.value
            case ast.Call(func=ast.Name(id=name)):
                given = dict(zip(self.parameters.get(name, ()), node.args, strict=False))
                given |= {keyword.arg or "": keyword.value for keyword in node.keywords}
                yield from (((name, key), function, value) for key, value in given.items())
        for target, value in pairs:
            if isinstance(target, ast.Tuple):
                values = value.elts if isinstance(value, ast.Tuple) else itertools.repeat(value)
                pairs += zip(target.elts, values, strict=False)
            # A variable that is set to -1 holds the author's own NONE.
            elif not isinstance(getattr(value, "operand", None), ast.Constant):
                yield _variable(function, target), function, value

    def is_subtracted(self, function: str, node: Any) -> bool:
        parts: list[Any] = []
        match node:
            case ast.BinOp(op=ast.Sub()) | ast.UnaryOp(op=ast.USub() | ast.Invert()):
                return True
            case ast.BinOp(op=ast.Add() | ast.Mult() | ast.FloorDiv()):
                parts = [node.left, node.right]
            case ast.IfExp():
                parts = [node.body, node.orelse]
            case ast.Tuple() | ast.List():
                parts = node.elts
            case ast.ListComp() | ast.GeneratorExp():
                parts = [node.elt]
            case ast.Await() | ast.NamedExpr():
                parts = [node.value]
            case ast.Call(func=ast.Name(id=name)):
                if name not in KEEP_THE_SIGN:
                    return (name, "return") in self.subtracted
                # A range that counts down to 0 stops at -1, and never gives it.
                parts = node.args[:1] if name == "range" else node.args
            case ast.Name() | ast.Attribute() | ast.Subscript():
                owner, name = _variable(function, node)
                return bool({(owner, name), ("", name)} & self.subtracted)
        return any(self.is_subtracted(function, part) for part in parts)


def _with_function(node: ast.AST, function: str) -> Iterator[tuple[str, ast.AST]]:
    yield function, node
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        function = node.name
    for child in ast.iter_child_nodes(node):
        yield from _with_function(child, function)


def _variable(function: str, node: ast.expr) -> Variable:
    """An item of a list or an array counts as the whole of it."""
    while isinstance(node, ast.Subscript):
        node = node.value
    if isinstance(node, ast.Attribute):
        return "", f".{node.attr}"
    return function, getattr(node, "id", "")


def _is_dict(node: Any) -> bool:
    is_call = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "dict"
    return is_call or isinstance(node, ast.Dict | ast.DictComp)
