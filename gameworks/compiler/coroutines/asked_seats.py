"""Which seats a routine asks, as far as its source tells."""

import ast
from typing import Any

from gameworks.compiler.codegen import names_assigned
from gameworks.compiler.coroutines.routine import AwaitCall, AwaitChoose, Routine
from gameworks.compiler.syntax_trees import definition_of

ANYBODY = "?"


def steady_parameters(code: Any) -> set[str]:
    """The parameters of a routine or a plain function that are never reassigned."""
    if isinstance(code, Routine):
        constant = set(code.parameters).difference(*map(names_assigned, code.body))
        return constant - {pause.target for pause in code.pauses}
    names, node = code.__code__.co_varnames[: code.__code__.co_argcount], definition_of(code)
    return set(names).difference(names_assigned(node)) if node else set()


def asked_in(routine: Routine, calling: frozenset[Routine] = frozenset()) -> set[str]:
    """The parameters that hold the seats which it asks."""
    constant, seats = steady_parameters(routine), set()
    for pause in routine.pauses:
        if isinstance(pause, AwaitChoose):
            seats.add(ast.unparse(pause.seat))
        elif isinstance(pause, AwaitCall):
            seats |= asked_by(pause, calling | {routine})
    return {seat if seat in constant or seat.isdigit() else ANYBODY for seat in seats}


def asked_by(call: AwaitCall, calling: frozenset[Routine] = frozenset()) -> set[str]:
    seats = set()
    for routine in set(call.routines.values()) - calling:
        given = dict(zip(routine.parameters, map(ast.unparse, call.arguments), strict=True))
        seats |= {given.get(seat, seat) for seat in asked_in(routine, calling)}
    return seats
