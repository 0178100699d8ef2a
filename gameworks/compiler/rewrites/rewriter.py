"""What the passes have in common."""

import ast
import copy
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import Scope
from gameworks.compiler.codegen import (
    NameGenerator,
    build_function,
    function_def,
    names_read,
    parse_expression,
    with_location,
)
from gameworks.compiler.syntax_trees import Definition


class Rewriter(ast.NodeTransformer):
    def __init__(self, function: FunctionType, node: Definition) -> None:
        self.function, self.node, self.scope = function, node, Scope(function, node)
        self.name_generator = NameGenerator(self.scope.locals | self.scope.outside.keys())
        self.changed = False

    def rewritten(self) -> FunctionType:
        """The function, as this pass leaves it."""
        node, function, given = self.node, self.function, self.node.args
        body: Any = node.body
        if isinstance(node, ast.Lambda):
            body = [with_location(ast.Return(node.body), node)]
        parameters = [each.arg for each in (*given.posonlyargs, *given.args, *given.kwonlyargs)]
        result = self.visit(function_def(function.__name__, parameters, copy.deepcopy(body), node))
        if not self.changed or given.vararg or given.kwarg:
            return function
        rebuilt = build_function(result, function, self.name_generator.values)
        rebuilt.__defaults__ = None if given.kwonlyargs else function.__defaults__
        rebuilt.__annotations__ = function.__annotations__
        return rebuilt

    def helper(self, at: ast.expr, body: list[ast.stmt], **given: ast.expr) -> ast.expr:
        """A call of a new function, which is handed `given` and the locals that it reads."""
        read = dict.fromkeys(name for line in body for name in names_read(line))
        bound = {part.target.id for part in ast.walk(at) if isinstance(part, ast.NamedExpr)}
        outer = (self.scope.locals & {*names_read(at)}) - bound - given.keys()
        passed = [name for name in read if name in outer]
        node = function_def(self.function.__name__, [*given, *passed], body, at)
        callee = self.name_generator.outside(
            build_function(node, self.function, self.name_generator.values), at
        )
        arguments = [*map(self.visit, given.values()), *(ast.Name(n, ast.Load()) for n in passed)]
        self.changed = True
        return with_location(ast.Call(callee, arguments, []), at)

    def call_of(self, function: Any, at: ast.expr, *arguments: ast.expr) -> ast.expr:
        callee = self.outside(function, at)
        return with_location(ast.Call(callee, [self.visit(each) for each in arguments], []), at)

    def constant(self, value: Any, at: ast.expr) -> ast.expr:
        self.changed = True
        return with_location(ast.Constant(value), at)

    def outside(self, value: Any, at: Any) -> ast.Name:
        self.changed = True
        name = self.name_generator.outside(value, at)
        self.scope.outside[name.id] = value
        return name

    def expression(self, template: str, at: Any, /, **substitutions: Any) -> ast.expr:
        self.changed = True
        return parse_expression(template, at, **substitutions)

    def binds_for_later(self, node: ast.AST) -> bool:
        """Whether a `:=` in it sets a name that is also used outside it."""

        def uses(tree: ast.AST, name: str) -> int:
            return sum(isinstance(part, ast.Name) and part.id == name for part in ast.walk(tree))

        names = (part.target.id for part in ast.walk(node) if isinstance(part, ast.NamedExpr))
        return any(uses(self.node, name) > uses(node, name) for name in names)


class Renamer(ast.NodeTransformer):
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return with_location(ast.Name(self.names.get(node.id, node.id), node.ctx), node)
