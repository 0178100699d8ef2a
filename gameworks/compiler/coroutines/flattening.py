"""Rewrites a routine so that each `await` is a statement, and lies only in `if` and `while`."""

import ast
import inspect
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.codegen import parse_expression, parse_template, with_location
from gameworks.compiler.coroutines.binding import is_state_path, with_indices
from gameworks.compiler.coroutines.routine import (
    AwaitCall,
    AwaitChoose,
    Halt,
    Routine,
    SuspendPoint,
    UnsupportedSyntaxError,
)
from gameworks.compiler.desugar import as_int_dict
from gameworks.compiler.references import is_own_function
from gameworks.files.errors import InputError
from gameworks.kit.decisions import choose
from gameworks.kit.primitives import record_at_offset
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.state import begin_turn

MAX_LOOP_ITEMS = 64
TOO_MANY_ITEMS = (
    f"A loop with an `await` in it runs over {MAX_LOOP_ITEMS} items at most, unless it is a "
    "range. Loop over range(len(...)) instead."
)
NO_ENTRY = "the table has no function for it"

Statements = list[ast.stmt]
RoutineResolver = Callable[
    [Routine, FunctionType, dict[str, ast.expr]], tuple[Routine, list[ast.expr]]
]


LoopItem: Any = make_record(
    "Item", Record, [Field("number", "q", labels=("Each item of this loop",), role="kept")]
)


def store_loop_items(frame: Record, start: int, items: Iterable[int]) -> int:
    count = 0
    for item in items:
        if count == MAX_LOOP_ITEMS:
            raise InputError(TOO_MANY_ITEMS)
        record_at_offset(frame, 8 * (start + count), LoopItem).number = item
        count += 1
    return count


def contains_await(node: ast.AST) -> bool:
    return any(isinstance(part, ast.Await | Halt) for part in ast.walk(node))


class Flattener:
    def __init__(self, routine: Routine, state: type[Record], entering: RoutineResolver) -> None:
        self.routine, self.state, self.entering = routine, state, entering
        self.local = routine.name_generator.local
        self.problems: list[UnsupportedSyntaxError] = []

    def block(self, statements: Statements) -> Statements:
        done: Statements = []
        for statement in statements:
            try:
                self.statement(statement, done)
            except UnsupportedSyntaxError as problem:
                self.problems.append(problem)
        return done

    def statement(self, node: ast.stmt, done: Statements) -> None:
        match node:
            case ast.Expr(value=ast.Call(func=callee) as call) if (
                self.routine.resolve(callee) is begin_turn
            ):
                started, halt = self.value(call, done), [with_location(Halt(), node)]
                done += parse_template("if not STARTED: HALT", node, STARTED=started, HALT=halt)
            case ast.If():
                node.test = self.value(node.test, done, truth=True)
                node.body, node.orelse = self.filled(node.body, node), self.block(node.orelse)
                done.append(node)
            case ast.While() if contains_await(node.test):
                self.while_loop(node, done)
            case ast.For() if contains_await(node):
                self.for_loop(node, done)
            case ast.While() | ast.For():
                node.body, node.orelse = self.filled(node.body, node), self.block(node.orelse)
                done.append(node)
            case _ if not contains_await(node):
                done.append(node)
            case ast.Expr(value=ast.Await() as waited):
                self.pause(waited, None, done)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Await() as waited):
                self.pause(waited, name, done)
            case ast.Assign():
                node.value = self.value(node.value, done)
                if any(map(contains_await, node.targets)):
                    node.value = self.held(node.value, done)
                    node.targets = [self.value(target, done) for target in node.targets]
                done.append(node)
            case ast.AugAssign():
                target = with_indices(node.target, lambda i: self.held(self.value(i, done), done))
                before = self.held(parse_expression("TARGET", node, TARGET=target), done)
                after = ast.BinOp(before, node.op, self.value(node.value, done))
                done += parse_template(
                    "TARGET = AFTER", node, TARGET=target, AFTER=with_location(after, node)
                )
            case ast.Expr(value=value) | ast.Return(value=ast.expr() as value):
                node.value = self.value(value, done)
                done.append(node)
            case _:
                word = type(node).__name__.lower()
                raise UnsupportedSyntaxError(
                    node, f"`await` cannot stand in `{word}`. Use `if` and `elif`."
                )

    def filled(self, statements: Statements, at: ast.stmt) -> Statements:
        return self.block(statements) or [with_location(ast.Pass(), at)]

    def while_loop(self, node: ast.While, done: Statements) -> None:
        going, testing = self.local(node, "going"), list[ast.stmt]()
        test = self.value(node.test, testing, truth=True)
        template = """
            while True:
                TESTING
                GOING = True if TEST else False
                if not GOING: break
                BODY
        """
        body = self.block(node.body)
        done += parse_template(
            template, node.test, TESTING=testing, GOING=going, TEST=test, BODY=body
        )
        if node.orelse:
            done += parse_template(
                "if not GOING: ELSE", node, GOING=going, ELSE=self.block(node.orelse)
            )

    def for_loop(self, node: ast.For, done: Statements) -> None:
        items, target, at = self.value(node.iter, done), node.target, node.iter
        place, end = self.local(at, "place"), self.local(at, "end")
        names: dict[str, Any] = {"PLACE": place, "END": end, "TARGET": target}
        callee = self.routine.resolve(items.func) if isinstance(items, ast.Call) else None
        given = getattr(items, "args", [])
        if callee is range:
            bounds: list[Any] = [*([0] if len(given) == 1 else []), *given, 1]
            step = bounds[2] if type(bounds[2]) is int else self.held(bounds[2], done)
            names |= {"START": bounds[0], "STOP": bounds[1], "STEP": step}
            start, each = "PLACE, END = START, STOP", "TARGET = PLACE; PLACE += STEP"
            test = "PLACE < END" if step == 1 else "PLACE < END if STEP > 0 else PLACE > END"
        else:
            item = f"_stack_[_base_ + {self.routine.words_before_locals} + PLACE]"
            if callee is enumerate and len(given) == 1 and not getattr(items, "keywords", ()):
                items, item = given[0], f"PLACE, {item}"
            elif not isinstance(target, ast.Name):
                reason = "a loop with an `await` in it takes one number at a time. Use range."
                raise UnsupportedSyntaxError(at, reason)
            names |= {
                "KEEP": self.routine.name_generator.outside(store_loop_items, at),
                "ITEMS": items,
            }
            first = self.routine.words_before_locals
            start = f"PLACE = 0; END = KEEP(_frame_, {first}, ITEMS)"
            test, each = "PLACE < END", f"TARGET = {item}; PLACE += 1"
            self.routine.loop_words += MAX_LOOP_ITEMS
        names["TARGET"] = self.local(at, "item") if isinstance(target, ast.Tuple) else target
        stepping = parse_template(each, at, **names)
        if isinstance(target, ast.Tuple):
            stepping[0].targets = [target]  # type: ignore[attr-defined]
        body, otherwise = stepping + self.block(node.body), self.block(node.orelse)
        done += parse_template(start, at, **names)
        done.append(
            with_location(ast.While(parse_expression(test, at, **names), body, otherwise), node)
        )

    def value(self, node: ast.expr, done: Statements, truth: bool = False) -> ast.expr:
        """The expression with no `await` left in it, once `done` has been run."""
        if not contains_await(node):
            return node
        result = self.local(node)
        match node:
            case ast.Await():
                self.pause(node, result.id, done)
            case ast.NamedExpr(target=target, value=value):
                self.statement(with_location(ast.Assign([target], value), node), done)
                return with_location(ast.Name(target.id, ast.Load()), node)
            case ast.IfExp():
                template = "if TEST: RESULT = ONE\nelse: RESULT = OTHER"
                sides = {"TEST": node.test, "ONE": node.body, "OTHER": node.orelse}
                self.statement(parse_template(template, node, RESULT=result, **sides)[0], done)
            case ast.BoolOp(op=op, values=values):
                for place, operand in enumerate(values):
                    guard = "if RESULT: " if isinstance(op, ast.And) else "if not RESULT: "
                    line = (
                        guard * bool(place)
                        + f"RESULT = {'True if OPERAND else False' if truth else 'OPERAND'}"
                    )
                    self.statement(
                        parse_template(line, operand, RESULT=result, OPERAND=operand)[0], done
                    )
            case ast.Compare(comparators=[_, *later]) if any(map(contains_await, later)):
                raise UnsupportedSyntaxError(
                    node, "`await` ends a chain of comparisons. Put it first."
                )
            case (
                ast.Lambda() | ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.DictComp()
            ):
                raise UnsupportedSyntaxError(
                    node, "`await` cannot stand in a comprehension. Write a loop."
                )
            case _:
                self.in_order(node, done)
                return node
        return result

    def in_order(self, node: ast.AST, done: Statements) -> None:
        """Flatten a node's parts. Those that Python works out before an `await` are held."""
        parts = [
            part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr | ast.keyword)
        ]
        last = max((place for place, part in enumerate(parts) if contains_await(part)), default=-1)
        replaced: dict[int, Any] = {}
        for place, part in enumerate(parts[: last + 1]):
            new = self.value(part.value if isinstance(part, ast.keyword) else part, done)
            if part is getattr(node, "func", None) and isinstance(new, ast.Attribute):
                new.value = self.held(new.value, done)
            elif place < last:
                new = self.held(new, done)
            replaced[id(part)] = (
                with_location(ast.keyword(part.arg, new), part)
                if isinstance(part, ast.keyword)
                else new
            )
        for name, value in ast.iter_fields(node):
            if isinstance(value, list):
                setattr(node, name, [replaced.get(id(part), part) for part in value])
            else:
                setattr(node, name, replaced.get(id(value), value))

    def held(self, node: ast.expr, done: Statements) -> ast.expr:
        """An expression that will give later what this one gives now."""
        if isinstance(node, ast.Name) or self.routine.resolve(node) is not UNRESOLVED:
            return node
        if isinstance(node, ast.Tuple | ast.List):
            return with_location(
                type(node)([self.held(item, done) for item in node.elts], ast.Load()), node
            )
        if is_state_path(node, self.state):
            return with_indices(node, lambda index: self.held(index, done))
        local = self.local(node)
        done += parse_template("LOCAL = VALUE", node, LOCAL=local, VALUE=node)
        return local

    def pause(self, waited: ast.Await, target: str | None, done: Statements) -> None:
        call = waited.value
        if not isinstance(call, ast.Call):
            raise UnsupportedSyntaxError(
                waited, "`await` goes right before a call, as in await choose(...)."
            )
        if isinstance(call.func, ast.Subscript):
            self.dispatch(call, call.func, target, done)
            return
        callee = self.routine.resolve(call.func)
        if callee is not choose and not inspect.iscoroutinefunction(callee):
            reason = "only `choose`, `together` and your own `async def`s are awaited."
            raise UnsupportedSyntaxError(waited, f"{reason} Take this `await` out.")
        self.in_order(call, done)
        given = self.arguments(callee, call)
        pause: SuspendPoint
        if callee is choose:
            given.setdefault("decision", with_location(ast.Constant(0), call))
            if self.routine.resolve(given.get("options", call)) is None:
                del given["options"]
            pause = AwaitChoose()
            vars(pause).update({name: given.get(name) for name in AwaitChoose._fields})
        else:
            routine, numbers = self.entering(self.routine, callee, given)
            pause = AwaitCall()
            pause.routines, pause.arguments = {0: routine}, numbers
        pause.target = target
        done.append(ast.copy_location(pause, waited))

    def arguments(self, callee: Any, call: ast.Call) -> dict[str, ast.expr]:
        keywords = {keyword.arg or "**": keyword.value for keyword in call.keywords}
        try:
            if any(isinstance(given, ast.Starred) for given in call.args):
                raise TypeError("write each argument out")
            given = inspect.signature(callee).bind(*call.args, **keywords)
        except TypeError as error:
            raise UnsupportedSyntaxError(
                call, f"it calls {callee.__name__} wrongly: {error}."
            ) from None
        if callee is not choose:
            given.apply_defaults()
        return {
            name: value
            if isinstance(value, ast.expr)
            else self.routine.name_generator.outside(value, call)
            for name, value in given.arguments.items()
        }

    def dispatch(
        self, call: ast.Call, entry: ast.Subscript, target: str | None, done: Statements
    ) -> None:
        """`await EFFECTS[card](...)`"""
        entries = as_int_dict(self.routine.resolve(entry.value))
        if not entries or not all(map(is_own_function, entries.values())):
            reason = "this must be a dict of functions by numbers, such as {Card.GUARD: guard}."
            raise UnsupportedSyntaxError(entry, reason)
        key = self.held(self.value(entry.slice, done), done)
        call.func = with_location(ast.Constant(None), call)
        self.in_order(call, done)
        ways: dict[Any, Statements] = {}
        for function in dict.fromkeys(entries.values()):
            callee = self.routine.name_generator.outside(function, call)
            run: ast.expr = with_location(
                ast.Call(callee, list(call.args), list(call.keywords)), call
            )
            if inspect.iscoroutinefunction(function):
                run = with_location(ast.Await(run), call)
            ways[function] = self.block(
                parse_template(f"{target} = RUN" if target else "RUN", call, RUN=run)
            )
        first = [way[0] for way in ways.values() if len(way) == 1 and isinstance(way[0], AwaitCall)]
        if len(first) == len(ways) and len(set(map(ast.dump, first))) == 1:
            # One pause for all, which compiles far quicker than one for each
            routines = {
                function: each.routines[0] for function, each in zip(ways, first, strict=True)
            }
            first[0].key, first[0].routines = key, {n: routines[f] for n, f in entries.items()}
            done.append(first[0])
            return
        otherwise = parse_template(f"raise KeyError({NO_ENTRY!r})", call)
        for function, way in ways.items():
            test = " or ".join(f"KEY == {n}" for n, each in entries.items() if each is function)
            body = way or parse_template("pass", call)
            otherwise = [
                with_location(ast.If(parse_expression(test, call, KEY=key), body, otherwise), call)
            ]
        done += otherwise
