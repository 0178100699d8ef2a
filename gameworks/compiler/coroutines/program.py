"""All the routines of a game, found from its `play`."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import Scope, reachable
from gameworks.compiler.codegen import NameGenerator, names_assigned, with_location
from gameworks.compiler.coroutines.binding import inline_state_paths, is_state_path, with_indices
from gameworks.compiler.coroutines.flattening import Flattener
from gameworks.compiler.coroutines.kept_values import (
    MIN_ROOM,
    aliases,
    changed_in_place,
    rebound,
    values_in,
)
from gameworks.compiler.coroutines.liveness import mark_live
from gameworks.compiler.coroutines.open_locals import OpenLocals
from gameworks.compiler.coroutines.routine import (
    HEADER_WORDS,
    STATE,
    AwaitCall,
    AwaitChoose,
    Routine,
    SuspendPoint,
    UnsupportedSyntaxError,
)
from gameworks.compiler.coroutines.taint_analysis import TaintAnalysis
from gameworks.compiler.references import is_own_function
from gameworks.compiler.rewrites.tables import as_int_dict
from gameworks.compiler.shapes import NUMBER, Shapes
from gameworks.compiler.syntax_trees import compile_error, definition_of
from gameworks.files.errors import CompileError
from gameworks.kit.decisions import choose, together
from gameworks.kit.records import Record

PAUSE_BITS = 16  # a frame's first word is its routine's number, then that of its pause


@dataclass(frozen=True)
class Frame:
    file: str
    line: int
    locals: dict[str, Any]


class CoroutineProgram:
    def __init__(
        self,
        play: Any,
        state: type[Record],
        secrets: Mapping[str, bool],
        has_secrets: bool,
        max_depth: int,
        actions: int,
    ) -> None:
        self.state, self.max_depth, self.room = state, max_depth, max(MIN_ROOM, actions)
        self._routines: dict[Any, Routine] = {}
        self.problems: dict[tuple[FunctionType, int], str] = {}
        """What cannot be compiled. The rest of the program is built all the same."""
        if not inspect.iscoroutinefunction(play) or play.__code__.co_argcount != 1:
            raise CompileError("The `play` of the Rules must be an `async def play(state)`.")
        self._find_forgotten_awaits(play)
        given: Any = {play.__code__.co_varnames[0]: ast.Name(STATE, ast.Load())}
        self.root, _ = self._routine_for(None, play, given)
        for routine in self.routines:
            mark_live(routine)
            self._find_shared_lists(routine)
        self.analysis = analysis = TaintAnalysis(state, secrets)
        analysis.result(self.root, {})
        self.open_locals = OpenLocals(self.routines, analysis, has_secrets)
        self.problems |= self.open_locals.problems
        depth, self.words = self._depth_and_words()
        self.is_recursive = depth == max_depth

    @property
    def routines(self) -> list[Routine]:
        return list(self._routines.values())

    @property
    def questions(self) -> Iterator[AwaitChoose]:
        return (
            p for routine in self.routines for p in routine.pauses if isinstance(p, AwaitChoose)
        )

    @cached_property
    def table_entries(self) -> set[Routine]:
        """The routines that are called through a table. There are many, and each runs seldom."""
        calls = (p for routine in self.routines for p in routine.pauses if isinstance(p, AwaitCall))
        return {routine for call in calls if call.key for routine in call.routines.values()}

    def slots(self, routine: Routine) -> dict[str, int]:
        """Where each local that outlasts a pause lies in the frame."""
        return routine.lay_out(routine.parameters, HEADER_WORDS)[0] | self._own_slots(routine)[0]

    def _own_slots(self, routine: Routine) -> tuple[dict[str, int], int]:
        kept = {name for pause in routine.pauses for name in pause.live | pause.offered}
        own = sorted(kept.difference(routine.parameters))
        return routine.lay_out(own, routine.words_before_locals)

    def waiting_calls(self, state: Any) -> Iterator[tuple[Routine, SuspendPoint, int]]:
        """Each suspended call's routine, pause and frame offset, the innermost first."""
        stack, base = state._flow.stack, state._flow.base
        while True:
            number, at = divmod(stack[base], 1 << PAUSE_BITS)
            routine = self.routines[number]
            yield routine, routine.pauses[at - 1], base
            if base == 0:
                return
            base = stack[base + 1]

    def frames(self, state: Any) -> list[Frame]:
        """The calls that wait in a state, the innermost first."""
        stack, found = state._flow.stack, []
        for routine, pause, base in self.waiting_calls(state):
            slots = self.slots(routine)
            values = {
                name: values_in(stack, base + slots[name], routine.shape(name), self.room)
                for name in pause.live | pause.offered
            }
            found.append(Frame(routine.function.__code__.co_filename, pause.lineno, values))
        return found

    def frame_words(self, routine: Routine) -> int:
        return self._own_slots(routine)[1]

    def _depth_and_words(self) -> tuple[int, int]:
        """How deep calls can go, up to the limit, and the most words that they then take."""
        frames = {routine: self.frame_words(routine) for routine in self.routines}
        calls = {routine: routine.callees for routine in self.routines}

        @cache
        def most(routine: Routine, room: int) -> tuple[int, int]:
            below = [most(callee, room - 1) for callee in calls[routine] if room > 1] or [(0, 0)]
            return 1 + max(d for d, _ in below), frames[routine] + max(w for _, w in below)

        return most(self.root, self.max_depth)

    def _routine_for(
        self, caller: Routine | None, function: FunctionType, given: dict[str, ast.expr]
    ) -> tuple[Routine, list[ast.expr]]:
        """The routine for a call, and the numbers that it is handed."""
        numbers: dict[str, ast.expr] = {}
        paths: dict[str, ast.expr] = {}
        values: dict[str, Any] = {}

        def by_number(index: ast.expr) -> ast.expr:
            same = (n for n, each in numbers.items() if ast.dump(each) == ast.dump(index))
            name = next(same, f"_index_{len(numbers)}_")
            numbers[name] = index
            return with_location(ast.Name(name, ast.Load()), index)

        definition = definition_of(function)
        if not isinstance(definition, ast.AsyncFunctionDef):
            raise compile_error(
                function,
                "its source cannot be found. Put `async def` rules in a file or a notebook, and "
                "load them again after an edit.",
            )
        scope = Scope(function, definition)
        for name, node in given.items():
            value = caller.resolve(node) if caller else None
            if is_own_function(value) or any(
                map(is_own_function, (as_int_dict(value) or {}).values())
            ):
                values[name] = value
            elif not is_state_path(node, self.state):
                numbers[name] = node
        assigned = set(names_assigned(definition))  # these cannot double as an index
        varying = {name: numbers.pop(name) for name in numbers.copy() if name in assigned}
        for name, node in given.items():
            if is_state_path(node, self.state):
                paths[name] = with_indices(node, by_number)
        numbers |= varying
        sealed = bool(caller and (caller.sealed or caller.function is together))
        identities = {name: id(value) for name, value in values.items()}
        places = {name: ast.dump(path) for name, path in paths.items()}
        shapes = {name: caller.shapes.of(node) for name, node in numbers.items() if caller}
        shapes = {name: shape for name, shape in shapes.items() if shape != NUMBER}
        key = function, sealed, repr((identities, places)), frozenset(shapes.items())
        if key not in self._routines:
            name_generator = NameGenerator(scope.outside)
            number = len(self._routines)
            routine = Routine(
                number,
                function,
                definition,
                scope,
                list(numbers),
                sealed,
                name_generator,
                Shapes(function, shapes),
                self.room,
            )
            self._routines[key] = routine
            paths |= {
                name: name_generator.outside(value, definition) for name, value in values.items()
            }
            self._flatten(routine, paths)
        routine = self._routines[key]
        return routine, [numbers[name] for name in routine.parameters]

    def _flatten(self, routine: Routine, paths: dict[str, ast.expr]) -> None:
        flattener = Flattener(routine, self.state, self._routine_for)
        try:
            routine.body = flattener.block(
                inline_state_paths(routine.definition.body, paths, self.state)
            )
        except UnsupportedSyntaxError as problem:
            flattener.problems.append(problem)
        self.problems |= {(routine.function, p.line): p.reason for p in flattener.problems}

    def _find_shared_lists(self, routine: Routine) -> None:
        """A frame holds a copy of each list, so a change would not show under another name."""
        shapes, line = routine.shapes, routine.definition.lineno
        changed = changed_in_place(shapes, surely=True)
        for name in sorted(changed & rebound(shapes) & {*routine.parameters}):
            self.problems[routine.function, line] = (
                f"it changes the list `{name}` that it is given, and also gives that name another "
                "value. Use a new name for the other value."
            )
        for pair, pause in product(aliases(shapes), routine.pauses):
            if changed.intersection(pair) and (pause.live | pause.offered).issuperset(pair):
                self.problems[routine.function, pause.lineno] = (
                    f"`{pair[0]}` and `{pair[1]}` may be one list, which is changed and kept past "
                    f"this `await`. Use one name, or make a copy: {pair[0]} = {pair[1]}.copy()."
                )

    def _find_forgotten_awaits(self, play: FunctionType) -> None:
        for function in reachable([play]):
            node = definition_of(function)
            scope = node and Scope(function, node)
            parts: list[Any] = list(ast.walk(node)) if node else []
            awaited = {id(part.value) for part in parts if isinstance(part, ast.Await)}
            for call in parts:
                if not (scope and isinstance(call, ast.Call)) or id(call) in awaited:
                    continue
                called = call.func.value if isinstance(call.func, ast.Subscript) else call.func
                found = scope.resolve(called)
                callees = (as_int_dict(found) or {0: found}).values()
                if any(each is choose or inspect.iscoroutinefunction(each) for each in callees):
                    also = (
                        ""
                        if inspect.iscoroutinefunction(function)
                        else ", and `async` before `def`"
                    )
                    self.problems[function, call.lineno] = f"put `await` before this call{also}."
