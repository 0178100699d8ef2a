"""Queues, counters, sets, empty lists and users' classes, as the kinds that Numba has."""

import ast
import collections
import inspect
from collections.abc import Callable
from functools import cached_property
from typing import Any

from gameworks.compiler import sequences
from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.codegen import names_assigned, parse_template, with_location
from gameworks.compiler.primitives import widened
from gameworks.compiler.references import is_own_function
from gameworks.compiler.rewrites.rewriter import Rewriter
from gameworks.compiler.shapes import Shape, Shapes, is_empty
from gameworks.compiler.user_classes import as_named_tuple, is_value_class

CLASSES = collections.deque, collections.Counter, collections.defaultdict
FILLING = "append", "appendleft", "insert", "extend", "add"


class Containers(Rewriter):
    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.function)

    @cached_property
    def filled(self) -> set[str]:
        """The lists and sets whose type Numba learns from what is added to them."""
        return {
            ast.unparse(part.value)
            for part in ast.walk(self.node)
            if isinstance(part, ast.Attribute) and part.attr in FILLING
        } - {each.arg for each in self.node.args.args}

    @cached_property
    def counters(self) -> dict[str, Any]:
        """The locals that hold a Counter or a defaultdict(int), and that stay in this function."""
        found, handed_on = {}, list[ast.expr]()
        for part in ast.walk(self.node):
            match part:
                case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call() as call):
                    found[name] = self.kind_of_counter(call)
                case ast.Return(value=ast.expr() as value) | ast.Assign(value=value):
                    handed_on += getattr(value, "elts", [value])
                case ast.Call() if is_own_function(self.scope.resolve(part.func)):
                    handed_on += [*part.args, *(each.value for each in part.keywords)]
        leaving = {getattr(each, "id", "") for each in handed_on}
        return {name: kind for name, kind in found.items() if kind and name not in leaving}

    def starts_empty(self, name: str) -> bool:
        stores = (
            part for part in ast.walk(self.node) if isinstance(part, ast.Assign | ast.AnnAssign)
        )
        return name in self.counters or any(
            name in names_assigned(part)
            and part.value
            and ast.unparse(part.value) in ("{}", "dict()")
            for part in stores
        )

    def kind_of_counter(self, node: ast.expr) -> Any:
        if not isinstance(node, ast.Call) or node.keywords:
            return None
        callee, given = self.scope.resolve(node.func), list(map(self.scope.resolve, node.args))
        is_default = callee is collections.defaultdict and len(given) == 1 and given[0] is int
        return callee if is_default or (callee is collections.Counter and not given[1:]) else None

    def as_dict(self, node: ast.expr) -> ast.expr:
        if not (kind := self.kind_of_counter(node)):
            return self.visit(node)  # type: ignore[no-any-return]
        assert isinstance(node, ast.Call)
        if kind is collections.Counter and node.args:
            return self.call_of(sequences.counted, node, node.args[0])
        return self.expression("{}", node)

    def entry_or(self, table: ast.expr, key: ast.expr, default: Any = 0) -> ast.expr:
        """Numba cannot call `get` on a dict whose type it has yet to learn."""
        template = "TABLE[KEY] if KEY in TABLE else DEFAULT"
        if any(isinstance(part, ast.Call) for part in ast.walk(key)):
            template = "TABLE.get(KEY, DEFAULT)"
        return self.expression(template, table, TABLE=table, KEY=key, DEFAULT=default)

    def is_empty(self, node: ast.AST) -> bool:
        return is_empty(node, self.scope.resolve)

    def value_for(self, node: ast.expr, shape: Callable[[], Shape]) -> Any:
        """The value, with a type for an empty list or set. Few need the shape, which takes time."""
        if isinstance(node, ast.IfExp):
            node.test = self.visit(node.test)
            node.body, node.orelse = (self.value_for(n, shape) for n in (node.body, node.orelse))
            return node
        return (
            self.expression((self.shapes.of(node) | shape()).empty, node)
            if self.is_empty(node)
            else self.visit(node)
        )

    def visit_Return(self, node: ast.Return) -> Any:
        if node.value and any(map(self.is_empty, ast.walk(node))):
            node.value = self.value_for(node.value, lambda: self.shapes.result)
            return node
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if node.value is None:
            return node
        return self.visit(with_location(ast.Assign([node.target], node.value), node))

    def visit_Assign(self, node: ast.Assign) -> Any:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)]) if name in self.counters:
                node.value = self.as_dict(node.value)
            case ast.Assign(targets=[ast.Name() as name], value=value) if isinstance(
                value, ast.IfExp
            ) or (self.is_empty(value) and name.id not in self.filled):
                node.value = self.value_for(node.value, lambda: self.shapes.of(name))
            case ast.Assign(targets=[ast.Tuple(elts=parts)]) if any(
                isinstance(part, ast.Starred) for part in parts
            ):
                return self.unpack(node, parts)
            case _:
                self.generic_visit(node)
        return node

    def unpack(self, node: ast.Assign, targets: list[ast.expr]) -> list[ast.stmt]:
        """`first, *rest = items`"""
        self.changed, items = True, self.name_generator.local(node, "items")
        star = next(index for index, each in enumerate(targets) if isinstance(each, ast.Starred))
        after = len(targets) - star - 1
        template = f"ITEMS = list(VALUE)\nif len(ITEMS) < {star + after}: raise ValueError"
        lines = parse_template(template, node, ITEMS=items, VALUE=self.visit(node.value))
        for index, target in enumerate(targets):
            part = str(index if index < star else index - len(targets))
            if isinstance(target, ast.Starred):
                target, part = target.value, f"{star}:len(ITEMS) - {after}"
            lines += parse_template(f"TARGET = ITEMS[{part}]", node, TARGET=target, ITEMS=items)
        return lines

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        match node.target:
            case ast.Subscript(value=ast.Name(id=name)) as target if name in self.counters:
                key = self.name_generator.local(node, "key")
                lines = parse_template("KEY = VALUE", node, KEY=key, VALUE=self.visit(target.slice))
                target.slice = key
                total = ast.BinOp(self.entry_or(target.value, key), node.op, self.visit(node.value))
                return [*lines, with_location(ast.Assign([target], total), node)]
        return self.generic_visit(node)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        self.generic_visit(node)
        kind = self.counters.get(getattr(node.value, "id", ""))
        if not (kind and isinstance(node.ctx, ast.Load)):
            return node
        if kind is collections.Counter:
            return self.entry_or(node.value, node.slice)
        return self.expression("COUNTS.setdefault(KEY, 0)", node, COUNTS=node.value, KEY=node.slice)

    def visit_Compare(self, node: ast.Compare) -> Any:
        if isinstance(node.ops[-1], ast.In | ast.NotIn) and isinstance(
            node.comparators[-1], ast.Set
        ):
            node.comparators[-1] = self.as_tuple(node.comparators[-1])
        return self.generic_visit(node)

    def as_tuple(self, items: ast.Set) -> ast.expr:
        self.changed = True
        return with_location(ast.Tuple(items.elts, ast.Load()), items)

    def visit_Set(self, node: ast.Set) -> Any:
        """Numba combines only sets of the very same type."""
        node.elts = [
            self.visit(each) if isinstance(each, ast.Starred) else self.call_of(widened, each, each)
            for each in node.elts
        ]
        return node

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        items = with_location(ast.ListComp(node.elt, node.generators), node)
        return self.expression("set(ITEMS)", node, ITEMS=self.visit(items))

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self.scope.resolve(node.func)
        if is_own_function(callee) and any(map(self.is_empty, node.args)):
            for index, shape in enumerate(self.shapes.of_arguments(node)):
                if self.is_empty(node.args[index]):
                    node.args[index] = self.expression(shape.empty, node)
        if isinstance(node.func, ast.Attribute):
            node.func.value = self.as_dict(node.func.value)
        self.generic_visit(node)
        if is_value_class(callee):
            return self.construct(callee, node)
        match node:
            case ast.Call(args=[] | [_], keywords=[]) if callee is collections.deque:
                template = "[_item_ for _item_ in ITEMS]" if node.args else "[]"
                return self.expression(template, node, ITEMS=next(iter(node.args), None))
            case ast.Call(
                func=ast.Attribute(value=ast.Name() as table, attr="get"), args=[key, default]
            ):
                if self.starts_empty(table.id) and self.scope.resolve(default) is not UNRESOLVED:
                    return self.entry_or(table, key, default)
            case ast.Call(func=ast.Attribute(value=queue, attr="popleft"), args=[]):
                return self.expression("QUEUE.pop(0)", node, QUEUE=queue)
            case ast.Call(func=ast.Attribute(value=queue, attr="appendleft"), args=[item]):
                return self.expression("QUEUE.insert(0, ITEM)", node, QUEUE=queue, ITEM=item)
            case ast.Call(func=ast.Attribute(value=counts, attr="most_common"), args=[] | [_]):
                template = "sorted(COUNTS.items(), key=lambda _pair_: -_pair_[1])[:MOST]"
                return self.expression(
                    template, node, COUNTS=counts, MOST=next(iter(node.args), None)
                )
        return node

    def construct(self, kind: type, call: ast.Call) -> ast.expr:
        """Numba fills in no default values."""
        named = {each.arg or "**": each.value for each in call.keywords}
        values: Any = call.args
        if not any(isinstance(each, ast.Starred) for each in call.args):
            try:
                given = inspect.signature(kind).bind(*call.args, **named)
            except TypeError:  # lint reports it
                return call
            given.apply_defaults()
            values = given.arguments.values()
        arguments = [v if isinstance(v, ast.expr) else self.outside(v, call) for v in values]
        return with_location(
            ast.Call(self.outside(as_named_tuple(kind), call), arguments, []), call
        )
