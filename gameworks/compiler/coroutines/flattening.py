"""Rewrites a routine so that each `await` is a statement, and lies only in `if` and `while`."""

import ast
import inspect
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.codegen import (
    names_assigned,
    parse_expression,
    parse_template,
    with_location,
)
from gameworks.compiler.coroutines.binding import is_state_path, with_indices
from gameworks.compiler.coroutines.kept_values import item_code, part_codes
from gameworks.compiler.coroutines.routine import (
    MOVE_BITS,
    AwaitCall,
    AwaitChoose,
    Halt,
    Routine,
    SuspendPoint,
    UnsupportedSyntaxError,
)
from gameworks.compiler.references import is_own_function
from gameworks.compiler.rewrites.tables import as_int_dict
from gameworks.compiler.shapes import NUMBER, Shape
from gameworks.files.errors import InputError
from gameworks.kit.decisions import choose, choose_move, choose_some, public
from gameworks.kit.primitives import record_at_offset
from gameworks.kit.records import Field, Record, make_record
from gameworks.kit.state import begin_turn

QUESTIONS = choose, choose_some, choose_move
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


def _test_of(pattern: ast.pattern, subject: ast.Name) -> ast.expr | None:
    """The condition that a `case` stands for. None if it takes any value."""
    match pattern:
        case ast.MatchValue(value=value):
            return parse_expression("SUBJECT == VALUE", pattern, SUBJECT=subject, VALUE=value)
        case ast.MatchSingleton(value=None):
            return parse_expression("SUBJECT is None", pattern, SUBJECT=subject)
        case ast.MatchAs(name=None):
            return None
        case ast.MatchOr(patterns=patterns):
            tests = [test for each in patterns if (test := _test_of(each, subject))]
            if len(tests) < len(patterns):
                return None
            return with_location(ast.BoolOp(ast.Or(), tests), pattern)
    raise UnsupportedSyntaxError(
        pattern,
        "in a `match` with an `await`, a case takes names, numbers, words, None or `_`. "
        "For any other test, use `if` and `elif`.",
    )


def _how_called(call: AwaitCall) -> Any:
    """Calls that are alike in this can share their code."""
    callee = call.routines[0]
    shapes = tuple(map(callee.shape, callee.parameters))
    returned = tuple(name in callee.handed_back for name in callee.parameters)
    return ast.dump(call), shapes, returned, callee.shapes.result


class Flattener:
    def __init__(
        self, routine: Routine, state: type[Record], resolve_routine: RoutineResolver
    ) -> None:
        self.routine, self.state, self.resolve_routine = routine, state, resolve_routine
        self.problems: list[UnsupportedSyntaxError] = []

    def local(self, at: Any, prefix: str = "value", shape: Shape = NUMBER) -> ast.Name:
        name = self.routine.name_generator.local(at, prefix)
        self.routine.shapes.locals[name.id] = shape
        return name

    def block(self, statements: Statements) -> Statements:
        output: Statements = []
        for statement in statements:
            try:
                self.statement(statement, output)
            except UnsupportedSyntaxError as problem:
                self.problems.append(problem)
        return output

    def statement(self, node: ast.stmt, output: Statements) -> None:
        match node:
            case ast.Expr(value=ast.Call(func=callee) as call) if (
                self.routine.resolve(callee) is begin_turn
            ):
                started, halt = self.value(call, output), [with_location(Halt(), node)]
                output += parse_template("if not STARTED: HALT", node, STARTED=started, HALT=halt)
            case ast.If():
                node.test = self.value(node.test, output, truth=True)
                node.body, node.orelse = (
                    self.nonempty_block(node.body, node),
                    self.block(node.orelse),
                )
                output.append(node)
            case ast.While() if contains_await(node.test):
                self.while_loop(node, output)
            case ast.For() if contains_await(node):
                self.for_loop(node, output)
            case ast.While() | ast.For():
                node.body, node.orelse = (
                    self.nonempty_block(node.body, node),
                    self.block(node.orelse),
                )
                output.append(node)
            case _ if not contains_await(node):
                output.append(node)
            case ast.Match():
                self.match_as_ifs(node, output)
            case ast.Expr(value=ast.Await() as awaited):
                self.pause(awaited, None, output)
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Await() as awaited) if (
                not self.is_move(awaited)
            ):
                self.pause(awaited, name, output)
            case ast.Assign():
                node.value = self.value(node.value, output)
                if any(map(contains_await, node.targets)):
                    node.value = self.saved(node.value, output)
                    node.targets = [self.value(target, output) for target in node.targets]
                output.append(node)
            case ast.AugAssign():
                target = with_indices(
                    node.target, lambda i: self.saved(self.value(i, output), output)
                )
                before = self.saved(parse_expression("TARGET", node, TARGET=target), output)
                after = ast.BinOp(before, node.op, self.value(node.value, output))
                output += parse_template(
                    "TARGET = AFTER", node, TARGET=target, AFTER=with_location(after, node)
                )
            case ast.Expr(value=value) | ast.Return(value=ast.expr() as value):
                node.value = self.value(value, output)
                output.append(node)
            case _:
                word = type(node).__name__.lower()
                raise UnsupportedSyntaxError(
                    node, f"`await` cannot stand in `{word}`. Use `if` and `elif`."
                )

    def nonempty_block(self, statements: Statements, at: ast.stmt) -> Statements:
        return self.block(statements) or [with_location(ast.Pass(), at)]

    def match_as_ifs(self, node: ast.Match, output: Statements) -> None:
        subject = self.local(node.subject, shape=self.routine.shapes.of(node.subject))
        branches: Statements = []
        for case in reversed(node.cases):
            test = _test_of(case.pattern, subject)
            if test and case.guard:
                test = with_location(ast.BoolOp(ast.And(), [test, case.guard]), test)
            if test := test or case.guard:
                branches = [with_location(ast.If(test, case.body, branches), test)]
            else:
                branches = case.body
        start = parse_template("SUBJECT = VALUE", node, SUBJECT=subject, VALUE=node.subject)
        output += self.block(start + branches)

    def while_loop(self, node: ast.While, output: Statements) -> None:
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
        output += parse_template(
            template, node.test, TESTING=testing, GOING=going, TEST=test, BODY=body
        )
        if node.orelse:
            output += parse_template(
                "if not GOING: ELSE", node, GOING=going, ELSE=self.block(node.orelse)
            )

    def for_loop(self, node: ast.For, output: Statements) -> None:
        items, target, at = self.value(node.iter, output), node.target, node.iter
        index, end = self.local(at, "place"), self.local(at, "end")
        names: dict[str, Any] = {"PLACE": index, "END": end, "TARGET": target}
        callee = self.routine.resolve(items.func) if isinstance(items, ast.Call) else None
        given = getattr(items, "args", [])
        if isinstance(fixed := self.routine.resolve(items), range):
            callee, given = range, [fixed.start, fixed.stop, fixed.step]
        counts = callee is enumerate and len(given) == 1 and not getattr(items, "keywords", ())
        each_item = self.routine.shapes.item_of(given[0] if counts else items)
        parts = getattr(target, "elts", None)
        if parts and counts and not isinstance(parts[-1], ast.Tuple):
            parts = None
        if callee is not range and (parts or each_item.width):
            self.loop_over_tuples(node, items, output)
            return
        if callee is range:
            bounds: list[Any] = [*([0] if len(given) == 1 else []), *given, 1]
            step = bounds[2] if type(bounds[2]) is int else self.saved(bounds[2], output)
            names |= {"START": bounds[0], "STOP": bounds[1], "STEP": step}
            start, each = "PLACE, END = START, STOP", "TARGET = PLACE; PLACE += STEP"
            test = "PLACE < END" if step == 1 else "PLACE < END if STEP > 0 else PLACE > END"
        else:
            item = f"_stack_[_base_ + {self.routine.words_before_locals} + PLACE]"
            if counts:
                items, item = given[0], f"PLACE, {item}"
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
        output += parse_template(start, at, **names)
        output.append(
            with_location(ast.While(parse_expression(test, at, **names), body, otherwise), node)
        )

    def loop_over_tuples(self, node: ast.For, items: ast.expr, output: Statements) -> None:
        """The values of the loop's names are listed first, with a flat tuple for each round."""
        at = node.iter
        names = {name: self.routine.shape(name) for name in names_assigned(node.target)}
        width = sum(max(shape.width, 1) for shape in names.values())
        rounds, index = self.local(at, "rounds", Shape("list", width)), self.local(at, "place")
        flat, lines = list[str](), []
        for name, shape in names.items():
            numbers = [f"ROUNDS[PLACE][{len(flat) + n}]" for n in range(max(shape.width, 1))]
            maker = self.routine.name_generator.outside(shape.maker, at).id if shape.maker else ""
            lines.append(f"{name} = {item_code(shape, numbers, maker)}")
            flat += part_codes(shape, name)
        listing = f"ROUNDS = [({', '.join(flat)},) for TARGET in ITEMS]; PLACE = 0"
        output += parse_template(
            listing, at, ROUNDS=rounds, PLACE=index, TARGET=node.target, ITEMS=items
        )
        stepping = parse_template("; ".join([*lines, "PLACE += 1"]), at, ROUNDS=rounds, PLACE=index)
        test = parse_expression("PLACE < len(ROUNDS)", at, ROUNDS=rounds, PLACE=index)
        body, otherwise = stepping + self.block(node.body), self.block(node.orelse)
        output.append(with_location(ast.While(test, body, otherwise), node))

    def value(self, node: ast.expr, output: Statements, truth: bool = False) -> ast.expr:
        """The expression without any `await`. The statements that must run first go to `output`."""
        if not contains_await(node):
            return node
        is_move = isinstance(node, ast.Await) and self.is_move(node)
        is_flag = truth and isinstance(node, ast.BoolOp)
        shape = NUMBER if is_move or is_flag else self.routine.shapes.of(node)
        result = self.local(node, shape=shape)
        match node:
            case ast.Await():
                self.pause(node, result.id, output)
                if is_move:  # all seats see the kind of move
                    template = f"PUBLIC(BOTH >> {MOVE_BITS}), BOTH % {1 << MOVE_BITS} - 1"
                    name = self.routine.name_generator.outside(public, node)
                    return parse_expression(template, node, PUBLIC=name, BOTH=result)
            case ast.NamedExpr(target=target, value=value):
                self.statement(with_location(ast.Assign([target], value), node), output)
                return with_location(ast.Name(target.id, ast.Load()), node)
            case ast.IfExp():
                template = "if TEST: RESULT = ONE\nelse: RESULT = OTHER"
                sides = {"TEST": node.test, "ONE": node.body, "OTHER": node.orelse}
                self.statement(parse_template(template, node, RESULT=result, **sides)[0], output)
            case ast.BoolOp(op=op, values=values):
                for index, operand in enumerate(values):
                    guard = "if RESULT: " if isinstance(op, ast.And) else "if not RESULT: "
                    line = f"RESULT = {'True if OPERAND else False' if truth else 'OPERAND'}"
                    if index:
                        line = guard + line
                    self.statement(
                        parse_template(line, operand, RESULT=result, OPERAND=operand)[0], output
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
                self.in_order(node, output)
                return node
        return result

    def is_move(self, awaited: ast.Await) -> bool:
        return self.routine.resolve(getattr(awaited.value, "func", awaited)) is choose_move

    def in_order(self, node: ast.AST, output: Statements) -> None:
        """Flatten a node's children. Those that Python evaluates before an `await` are saved in
        locals.
        """
        parts = [
            part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr | ast.keyword)
        ]
        last = max((index for index, part in enumerate(parts) if contains_await(part)), default=-1)
        replaced: dict[int, Any] = {}
        for index, part in enumerate(parts[: last + 1]):
            new = self.value(part.value if isinstance(part, ast.keyword) else part, output)
            if part is getattr(node, "func", None) and isinstance(new, ast.Attribute):
                new.value = self.saved(new.value, output)
            elif index < last:
                new = self.saved(new, output)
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

    def saved(self, node: ast.expr, output: Statements) -> ast.expr:
        """An expression that keeps this one's current value, by saving it in a local if need be."""
        if isinstance(node, ast.Name) or self.routine.resolve(node) is not UNRESOLVED:
            return node
        if isinstance(node, ast.Tuple | ast.List):
            return with_location(
                type(node)([self.saved(item, output) for item in node.elts], ast.Load()), node
            )
        if is_state_path(node, self.state):
            return with_indices(node, lambda index: self.saved(index, output))
        local = self.local(node, shape=self.routine.shapes.of(node))
        output += parse_template("LOCAL = VALUE", node, LOCAL=local, VALUE=node)
        return local

    def pause(self, awaited: ast.Await, target: str | None, output: Statements) -> None:
        call = awaited.value
        if not isinstance(call, ast.Call):
            raise UnsupportedSyntaxError(
                awaited, "`await` goes right before a call, as in await choose(...)."
            )
        if isinstance(call.func, ast.Subscript):
            self.dispatch(call, call.func, target, output)
            return
        callee = self.routine.resolve(call.func)
        if callee is not choose and not inspect.iscoroutinefunction(callee):
            reason = "only `choose`, `together` and your own `async def`s are awaited."
            raise UnsupportedSyntaxError(awaited, f"{reason} Take this `await` out.")
        self.in_order(call, output)
        given = self.arguments(callee, call)
        pause: SuspendPoint
        if callee in QUESTIONS:
            pause = self.question(callee, given, call, output)
        else:
            routine, numbers = self.resolve_routine(self.routine, callee, given)
            pause = AwaitCall()
            pause.routines, pause.arguments = {0: routine}, numbers
        pause.target = target
        output.append(ast.copy_location(pause, awaited))

    def question(
        self, function: Any, given: dict[str, ast.expr], call: ast.Call, output: Statements
    ) -> AwaitChoose:
        given = {
            name: each for name, each in given.items() if self.routine.resolve(each) is not None
        }
        given.setdefault("decision", with_location(ast.Constant(0), call))
        if "count" in given:
            if given.keys() & {"at_least", "at_most"}:
                raise UnsupportedSyntaxError(call, "give count=, or else at_least= and at_most=.")
            given["at_least"] = given["at_most"] = self.saved(given["count"], output)
        pause = AwaitChoose()
        vars(pause).update({name: given.get(name) for name in AwaitChoose._fields})
        pause.function = function
        return pause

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
        if callee not in QUESTIONS:
            given.apply_defaults()
        return {
            name: value
            if isinstance(value, ast.expr)
            else self.routine.name_generator.outside(value, call)
            for name, value in given.arguments.items()
        }

    def dispatch(
        self, call: ast.Call, entry: ast.Subscript, target: str | None, output: Statements
    ) -> None:
        """`await EFFECTS[card](...)`"""
        entries = as_int_dict(self.routine.resolve(entry.value))
        if not entries or not all(map(is_own_function, entries.values())):
            reason = "this must be a dict of functions by numbers, such as {Card.GUARD: guard}."
            raise UnsupportedSyntaxError(entry, reason)
        key = self.saved(self.value(entry.slice, output), output)
        call.func = with_location(ast.Constant(None), call)
        self.in_order(call, output)
        branches: dict[Any, Statements] = {}
        for function in dict.fromkeys(entries.values()):
            callee = self.routine.name_generator.outside(function, call)
            run: ast.expr = with_location(
                ast.Call(callee, list(call.args), list(call.keywords)), call
            )
            if inspect.iscoroutinefunction(function):
                run = with_location(ast.Await(run), call)
            branches[function] = self.block(
                parse_template(f"{target} = RUN" if target else "RUN", call, RUN=run)
            )
        first = [
            branch[0]
            for branch in branches.values()
            if len(branch) == 1 and isinstance(branch[0], AwaitCall)
        ]
        if len(first) == len(branches) and len(set(map(_how_called, first))) == 1:
            # One pause for all, which compiles far quicker than one for each
            routines = {
                function: each.routines[0] for function, each in zip(branches, first, strict=True)
            }
            first[0].key, first[0].routines = key, {n: routines[f] for n, f in entries.items()}
            output.append(first[0])
            return
        otherwise = parse_template(f"raise KeyError({NO_ENTRY!r})", call)
        for function, branch in branches.items():
            test = " or ".join(f"KEY == {n}" for n, each in entries.items() if each is function)
            body = branch or parse_template("pass", call)
            otherwise = [
                with_location(ast.If(parse_expression(test, call, KEY=key), body, otherwise), call)
            ]
        output += otherwise
