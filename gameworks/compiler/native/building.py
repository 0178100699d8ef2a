"""Compiling an entry point, and loading one that calls Numba's runtime."""

import re
import sys
from collections.abc import Iterable
from types import FunctionType
from typing import Any

import numba
from numba.core import errors, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from gameworks.compiler.lint import lint_problems, raise_if_problems
from gameworks.compiler.native.calls import can_call, compiled_entry_for, problems_found
from gameworks.compiler.native.compilation_units import CompilationUnit
from gameworks.compiler.native.diagnosis import Problem
from gameworks.compiler.native.linking import link
from gameworks.compiler.native.records import numba_type_of
from gameworks.files.errors import CompileError
from gameworks.kit.records import Record

WITHOUT_NUMBA = re.compile(
    r"llvm\.(?!powi|.*(f16|i128))|gameworks_|(memcmp|bcmp|(m|c|re)alloc|free)$"
)
"""What code may call and still be loaded with no Numba: on Linux, the C library has it."""


@global_compiler_lock
def with_runtime(stored: Any) -> Any:
    target = cpu_target.target_context
    target.refresh()
    rtsys.initialize(target)
    return target.codegen().unserialize_library(stored)


@global_compiler_lock
def compile_or_refuse(
    function: FunctionType, record: type[Record], what: str, known: Iterable[Problem]
) -> CompilationUnit:
    """Compile all that can be, and raise one error with the `known` problems and Numba's."""
    known = list(known)
    try:
        unit = compiled_entry_for(function).unit((numba_type_of(record),), types.int64)
    except errors.TypingError as error:
        named = {_name_of(each) for each, _, _ in known}  # Numba would name the same faults again
        raise_if_problems(known + [p for p in problems_found() if _name_of(p[0]) not in named])
        raise CompileError(f"Cannot compile {what}: {error}") from error
    raise_if_problems(known)
    return unit


def _name_of(function: FunctionType) -> tuple[str, str]:
    """It is the same for the function as written, as rewritten, and for the helpers it is given."""
    return function.__code__.co_filename, function.__name__


@global_compiler_lock
def build(
    function: FunctionType, record: type[Record], symbol: str, what: str, can_log: bool
) -> tuple[Any, Any]:
    """The library, and what may be stored of it: bare object code if that will do."""
    linted = lint_problems(function, record, can_call)
    if can_log and not linted:  # a loop without the log is compiled under a progress bar
        print(f"Compiling {what} (once; later runs start at once)...", file=sys.stderr, flush=True)
    library = link(compile_or_refuse(function, record, what, linted), symbol, can_log, record)
    if library.has_dynamic_globals or numba.config.BOUNDSCHECK == 0:
        return library, None
    module = library._final_module
    needed = [v.name for v in (*module.functions, *module.global_variables) if v.is_declaration]
    if sys.platform == "linux" and all(map(WITHOUT_NUMBA.match, needed)):
        return library, library._get_compiled_object()
    return library, library.serialize_using_object_code()
