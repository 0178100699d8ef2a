"""Liveness analysis: which locals are still needed after each pause."""

import ast

from gameworks.compiler.codegen import names_assigned, names_read
from gameworks.compiler.coroutines.routine import Halt, Routine, SuspendPoint

NameSet = frozenset[str]
Exits = tuple[NameSet, NameSet]
"""What is read after a `break`, and after a `continue`."""


def mark_live(routine: Routine) -> None:
    targets = (pause.target for pause in routine.pauses if pause.target)
    assigned = (name for statement in routine.body for name in names_assigned(statement))
    variables = frozenset([*routine.parameters, *targets, *assigned])
    _live_before_block(routine.body, frozenset(), (frozenset(), frozenset()))
    for pause in routine.pauses:
        pause.live = pause.live & variables | routine.handed_back
        pause.offered = variables.intersection(names_read(getattr(pause, "options", None)))


def _live_before_block(statements: list[ast.stmt], live: NameSet, exits: Exits) -> NameSet:
    for statement in reversed(statements):
        live = _live_before(statement, live, exits)
    return live


def _live_before(node: ast.stmt, after: NameSet, exits: Exits) -> NameSet:
    match node:
        case SuspendPoint():
            node.live = after - {node.target}
            return node.live.union(names_read(node))
        case ast.If():
            either = _live_before_block(node.body, after, exits) | _live_before_block(
                node.orelse, after, exits
            )
            return either.union(names_read(node.test))
        case ast.While() | ast.For():
            is_endless = getattr(getattr(node, "test", None), "value", None) is True
            head = frozenset() if is_endless else _live_before_block(node.orelse, after, exits)
            head = head.union(names_read(node.test if isinstance(node, ast.While) else node.iter))
            own = frozenset(names_assigned(node.target) if isinstance(node, ast.For) else ())
            while not (needed := _live_before_block(node.body, head, (after, head)) - own) <= head:
                head |= needed
            return head
        case ast.Break() | ast.Continue():
            return exits[isinstance(node, ast.Continue)]
        case ast.Return() | ast.Raise() | Halt():
            return frozenset(names_read(node))
        case ast.Assign():
            after = after.difference(name for each in node.targets for name in names_assigned(each))
    return after.union(names_read(node))
