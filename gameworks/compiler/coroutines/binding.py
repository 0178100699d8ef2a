"""A frame holds only numbers, so a local that names part of the state is replaced by its path."""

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


def record_at_path(node: ast.expr, state: type[Record]) -> type[Record] | None:
    """Its class, if this is a single record in the state."""
    record, depth = _part(node, state) or (None, 0)
    return None if depth else record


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
    """A copy of a path into the state, with each variable index replaced."""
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
    paths = dict(given)

    class Binder(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            if node.id not in paths:
                return node
            if not isinstance(node.ctx, ast.Load):
                raise UnsupportedSyntaxError(
                    node, f"{node.id} is given a second value. Use another name."
                )
            path = copy.deepcopy(paths[node.id])
            for part in ast.walk(path):
                ast.copy_location(part, node)
            return path

        def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
            if node.value is None:
                return with_location(ast.Pass(), node)
            return self.visit(with_location(ast.Assign([node.target], node.value), node))

        def visit_Assign(self, node: ast.Assign) -> Any:
            node.value = self.visit(node.value)
            index_assignments: list[ast.stmt] = []
            match node:
                case ast.Assign(targets=[ast.Name() as name]) if self.bind_alias(
                    name, node.value, index_assignments
                ):
                    return index_assignments or with_location(ast.Pass(), node)
                case ast.Assign(
                    targets=[ast.Tuple(elts=targets) as left], value=ast.Tuple(elts=values) as right
                ) if len(targets) == len(values):
                    pairs = [
                        pair
                        for pair in zip(targets, values, strict=True)
                        if not self.bind_alias(*pair, index_assignments)
                    ]
                    left.elts, right.elts = [p[0] for p in pairs], [p[1] for p in pairs]
                    if not pairs:
                        return index_assignments or with_location(ast.Pass(), node)
            node.targets = list(map(self.visit, node.targets))
            return [*index_assignments, node]

        def bind_alias(
            self, target: ast.expr, value: ast.expr, index_assignments: list[ast.stmt]
        ) -> bool:
            """If `target` is only ever an alias of this path, bind it, and save the path's current
            indices.
            """
            name = getattr(target, "id", "")
            if assignments[name] != 1 or name in paths or not is_state_path(value, state):
                return False

            def save_index(index: ast.expr) -> ast.expr:
                local = with_location(
                    ast.Name(f"_{name}_index_{len(index_assignments)}_", ast.Load()), index
                )
                index_assignments.extend(
                    parse_template("LOCAL = INDEX", target, LOCAL=local, INDEX=index)
                )
                return local

            paths[name] = with_indices(value, save_index)
            return True

    statements: list[ast.stmt] = Binder().visit(ast.Module(copy.deepcopy(body), [])).body
    return statements
