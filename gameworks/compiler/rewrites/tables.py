"""Dicts, sets, ranges and lists of uneven lists that stand outside the functions.

Numba takes none of them as a constant, so each use is written out as tests or as a list.
"""

import ast
import copy
import enum
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.codegen import parse_template
from gameworks.compiler.rewrites.rewriter import Rewriter

LOOPING = list, set, tuple, sorted, sum, min, max, any, all, enumerate, zip
SETS = set, frozenset
ROWS = list, tuple, range, *SETS


def as_int_dict(table: Any) -> dict[int, Any] | None:
    """A dict by numbers, or a tuple or list, as a dict."""
    if isinstance(table, tuple | list):
        return dict(enumerate(table))
    is_numbered = isinstance(table, Mapping) and all(isinstance(key, int) for key in table)
    return {int(key): value for key, value in table.items()} if is_numbered else None


def has_plain_keys(table: Collection[Any]) -> bool:
    """Whether the keys are all numbers, all words, or all tuples of numbers."""
    return _width(table) is not None or all(type(key) is str for key in table)


def is_table(value: Any) -> bool:
    if isinstance(value, dict | set | frozenset):
        return has_plain_keys(value)
    if type(value) in (list, tuple):
        return any(map(is_table, value)) or _are_uneven(value)
    return isinstance(value, range | enum.EnumType)


def _are_uneven(rows: Collection[Any]) -> bool:
    return all(type(row) in ROWS for row in rows) and len(set(map(len, rows))) > 1


def _width(items: Collection[Any]) -> int | None:
    """0 for whole numbers, the length of tuples of them, and None for anything else."""
    if all(isinstance(item, int) for item in items):
        return 0
    if all(type(item) in (tuple, list) and item and _width(item) == 0 for item in items):
        lengths = set(map(len, items))
        return lengths.pop() if len(lengths) == 1 else None
    return None


def _as_item(width: int) -> str:
    return f"({''.join(f'_item_[{n}], ' for n in range(width))})" if width else "_item_"


def _as_array(items: list[Any], width: int) -> Any:
    return np.array(items, np.int64).reshape((len(items), width) if width else -1)


def _as_key(key: Any) -> Any:
    return tuple(map(int, key)) if isinstance(key, tuple) else key if type(key) is str else int(key)


class Tables(Rewriter):
    def value_of(self, node: ast.AST) -> Any:
        """The value of a constant, which may be an entry of a table."""
        if isinstance(node, ast.Subscript) and is_table(table := self.value_of(node.value)):
            key = self.scope.resolve(node.slice)
            with suppress(LookupError, TypeError):
                return (
                    UNRESOLVED
                    if key is UNRESOLVED or hasattr(table, "default_factory")
                    else table[key]
                )
        return self.scope.resolve(node)

    def table(self, node: ast.AST) -> Any:
        return value if is_table(value := self.value_of(node)) else None

    def visit_Name(self, node: ast.Name | ast.Attribute) -> Any:
        if isinstance(found := self.scope.resolve(node), range):
            return self.expression(f"range({found.start}, {found.stop}, {found.step})", node)
        return self.generic_visit(node)

    visit_Attribute = visit_Name

    # Loops

    def visit_For(self, node: ast.For | ast.comprehension) -> Any:
        node.iter = self.items(node.iter)
        return self.generic_visit(node)

    visit_comprehension = visit_For

    def items(self, node: ast.expr) -> ast.expr:
        """What a loop runs over in place of this."""
        table = self.table(node)
        if table is None and isinstance(node, ast.Tuple | ast.List):
            with suppress(ValueError):
                table = written if _are_uneven(written := ast.literal_eval(node)) else None
        if table is None:
            keys = self.expression_for_keys(node)
            return self.visit(keys) if keys else node
        if isinstance(table, range):
            return node
        if type(table) in (list, tuple):
            template = f"[TABLE[_row_] for _row_ in range({len(table)})]"
            return self.expression(template, node, TABLE=self.outside(table, node))
        return self.listed(list(table), node)

    def expression_for_keys(self, node: ast.expr) -> ast.expr | None:
        entry = self.inner_table(node)
        rows = entry and self.entries(self.table(entry.value)).values()
        if entry is node and rows and all(isinstance(row, dict) for row in rows):
            return self.expression("ENTRY.keys()", node, ENTRY=node)
        return None

    def listed(self, items: list[Any], at: ast.expr) -> ast.expr:
        width = _width(items)
        source = tuple(items) if width is None else _as_array(items, width)
        template = f"[{_as_item(width or 0)} for _item_ in SOURCE]"
        return self.expression(template, at, SOURCE=self.outside(source, at))

    # Sets

    def as_set(self, node: ast.expr) -> Any:
        if isinstance(table := self.table(node), SETS):
            return self.expression("set(ITEMS)", node, ITEMS=self.listed(list(table), node))
        return self.visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        node.left, node.right = self.as_set(node.left), self.as_set(node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        node.target, node.value = self.visit(node.target), self.as_set(node.value)
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        if not isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.left, node.comparators = (
                self.as_set(node.left),
                [*map(self.as_set, node.comparators)],
            )
            return node
        container = node.comparators[-1]
        if each := self.for_each_entry(node, container):
            return each
        table = self.table(container)
        if isinstance(table, dict | set | frozenset) and _width(table) != 0:
            node.comparators[-1] = self.constant(tuple(sorted(map(_as_key, table))), container)
        return self.generic_visit(node)

    # Entries

    def visit_Call(self, node: ast.Call) -> Any:
        callee = self.scope.resolve(node.func)
        match node:
            case ast.Call(func=ast.Subscript() as entry):  # a table of functions
                entry.slice, node.args = self.visit(entry.slice), [*map(self.visit, node.args)]
                return node
            case ast.Call(args=[given]) if callee is len:
                if (table := self.table(given)) is not None:
                    return self.constant(len(table), node)
                return self.for_each_entry(node, given) or self.generic_visit(node)
            case ast.Call(func=ast.Attribute(value=owner, attr=method), keywords=[]):
                if isinstance(table := self.table(owner), dict):
                    return self.method(table, method, node) or self.generic_visit(node)
                return self.for_each_entry(node, owner) or self.generic_visit(node)
        if any(callee is each for each in LOOPING):
            node.args = list(map(self.items, node.args))
        return self.generic_visit(node)

    def method(self, table: dict[Any, Any], name: str, call: ast.Call) -> Any:
        if name == "get" and len(call.args) in (1, 2):
            key, default = [*call.args, self.constant(None, call)][:2]
            return self.look_up(table, call, key, default)
        item = {"keys": "_of_", "values": "TABLE[_of_]", "items": "(_of_, TABLE[_of_])"}.get(name)
        if item is None:
            return None
        template = f"[{item if table else item.replace('TABLE[_of_]', '0')} for _of_ in KEYS]"
        names = {"TABLE": self.outside(table, call), "KEYS": self.listed(list(table), call)}
        return self.helper(call, parse_template(f"return {template}", call, **names))

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        if not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        if (value := self.value_of(node)) is not UNRESOLVED and type(value) is not list:
            return self.visit(self.outside(value, node))
        table = self.table(node.value)
        if isinstance(table, range):
            node.value = self.listed(list(table), node)
        elif isinstance(table, dict | list | tuple) and not isinstance(node.slice, ast.Slice):
            return self.look_up(table, node, node.slice)
        return self.for_each_entry(node, node.value) or self.generic_visit(node)

    def entries(self, table: Any) -> dict[Any, Any]:
        return table if isinstance(table, dict) else dict(enumerate(table))

    def inner_table(self, node: ast.expr) -> ast.Subscript | None:
        """`TABLE[key]`, if this starts with one whose entries are tables that no list can be."""
        while isinstance(node, ast.Subscript) and self.table(node.value) is None:
            node = node.value
        if not isinstance(node, ast.Subscript) or self.value_of(node) is not UNRESOLVED:
            return None
        table = self.table(node.value)
        rows = self.entries(table).values() if isinstance(table, dict | list | tuple) else ()
        return node if any(is_table(row) and not isinstance(row, range) for row in rows) else None

    def for_each_entry(self, node: ast.expr, operand: ast.expr) -> ast.expr | None:
        """An operation on an entry that is itself a table, written out for each entry."""
        entry = self.inner_table(operand)
        if entry is None:
            return None
        table = self.table(entry.value)
        results = {
            key: copy.deepcopy(node, {id(entry): self.outside(row, entry)})
            for key, row in self.entries(table).items()
        }
        body = self.by_key(table, results, node) + parse_template("raise KeyError", node)
        return self.helper(node, body, _key_=entry.slice)

    def by_key(self, table: Any, results: dict[Any, Any], at: ast.expr) -> list[ast.stmt]:
        lines = []
        if not isinstance(table, dict):
            lines += parse_template(f"if _key_ < 0: _key_ += {len(table)}", at)
        for key, result in results.items():
            lines += parse_template(
                f"if _key_ == {_as_key(key)!r}: return RESULT", at, RESULT=result
            )
        return lines

    def look_up(
        self, table: Any, at: ast.expr, key: ast.expr, default: ast.expr | None = None
    ) -> ast.expr:
        entries = self.entries(table)
        if hasattr(table, "default_factory") and default is None:
            return at  # reading a defaultdict may change it, so lint refuses it
        rows, has_empty_default = entries.values(), getattr(default, "elts", None) == []
        are_rows = all(type(row) in ROWS for row in rows)
        if are_rows and (has_empty_default or _are_uneven(rows) or any(map(is_table, rows))):
            if (width := _width([item for row in rows for item in row])) is not None:
                return self.row(table, width, at, key, default)
            results = {each: self.listed(list(row), at) for each, row in entries.items()}
        else:
            results = {each: self.outside(value, at) for each, value in entries.items()}
        body = self.by_key(table, results, at)
        if default is None:
            return self.helper(at, body + parse_template("raise KeyError", at), _key_=key)
        return self.helper(
            at, body + parse_template("return _else_", at), _key_=key, _else_=default
        )

    def row(
        self, table: Any, width: int, at: ast.expr, key: ast.expr, default: ast.expr | None
    ) -> ast.expr:
        """As tuples, rows of each length would be of another type. So they lie in one array."""
        entries, items, spans = self.entries(table), list[Any](), {}
        for each, row in entries.items():
            spans[each] = len(items), len(items) + len(row)
            items += row
        is_empty = getattr(default, "elts", None) == []
        missing = "raise KeyError" if default is None else f"return 0, {0 if is_empty else -1}"
        span = self.helper(
            at, self.by_key(table, spans, at) + parse_template(missing, at), _key_=key
        )
        result = f"[{_as_item(width)} for _item_ in ITEMS[_span_[0] : _span_[1]]]"
        if all(isinstance(row, SETS) for row in entries.values()):
            result = f"set({result})"
        body = parse_template(
            f"return {result}", at, ITEMS=self.outside(_as_array(items, width), at)
        )
        if default is None or is_empty:
            return self.helper(at, body, _span_=span)
        body = parse_template("if _span_[1] < 0: return _else_", at) + body
        return self.helper(at, body, _span_=span, _else_=default)
