"""Desugaring: Python that Numba does not take, rewritten as loops and tests that it does.

Only compiled code is rewritten. Plain Python runs what the author wrote.
"""

import ast
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType

from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import closure_of
from gameworks.compiler.rewrites.containers import Containers
from gameworks.compiler.rewrites.expressions import Expressions
from gameworks.compiler.rewrites.iteration import Iteration
from gameworks.compiler.rewrites.tables import Tables
from gameworks.compiler.rewrites.words import Words
from gameworks.compiler.syntax_trees import SYNTAX, definition_of

PASSES = Words, Containers, Iteration, Tables, Expressions


def desugared(function: FunctionType) -> FunctionType:
    """The function, rewritten. It is returned as it is if it needs no change or has no source."""
    if owner_of(function) is Owner.FRAMEWORK and not hasattr(function, SYNTAX):
        return function
    for rewriter in PASSES:
        node = definition_of(function)
        if node is None or isinstance(node, ast.AsyncFunctionDef):
            break
        function = rewriter(function, node).rewritten()
    return function


def as_compiled(functions: Iterable[FunctionType]) -> Iterator[CodeType]:
    """The code of each function once it is rewritten, and of the helpers that this adds."""
    pending = list(functions)
    for function in pending:
        compiled = desugared(function)
        yield compiled.__code__
        if compiled is not function:
            added = closure_of(compiled).keys() - closure_of(function).keys()
            helpers = (closure_of(compiled)[name] for name in added)
            pending += [each for each in helpers if hasattr(each, SYNTAX) and each not in pending]
