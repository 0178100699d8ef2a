"""Functions made from syntax. They keep the file and the lines of the code that they stand for."""

import ast
import copy
import itertools
import textwrap
from collections.abc import Container, Iterable, Iterator, Mapping
from types import CellType, CodeType, FunctionType
from typing import Any, TypeVar

from gameworks.compiler.references import closure_of
from gameworks.compiler.syntax_trees import SYNTAX

Node = TypeVar("Node", bound=ast.AST)
Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp


def parse_template(template: str, at: Any = None, /, **substitutions: Any) -> list[ast.stmt]:
    """Parse statements, placed at a node's line. A keyword gives a name's node, statements or
    value.
    """

    class Substituter(ast.NodeTransformer):
        def visit_Expr(self, node: ast.Expr) -> Any:
            replacement = substitutions.get(getattr(node.value, "id", ""))
            is_block = isinstance(replacement, list)
            return (
                replacement or with_location(ast.Pass(), node)
                if is_block
                else self.generic_visit(node)
            )

        def visit_Name(self, node: ast.Name) -> Any:
            replacement = substitutions.get(node.id, node)
            if not isinstance(replacement, ast.AST):
                return with_location(ast.Constant(replacement), node)
            replacement = copy.copy(replacement)
            if hasattr(replacement, "ctx"):
                replacement.ctx = node.ctx
            return replacement

    tree = ast.parse(textwrap.dedent(template))
    for node in ast.walk(tree) if at else ():
        ast.copy_location(node, at)
    statements: list[ast.stmt] = Substituter().visit(tree).body
    return statements


def parse_expression(template: str, at: Any, /, **substitutions: Any) -> ast.expr:
    (statement,) = parse_template(f"_ = {template}", at, **substitutions)
    assert isinstance(statement, ast.Assign)
    return statement.value


def with_location(node: Node, at: Any) -> Node:
    return ast.fix_missing_locations(ast.copy_location(node, at))


def function_def(
    name: str, parameters: Iterable[str], body: list[ast.stmt], at: Any
) -> ast.FunctionDef:
    (node,) = parse_template(f"def function({', '.join(parameters)}): BODY", at, BODY=body)
    assert isinstance(node, ast.FunctionDef)
    node.name = name
    return node


def build_function(node: ast.FunctionDef, like: Any, names: Mapping[str, Any]) -> FunctionType:
    """The function that `node` defines, among the globals of `like`, with these names added."""
    enclosed = closure_of(like) | dict(names)
    # Under its own name, the definition would hide a global of that name from its body.
    nameless = copy.copy(node)
    nameless.name = "_function_"
    module = ast.Module([function_def("enclosing", enclosed, [nameless], node)], [])
    code = compile(module, like.__code__.co_filename, "exec", dont_inherit=True)
    for _ in ("enclosing", "function"):
        code = next(constant for constant in code.co_consts if isinstance(constant, CodeType))
    cells = tuple(CellType(enclosed[name]) for name in code.co_freevars)
    code = code.replace(co_name=node.name, co_qualname=node.name)
    function = FunctionType(code, like.__globals__, None, None, cells)
    setattr(function, SYNTAX, node)
    return function


def from_source(source: str, /, **names: Any) -> FunctionType:
    """Build a function of the engine from source that was generated for a game's fields."""
    (node,) = parse_template(source)
    assert isinstance(node, ast.FunctionDef)
    return build_function(node, from_source, names)


class NameGenerator:
    """Names for the values and the locals that generated code adds."""

    def __init__(self, taken: Container[str]) -> None:
        self.values: dict[str, Any] = {}
        self._numbers, self._taken = itertools.count(1), taken

    def local(self, at: Any, prefix: str = "value") -> ast.Name:
        names = (f"_{prefix}_{number}_" for number in self._numbers)
        return with_location(
            ast.Name(next(n for n in names if n not in self._taken), ast.Load()), at
        )

    def outside(self, value: Any, at: Any) -> ast.Name:
        known = next((name for name, each in self.values.items() if each is value), None)
        name = known or self.local(at, "outside").id
        self.values[name] = value
        return with_location(ast.Name(name, ast.Load()), at)


def names_read(node: ast.AST | None) -> Iterator[str]:
    """The free variables that a syntax tree reads."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
        yield from (node.target.id, *names_read(node.value))
    elif node is not None:
        bound: set[str] = set()
        if isinstance(node, Comprehension):
            yield from names_read(node.generators[0].iter)
            bound = {name for loop in node.generators for name in names_assigned(loop.target)}
        elif isinstance(node, ast.Lambda):
            bound = {argument.arg for argument in node.args.args}
        for child in ast.iter_child_nodes(node):
            yield from (name for name in names_read(child) if name not in bound)


def names_assigned(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, Comprehension | ast.Lambda):
        for child in ast.iter_child_nodes(node):
            yield from names_assigned(child)


def as_loops(comprehension: Comprehension, body: list[ast.stmt]) -> list[ast.stmt]:
    """Statements that run `body` for each item. Its variables become those of the function."""
    for loop in reversed(comprehension.generators):
        for test in reversed(loop.ifs):
            body = parse_template("if TEST: BODY", test, TEST=test, BODY=body)
        body = [with_location(ast.For(loop.target, loop.iter, body, [], None), loop.iter)]
    return body
