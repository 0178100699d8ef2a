"""Numba's errors, all that it finds in one compile, in the author's words."""

import inspect
import re
from types import FunctionType
from typing import Any

from numba.core import errors, typed_passes, typeinfer
from numba.core.compiler_machinery import register_pass

from gameworks.kit.records import UNSTORABLE_LOCAL

Problem = tuple[FunctionType, int, str]

CALLEE_FAILED = "a function that it calls cannot be compiled"
UNKNOWN_CAUSE = "the compiler does not take this line. Split it into simpler steps."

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
    r">>> (eq|ne)\((choice\(.*\), unicode_type|unicode_type, choice\()": (
        "it compares a cell or a setting with a word that is known only during play. Write the "
        "word itself there. Or list the words in a class of Names, and give the column that type: "
        'kit.cards(..., columns={"Type": Type}).'
    ),
    r"(?s)\{i8\*, i64|Cannot cast (unicode_type|Literal\[str\])": (
        "it uses text where a number belongs. Give things numbers with `Names`."
    ),
    r"No definition for lowering \w+\(.*\)\.\w+ =": (
        "it changes a field of a NamedTuple or a dataclass, which stay as they were made. Make a "
        "new one, or use a kit.Record, from kit.local or in the State."
    ),
    r"unify return type from the following types: (.*)": (
        r"it returns values of different types: \1. Return one kind of value everywhere."
    ),
    r"setitem\((Uni)?Tuple": (
        "it changes a tuple, or a table outside the functions. Work on a copy, made with list(...)."
    ),
    "expected an array of booleans": "it needs an array of booleans here, such as `legal`.",
}
"""What Numba's message means, and what to do about it."""

GENERATED_NAMES = {
    r"\b_(state|frozen)_\b": "state",
    r"[`']?(\$\w+|\b_[a-z]\w*_\d+_\b)(\.\d+)*[`']?": "a value",
}
"""The compiler's own names, which the author has never seen."""


@register_pass(mutates_CFG=True, analysis_only=False)
class TypeInference(typed_passes.NopythonTypeInference):
    """Numba raises only the first of a function's errors. This attaches them all to it."""

    _name = "gameworks_type_inference"

    def run_pass(self, state: Any) -> Any:
        try:
            return super().run_pass(state)
        except errors.TypingError as first:
            first.every_error = _typing_errors(state)
            raise


def _typing_errors(state: Any) -> list[Exception]:
    context, code = state.typingctx, state.func_ir
    inferer = typeinfer.TypeInferer(context, code, errors.WarningsFixer(errors.NumbaWarning))
    with context.callstack.register(state.targetctx.target, inferer, state.func_id, state.args):
        for index, (name, kind) in enumerate(zip(code.arg_names, state.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        try:
            inferer.build_constraint()
        except errors.TypingError:
            return []
        return list(inferer.propagate(raise_errors=False) or ())


def own_errors(error: Exception) -> list[Exception]:
    """A function's errors, without those that only follow from another, here or in a callee."""
    found = getattr(error, "every_error", None) or [error]
    causes = [each for each in found if not re.search(r"[(\[]undefined", str(each))] or found[:1]
    return [each for each in causes if CALLEE_FAILED not in str(each)]


def problems_in(function: FunctionType, error: Exception) -> list[Problem]:
    by_line: dict[int, str] = {}
    for each in own_errors(error):
        line = _line_of(each, function) or function.__code__.co_firstlineno
        by_line.setdefault(line, _in_authors_words(each, function))
    return [(function, line, reason) for line, reason in by_line.items()]


def _line_of(error: Exception, function: FunctionType) -> int | None:
    file = function.__code__.co_filename
    location = getattr(error, "loc", None)
    if location is not None and location.filename == file:
        return int(location.line)
    mention = re.search(re.escape(file) + r'(?:", line | \()(\d+)', str(error))
    mention = mention or re.search(r"[Ll]ine (\d+)", str(error))
    return int(mention[1]) if mention else None


def _in_authors_words(error: Exception, function: FunctionType) -> str:
    reason = reason_for(error)
    for name in getattr(function, "kept_locals", ()):  # the frame gives these their other type
        if reason.startswith(f"`{name}` is given two types"):
            reason = UNSTORABLE_LOCAL.format(name=f"`{name}`")
    for name, word in GENERATED_NAMES.items():
        reason = re.sub(name, word, reason)
    return reason


def reason_for(error: Exception) -> str:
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
    lines = [line for line in lines if not line.startswith(("- Resolution failure", "During:"))]
    return lines[0] if lines else UNKNOWN_CAUSE
