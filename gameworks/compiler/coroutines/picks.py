"""What the source says about each `choose`: where its options come from, and who may know them."""

import ast
from dataclasses import dataclass
from functools import cache

from gameworks.compiler.codegen import names_assigned, names_read
from gameworks.compiler.coroutines.effects import fields_named
from gameworks.compiler.coroutines.program import CoroutineProgram
from gameworks.compiler.coroutines.routine import AwaitChoose, Routine
from gameworks.compiler.coroutines.taint_analysis import TaintVisitor
from gameworks.kit.decisions import choose_move


@dataclass(frozen=True)
class PickFacts:
    fields: frozenset[str] = frozenset()
    """The names that its options read."""
    has_secret_options: bool = True
    is_kept_secret: bool = True
    """Whether the rules may hide the pick once it is made."""


@cache
def pick_facts(program: CoroutineProgram, routine: Routine, node: AwaitChoose) -> PickFacts:
    visitor = TaintVisitor(program.analysis, routine.resolve, routine.body, is_routine=True)
    known = program.analysis.waiting.get(node, {})
    offered = visitor.secret(node.options, known)
    if node.function is choose_move:  # a move is made in the open, whatever made it possible
        is_kept_secret = visitor.is_hidden_later(node.target or "")
    else:
        is_kept_secret = not visitor.pick(node, known).spoken
    return PickFacts(
        _fields_behind(routine, node.options) if node.options else frozenset(),
        has_secret_options=offered is not None and not offered.spoken,
        is_kept_secret=is_kept_secret,
    )


def _fields_behind(routine: Routine, options: ast.expr) -> frozenset[str]:
    """Options that were put in a local first come from what its assignment reads."""
    nodes = (node for statement in routine.body for node in ast.walk(statement))
    read = set(names_read(options))
    given = [n.value for n in nodes if isinstance(n, ast.Assign) and read & {*names_assigned(n)}]
    return frozenset().union(*(fields_named(each, routine.resolve) for each in (options, *given)))
