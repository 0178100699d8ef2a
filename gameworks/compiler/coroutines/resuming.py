"""Writes each routine as a plain function that runs from one pause to the next.

The function keeps the author's own `if`s and loops. While `_at_` holds the number of a pause, their
tests are skipped, and control goes straight to that pause. From there on `_at_` is 0, and the code
runs as written.
"""

import ast
import copy
from collections.abc import Iterable, Sequence
from functools import cache
from types import FunctionType
from typing import Any

from gameworks.compiler.codegen import (
    build_function,
    from_source,
    function_def,
    parse_expression,
    parse_template,
    with_location,
)
from gameworks.compiler.coroutines import open_locals
from gameworks.compiler.coroutines.flattening import NO_ENTRY
from gameworks.compiler.coroutines.frame_code import FrameCode
from gameworks.compiler.coroutines.kept_values import aliases
from gameworks.compiler.coroutines.origins import Origin
from gameworks.compiler.coroutines.program import PAUSE_BITS, CoroutineProgram
from gameworks.compiler.coroutines.questions import (
    FaultyQuestion,
    Question,
    fit_one_word,
    question_for,
)
from gameworks.compiler.coroutines.routine import (
    QUESTION_DEFAULTS,
    STATE,
    AwaitCall,
    AwaitChoose,
    Halt,
    Routine,
    SuspendPoint,
    UnsupportedSyntaxError,
    suspend_points_in,
)
from gameworks.compiler.coroutines.waiting import cards_shown
from gameworks.compiler.shapes import NUMBER
from gameworks.files.errors import InputError
from gameworks.kit.bits import legal_record
from gameworks.kit.decisions import ActionRange
from gameworks.kit.names import NONE, Names
from gameworks.kit.piles.moves import show_card
from gameworks.kit.primitives import local, not_inlined, read_only, record_at_offset
from gameworks.kit.records import Field, Record, make_record

# A routine returns a value, and the base and first word of the frame that runs next. They are in
# the state too, but reading them there would delay the jump to that routine.
STOP = -(1 << 62)
"""The value at a decision, or at the end of the game."""
RETURN_STOP = f"return {STOP}, 0, 0"

TOO_DEEP = "Calls with `await` go deeper than the limit of {}. Write the repeat as a loop."
NO_RESULT = "This function returns a list or a tuple elsewhere, and here it ends without one."
NO_END = "`play` came to its end, but the game is not over. Call win, best_score_wins or all_lose."

FLOW = [*(Field(name, "q") for name in ("base", "sealed_at", "waiting")), Field("sealing", "?")]
STACK_OFFSET = 8 * len(FLOW)

Statements = list[ast.stmt]


def flow_field(program: CoroutineProgram) -> Field:
    """Where the frames wait in the state, and how far `together` has come."""
    flow = make_record("Flow", Record, [*FLOW, Field("stack", "q", shape=(program.words,))])
    return Field("_flow", record=flow, role="engine", hidden=True)


class RoutineWriter(FrameCode):
    """Writes a routine's two functions: one resumes play, and the other lists the legal actions."""

    def __init__(
        self,
        program: CoroutineProgram,
        routine: Routine,
        decisions: type[Names],
        actions: Sequence[ActionRange],
    ) -> None:
        super().__init__(program, routine)
        self.decisions, self.actions = decisions, actions
        self.lists = {name for name in self.slots if routine.shape(name).container}
        """The lists and sets that are kept, and those that are given a kept one's name."""
        for pair in [*aliases(routine.shapes)] * 2:
            self.lists.update(pair if self.lists.intersection(pair) else ())
        self.numbers = {id(pause): number for number, pause in enumerate(routine.pauses, 1)}
        self.question = cache(self._question)
        self.subjects = [
            s for s in QUESTION_DEFAULTS if any(getattr(q, s) for q in program.questions)
        ]

    def parse(self, template: str, at: Any, /, **substitutions: Any) -> Statements:
        names = {"REFUSAL": InputError, "READ_ONLY": read_only}
        names |= {"BESIDE": record_at_offset, "FRAME": self.frame}
        used = {
            k: self.routine.name_generator.outside(v, at) for k, v in names.items() if k in template
        }
        return parse_template(template, at, **used, **substitutions)

    def function(self, parameters: str, body: Statements) -> FunctionType:
        routine, at = self.routine, self.routine.definition
        opening = f"_frame_ = BESIDE({STATE}._flow, {STACK_OFFSET} + 8 * _base_, FRAME)"
        if routine.sealed:
            opening += f"; _frozen_ = READ_ONLY({STATE})"
        if routine.loop_words:
            opening += f"; _stack_ = {STATE}._flow.stack"
        node = function_def(
            at.name, [STATE, "_base_", "_at_", parameters], self.parse(opening, at) + body, at
        )
        function = build_function(node, routine.function, routine.name_generator.values)
        return not_inlined(function) if routine in self.program.table_entries else function

    def step(self) -> FunctionType:
        routine, at = self.routine, self.routine.definition
        start: Statements = []
        for name in self.slots:
            start += parse_template(
                f"{name} = BLANK", at, BLANK=self.blank(routine.shape(name), at)
            )
        start += parse_template("if _at_ == 0: LOAD", at, LOAD=self.load(routine.parameters, at))
        ending = self.leave(with_location(ast.Return(None), routine.definition.body[-1]))
        step = self.function("_value_", start + self.block(routine.body) + ending)
        step.kept_locals = frozenset(self.slots)  # type: ignore[attr-defined]
        return step

    def offer(self) -> FunctionType | None:
        body: Statements = []
        for pause in self.routine.pauses:
            if isinstance(pause, AwaitChoose):
                lines = self.load(pause.offered, pause) + self.question(pause).options
                test = f"if _at_ == {self.numbers[id(pause)]}: LINES; return"
                body += parse_template(test, self.routine.definition, LINES=lines)
        body += parse_template("_legal_.add(0)", self.routine.definition)
        return self.function("_legal_", body) if body[1:] else None

    # Resuming play

    def block(self, statements: Statements) -> Statements:
        output: Statements = []
        plain: Statements = []
        for statement in [*statements, None]:
            if statement and not self.last_pause([statement]):
                plain += self.adapted(statement)
                continue
            if plain:
                output += parse_template("if _at_ == 0: PLAIN", plain[0], PLAIN=plain)
                plain = []
            if statement:
                last = self.last_pause([statement])
                output += parse_template(
                    f"if _at_ <= {last}: BODY", statement, BODY=self.with_pause(statement)
                )
        return output

    def last_pause(self, statements: Statements) -> int:
        return max((self.numbers[id(pause)] for pause in suspend_points_in(statements)), default=0)

    def with_pause(self, node: ast.stmt) -> Statements:
        if isinstance(node, SuspendPoint):
            leaving = self.ask(node) if isinstance(node, AwaitChoose) else self.enter(node)  # type: ignore[arg-type]
            resuming = parse_template("if _at_ == 0: LEAVING\n_at_ = 0", node, LEAVING=leaving)
            if isinstance(node, AwaitChoose):
                question = self.question(node)
                resuming += question.answering(self.parse(RETURN_STOP, node))
                answer = self.value_for(node.target, question.answer())
            resuming += self.load(node.live, node)
            if isinstance(node, AwaitCall):
                answer, reading = self.returned(node)
                resuming += reading
            for field in self.program.open_locals.shown.get(node, {}).values():
                resuming += parse_template(f"{STATE}.{open_locals.FIELD}.{field} = 0", node)
            if isinstance(node, AwaitChoose):  # or the seat whose turn comes next would be shown it
                for name in (name for name in self.subjects if getattr(node, name)):
                    resuming += parse_template(
                        f"{STATE}.question.{name} = {QUESTION_DEFAULTS[name]}", node
                    )
            return resuming + parse_template(
                f"{node.target or self.unused(node)} = VALUE", node, VALUE=answer
            )
        assert isinstance(node, ast.If | ast.While)
        template = f"_at_ == 0 and TEST or 0 < _at_ <= {self.last_pause(node.body)}"
        test = parse_expression(template, node.test, TEST=self.adapted(node.test)[0])
        body = self.block(node.body) or [with_location(ast.Pass(), node)]
        return [with_location(type(node)(test, body, self.block(node.orelse)), node)]

    def returned(self, node: AwaitCall) -> tuple[ast.expr, Statements]:
        """The result of a call, and statements that read back the lists that it has changed."""
        callee, top = next(iter(node.routines.values())), self.program.frame_words(self.routine)
        slots, reading = self.program.slots(callee), Statements()
        for name, given in zip(callee.parameters, node.arguments, strict=True):
            if name in callee.handed_back and getattr(given, "id", "") in node.live:
                value = self.read(top + slots[name], callee.shape(name), node)
                reading += parse_template("NAME = VALUE", node, NAME=given, VALUE=value)
        if (shape := callee.shapes.result) == NUMBER or not node.target:
            return parse_expression("_value_", node), reading
        return self.value_for(
            node.target, self.read(top + callee.result_slot, shape, node)
        ), reading

    def value_for(self, name: str | None, value: ast.expr) -> ast.expr:
        """What is assigned to a local. A list that is kept must always be of one type."""
        if name not in self.lists or getattr(value, "id", "") in self.lists:
            return value
        return self.converted(value, self.routine.shape(name))

    def adapted(self, node: Any) -> Any:
        """The author's code, adapted to a routine's way of returning and to the rules of
        `together`.
        """
        writer, fields = self, self.program.state._fields

        class Adapter(ast.NodeTransformer):
            def visit_Return(self, node: ast.Return) -> Statements:
                self.generic_visit(node)
                return writer.leave(node)

            def visit_Assign(self, node: ast.Assign | ast.NamedExpr) -> Any:
                self.generic_visit(node)
                target = node.targets[0] if isinstance(node, ast.Assign) else node.target
                match target, node.value:
                    case ast.Name(id=name), value:
                        node.value = writer.value_for(name, value)
                    case ast.Tuple(elts=names), ast.Tuple(elts=values) if len(names) == len(values):
                        ids = (getattr(name, "id", None) for name in names)
                        values[:] = map(writer.value_for, ids, list(values))
                return node

            visit_NamedExpr = visit_Assign

            def visit_Halt(self, node: Halt) -> Statements:
                return writer.parse(RETURN_STOP, node)

            def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
                return node

            def visit_Attribute(self, node: ast.Attribute) -> Any:
                is_sealed = getattr(fields.get(node.attr), "role", "") == "sealed"
                return node if is_sealed else self.generic_visit(node)

            def visit_Name(self, node: ast.Name) -> ast.Name:
                frozen = node.id == STATE and writer.routine.sealed
                return with_location(ast.Name("_frozen_", node.ctx), node) if frozen else node

        adapted = Adapter().visit(copy.deepcopy(node))
        return adapted if isinstance(adapted, list) else [adapted]

    def save(self, pause: SuspendPoint) -> Statements:
        position = self.routine.number << PAUSE_BITS | self.numbers[id(pause)]
        lines = parse_template(f"{self.word(0)} = {position}", pause)
        for name in sorted(pause.live | pause.offered):
            lines += self.store(name, parse_expression(name, pause), pause)
        for name, field in self.program.open_locals.shown.get(pause, {}).items():
            value = (
                f"{NONE} if {name} is None else {name}"
                if self.routine.shape(name).optional
                else name
            )
            lines += parse_template(f"{STATE}.{open_locals.FIELD}.{field} = {value}", pause)
        return lines

    def leave(self, node: ast.Return) -> Statements:
        if self.routine is self.program.root:
            template = f"_ = VALUE\nif not {STATE}.over: raise REFUSAL({NO_END!r})\n{RETURN_STOP}"
            return self.parse(template, node, VALUE=node.value)
        nothing = node.value is None or self.routine.resolve(node.value) is None
        lines, shape = Statements(), self.routine.shapes.result
        if shape.optional or (shape != NUMBER and not nothing):
            value = node.value or parse_expression("None", node)
            lines = self.write(self.routine.result_slot, shape, value, "What it returns", node)
            nothing = True
        elif shape != NUMBER:
            return self.parse(f"raise REFUSAL({NO_RESULT!r})", node)
        for name in sorted(self.routine.handed_back):
            if not nothing:  # working out the result may change the list
                lines += parse_template("_result_ = VALUE", node, VALUE=node.value)
                node = with_location(ast.Return(parse_expression("_result_", node)), node)
            lines += self.store(name, parse_expression(name, node), node)
        result = "_value_" if nothing else self.word(0, "What it returns")
        template = f"{result} = {'0' if nothing else 'VALUE'}\n"
        template += f"{STATE}._flow.base = _caller_ = {self.word(1)}\n"
        template += f"return {result}, _caller_, {STATE}._flow.stack[_caller_]"
        return lines + self.parse(template, node, VALUE=node.value)

    def ask(self, node: AwaitChoose) -> Statements:
        given = {"seat": node.seat, "decision": node.decision}
        for name in self.subjects:
            given[f"question.{name}"] = getattr(node, name) or ast.Constant(QUESTION_DEFAULTS[name])
        values = [with_location(self.adapted(value)[0], node) for value in given.values()]
        fields = ", ".join(f"{STATE}.{name}" for name in given)
        put = parse_template(
            f"{fields} = VALUES", node, VALUES=with_location(ast.Tuple(values, ast.Load()), node)
        )
        for name, origin in cards_shown(self.program.analysis, node).items():
            put += self.showing(name, origin, node)
        return put + self.question(node).asking() + self.save(node) + self.parse(RETURN_STOP, node)

    def showing(self, subject: str, origin: Origin, at: AwaitChoose) -> Statements:
        """The seat that is asked goes on knowing the card, as after a `reveal`."""
        place = origin.place if origin.place and not origin.is_roll else "0"
        line = f"SHOW_CARD({origin.pile}, {place}, {STATE}.{subject}, {STATE}.seat)"
        return parse_template(
            line, at, SHOW_CARD=self.routine.name_generator.outside(show_card, at)
        )

    def enter(self, node: AwaitCall) -> Statements:
        top = self.program.frame_words(self.routine)
        output: Statements = []
        if self.program.is_recursive:
            limit = self.program.max_depth
            template = f"""
                if {self.word(2)} == {limit - 1}: raise REFUSAL({TOO_DEEP.format(limit)!r})
                {self.word(top + 2)} = {self.word(2)} + 1
            """
            output += self.parse(template, node)
        starts = {key: callee.number << PAUSE_BITS for key, callee in node.routines.items()}
        lines = [f"if _key_ == {key}: _start_ = {start}" for key, start in starts.items()]
        dispatch = "\nel".join(lines) + f"\nelse: raise KeyError({NO_ENTRY!r})"
        key = node.key and self.adapted(node.key)[0]
        output += parse_template(
            f"_key_ = KEY\n{dispatch}" if key else f"_start_ = {starts[0]}", node, KEY=key
        )
        callee = next(iter(node.routines.values()))
        slots = self.program.slots(callee)
        for name, value in zip(callee.parameters, node.arguments, strict=True):
            given, what = self.adapted(value)[0], "Each argument here"
            output += self.write(top + slots[name], callee.shape(name), given, what, node)
        template = f"""
            {self.word(top)} = _start_
            {self.word(top + 1)} = _base_
            {STATE}._flow.base = _base_ + {top}
            return 0, _base_ + {top}, _start_
        """
        return output + self.save(node) + parse_template(template, node)

    def unused(self, node: SuspendPoint) -> str:
        return self.routine.name_generator.local(node).id

    def _question(self, node: AwaitChoose) -> Question:
        context = self.routine, self.program.state, self.decisions, self.actions
        try:
            question = question_for(node, *context)
            question.options  # noqa: B018 (it may find a problem)
        except UnsupportedSyntaxError as problem:
            self.program.problems[self.routine.function, problem.line] = problem.reason
            return FaultyQuestion(node, *context)
        return question


def resumable(
    program: CoroutineProgram, decisions: type[Names], actions: Sequence[ActionRange]
) -> tuple[FunctionType, FunctionType, FunctionType]:
    """`setup`, `legal` and `apply`."""
    writers = [RoutineWriter(program, routine, decisions, actions) for routine in program.routines]
    steps = {f"step_{n}": writer.step() for n, writer in enumerate(writers)}
    offers = {f"offer_{n}": each for n, w in enumerate(writers) if (each := w.offer())}

    base = "state._flow.base" if len(writers) > 1 else "0"
    top_frame = f"    base = {base}\n    word = state._flow.stack[base]\n"

    def dispatch(names: Iterable[str], call: str, indent: str) -> str:
        if len(writers) == 1:
            lines = ["base, at = 0, word"]
        else:
            lines = [f"routine, at = word >> {PAUSE_BITS}, word & {(1 << PAUSE_BITS) - 1}"]
        for index, name in enumerate(names):
            test = f"{'elif' if index else 'if'} routine == {name.partition('_')[2]}"
            if len(writers) == 1:  # lint would skip a test of a constant local
                test = "if True"
            lines.append(f"{test}: {call.format(name)}")
        return "".join(f"{indent}{line}\n" for line in lines)

    stepping = dispatch(steps, "action, base, word = {}(state, base, at, action)", " " * 8)
    apply = from_source(
        f"def apply(state, action):\n{top_frame}    while action != {STOP}:\n{stepping}", **steps
    )
    # After a resample inside `together`, the top frame is at no question: one step goes on.
    listing = dispatch(offers, "{}(state, base, at, allowed)", " " * 4)
    otherwise = "    else: allowed.add(0)" if offers else "    allowed.add(0)"
    legal = from_source(f"def legal(state, allowed):\n{top_frame}{listing}{otherwise}", **offers)
    if fit_one_word(actions):
        legal = _in_a_register(legal)
    return from_source("def setup(state): apply(state, 0)", apply=apply), legal, apply


def _in_a_register(legal: FunctionType) -> FunctionType:
    """A local set of one word stays in a register, so an option is added without a branch."""
    source = """
        def legal(state, allowed):
            options = local(OneWord)
            list_options(state, options)
            allowed.add_bits(options.words[0])
    """
    return from_source(source, list_options=legal, local=local, OneWord=legal_record(64))
