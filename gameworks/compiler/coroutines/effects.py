"""Which fields of the state some code of the rules may read, and which it may change."""

import ast
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import Scope, attributes_read, reachable
from gameworks.compiler.references import is_own_function
from gameworks.compiler.syntax_trees import definition_of
from gameworks.kit.decisions import public
from gameworks.kit.piles import moves
from gameworks.kit.state import begin_turn, fires, tell

EVERYTHING = "*"
CHANGE_NO_CARDS = (public, fires, tell, moves.reveal)
READING_METHODS = {"count", "kinds", "below", "random", "choice", "append", "index", "get"}
READING_METHODS |= {"owner", "kind", "left", "total", "places"}  # of pieces
READING_METHODS |= {"has_room", "with_room", "room_left"}
READING_METHODS |= {"most_alike", "sets", "longest_run"}

Resolve = Callable[[ast.AST], Any]


def fields_named(node: ast.AST, resolve: Resolve) -> frozenset[str]:
    """The attributes that it, or a function that it calls, names."""
    own = (part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute))
    called = [resolve(_called(call)) for call in _calls(node)]
    return attributes_read(called).union(own)


def fields_changed(node: ast.AST, resolve: Resolve) -> frozenset[str]:
    """The attributes that it may change. Rolls count as no change."""
    changed = set[str]()
    for part in ast.walk(node):
        if _is_store(part):
            changed.update(_attributes_on_path(part))
    for call in _calls(node):
        callee = resolve(_called(call))
        if callee is begin_turn:
            changed |= {"seat", "turn"}
        elif not any(callee is each for each in CHANGE_NO_CARDS) and _writes(call, resolve):
            changed |= fields_named(call, resolve)
            if any(each is moves.gather for each in reachable([callee])):
                changed.add(EVERYTHING)
    return frozenset(changed)


def only_reads(node: ast.AST, resolve: Resolve) -> bool:
    """Whether evaluating it again has no side effect, apart from using random numbers."""
    binds = any(isinstance(part, ast.NamedExpr) for part in ast.walk(node))
    return not (binds or any(_writes(call, resolve) for call in _calls(node)))


def _attributes_on_path(node: ast.AST) -> Iterator[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute):
            yield node.attr
        node = node.value


def _calls(node: ast.AST) -> Iterator[ast.Call]:
    return (part for part in ast.walk(node) if isinstance(part, ast.Call))


def _called(call: ast.Call) -> ast.expr:
    """The function, or the table from which it is picked."""
    return call.func.value if isinstance(call.func, ast.Subscript) else call.func


def _is_store(node: ast.AST) -> bool:
    return isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store)


def _writes(call: ast.Call, resolve: Resolve) -> bool:
    callee = resolve(_called(call))
    if is_own_function(callee):
        return _function_writes(callee)
    if isinstance(call.func, ast.Attribute) and not callable(callee):
        return call.func.attr not in READING_METHODS
    if callable(callee):
        return False
    # A table of functions, or a function that is only known in play
    functions = list(reachable([callee]))
    return not functions or any(map(_function_writes, functions))


def _own_code_writes(function: FunctionType) -> bool:
    node = definition_of(function)
    if node is None:
        return True
    resolve = Scope(function, node).resolve
    methods = (call for call in _calls(node) if isinstance(call.func, ast.Attribute))
    return any(map(_is_store, ast.walk(node))) or any(
        not callable(resolve(call.func)) and _writes(call, resolve) for call in methods
    )


def _function_writes(function: FunctionType) -> bool:
    return any(map(_own_code_writes, reachable([function])))
