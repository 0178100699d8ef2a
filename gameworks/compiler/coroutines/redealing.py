"""Generates the code that updates the question and the frames when hidden cards are dealt again."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from gameworks.compiler.codegen import from_source, parse_template
from gameworks.compiler.coroutines.origins import ANY_OF, KEPT, RESEED, STREAM, VIEWER, Origin
from gameworks.compiler.coroutines.program import PAUSE_BITS, CoroutineProgram
from gameworks.compiler.coroutines.resuming import RoutineWriter, Statements
from gameworks.compiler.coroutines.routine import STATE, AwaitChoose, SuspendPoint
from gameworks.compiler.coroutines.taints import QUESTION
from gameworks.compiler.coroutines.waiting import Plan, plan_for
from gameworks.compiler.shapes import NUMBER
from gameworks.kit.names import NONE, Names
from gameworks.kit.pitfalls import source_line
from gameworks.kit.streams import derive_key, to_int_below

IS_ASKED = f"{VIEWER} == {STATE}.seat"
# Inside `together`, a redeal for another seat drops the frames: all then pick again.
IS_OTHER = f"{VIEWER} != {STATE}.seat and not {STATE}._flow.sealing"


def reseed(state: Any, stream: int, site: int) -> int:
    state.chance.position = derive_key(stream, site)
    return 0


def any_of(options: list[int], stream: int, site: int) -> int:
    count = len(options)
    return options[to_int_below(derive_key(stream, site), count)] if count else NONE


class Redealing:
    """Each generated function takes the state, the seat whose view is kept, and a random number."""

    def __init__(self, program: CoroutineProgram) -> None:
        self.program = program
        self.plans = {
            pause: plan_for(program.analysis, routine, pause)
            for routine in program.routines
            for pause in routine.pauses
        }

    @property
    def is_needed(self) -> bool:
        return any(plan.shown or plan.matched or plan.renewed for plan in self.plans.values())

    def problem_for_search(self) -> str:
        """Why some question cannot be dealt again for the seat that is asked; or ""."""
        problems = (
            _with_source_line(self.plans[pause].problem_for_asked, routine.function, pause)
            for routine in self.program.routines
            for pause in routine.pauses
        )
        return next(filter(None, problems), "")

    def problem_at(self, state: Any, seat: int) -> str:
        """Why this state cannot be dealt again for this seat; or ""."""
        if seat != state.seat and state._flow.sealing:
            return ""
        for routine, pause, _ in self.program.waiting_calls(state):
            plan = self.plans[pause]
            if problem := plan.problem_for_asked if seat == state.seat else plan.problem_for_others:
                return _with_source_line(problem, routine.function, pause)
        return ""

    def keeps_card(self, state: Any) -> bool:
        """Whether the question has a card= that is taken to be no secret."""
        _, pause, _ = next(self.program.waiting_calls(state))
        secrets = self.program.analysis.waiting.get(pause, {})
        return (
            isinstance(pause, AwaitChoose) and bool(pause.card) and f"{QUESTION}card" not in secrets
        )

    def preparing(self) -> FunctionType:
        """A function that returns 0 if any deal will do, and the frames need no change."""

        def lines(writer: RoutineWriter, pause: SuspendPoint, plan: Plan) -> Statements:
            statements: Statements = []
            if isinstance(pause, AwaitChoose):  # a stored position may not have noted it yet
                for name, origin in plan.shown.items():
                    statements += writer.showing(name, origin, pause)
            for test, work in (IS_ASKED, plan.matched), (IS_OTHER, plan.renewed):
                statements += parse_template(f"if {test}: return 1", pause) if work else []
            return statements

        return self._over_frames(lines)

    def misfits(self) -> FunctionType:
        """A function that returns 0 if the new deal fits what the seat has been shown."""

        def lines(writer: RoutineWriter, pause: SuspendPoint, plan: Plan) -> Statements:
            statements: Statements = []
            for name, origin in plan.matched.items():
                line = f"if {IS_ASKED} and ({origin.code}) != {STATE}.{name}: return 1"
                statements += _parse(writer, line, pause)
            for origin in plan.conditions:
                statements += _parse(
                    writer, f"if {IS_OTHER} and not ({origin.code}): return 1", pause
                )
            for name, origin in plan.renewed.items():
                if origin.is_pick:  # there must be something to pick
                    line = f"{KEPT} = {_storage_of(writer, name)}\n"
                    line += f"if {IS_OTHER} and {KEPT} != {NONE} == ({origin.code}): return 1"
                    statements += _parse(writer, line, pause)
            return statements

        return self._over_frames(lines)

    def renewing(self) -> FunctionType:
        def lines(writer: RoutineWriter, pause: SuspendPoint, plan: Plan) -> Statements:
            statements: Statements = []
            for name, origin in plan.renewed.items():
                location = _storage_of(writer, name)
                line = f"if {IS_OTHER}: {KEPT} = {location}; {location} = {origin.code}"
                (renewal,) = _parse(writer, line, pause)
                if writer.routine.shape(name) != NUMBER:
                    body: Any = renewal.body  # type: ignore[attr-defined]
                    body[1:] = writer.store(name, body[1].value, pause)
                statements.append(renewal)
            return statements

        return self._over_frames(lines)

    def _over_frames(
        self, lines: Callable[[RoutineWriter, SuspendPoint, Plan], Statements]
    ) -> FunctionType:
        """A function that runs `lines` for each suspended call, and adds up what they return."""
        functions = {}
        for routine in self.program.routines:
            writer, body = RoutineWriter(self.program, routine, Names, ()), list[Any]()
            for number, pause in enumerate(routine.pauses, 1):
                plan = self.plans[pause]
                if statements := lines(writer, pause, plan):
                    read = {n for origin in _origins(plan) for n in origin.locals(routine.resolve)}
                    statements = writer.load(read, pause) + statements
                    body += parse_template(f"if _at_ == {number}: LINES", pause, LINES=statements)
            if body:
                body += parse_template("return 0", routine.definition)
                functions[f"call_{routine.number}"] = writer.function(f"{VIEWER}, {STREAM}", body)
        calls = "".join(
            f"        if routine == {name.partition('_')[2]}:"
            f" total += {name}(state, base, at, seat, stream)\n"
            for name in functions
        )
        source = (
            "def over_frames(state, seat, stream):\n"
            "    base, total = state._flow.base, 0\n"
            "    while True:\n"
            "        word = state._flow.stack[base]\n"
            f"        routine, at = word >> {PAUSE_BITS}, word & {(1 << PAUSE_BITS) - 1}\n"
            f"{calls}"
            "        if base == 0: return total\n"
            "        base = state._flow.stack[base + 1]\n"
        )
        return from_source(source, **functions)


def _origins(plan: Plan) -> list[Origin]:
    return [*plan.shown.values(), *plan.matched.values(), *plan.renewed.values(), *plan.conditions]


def _storage_of(writer: RoutineWriter, name: str) -> str:
    if name.startswith(QUESTION):
        return f"{STATE}.{name}"
    return writer.word(writer.slots[name], f"The local `{name}`")


def _parse(writer: RoutineWriter, source: str, at: SuspendPoint) -> Statements:
    helpers = {RESEED: reseed, ANY_OF: any_of}
    used = {
        n: writer.routine.name_generator.outside(f, at) for n, f in helpers.items() if n in source
    }
    return parse_template(source, at, **used)


def _with_source_line(problem: str, function: FunctionType, pause: SuspendPoint) -> str:
    location = source_line(function.__code__.co_filename, pause.lineno)
    return problem and f"{problem}\n{location}"
