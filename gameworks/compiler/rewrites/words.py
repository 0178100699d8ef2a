"""Words that are given to a function, as in `owned(state, "storage")`.

A sheet's cell can be compared only with a word that is known at the compile, and Numba does not
know the values of arguments. So the call goes to a copy of the function that has the word in it.
"""

import ast
from functools import lru_cache
from types import FunctionType
from typing import Any

from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function
from gameworks.compiler.rewrites.rewriter import Rewriter
from gameworks.compiler.syntax_trees import definition_of


class Words(Rewriter):
    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        callee = self.scope.resolve(node.func)
        if not is_own_function(callee) or owner_of(callee) is Owner.FRAMEWORK:
            return node
        if any(isinstance(each, ast.Starred) for each in node.args):
            return node
        given = dict(zip(callee.__code__.co_varnames, node.args, strict=False))
        given |= {each.arg: each.value for each in node.keywords if each.arg}
        words = {
            name: word
            for name, value in given.items()
            if type(word := self.scope.resolve(value)) is str and _is_only_read(callee, name)
        }
        if words:
            # The copy ignores these arguments, and code that takes text cannot be cached.
            unused = {given[name]: self.constant(0, node) for name in words}
            node.func = self.outside(_with_words(callee, tuple(words.items())), node)
            node.args = [unused.get(each, each) for each in node.args]
            for each in node.keywords:
                each.value = unused.get(each.value, each.value)
        return node


def _is_only_read(function: FunctionType, name: str) -> bool:
    """Whether the name stands for the argument everywhere in a function that can be copied."""
    node = definition_of(function)
    if not isinstance(node, ast.FunctionDef):
        return False
    if node.args.vararg or node.args.kwarg or node.args.kwonlyargs:
        return False
    for part in (part for statement in node.body for part in ast.walk(statement)):
        match part:
            case ast.Name(id=bound, ctx=ast.Store()) | ast.arg(arg=bound) if bound == name:
                return False
            case ast.MatchAs(name=captured) if captured == name:
                return False
    return True


@lru_cache(maxsize=1024)  # a function that calls itself must find the same copy
def _with_words(function: FunctionType, words: tuple[tuple[str, str], ...]) -> FunctionType:
    known, node = dict(words), definition_of(function)
    assert node is not None

    class Substituter(Rewriter):
        def visit_Name(self, name: ast.Name) -> ast.Name:
            return self.outside(known[name.id], name) if name.id in known else name

    return Substituter(function, node).rewritten()
