"""What a function's locals and its result hold, as far as the source and its annotations tell.

Anything that is not sure to be something else is taken for a whole number.
"""

import ast
import collections
import inspect
import itertools
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, reduce
from types import FunctionType, NoneType, UnionType
from typing import Any, Literal

from gameworks.compiler.call_graph import UNRESOLVED, Scope
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function
from gameworks.compiler.syntax_trees import definition_of
from gameworks.compiler.user_classes import field_names, is_value_class
from gameworks.kit.records import Record

ROUNDS = 3  # a local may be made from one that was made from another
KEEP_THEIR_ITEMS = list, sorted, reversed, range, filter
GIVE_ONE_ITEM = min, max, next
ADDING_ONE = "append", "appendleft", "insert", "add"
ADDING_SEVERAL = "extend", "update"
CHANGING_METHODS = (
    *(*ADDING_ONE, *ADDING_SEVERAL),
    *("pop", "popleft", "remove", "discard", "clear", "sort", "reverse"),
)
SET_METHODS = "union", "intersection", "difference", "symmetric_difference"


@dataclass(frozen=True)
class Shape:
    """A whole number or a tuple of them; or a list or a set of either."""

    container: Literal["", "list", "set", "deque"] = ""
    width: int = 0
    """The length of the tuple, or of each tuple. 0 for numbers."""
    maker: type | None = None
    """The class of the tuple, if its fields have names."""
    optional: bool = False
    """Whether it may be None."""

    @property
    def is_number(self) -> bool:
        return not (self.container or self.width)

    @property
    def item(self) -> "Shape":
        return Shape("", self.width, self.maker) if self.container else NUMBER

    def inside(self, container: Any) -> "Shape":
        return Shape(container) if self.container else Shape(container, self.width, self.maker)

    def __or__(self, other: "Shape") -> "Shape":
        return Shape(
            self.container or other.container,
            max(self.width, other.width),
            self.maker or other.maker,
            self.optional or other.optional,
        )

    @property
    def empty(self) -> str:
        """Code for an empty list or set, which the compiler knows to be one of such items."""
        item = f"({'0, ' * self.width})" if self.width else "0"
        items = f"[{item} for _none_ in range(0)]"
        return f"set({items})" if self.container == "set" else items


NUMBER = Shape()


def joined(shapes: Iterable[Shape]) -> Shape:
    return reduce(Shape.__or__, shapes, NUMBER)


def is_empty(node: ast.AST, resolve: Callable[[ast.AST], Any]) -> bool:
    """Whether it makes an empty list, set or queue, whose type Numba cannot tell."""
    match node:
        case ast.Call(args=[], keywords=[]):
            return any(resolve(node.func) is each for each in (list, set, collections.deque))
    return isinstance(node, ast.List) and not node.elts


def shape_of_value(value: Any) -> Shape:
    if is_value_class(type(value)):
        return Shape("", len(field_names(type(value))), type(value))
    if isinstance(value, tuple) and all(isinstance(item, int) for item in value):
        return Shape("", len(value))
    if isinstance(value, range):
        return Shape("list")
    if isinstance(value, list | tuple | set | frozenset):
        container = "list" if isinstance(value, list | tuple) else "set"
        return joined(map(shape_of_value, value)).inside(container)
    return Shape(optional=value is None)


def shape_of_annotation(hint: Any) -> Shape:
    origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
    if origin is UnionType or origin is typing.Union:
        return replace(joined(map(shape_of_annotation, parts)), optional=NoneType in parts)
    if origin is list or origin is set:
        return joined(map(shape_of_annotation, parts)).inside(origin.__name__)
    if origin is Sequence or (origin is tuple and ... in parts):
        return joined(map(shape_of_annotation, parts)).inside("list")
    if origin is tuple:
        return Shape("", len(parts))
    return Shape("", len(field_names(hint)), hint) if is_value_class(hint) else NUMBER


class Shapes:
    """The shapes in one function, given those of its arguments."""

    def __init__(
        self,
        function: FunctionType,
        given: Mapping[str, Shape] | None = None,
        calling: frozenset[FunctionType] = frozenset(),
        callees: dict[Any, "Shapes"] | None = None,
    ) -> None:
        self.function, self.calling = function, calling | {function}
        self.locals = dict(given or {})
        self._callees = {} if callees is None else callees
        node = definition_of(function)
        self.nodes = list(_own_nodes(node)) if node else []
        self.scope: Any = node and Scope(function, node)
        for _ in range(ROUNDS):
            before = dict(self.locals)
            for part in self.nodes:
                self._read(part)
            if self.locals == before:
                break

    @property
    def returns_a_value(self) -> bool:
        return any(self.scope.resolve(value) is not None for value in self._returned())

    @cached_property
    def result(self) -> Shape:
        declared = shape_of_annotation(self.function.__annotations__.get("return"))
        if not self.returns_a_value:
            return declared
        node = definition_of(self.function)
        may_be_none = isinstance(node, ast.FunctionDef) and _can_run_off(node.body)
        return declared | joined(map(self.of, self._returned())) | Shape(optional=may_be_none)

    def _returned(self) -> list[ast.expr]:
        return [part.value for part in self.nodes if isinstance(part, ast.Return) and part.value]

    def _read(self, node: ast.AST) -> None:
        match node:
            case ast.Assign():
                for target in node.targets:
                    self._assign(target, node.value)
            case ast.AnnAssign(target=target, value=value):
                self._note(target, self._annotated(node.annotation))
                if value:
                    self._assign(target, value)
            case ast.NamedExpr() | ast.AugAssign():
                self._assign(node.target, node.value)
            case ast.For():
                self._loop(node.target, node.iter)
            case ast.Call(
                func=ast.Attribute(value=ast.Name() as name, attr=method), args=[*_, item]
            ) if self.is_container(name):
                held = self.of(name).container
                if method in ADDING_ONE:
                    self._note(name, self.of(item).inside(held))
                elif method in ADDING_SEVERAL:
                    self._note(name, self.item_of(item).inside(held))
            case ast.Call() if any(self.is_container(each) for each in node.args):
                for argument, shape in zip(node.args, self.of_arguments(node), strict=True):
                    if self.is_container(argument):
                        self._note(argument, shape)

    def is_container(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and bool(self.of(node).container)

    def of_arguments(self, call: ast.Call) -> list[Shape]:
        """The shape of each positional argument, with what the callee adds to it."""
        callee, shapes = self.scope.resolve(call.func), list(map(self.of, call.args))
        if not is_own_function(callee) or callee in self.calling:
            return shapes
        inside = self._inside(callee, call).locals
        names = inspect.getargs(callee.__code__).args[: len(shapes)]
        added = [inside.get(name, NUMBER).item for name in names] + [NUMBER] * len(shapes)
        return [shape | more for shape, more in zip(shapes, added, strict=False)]

    def _annotated(self, annotation: ast.expr) -> Shape:
        try:
            return shape_of_annotation(eval(ast.unparse(annotation), dict(self.scope.outside)))
        except Exception:  # Python itself never evaluates a local's annotation
            return NUMBER

    def _assign(self, target: ast.expr, value: ast.expr) -> None:
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                self._assign(*pair)
        elif isinstance(target, ast.Name):
            self._note(target, self.of(value))
        for part in getattr(target, "elts", ()):
            if isinstance(part, ast.Starred):
                self._note(part.value, self.item_of(value).inside("list"))

    def _loop(self, target: ast.expr, items: ast.expr) -> None:
        match target, items:
            case ast.Tuple(elts=[_, item]), ast.Call(func=callee, args=[inner, *_]) if (
                self.scope.resolve(callee) is enumerate
            ):
                self._loop(item, inner)
            case ast.Name(), _:
                self._note(target, self.item_of(items))

    def _note(self, target: ast.expr, shape: Shape) -> None:
        if isinstance(target, ast.Name) and shape != NUMBER:
            self.locals[target.id] = self.locals.get(target.id, NUMBER) | shape

    def of(self, node: ast.expr) -> Shape:
        if (value := self.scope.resolve(node)) is not UNRESOLVED:
            return shape_of_value(value)
        match node:
            case ast.Name(id=name):
                return self.locals.get(name, NUMBER)
            case ast.Await() | ast.NamedExpr():
                return self.of(node.value)
            case ast.Tuple(elts=parts):
                return Shape("", len(parts))
            case ast.List(elts=parts) | ast.Set(elts=parts):
                items = (
                    self.item_of(part.value) if isinstance(part, ast.Starred) else self.of(part)
                    for part in parts
                )
                return joined(items).inside("set" if isinstance(node, ast.Set) else "list")
            case ast.ListComp() | ast.GeneratorExp() | ast.SetComp():
                outer, self.locals = self.locals, dict(self.locals)
                for loop in node.generators:
                    self.locals.pop(getattr(loop.target, "id", ""), None)
                    self._loop(loop.target, loop.iter)
                item, self.locals = self.of(node.elt), outer
                return item.inside("set" if isinstance(node, ast.SetComp) else "list")
            case ast.IfExp():
                return self.of(node.body) | self.of(node.orelse)
            case ast.BinOp():
                return joined(s for s in map(self.of, (node.left, node.right)) if s.container)
            case ast.Subscript(slice=ast.Slice()):
                return self.of(node.value) if self.of(node.value).container else NUMBER
            case ast.Subscript():
                return self._entry(node.value)
            case ast.Call():
                return self._result(node)
        return NUMBER

    def item_of(self, items: ast.expr) -> Shape:
        """The shape of what a loop over this gives."""
        match items:
            case ast.Tuple(elts=parts):
                return joined(map(self.of, parts))
            case ast.Call(func=ast.Attribute(attr="items"), args=[]):
                return Shape("", 2)
            case ast.Call(func=function, args=given):
                callee = self.scope.resolve(function)
                if callee is enumerate or callee is itertools.pairwise:
                    return Shape("", 2)
                if callee is zip or callee is itertools.product:
                    repeats = [
                        self.scope.resolve(k.value) for k in items.keywords if k.arg == "repeat"
                    ]
                    return Shape("", len(given) * next((n for n in repeats if type(n) is int), 1))
                if callee is itertools.combinations or callee is itertools.permutations:
                    length = self.scope.resolve(given[-1])
                    return Shape("", length) if type(length) is int else NUMBER
        table = self.scope.resolve(items)
        if isinstance(table, list | tuple | set | frozenset | dict):
            return joined(map(shape_of_value, table))
        return self.of(items).item

    def _entry(self, owner: ast.expr) -> Shape:
        table = self.scope.resolve(owner)
        if not isinstance(table, list | tuple | dict):
            return self.of(owner).item
        shapes = set(map(shape_of_value, table.values() if isinstance(table, dict) else table))
        is_uneven = len({shape.width for shape in shapes}) > 1
        return Shape("list") if is_uneven and not joined(shapes).container else joined(shapes)

    def _result(self, call: ast.Call) -> Shape:
        callee, given = self.scope.resolve(call.func), call.args
        if is_own_function(callee):
            return self.result_of(callee, call)
        if is_value_class(callee):
            return shape_of_annotation(callee)
        if callee is set or callee is collections.deque:
            return (self.item_of(given[0]) if given else NUMBER).inside(callee.__name__)
        if any(callee is each for each in KEEP_THEIR_ITEMS):
            return (self.item_of(given[-1]) if given else NUMBER).inside("list")
        if any(callee is each for each in GIVE_ONE_ITEM) and given:
            others = [*given[1:], *(k.value for k in call.keywords if k.arg == "default")]
            first = (
                self.of(given[0]) if given[1:] and callee is not next else self.item_of(given[0])
            )
            return first | joined(map(self.of, others))
        if callee is divmod:
            return Shape("", 2)
        match call.func:
            case ast.Subscript(value=table) if isinstance(
                entries := self.scope.resolve(table), dict | list | tuple
            ):
                functions = entries.values() if isinstance(entries, dict) else entries
                return joined(self.result_of(f, call) for f in functions if is_own_function(f))
            case ast.Attribute(value=owner, attr=method) if (held := self.of(owner)).container:
                if method in ("pop", "popleft"):
                    return held.item
                return held if method in ("copy", *SET_METHODS) else NUMBER
            case ast.Attribute(value=owner, attr="get"):
                return self._entry(owner) | joined(map(self.of, given[1:] or [ast.Constant(None)]))
            case ast.Attribute(attr=method) if callee is UNRESOLVED:
                return _result_of_method(method)
        return shape_of_annotation(getattr(callee, "__annotations__", {}).get("return"))

    def result_of(self, callee: FunctionType, call: ast.Call) -> Shape:
        hint = callee.__annotations__.get("return")
        declared = shape_of_annotation(hint)
        if callee in self.calling or declared != NUMBER or hint is int or hint is bool:
            return declared
        return self._inside(callee, call).result

    def _inside(self, callee: FunctionType, call: ast.Call) -> "Shapes":
        passed = dict(zip(inspect.getargs(callee.__code__).args, call.args, strict=False))
        passed |= {each.arg: each.value for each in call.keywords if each.arg}
        given = {name: self.of(value) for name, value in passed.items()}
        key = callee, tuple(given.items())
        if key not in self._callees:
            self._callees[key] = Shapes(callee, given, self.calling, self._callees)
        return self._callees[key]


@cache
def _result_of_method(name: str) -> Shape:
    """A method's owner is not known, so all of the kit's methods of that name must agree."""
    records, shapes = [Record], set()
    for record in records:
        records += record.__subclasses__()
        method = vars(record).get(name)
        if isinstance(method, FunctionType) and owner_of(method) is Owner.FRAMEWORK:
            shapes.add(shape_of_annotation(method.__annotations__.get("return")))
    return shapes.pop() if len(shapes) == 1 else NUMBER


def _can_run_off(block: list[ast.stmt]) -> bool:
    """Whether it is sure that a path leads past the last statement, with no `return`."""
    match block[-1:]:
        case [ast.If() as last]:
            return _can_run_off(last.body) or _can_run_off(last.orelse)
        case [ast.For() as last]:
            return _can_run_off(last.orelse)
        case [ast.Return() | ast.Raise() | ast.While() | ast.Match() | ast.Try() | ast.Assert()]:
            return False
    return True


def _own_nodes(function: ast.AST) -> Iterator[ast.AST]:
    """The parts of a function in the order of the source, without those of functions inside it."""
    for child in ast.iter_child_nodes(function):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield child
            yield from _own_nodes(child)
