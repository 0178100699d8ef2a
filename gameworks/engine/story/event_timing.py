"""Whether an event is told before what it describes, or after it."""

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any

from gameworks.compiler.call_graph import Scope, reachable
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.syntax_trees import definition_of
from gameworks.engine.expansion.rules import declared_rules
from gameworks.kit.contract import Rules
from gameworks.kit.state import tell


@cache
def events_told_last(rules: Rules) -> frozenset[int]:
    """The events whose `tell` always ends its block, so that their effect has come before it."""
    own, is_last = declared_rules(rules), dict[int | None, bool]()
    for function in reachable([own.play, own.setup, own.apply]):
        if owner_of(function) is not Owner.FRAMEWORK and (node := definition_of(function)):
            for event, ends_block in _tells(node, Scope(function, node).resolve):
                is_last[event] = is_last.get(event, True) and ends_block
    others = is_last.get(None, False)  # the event is handed in as a number
    return frozenset(event for event in range(len(rules.events)) if is_last.get(event, others))


def _tells(function: ast.AST, resolve: Any) -> Iterator[tuple[int | None, bool]]:
    blocks = (
        getattr(node, part, None) for node in ast.walk(function) for part in ("body", "orelse")
    )
    for block in (block for block in blocks if isinstance(block, list)):
        for place, statement in enumerate(block):
            match statement:
                case ast.Expr(ast.Call(callee, [_, event, *_])) if resolve(callee) is tell:
                    ends = all(isinstance(each, ast.Break) for each in block[place + 1 :])
                    named = (resolve(each) for each in ast.walk(event) if hasattr(each, "attr"))
                    numbers: list[int | None] = [each for each in named if type(each) is int]
                    for number in numbers or [None]:
                        yield number, ends
