"""A frame holds only numbers. So a name for a part of the state is replaced by the way there."""

import ast
import copy
from collections import Counter
from collections.abc import Callable, Mapping
from typing import Any

from gameworks.compiler.codegen import names_assigned, parse_template, with_location
from gameworks.compiler.coroutines.routine import STATE, UnsupportedSyntaxError
from gameworks.kit.records import Record


def is_state_path(node: ast.expr, state: type[Record]) -> bool:
    """Whether this is the state, or a record, pile or array in it."""
    return _part(node, state) is not None


def _part(node: ast.expr, state: type[Record]) -> tuple[type[Record] | None, int] | None:
    """The record that lies there, if any, and how many arrays lie round it."""
    if isinstance(node, ast.Name):
        return (state, 0) if node.id == STATE else None
    outer = _part(node.value, state) if isinstance(node, ast.Attribute | ast.Subscript) else None
    if outer is None:
        return None
    record, depth = outer
    if isinstance(node, ast.Attribute):
        field = record._fields.get(node.attr) if record and not depth else None
        record, depth = (field.record, len(field.shape)) if field else (None, 0)
    elif isinstance(getattr(node, "slice", None), ast.Slice | ast.Tuple):
        return None
    elif depth:
        depth -= 1
    else:  # a sheet's rows are indexed by card
        rows = record._fields.get("rows") if record else None
        record = rows.record if rows else None
    return (record, depth) if record or depth else None


def with_indices(node: ast.expr, replace: Callable[[ast.expr], ast.expr]) -> ast.expr:
    """A copy of the way to a part, with each index that may vary replaced."""
    node = copy.copy(node)
    if isinstance(node, ast.Attribute | ast.Subscript):
        node.value = with_indices(node.value, replace)
    if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Constant):
        node.slice = replace(node.slice)
    return node


def inline_state_paths(
    body: list[ast.stmt], given: Mapping[str, ast.expr], state: type[Record]
) -> list[ast.stmt]:
    """The body with `given` for its parameters, and likewise for `hand = state.hand[seat]`."""
    assignments = Counter(name for statement in body for name in names_assigned(statement))
    ways = dict(given)

    class Binder(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id not in ways:
                return node
            if not isinstance(node.ctx, ast.Load):
                raise UnsupportedSyntaxError(
                    node, f"{node.id} is given a second value. Use another name."
                )
            way = copy.deepcopy(ways[node.id])
            for part in ast.walk(way):
                ast.copy_location(part, node)
            return way

        def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
            if node.value is None:
                return with_location(ast.Pass(), node)
            return self.visit(with_location(ast.Assign([node.target], node.value), node))

        def visit_Assign(self, node: ast.Assign) -> Any:
            node.value = self.visit(node.value)
            noted: list[ast.stmt] = []
            match node:
                case ast.Assign(targets=[ast.Name() as name]) if self.names(
                    name, node.value, noted
                ):
                    return noted or with_location(ast.Pass(), node)
                case ast.Assign(
                    targets=[ast.Tuple(elts=targets) as left], value=ast.Tuple(elts=values) as right
                ) if len(targets) == len(values):
                    pairs = [
                        pair
                        for pair in zip(targets, values, strict=True)
                        if not self.names(*pair, noted)
                    ]
                    left.elts, right.elts = [p[0] for p in pairs], [p[1] for p in pairs]
                    if not pairs:
                        return noted or with_location(ast.Pass(), node)
            node.targets = list(map(self.visit, node.targets))
            return [*noted, node]

        def names(self, target: ast.expr, value: ast.expr, noted: list[ast.stmt]) -> bool:
            """If `target` only ever names this part: note its indices, as they are now."""
            name = getattr(target, "id", "")
            if assignments[name] != 1 or name in ways or not is_state_path(value, state):
                return False

            def note(index: ast.expr) -> ast.expr:
                local = with_location(ast.Name(f"_{name}_index_{len(noted)}_", ast.Load()), index)
                noted.extend(parse_template("LOCAL = INDEX", target, LOCAL=local, INDEX=index))
                return local

            ways[name] = with_indices(value, note)
            return True

    statements: list[ast.stmt] = Binder().visit(ast.Module(copy.deepcopy(body), [])).body
    return statements
