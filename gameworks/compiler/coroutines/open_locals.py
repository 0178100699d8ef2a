"""What becomes of a kept local that the seat which is asked has not been shown.

Search reads every local. In a game with secrets, such a local is therefore refused. A game with
none is played in the open, so the local is copied to the field `locals`, where bots see it too.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from types import FunctionType

from gameworks.compiler.codegen import names_read
from gameworks.compiler.coroutines.kept_values import list_changed_by
from gameworks.compiler.coroutines.routine import AwaitChoose, Routine, SuspendPoint
from gameworks.compiler.coroutines.taint_analysis import TaintAnalysis
from gameworks.compiler.coroutines.taints import Taint
from gameworks.kit.records import Field, Record, make_record

FIELD = "locals"


class OpenLocals:
    def __init__(self, routines: list[Routine], analysis: TaintAnalysis, has_secrets: bool) -> None:
        self.problems: dict[tuple[FunctionType, int], str] = {}
        opened: list[tuple[FunctionType, SuspendPoint, str]] = []
        for routine in routines:
            for pause in routine.pauses:
                for name, taint in analysis.unknown.get(pause, {}).items():
                    if has_secrets:
                        self.problems[routine.function, pause.lineno] = _advice(name, taint)
                    elif reason := _undeclared_secret(routine, pause, name, taint):
                        self.problems[routine.function, pause.lineno] = reason
                    elif not name.startswith("_") and routine.shape(name).is_number:
                        opened.append((routine.function, pause, name))
        owners = defaultdict(set)
        for function, _, name in opened:
            owners[name].add(function)
        self.shown: dict[SuspendPoint, dict[str, str]] = {}
        """At each pause, the locals that are copied, and the name of each one's field."""
        for function, pause, name in opened:
            field = f"{function.__name__}_{name}" if len(owners[name]) > 1 else name
            self.shown.setdefault(pause, {})[name] = field

    def fields(self) -> Iterator[Field]:
        """The state's field for the copies, if there are any."""
        if names := sorted({name for each in self.shown.values() for name in each.values()}):
            record = make_record("Locals", Record, [Field(name, "q") for name in names])
            yield Field(FIELD, record=record)


def _undeclared_secret(routine: Routine, pause: SuspendPoint, name: str, taint: Taint) -> str:
    """A roll or a sealed bid that nothing has used yet would be given away, so it is refused."""
    parts = list(_in_order(routine.body))
    earlier = parts[: parts.index(pause) + 1]
    filling = [part for part in parts if getattr(list_changed_by(part), "id", "") == name]
    is_used = any(name in names_read(part) for part in earlier if part not in filling)
    if name.startswith("_") or is_used:
        return ""
    if taint.origin and taint.origin.is_roll:
        return (
            f"the local `{name}` holds a roll that no seat has been shown. If the seat that is "
            f"asked sees it, pass number={name} to choose, or `tell` it first. If it is a secret, "
            "keep it in a field of the State that is `Hidden`, or roll after the `await`."
        )
    held = {name, *(each for part in filling for each in names_read(part))}
    if isinstance(pause, AwaitChoose) and any(
        isinstance(other, AwaitChoose)
        and other.target in held
        and ast.dump(other.decision) == ast.dump(pause.decision)
        for other in (parts if filling else earlier[:-1])
    ):
        return (
            f"the local `{name}` holds another seat's answer to the same question. If the seats "
            "pick at once, use `together` and a `sealed()` field. If this seat sees that answer, "
            f"pass it to choose, as in number={name}, or keep it in a field of the State."
        )
    return ""


def _in_order(statements: list[ast.stmt]) -> Iterator[ast.AST]:
    """The simple statements and the tests, in the order of the source."""
    for statement in statements:
        if isinstance(statement, ast.If | ast.While):
            yield statement.test
            yield from _in_order(statement.body + statement.orelse)
        else:
            yield statement


def _advice(name: str, taint: Taint) -> str:
    local = "a value" if name.endswith("_") else f"the local `{name}`"
    return (
        f"{local} comes from {taint.source} and is kept past this `await`, where search could "
        "read it for a seat that does not know it. Work it out after the `await`, or keep it in a "
        "pile or a field of the State. To show it to the seat that is asked, pass it to choose as "
        "about=, card= or number=. If every seat knows it, wrap it in kit.public(...)."
    )
