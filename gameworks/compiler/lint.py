"""Lints the source for what cannot be compiled, so that all is reported before Numba starts.

It must never refuse what Numba would take, and Numba drops a branch whose test is a constant.
So it reads only the code that is sure to be compiled, and leaves the rest to Numba.
"""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any

from gameworks.compiler import lint_rules
from gameworks.compiler.call_graph import UNRESOLVED, Scope
from gameworks.compiler.codegen import names_assigned
from gameworks.compiler.desugar import desugared
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function, methods
from gameworks.compiler.syntax_trees import Definition, compile_error, definition_of
from gameworks.files.errors import CompileError
from gameworks.kit import primitives
from gameworks.kit.bags.bag import NO_LOOP, Amounts
from gameworks.kit.decisions import choose, together
from gameworks.kit.records import Record
from gameworks.kit.sheets.records import CardRows

Problems = dict[tuple[FunctionType, int, str], None]
"""Each is a function, a line and a reason."""

JUMPS = ast.Return | ast.Raise | ast.Break | ast.Continue
FROZEN = "_frozen_"  # the state, as a pick in `together` has it


@dataclass(frozen=True)
class StatePath:
    """A record, or an array of records or numbers, `depth` deep."""

    record: type[Record] | None
    depth: int = 0
    read_only: str = ""
    """Why it may not be changed."""


CONSTANT: Any = "a value that Numba may know"
KnownLocals = dict[str, Any]
"""A `StatePath` or `CONSTANT` for each local of which that much is known."""


def lint_problems(
    function: FunctionType, record: type[Record], can_call: Callable[[Any], bool]
) -> Problems:
    """The problems in `function(record)` and all that it calls. `can_call` tests libraries."""
    linter = Linter(can_call)
    linter.follow(function, dict.fromkeys(function.__code__.co_varnames[:1], StatePath(record)))
    return linter.problems


def raise_if_problems(problems: Iterable[tuple[FunctionType, int, str]]) -> None:
    in_order = sorted(problems, key=lambda each: (each[0].__code__.co_filename, each[1]))
    distinct = dict.fromkeys(
        str(compile_error(function, why, line)) for function, line, why in in_order
    )
    if distinct:
        raise CompileError("\n".join(distinct))


class Linter:
    def __init__(self, can_call: Callable[[Any], bool]) -> None:
        self.can_call = can_call
        self.problems: Problems = {}
        self._writes: dict[Any, str] = {}

    def follow(self, function: FunctionType, given: KnownLocals) -> str:
        """Lint a function. If a kit function writes to read-only data, return the reason."""
        key = function, frozenset(given.items())
        if key not in self._writes:
            self._writes[key] = ""
            compiled = desugared(function)
            if node := definition_of(compiled):
                self._writes[key] = FunctionLinter(self, compiled, node, given).read()
        return self._writes[key]


class FunctionLinter:
    """Lints one function from top to bottom."""

    def __init__(
        self, linter: Linter, function: FunctionType, node: Definition, given: KnownLocals
    ) -> None:
        self.linter, self.function, self.node = linter, function, node
        self.scope, self.known = Scope(function, node), dict(given)
        for part in ast.walk(node):  # inner functions, imports, and what `as` binds
            if part is not node and isinstance(name := getattr(part, "name", None), str):
                self.scope.locals.add(getattr(part, "asname", None) or name.partition(".")[0])
        self.is_game_code = owner_of(function) is not Owner.FRAMEWORK
        self.write_problem, self.has_left_loop = "", False

    def read(self) -> str:
        if self.node.args.kwarg:
            self.report(self.node, lint_rules.ANY_KEYWORDS)
        if isinstance(self.node, ast.Lambda):
            self.expression(self.node.body)
        else:
            self.block(self.node.body)
        return self.write_problem

    def report(self, node: Any, reason: str | None) -> None:
        if reason and self.is_game_code:
            self.linter.problems[self.function, node.lineno, reason] = None

    def report_write(self, node: Any, reason: str) -> None:
        self.report(node, reason)
        if not self.is_game_code:  # the line of the author's call says more
            self.write_problem = self.write_problem or reason

    # Statements. Each method says whether what follows is sure to be compiled.

    def block(self, statements: list[ast.stmt]) -> bool:
        return all(map(self.statement, statements))

    def statement(self, node: ast.stmt) -> bool:
        self.report(node, lint_rules.lint_statement(node, self.scope))
        match node:
            case ast.If():
                return self.branches(node)
            case ast.While() | ast.For():
                return self.loop(node)
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                self.expression(value)
                for target in getattr(node, "targets", None) or [node.target]:  # type: ignore[union-attr]
                    self.expression(target)
                    self.known |= self.assigned(target, value)
            case ast.AugAssign():
                self.expression(node.value)
                self.expression(node.target)
            case ast.Expr(value=value) | ast.Return(value=ast.expr() as value):
                self.expression(value)
            case ast.Break():
                self.has_left_loop = True
            case _:
                return self.skip([node])
        return not isinstance(node, JUMPS)

    def skip(self, statements: list[ast.stmt]) -> bool:
        self.known |= {name: CONSTANT for each in statements for name in names_assigned(each)}
        return not any(isinstance(part, JUMPS) for each in statements for part in ast.walk(each))

    def branches(self, node: ast.If) -> bool:
        is_compiled, before, ends = self.test(node.test), self.known, []
        for is_sure, statements in zip(is_compiled, (node.body, node.orelse), strict=True):
            self.known = dict(before)
            if (
                self.block(statements)
                if is_sure
                else self.skip(statements) and not any(is_compiled)
            ):
                ends.append(self.known)
        if not any(is_compiled):
            self.known = ends[0] | ends[-1] if ends else before
            return len(ends) == 2
        if ends:
            self.known = {n: each for n, each in ends[0].items() if ends[-1].get(n) == each}
        return bool(ends)

    def loop(self, node: ast.While | ast.For) -> bool:
        if isinstance(node, ast.For):
            self.expression(node.iter)
        changing = set(names_assigned(node))
        self.known = {name: each for name, each in self.known.items() if name not in changing}
        before, outer, self.has_left_loop = dict(self.known), self.has_left_loop, False
        if isinstance(node, ast.For):
            self.bind_loop_target(node)
        enters, ends = (True, True) if isinstance(node, ast.For) else self.test(node.test)
        if enters:
            self.block(node.body)
        has_left, self.has_left_loop, self.known = self.has_left_loop, outer, before
        return (ends and self.block(node.orelse)) or has_left

    def bind_loop_target(self, loop: ast.For | ast.comprehension) -> None:
        self.report(loop.iter, lint_rules.lint_iterable(self.scope.resolve(loop.iter)))
        self.refuse_loop_over_bag(loop.iter)
        items = self.state_path(loop.iter)
        self.expression(loop.target)
        if isinstance(loop.target, ast.Name) and items and items.depth:
            self.known[loop.target.id] = replace(items, depth=items.depth - 1)

    def refuse_loop_over_bag(self, items: ast.expr) -> None:
        path = self.state_path(items)
        if path and path.record and not path.depth and issubclass(path.record, Amounts):
            self.report(items, NO_LOOP)

    def assigned(self, target: ast.expr, value: ast.expr) -> KnownLocals:
        match target, value:
            case ast.Tuple(elts=targets), ast.Tuple(elts=values) if len(targets) == len(values):
                each = map(self.assigned, targets, values)
                return {name: known for pair in each for name, known in pair.items()}
            case ast.Name(id=name), _ if part := self.state_path(value):
                return {
                    name: replace(part, read_only=lint_rules.TOGETHER) if name == FROZEN else part
                }
        return {} if self.is_dynamic(value) else dict.fromkeys(names_assigned(target), CONSTANT)

    # Tests

    def test(self, node: ast.expr) -> tuple[bool, bool]:
        """Whether the true branch, and whether the false branch, is sure to be compiled."""
        match node:
            case ast.UnaryOp(op=ast.Not()):
                return self.test(node.operand)[::-1]
            case ast.BoolOp():
                order, goes_on, stops = 1 if isinstance(node.op, ast.And) else -1, True, False
                for operand in node.values:
                    if goes_on:
                        goes_on, stops_here = self.test(operand)[::order]
                        stops |= stops_here
                return (goes_on, stops) if order == 1 else (stops, goes_on)
        self.expression(node)
        if isinstance(value := self.scope.resolve(node), int):
            return bool(value), not value
        return self.is_dynamic(node), self.is_dynamic(node)

    def is_dynamic(self, node: ast.AST) -> bool:
        """Whether its value is only known at run time."""
        parts = list(ast.iter_child_nodes(node))
        match node:
            case _ if self.scope.resolve(node) is not UNRESOLVED:
                return False
            case ast.Name(id=name):
                return self.known.get(name) is not CONSTANT
            case ast.Attribute(attr="ndim") | ast.Lambda():
                return False
            case ast.Compare() if any(
                isinstance(each, ast.Is | ast.IsNot) or self.scope.resolve(each) is None
                for each in parts
            ):
                return False
            case ast.Call(func=ast.Name() as name, args=given):
                callee = self.scope.resolve(name)
                if callee is len and given and isinstance(given[0], ast.Name):
                    return bool(self.state_path(given[0]))  # a tuple's length is a constant
                if is_own_function(callee) or callee is UNRESOLVED:
                    return is_own_function(callee)
                if any(callee is each for each in (isinstance, hasattr, type)):
                    return False
            case ast.Call(func=function) if is_own_function(self.scope.resolve(function)):
                return True
            case ast.BoolOp() | ast.IfExp():
                return all(self.is_dynamic(each) for each in parts if isinstance(each, ast.expr))
        return any(map(self.is_dynamic, parts))

    # Expressions

    def expression(self, node: ast.AST) -> None:
        is_stored = isinstance(getattr(node, "ctx", None), ast.Store)
        is_async = isinstance(self.node, ast.AsyncFunctionDef)
        self.report(node, lint_rules.lint_expression(node, self.scope, is_rewritten=not is_async))
        match node:
            case ast.Lambda():
                return
            case ast.BoolOp():
                self.test(node)
                return
            case ast.IfExp():
                for is_sure, side in zip(
                    self.test(node.test), (node.body, node.orelse), strict=True
                ):
                    if is_sure:
                        self.expression(side)
                return
            case ast.ListComp() | ast.GeneratorExp():
                self.comprehension(node)
                return
            case ast.SetComp() | ast.DictComp():
                return
            case ast.Name(id=name) if is_stored:
                self.known.pop(name, None)
            case ast.Attribute() | ast.Subscript() if parent := self.state_path(node.value):
                if isinstance(node, ast.Attribute) and parent.record and not parent.depth:
                    self.report(node, lint_rules.lint_field(parent.record, node.attr))
                if is_stored and parent.read_only:
                    self.report_write(node, parent.read_only)
        for child in ast.iter_child_nodes(node):
            self.expression(child)
        if isinstance(node, ast.NamedExpr):
            self.known |= self.assigned(node.target, node.value)
        elif isinstance(node, ast.Call):
            self.call(node)

    def comprehension(self, node: ast.ListComp | ast.GeneratorExp) -> None:
        outer, self.known = self.known, dict(self.known)
        for loop in node.generators:
            self.expression(loop.iter)
            self.bind_loop_target(loop)
            if not all(self.test(test)[0] for test in loop.ifs):
                break
        else:
            self.expression(node.elt)
        self.known = outer

    def call(self, node: ast.Call) -> None:
        callee, given = self.scope.resolve(node.func), node.args
        callee = getattr(callee, "py_func", callee) if callable(callee) else callee
        if isinstance(node.func, ast.Attribute) and (owner := self.state_path(node.func.value)):
            is_record = owner.record and not owner.depth
            callee = methods(owner.record).get(node.func.attr) if is_record else None  # type: ignore[arg-type]
            given = [node.func.value, *given]
        elif isinstance(node.func, ast.Subscript):  # in an `async def`, which is not rewritten
            table = self.scope.resolve(node.func.value)
            for each in table.values() if isinstance(table, Mapping) else ():
                self.follow_call(node, each, given)
        elif callee is together and len(given) == 2:
            callee, given = self.scope.resolve(given[1]), given[:1]
        elif self.is_game_code and not is_own_function(callee):
            self.report(node, lint_rules.lint_call(node, self.scope, self.can_call))
            if given and any(callee is each for each in lint_rules.LOOPING_CALLS):
                self.refuse_loop_over_bag(given[0])
        self.follow_call(node, callee, given)

    def can_call(self, callee: Any) -> bool:
        is_async = isinstance(self.node, ast.AsyncFunctionDef)
        return (is_async and lint_rules.is_rewritten_later(callee)) or self.linter.can_call(callee)

    def follow_call(self, node: ast.Call, callee: Any, given: list[ast.expr]) -> None:
        if not is_own_function(callee) or callee.__module__ == primitives.__name__:
            return
        if callee is not choose and not inspect.iscoroutinefunction(callee):
            self.report(node, lint_rules.lint_arguments(callee, given, node.keywords))
        code, defaults = callee.__code__, callee.__defaults__ or ()
        names = code.co_varnames[: code.co_argcount]
        known = dict.fromkeys(names, CONSTANT)
        for name, default in zip(names[::-1], defaults[::-1], strict=False):
            if default is not None:
                del known[name]
        passed = dict(zip(names, given, strict=False)) | {k.arg: k.value for k in node.keywords}
        if any(isinstance(each, ast.Starred) for each in given) or None in passed:
            passed, known = {}, dict.fromkeys(names, CONSTANT)
        for name, value in passed.items():  # of the arguments, Numba knows only None
            is_number = isinstance(self.scope.resolve(value), int | float)
            known[name] = self.state_path(value) or (
                None if is_number or self.is_dynamic(value) else CONSTANT
            )
        known_arguments = {name: each for name, each in known.items() if each}
        if write := self.linter.follow(callee, known_arguments):
            self.report_write(node, write)

    def state_path(self, node: ast.expr) -> StatePath | None:
        match node:
            case ast.Name(id=name) if isinstance(known := self.known.get(name), StatePath):
                return known
            case ast.Attribute() if (parent := self.state_path(node.value)) and parent.record:
                field = None if parent.depth else parent.record._fields.get(node.attr)
                if field and (field.record or field.shape):
                    why = lint_rules.FIXED if field.role == "link" else parent.read_only
                    return StatePath(field.record, len(field.shape), why)
            case ast.Subscript() if parent := self.state_path(node.value):
                if parent.depth:
                    is_one = not isinstance(node.slice, ast.Slice | ast.Tuple)
                    return replace(parent, depth=parent.depth - 1) if is_one else None
                if parent.record and issubclass(parent.record, CardRows):
                    return replace(parent, record=parent.record._fields["rows"].record)
            case ast.Call(args=[first, *_]):
                callee, record = self.scope.resolve(node.func), self.scope.resolve(first)
                if callee is primitives.read_only and (parent := self.state_path(first)):
                    return replace(parent, read_only=lint_rules.READ_ONLY)
                is_record = isinstance(record, type) and issubclass(record, Record)
                if is_record and callee is primitives.local:
                    return StatePath(record)
        return None
