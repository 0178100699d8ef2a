"""An `async def` as the compiler holds it, and the statements at which it pauses."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED, Scope
from gameworks.compiler.codegen import NameGenerator
from gameworks.compiler.coroutines.kept_values import changed_in_place, rebound, words_for
from gameworks.compiler.shapes import NUMBER, Shape, Shapes
from gameworks.kit.names import NONE

STATE = "_state_"
HEADER_WORDS = 3  # where it paused, its caller's frame, and its depth
MOVE_BITS = 20  # of a pick, below its kind of move
QUESTION_DEFAULTS = {"about": NONE, "card": NONE, "number": 0}


class SuspendPoint(ast.stmt):
    target: str | None = None
    live: frozenset[str] = frozenset()
    """The locals that are read after it."""
    offered: frozenset[str] = frozenset()
    """The locals from which its options are worked out."""


class AwaitChoose(SuspendPoint):
    """`target = await function(...)`, with `choose`, `choose_some` or `choose_move`."""

    _fields = ("seat", "decision", "options", "about", "card", "number", "at_least", "at_most")
    function: Any
    seat: ast.expr
    decision: ast.expr
    options: ast.expr | None
    about: ast.expr | None
    card: ast.expr | None
    number: ast.expr | None
    at_least: ast.expr | None
    at_most: ast.expr | None


class AwaitCall(SuspendPoint):
    """`target = await routines[key](...)`, with the arguments that are not part of the state."""

    _fields = ("key", "arguments")
    key: ast.expr | None = None  # None if there is just one, as there mostly is
    arguments: list[ast.expr]
    routines: dict[int, "Routine"]

    @property
    def routines_reached(self) -> list["Routine"]:
        found = list(dict.fromkeys(self.routines.values()))
        for routine in found:
            found += routine.callees.difference(found)
        return found


class Halt(ast.stmt):
    """The game is over, and no more of it is run."""

    _fields = ()


@dataclass(eq=False)
class Routine:
    """One for each `async def`, and each set of piles or functions that it is given."""

    number: int
    function: FunctionType
    definition: ast.AsyncFunctionDef
    scope: Scope
    parameters: list[str]
    sealed: bool
    """Whether it runs inside `together`."""
    name_generator: NameGenerator
    shapes: Shapes
    room: int
    """The most items of a list in its frame."""
    body: list[ast.stmt] = field(default_factory=list)
    loop_words: int = 0
    """The room in its frame for the items of its loops. It follows its result."""

    def shape(self, name: str) -> Shape:
        return self.shapes.locals.get(name, NUMBER)

    def lay_out(self, names: Iterable[str], start: int) -> tuple[dict[str, int], int]:
        """Where each of these locals starts in the frame, and where the last one ends."""
        slots = {}
        for name in names:
            slots[name] = start
            start += words_for(self.shape(name), self.room)
        return slots, start

    @property
    def result_slot(self) -> int:
        """Where it leaves a result that is more than a number."""
        return self.lay_out(self.parameters, HEADER_WORDS)[1]

    @cached_property
    def handed_back(self) -> frozenset[str]:
        """The lists among its parameters that it may change, which the caller must read again."""
        return frozenset(changed_in_place(self.shapes) - rebound(self.shapes)) & {*self.parameters}

    @property
    def words_before_locals(self) -> int:
        result = self.shapes.result
        result_words = 0 if result == NUMBER else words_for(result, self.room)
        return self.result_slot + result_words + self.loop_words

    def resolve(self, node: ast.AST) -> Any:
        if isinstance(node, ast.Name) and node.id in self.name_generator.values:
            return self.name_generator.values[node.id]
        return UNRESOLVED if getattr(node, "id", "") == STATE else self.scope.resolve(node)

    @property
    def callees(self) -> set["Routine"]:
        return {
            each for p in self.pauses if isinstance(p, AwaitCall) for each in p.routines.values()
        }

    @property
    def pauses(self) -> list[SuspendPoint]:
        return list(suspend_points_in(self.body))


def suspend_points_in(statements: list[ast.stmt]) -> Iterator[SuspendPoint]:
    """In the order of the source."""
    for statement in statements:
        if isinstance(statement, SuspendPoint):
            yield statement
        elif isinstance(statement, ast.If | ast.While):
            yield from suspend_points_in(statement.body + statement.orelse)


class UnsupportedSyntaxError(Exception):
    def __init__(self, node: Any, reason: str) -> None:
        self.line, self.reason = node.lineno, reason
