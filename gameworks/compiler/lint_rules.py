"""Python that cannot be compiled, and what to write instead. Each rule gives a reason or None."""

import ast
import inspect
from collections.abc import Callable
from difflib import get_close_matches
from types import ModuleType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED, Scope
from gameworks.compiler.references import methods
from gameworks.compiler.rewrites import containers, iteration
from gameworks.compiler.rewrites.expressions import FOLDS
from gameworks.compiler.rewrites.tables import has_plain_keys
from gameworks.compiler.user_classes import is_value_class
from gameworks.files.errors import unknown
from gameworks.kit.names import NamesType
from gameworks.kit.piles.pile import Pile
from gameworks.kit.records import Record
from gameworks.kit.sheets.records import CardRow, missing_column

TOGETHER = (
    "in `together`, a pick may set only its seat's `sealed()` fields. Note the pick in one, and "
    "act on it after `together`."
)
READ_ONLY = (
    "it changes what is read-only here: a bot, the options of a `choose`, `legal` and `observe` "
    "may only look. Work in a local, or in a copy."
)
FIXED = "settings, cards and tables are read-only. Keep what changes in a field of the State."
ANY_KEYWORDS = "it takes `**` arguments. Name each one."
CHANGING = "Keep what changes in a field of the State."
FORMATTING = "it formats text. For a line in the replay, `tell` an event."

INSTEAD = {
    "frozenset": "Use a set, or a sorted list.",
    "setattr": "Write state.field = value.",
    "input": "Have a seat pick, with `await choose(...)`.",
    "breakpoint": "Take it out, or run with --plain.",
}
INSTEAD_OF_MODULE = {
    "random": "Draw from state.chance, or a bot's rng: state.chance.choice(items).",
    "itertools": "Write the loops out, or give `combinations` and the like a constant length.",
    "collections": (
        "A Counter or a defaultdict(int) works as a local that stays in its function, and a deque "
        "without maxlen. Else use a list, such as [0] * len(Card) for counts."
    ),
    "copy": "Copy a list with items[:], and an array with .copy().",
}
LOOPING_CALLS = sum, min, max, any, all, list, tuple, set, sorted, enumerate, zip
LIST_CHANGES = {"append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse"}


def lint_statement(node: ast.stmt, scope: Scope) -> str | None:
    match node:
        case ast.Import() | ast.ImportFrom():
            return "it has an import. Move that to the top of the file."
        case ast.ClassDef():
            return "it defines a class. Make that a kit.Record, outside the function."
        case ast.Global(names=names) if scope.locals.intersection(names):
            return f"it changes a global. {CHANGING}"
        case ast.Delete(targets=[ast.Name(), *_]):
            return "it has `del`. Take that out."
        case ast.With(items=[ast.withitem(context_expr=ast.Call(func=opener)), *_]):
            context = scope.resolve(opener)
            if context is not UNRESOLVED and not _module_of(context).startswith("numba"):
                return "it has a `with`. Do that outside the functions, or in `prepare`."
        case ast.Try(handlers=handlers):
            caught = [scope.resolve(each.type) for each in handlers if each.type]
            if any(isinstance(kind, type) and kind is not Exception for kind in caught):
                return "it catches an error by its kind. Test for the case first, with `if`."
        case ast.Match(cases=[ast.match_case(pattern=pattern), *_]):
            if isinstance(pattern, ast.MatchSequence | ast.MatchMapping | ast.MatchClass):
                return "its `match` takes a value apart. Use `if` and `elif`."
    return None


def lint_expression(node: ast.AST, scope: Scope, is_rewritten: bool) -> str | None:
    """Until it is rewritten, code may hold dicts and sets that will be gone by the compile."""
    match node:
        case ast.Call(func=ast.Name(id="print")) if scope.resolve(node.func) is print:
            return "`print` works only in plain Python. Run with --plain, or `tell` an event."
        case ast.Name(id=name) if name not in scope.locals and name not in scope.outside:
            return f"`{name}` is not defined.{_did_you_mean(name, [*scope.locals, *scope.outside])}"
        case ast.Attribute(attr=name, ctx=ast.Load()) if scope.resolve(node) is UNRESOLVED:
            return _lint_member(scope.resolve(node.value), name)
        case ast.Attribute(attr="format") if isinstance(scope.resolve(node.value), str):
            return FORMATTING
        case ast.Attribute(attr=name) if name in LIST_CHANGES:
            return _lint_mutation(node.value, scope)
        case ast.Subscript(ctx=ast.Store()):
            return _lint_mutation(node.value, scope)
        case ast.Subscript() if isinstance(names := scope.resolve(node.value), NamesType):
            return (
                f"{names.__name__}[...] works only outside the functions. Write "
                f"{names.__name__}.NAME for a number, or look it up once at the top of the file."
            )
        case ast.Name() | ast.Attribute():
            return _lint_table(node, scope.resolve(node), is_rewritten)
        case ast.FormattedValue(format_spec=ast.expr()):
            return FORMATTING
        case ast.BinOp(left=ast.Constant(value=str()), op=ast.Mod(), right=right):
            return None if isinstance(right, ast.Tuple) else FORMATTING  # Python rewrites those
    return None


def lint_iterable(items: Any) -> str | None:
    if isinstance(items, NamesType):
        return f"a loop over {items.__name__} gives words. Loop over range(len({items.__name__}))."
    return None


def lint_field(record: type[Record], name: str) -> str | None:
    return None if name in record._fields or hasattr(record, name) else no_such_field(record, name)


def no_such_field(record: type[Record], name: str) -> str:
    if issubclass(record, CardRow):
        return missing_column(record, name)
    if record is Pile and not get_close_matches(name, methods(record)):
        return (
            f"a pile has no {name}. Change it with kit.move, insert, draw, add, remove or shuffle, "
            "and read it with len, in, count, an index or a loop."
        )
    fields = getattr(record, "_whole", record)._fields
    choices = (each for each in (*fields, *methods(record)) if each[0] != "_")
    return str(unknown("field", name, choices))


def lint_call(node: ast.Call, scope: Scope, can_call: Callable[[Any], bool]) -> str | None:
    """Lint a call of a library function or a class."""
    callee, source = scope.resolve(node.func), ast.unparse(node.func)
    owner = scope.resolve(node.func.value) if isinstance(node.func, ast.Attribute) else None
    if any(callee is each for each in (UNRESOLVED, print, *FOLDS)):
        return None
    if not isinstance(owner, ModuleType | None):  # a method of a constant
        return None
    if isinstance(callee, NamesType):
        return f"{source}(...) is not needed: its names are plain numbers. Use the number itself."
    if isinstance(callee, type) and issubclass(callee, Record | BaseException):
        return None
    if is_value_class(callee):
        return lint_arguments(callee, node.args, node.keywords)
    if not callable(callee) or _module_of(callee).startswith("numba") or can_call(callee):
        return None
    module = (owner.__name__ if owner else _module_of(callee)).rpartition(".")[2]
    advice = "Write it out with loops and numbers, or work it out in `prepare`."
    if isinstance(callee, type) and callee.__module__ == scope.outside.get("__name__"):
        advice = (
            "If its fields do not change, make it a NamedTuple, or a dataclass with no "
            "__post_init__. If they do, make it a kit.Record, and get one with kit.local."
        )
    instead = INSTEAD.get(source) or INSTEAD_OF_MODULE.get(module, advice)
    return f"there is no compiled form of `{source}`. {instead}"


def is_rewritten_later(callee: Any) -> bool:
    """Whether `desugar` may replace a call of it."""
    return any(callee is each for each in (*containers.CLASSES, *iteration.FUNCTIONS))


def lint_arguments(callee: Any, given: list[ast.expr], named: list[ast.keyword]) -> str | None:
    if any(isinstance(each, ast.Starred) for each in given) or not all(k.arg for k in named):
        return None
    try:
        inspect.signature(callee).bind(*given, **{str(each.arg): each for each in named})
    except TypeError as error:
        takes = ", ".join(name for name in inspect.signature(callee).parameters if name != "self")
        return f"it calls {callee.__name__}({takes}) wrongly: {error}."
    return None


def _module_of(value: Any) -> str:
    return getattr(value, "__module__", None) or ""


def _lint_member(owner: Any, name: str) -> str | None:
    if not isinstance(owner, NamesType | ModuleType):
        return None
    return f"{owner.__name__} has no `{name}`.{_did_you_mean(name, dir(owner))}"


def _did_you_mean(name: str, names: list[str]) -> str:
    close = get_close_matches(name, [each for each in names if each[0] != "_"], n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _lint_mutation(node: ast.expr, scope: Scope) -> str | None:
    if type(scope.resolve(node)) is list:
        name = _name_for_message(node)
        return f"{name} stands outside the functions, so it is a constant. {CHANGING}"
    return None


def _lint_table(node: ast.expr, table: Any, is_rewritten: bool) -> str | None:
    if not isinstance(table, dict | set | frozenset):
        return None
    kind, name = type(table).__name__, _name_for_message(node)
    if hasattr(table, "default_factory"):
        return (
            f"{name} is a defaultdict, which a look-up may change. Make it a dict, with dict(...)."
        )
    if not has_plain_keys(table):
        return (
            f"{name} has keys that are not all numbers, words or tuples of numbers. Use one kind."
        )
    if not is_rewritten:
        return None
    return (
        f"{name} is a {kind} outside the functions. It can be read where it is named, but not "
        f"changed, handed on or given another name. Name {name} in the function that reads it. "
        f"{CHANGING}"
    )


def _name_for_message(node: ast.expr) -> str:
    source = ast.unparse(node)
    return "a table on this line" if source.startswith("_outside_") else source
