"""One error for all that cannot be compiled in a game with `play`."""

from types import FunctionType
from typing import Any

from gameworks.compiler.codegen import from_source
from gameworks.compiler.coroutines.program import CoroutineProgram
from gameworks.compiler.entry_points import compiling_is_on
from gameworks.compiler.lint import lint_problems, raise_if_problems
from gameworks.kit.bits import legal_record
from gameworks.kit.primitives import local, read_only

ENTRY = "def entry(state): setup(state); legal(read_only(state), local(Legal)); return 0"


def refuse_faults(
    program: CoroutineProgram, state: Any, setup: FunctionType, legal: Any, actions: int
) -> None:
    """If the coroutines have problems, raise them with those that lint and Numba find."""
    if not program.problems:
        return
    from gameworks.compiler.native.building import compile_or_refuse
    from gameworks.compiler.native.calls import can_call

    own = [(function, line, why) for (function, line), why in program.problems.items()]
    known = [*own, *lint_problems(program.root.function, program.state, can_call)]
    if compiling_is_on() and legal:
        names = {"read_only": read_only, "local": local, "Legal": legal_record(actions)}
        entry = from_source(ENTRY, setup=setup, legal=legal, **names)
        compile_or_refuse(entry, state, "the rules", known)
    raise_if_problems(known)
