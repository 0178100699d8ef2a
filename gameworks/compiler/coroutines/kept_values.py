"""How a frame holds a local that is more than a number: a tuple, a list, a set, or None.

A tuple takes a word for each part. A list takes a word for its length, and half a word for each
number that it has room for. None is a number that no game uses.
"""

import ast
import collections
from collections.abc import Iterator
from functools import cache
from types import FunctionType
from typing import Any

import numpy as np

from gameworks.compiler.codegen import from_source, names_assigned
from gameworks.compiler.primitives import kept_number
from gameworks.compiler.references import is_own_function
from gameworks.compiler.shapes import CHANGING_METHODS, Shape, Shapes
from gameworks.compiler.user_classes import field_names
from gameworks.files.errors import InputError

MIN_ROOM = 128
"""The fewest items that a list has room for. It has room for all of a game's actions."""
NOTHING = -(1 << 63) + 1


def words_for(shape: Shape, room: int) -> int:
    numbers = max(shape.width, 1)
    return 1 + -(-room * numbers // 2) if shape.container else numbers


def values_in(stack: Any, start: int, shape: Shape, room: int) -> Any:
    """What a frame holds from `start` on, in a form that can be compared."""
    words = np.asarray(stack[start : start + words_for(shape, room)])
    if shape.container:
        return words[1:].view(np.int32)[: words[0] * max(shape.width, 1)].tolist()
    return words.tolist() if shape.width and words[0] != NOTHING else int(words[0])


def item_code(shape: Shape, parts: list[str], maker: str = "maker") -> str:
    """Code for a number or a tuple with these parts."""
    if not shape.width:
        return parts[0]
    return f"{maker if shape.maker else ''}({', '.join(parts)},)"


def part_codes(shape: Shape, item: str) -> list[str]:
    if shape.maker:
        return [f"{item}.{name}" for name in field_names(shape.maker)]
    return [f"{item}[{n}]" for n in range(shape.width)] or [item]


def _parts(shape: Shape) -> list[str]:
    return [f"number({part})" for part in part_codes(shape, "item")]


def _function(source: str, shape: Shape) -> FunctionType:
    names = {"maker": shape.maker, "deque": collections.deque, "InputError": InputError}
    return from_source(source, number=kept_number, **names)


def _gathered(shape: Shape, items: str) -> str:
    return items if shape.container == "list" else f"{shape.container}({items})"


@cache
def converting(shape: Shape) -> FunctionType:
    """A function that copies a list into the very type that `unpacking` gives."""
    items = _gathered(shape, f"[{item_code(shape, _parts(shape))} for item in items]")
    return _function(f"def converted(items): return {items}", shape)


@cache
def packing(shape: Shape, room: int) -> FunctionType:
    """A function that writes a list's numbers to an array, and returns its length."""
    problem = (
        f"A list or a set that is kept across an `await` has room for {room} items. Work it out "
        "after the `await`, or keep it in an array of the State."
    )
    step = max(shape.width, 1)
    lines = [f"to[{step} * count + {n}] = {part}" for n, part in enumerate(_parts(shape))]
    source = f"""
        def pack(items, to):
            count = 0
            for item in items:
                if count == {room}: raise InputError({problem!r})
                {"; ".join(lines)}
                count += 1
            return count
    """
    return _function(source, shape)


@cache
def unpacking(shape: Shape) -> FunctionType:
    step = max(shape.width, 1)
    item = item_code(shape, [f"number(numbers[{step} * at + {n}])" for n in range(step)])
    items = _gathered(shape, f"[{item} for at in range(count)]")
    return _function(f"def unpack(count, numbers): return {items}", shape)


@cache
def splitting(shape: Shape) -> FunctionType:
    """A function that gives the words of a tuple or a number, which may be None."""
    words = ", ".join(_parts(shape))
    test = f"if item is None: return {f'{NOTHING}, ' * max(shape.width, 1)}"
    return _function(
        f"def split(item):\n {test if shape.optional else ''}\n return {words},", shape
    )


@cache
def joining(shape: Shape) -> FunctionType:
    words = [f"word_{n}" for n in range(max(shape.width, 1))]
    test = f"if word_0 == {NOTHING}: return None" if shape.optional else ""
    source = f"def join({', '.join(words)}):\n {test}\n return {item_code(shape, words)}"
    return _function(source, shape)


def list_changed_by(node: ast.AST) -> ast.Name | None:
    """The name whose items this call or statement changes, if it names a list or a set."""
    match node:
        case ast.Expr(value=call):
            return list_changed_by(call)
        case ast.Call(func=ast.Attribute(value=ast.Name() as name, attr=method)):
            return name if method in CHANGING_METHODS else None
    for target in getattr(node, "targets", None) or [getattr(node, "target", None)]:
        for part in getattr(target, "elts", [target]):
            if isinstance(part, ast.Subscript) and isinstance(part.value, ast.Name):
                return part.value
    return None


def changed_in_place(shapes: Shapes, surely: bool = False) -> set[str]:
    """The lists that a function changes. Unless `surely`, also those that it hands to another."""

    def changed(node: ast.AST) -> Iterator[Any]:
        yield node.target if isinstance(node, ast.AugAssign) else None
        yield list_changed_by(node)
        if isinstance(node, ast.Call) and not surely:
            is_entry = isinstance(node.func, ast.Subscript)
            if is_entry or is_own_function(shapes.scope.resolve(node.func)):
                yield from (*node.args, *(each.value for each in node.keywords))

    return {part.id for node in shapes.nodes for part in changed(node) if shapes.is_container(part)}


def rebound(shapes: Shapes) -> set[str]:
    """The locals that are given another object. `items += more` does not do that."""
    targets = (
        target
        for node in shapes.nodes
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.NamedExpr | ast.For)
        for target in getattr(node, "targets", None) or [node.target]  # type: ignore[union-attr]
    )
    return {name for target in targets for name in names_assigned(target)}


def aliases(shapes: Shapes) -> Iterator[tuple[str, str]]:
    """Each `one = other` that makes two names for one list."""
    for node in shapes.nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=one)], value=ast.Name(id=other) as value):
                if shapes.is_container(value):
                    yield one, other
            case ast.Assign(targets=[ast.Name(id=one) as first, ast.Name(id=other), *_]):
                if shapes.is_container(first):
                    yield one, other
