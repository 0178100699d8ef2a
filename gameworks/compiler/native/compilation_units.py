"""Compiles each function to unoptimised LLVM, to be linked with the others of an entry point.

Left to itself, Numba optimises and assembles each function again at every level of the call
tree. Doing both once, for the whole program, is several times quicker.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba.core import compiler, errors
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from gameworks.compiler.native.operators import Pipeline
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.syntax_trees import SYNTAX, compile_error
from gameworks.files.errors import GameworksError
from gameworks.kit.records import UNSTORABLE_LOCAL

WHAT_IS_READ_ONLY = (
    "Settings and cards are fixed, a bot only looks, and a pick in `together` may set only "
    "`sealed()` fields."
)
NUMBA_ERROR_ADVICE = {
    r"setitem\(read-?only": f"it writes to a read-only array. {WHAT_IS_READ_ONLY}",
    r"(\w+\.\w+ is read-only\.)": rf"\1 {WHAT_IS_READ_ONLY}",
    r"global name '(\w+)'.*<class '(dict|set)'>": r"\1 is a \2. Use a tuple or a NumPy array.",
    "yield in a closure": "it has a generator. Put it in square brackets, or write a loop.",
    r"Cannot infer the type of variable.*list\(undefined": (
        "it cannot tell what a list holds. Fill the list with append, or use an array field."
    ),
    r"(?:[Tt]ype of variable|Variable) '([^.']+)[^']*'(?:, have| cannot be det| is not def)": (
        r"it cannot tell what `\1` holds. Give it a value before it is read."
    ),
    r"Cannot unify (.*) and (.*) for '([^.']+)": (
        r"`\3` is given two types, \1 and \2. Keep to one, or use two names."
    ),
    r"(?s)\{i8\*, i64|Cannot cast (unicode_type|Literal\[str\])": (
        "it uses text where a number belongs. Give things numbers with `Names`."
    ),
    "expected an array of booleans": "it needs an array of booleans here, such as `legal`.",
}
"""What Numba's message means, and what to do about it."""

GENERATED_NAMES = {
    r"\b_(state|frozen)_\b": "state",
    r"[`']?(\$\w+|\b_[a-z]\w*_\d+_\b)(\.\d+)*[`']?": "a value",
}
"""The compiler's own names, which the author has never seen."""

UNIT_PREFIX = "piece_"
DYNAMIC_GLOBALS_PREFIX = "numba.dynamic.globals"
"""Marks a global that holds an address. Code with one cannot be cached."""
EXTERNAL_SYMBOLS = "NRT_", "llvm.", DYNAMIC_GLOBALS_PREFIX


class CompilationUnit(JITCodeLibrary):
    """One function's code, waiting to be linked. It offers one symbol, which is its `name`."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.signature: Any = None
        self.is_cached = False

    @property
    def callees(self) -> list["CompilationUnit"]:
        return [
            part
            for part in dict.fromkeys(self._linking_libraries)
            if isinstance(part, CompilationUnit)
        ]

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        return self._final_module

    def prune_reference_counts(self) -> None:
        """Run it before linking, which inlines the calls that the pruning pass looks for."""
        if any(function.name == "NRT_incref" for function in self._final_module.functions):
            passes = llvm.create_new_module_pass_manager()
            passes.add_sroa_pass()
            passes.add_instruction_combine_pass()
            passes.add_simplify_cfg_pass()
            passes.add_refprune_pass()
            passes.run(self._final_module, self._codegen._pass_builder())

    def link_helpers(self) -> None:
        """Numba numbers its own functions anew in each process, so their names must not leak."""
        module = self._final_module
        for part in dict.fromkeys(self._linking_libraries):
            if not isinstance(part, CompilationUnit) and part is not rtsys.library:
                module.link_in(part._get_module_for_linking(), preserve=True)
        for value in (*module.functions, *module.global_variables):
            if not value.is_declaration and not value.name.startswith(EXTERNAL_SYMBOLS):
                is_ours = value.name.startswith(UNIT_PREFIX)
                value.linkage = llvm.Linkage.weak_odr if is_ours else llvm.Linkage.internal


def compile_unit(
    name: str,
    original: FunctionType,
    frozen: Callable[..., Any],
    arguments: Sequence[Any],
    result: Any,
) -> CompilationUnit:
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
    flags.error_model = "python"
    # A tenth faster, for a little more time in LLVM
    flags.forceinline = not hasattr(original, "not_inlined")
    flags.boundscheck = True  # an index out of range must not write to some other field
    typing, target = cpu_target.typing_context, cpu_target.target_context
    unit = CompilationUnit(name)
    try:
        compiled = compiler.compile_extra(
            typing, target, frozen, arguments, result, flags, {}, unit, Pipeline
        )
    except GameworksError:  # from a function that it calls
        raise
    except Exception as error:  # on Python that it does not expect, Numba may raise anything
        if owner_of(original) is Owner.FRAMEWORK:
            raise errors.TypingError(_reason(error)) from error  # the caller's line says more
        raise compile_error(
            original, _in_authors_words(error, original), _line_of(error, original)
        ) from error
    function = unit.get_function(compiled.fndesc.mangled_name)
    function.name, unit.signature = name, compiled.signature
    # The kit's loops are short, and unrolling them only costs time. Generated code holds the rules.
    if not flags.forceinline and not hasattr(original, SYNTAX):
        function.add_function_attribute("optsize")
    unit.link_helpers()
    unit.prune_reference_counts()
    return unit


def _line_of(error: Exception, function: FunctionType) -> int | None:
    file = function.__code__.co_filename
    location = getattr(error, "loc", None)
    if location is not None and location.filename == file:
        return int(location.line)
    mention = re.search(re.escape(file) + r'(?:", line | \()(\d+)', str(error))
    mention = mention or re.search(r"[Ll]ine (\d+)", str(error))
    return int(mention[1]) if mention else None


def _in_authors_words(error: Exception, function: FunctionType) -> str:
    reason = _reason(error)
    for name in getattr(function, "kept_locals", ()):  # the frame gives these their other type
        if reason.startswith(f"`{name}` is given two types"):
            reason = UNSTORABLE_LOCAL.format(name=f"`{name}`")
    for name, word in GENERATED_NAMES.items():
        reason = re.sub(name, word, reason)
    return reason


def _reason(error: Exception) -> str:
    """The one line of Numba's long message that gives the cause."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    lines = [line.strip() for line in inspect.cleandoc(text).splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith("Failed in nopython")]
    for line in reversed(lines):
        # Numba tries each comparison as one of sets, and reports that failure too.
        if line.startswith("TypingError:") and not re.search("Failed in|must be Sets", line):
            return line.removeprefix("TypingError:").strip()
    for pattern, advice in NUMBA_ERROR_ADVICE.items():
        if found := re.search(pattern, text):
            return found.expand(advice)
    if len(lines) > 1 and lines[0].startswith("No implementation of"):
        return f"there is no compiled form of {lines[1].removeprefix('>>> ')}"
    return lines[0] if lines else type(error).__name__
