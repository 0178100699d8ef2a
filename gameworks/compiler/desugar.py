"""Desugaring: Python that Numba does not take, rewritten as loops and tests that it does.

Only compiled code is rewritten. Plain Python runs what the author wrote.
"""

import ast
import copy
from collections.abc import Collection, Mapping
from types import FunctionType
from typing import Any

import numpy as np

from gameworks.compiler import sequences
from gameworks.compiler.call_graph import UNRESOLVED, Scope
from gameworks.compiler.codegen import (
    NameGenerator,
    as_loops,
    build_function,
    function_def,
    names_assigned,
    names_read,
    parse_expression,
    parse_template,
    with_location,
)
from gameworks.compiler.ownership import Owner, owner_of
from gameworks.compiler.references import is_own_function
from gameworks.compiler.syntax_trees import SYNTAX, definition_of
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.none_indices import indices_in, span_of
from gameworks.kit.primitives import not_none

MAX_UNROLLED = 64
TESTS = ast.Compare | ast.BoolOp
MIN_MAX_TEMPLATE = """
_key_ = KEY
if not _found_:
    _best_, _best_key_, _found_ = ITEM, _key_, True
elif _key_ {} _best_key_:
    _best_, _best_key_ = ITEM, _key_
"""
FOLDS: dict[Any, tuple[str, str, str]] = {
    any: ("", "if ITEM: return True", "return False"),
    all: ("", "if not ITEM: return False", "return True"),
    sum: ("_total_ = 0", "_total_ += ITEM", "return _total_"),
    min: ("_found_ = False", MIN_MAX_TEMPLATE.format("<"), "if _found_: return _best_"),
    max: ("_found_ = False", MIN_MAX_TEMPLATE.format(">"), "if _found_: return _best_"),
    next: ("", "return ITEM", ""),
}
"""For each built-in that reduces a sequence: the code before its loop, in it, and after it."""


def desugared(function: FunctionType) -> FunctionType:
    """The function, rewritten. It is returned as it is if it needs no change or has no source."""
    is_framework = owner_of(function) is Owner.FRAMEWORK and not hasattr(function, SYNTAX)
    node = None if is_framework else definition_of(function)
    if node is None or isinstance(node, ast.AsyncFunctionDef):
        return function
    rewriter = Desugarer(function, Scope(function, node))
    body: Any = (
        [with_location(ast.Return(node.body), node)] if isinstance(node, ast.Lambda) else node.body
    )
    parameters = [argument.arg for argument in (*node.args.posonlyargs, *node.args.args)]
    rewritten = function_def(function.__name__, parameters, copy.deepcopy(body), node)
    rewritten = rewriter.visit(rewritten)
    if not rewriter.changed or node.args.vararg or node.args.kwonlyargs:
        return function
    rebuilt = build_function(rewritten, function, rewriter.name_generator.values)
    rebuilt.__defaults__ = function.__defaults__
    return rebuilt


def as_int_dict(table: Any) -> dict[int, Any] | None:
    """A dict by numbers, or a tuple or list, as a dict."""
    if isinstance(table, tuple | list):
        return dict(enumerate(table))
    is_numbered = isinstance(table, Mapping) and all(isinstance(key, int) for key in table)
    return {int(key): value for key, value in table.items()} if is_numbered else None


def are_uneven_lists(values: Collection[Any]) -> bool:
    """Whether they are lists or tuples of whole numbers, and differ in length."""
    if not all(isinstance(value, list | tuple) for value in values):
        return False
    are_whole = all(isinstance(item, int) for value in values for item in value)
    return are_whole and len(set(map(len, values))) > 1


class Desugarer(ast.NodeTransformer):
    def __init__(self, function: FunctionType, scope: Scope) -> None:
        self.function, self.scope = function, scope
        self.name_generator = NameGenerator(scope.locals | scope.outside.keys())
        self.indices = indices_in(function.__code__.co_filename)
        self.changed = False

    def helper(self, at: ast.expr, body: list[ast.stmt], **given: ast.expr) -> ast.expr:
        """A call of a new function, which is handed `given` and the locals that it reads."""
        read = dict.fromkeys(name for line in body for name in names_read(line))
        passed = [name for name in read if name in self.scope.locals and name in {*names_read(at)}]
        node = function_def(self.function.__name__, [*given, *passed], body, at)
        callee = self.name_generator.outside(
            build_function(node, self.function, self.name_generator.values), at
        )
        arguments = [*map(self.visit, given.values()), *(ast.Name(n, ast.Load()) for n in passed)]
        self.changed = True
        return with_location(ast.Call(callee, arguments, []), at)

    def constant(self, value: Any, at: ast.expr) -> ast.expr:
        self.changed = True
        return with_location(ast.Constant(value), at)

    def visit_Call(self, node: ast.Call) -> Any:
        callee, arguments = self.scope.resolve(node.func), node.args
        known = [self.scope.resolve(argument) for argument in arguments]
        if any(isinstance(part, ast.NamedExpr | ast.Starred) for part in ast.walk(node)):
            return self.generic_visit(node)
        if callee is len and known and isinstance(known[0], NamesType | dict | set | frozenset):
            return self.constant(len(known[0]), node)
        if getattr(callee, "__func__", None) is NamesType.all_but and arguments:
            if all(value is not UNRESOLVED for value in known):
                return self.constant(callee(*known), node)
            others = ast.Tuple(arguments, ast.Load())
            template = "[_other_ for _other_ in range(COUNT) if _other_ not in OTHERS]"
            listed = parse_expression(template, node, COUNT=len(callee.__self__), OTHERS=others)
            self.changed = True
            return self.visit(ast.fix_missing_locations(listed))
        if callee is float and len(arguments) == 1 and isinstance(arguments[0], TESTS):
            self.changed = True
            return self.visit(parse_expression("1.0 * TEST", node, TEST=arguments[0]))
        if callee is sorted and len(arguments) == 1 and (ordered := self.sort_by_key(node)):
            return ordered
        if any(callee is fold for fold in FOLDS) and (folded := self.fold(callee, node)):
            return folded
        if not node.keywords and (quicker := self.call_without_copy(node)):
            return quicker
        match node.func:
            case ast.Subscript(value=table, slice=key) if not node.keywords:
                entries = as_int_dict(self.scope.resolve(table))
                if entries and all(map(is_own_function, entries.values())):
                    return self.dispatch(entries, key, node)
            case ast.Attribute(value=table, attr="get") if len(arguments) == 2:
                if isinstance(found := self.scope.resolve(table), Mapping) and as_int_dict(found):
                    return self.look_up(found, node, *arguments)
        return self.generic_visit(node)

    def call_without_copy(self, call: ast.Call) -> ast.expr | None:
        """Calls that would make a list or a set only to read it once."""
        resolve = self.scope.resolve
        match call:
            case ast.Call(
                func=ast.Attribute(value=ast.Call(func=maker, args=[items]), attr=method),
                args=[value],
            ) if method in ("count", "index") and (
                resolve(maker) is list or resolve(maker) is tuple
            ):
                helper = sequences.count_in if method == "count" else sequences.index_in
                return self.call_of(helper, call, items, value)
            case ast.Call(func=outer, args=[ast.Call(func=inner, args=[items])]) if (
                resolve(outer) is len and resolve(inner) is set
            ):
                return self.call_of(sequences.count_distinct, call, items)
            case ast.Call(func=function, args=[items]) if resolve(function) is sorted:
                return self.call_of(sequences.sorted_list, call, items)
        return None

    def call_of(self, function: Any, at: ast.expr, *arguments: ast.expr) -> ast.expr:
        self.changed = True
        callee = self.name_generator.outside(function, at)
        return with_location(ast.Call(callee, [self.visit(each) for each in arguments], []), at)

    def fold(self, callee: Any, call: ast.Call) -> ast.expr | None:
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        source, *rest = call.args or [call]
        is_generator = isinstance(source, ast.GeneratorExp)
        if callee in (min, max) and rest and "key" in options:
            source, rest = with_location(ast.Tuple(call.args, ast.Load()), call), []
        if not (is_generator or callee in (any, all) or options.keys() & {"key", "default"}):
            return None
        if rest and callee not in (sum, next):
            return None
        before, inside, after = FOLDS[callee]
        item = key = self.name_generator.local(call, "item")
        step: list[ast.stmt] = []
        match options.get("key"):
            case ast.Lambda(args=ast.arguments(args=[parameter]), body=body):
                inner = self.name_generator.local(call, "each")
                key = Renamer({parameter.arg: inner.id}).visit(copy.deepcopy(body))
                step = parse_template("NAME = ITEM", call, NAME=inner, ITEM=item)
            case ast.expr() as function:
                key = parse_expression("KEY(ITEM)", call, KEY=function, ITEM=item)  # type: ignore[assignment]
        step += parse_template(inside, call, ITEM=item, KEY=key)
        if isinstance(source, ast.GeneratorExp):
            own = {
                n: self.name_generator.local(call, "each").id
                for g in source.generators
                for n in names_assigned(g.target)
            }
            first = source.generators[0].iter
            source = Renamer(own).visit(copy.deepcopy(source))
            source.generators[0].iter = first
            is_test = callee in (any, all)  # `pile and flag` has a truth, but no one type
            assignment = f"ITEM = {'True if VALUE else False' if is_test else 'VALUE'}"
            loops = as_loops(
                source, parse_template(assignment, call, ITEM=item, VALUE=source.elt) + step
            )
        else:
            loops = parse_template(
                "for ITEM in SOURCE: STEP", call, ITEM=item, SOURCE=source, STEP=step
            )
        default = rest[0] if rest else options.get("default") or options.get("start")
        opening, closing = parse_template(before, call), parse_template(after, call)
        if callee is sum and default:
            opening = parse_template("_total_ = START", call, START=default)
        elif callee in (min, max, next):
            ending = "return DEFAULT" if default else "raise ValueError('there is no item')"
            closing += parse_template(ending, call, DEFAULT=default)
        return self.helper(call, opening + loops + closing)

    def sort_by_key(self, call: ast.Call) -> ast.expr | None:
        """Rewrite `sorted(..., key=lambda ...)`. Numba's own takes no key that reads a local."""
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        match options.get("key"):
            case ast.Lambda(args=ast.arguments(args=[parameter]), body=body):
                item = self.name_generator.local(call, "each")
                key = Renamer({parameter.arg: item.id}).visit(copy.deepcopy(body))
            case _:
                return None
        template = """
            _backwards_ = REVERSE
            _keyed_ = [(KEY, -_n_ if _backwards_ else _n_, ITEM) for _n_, ITEM in enumerate(SOURCE)]
            return [_entry_[2] for _entry_ in sorted(_keyed_, reverse=_backwards_)]
        """
        substitutions = {"KEY": key, "ITEM": item, "REVERSE": options.get("reverse", False)}
        return self.helper(
            call, parse_template(template, call, SOURCE=call.args[0], **substitutions)
        )

    def dispatch(self, entries: dict[int, Any], key: ast.expr, call: ast.Call) -> ast.expr:
        given = {f"_given_{index}_": value for index, value in enumerate(call.args)}
        body = []
        for number, function in entries.items():
            line = f"if _key_ == {number}: return CALLEE({', '.join(given)})"
            body += parse_template(line, call, CALLEE=self.name_generator.outside(function, call))
        return self.helper(call, body + parse_template("raise KeyError", call), _key_=key, **given)

    def look_up(
        self, table: Any, at: ast.expr, key: ast.expr, default: ast.expr | None = None
    ) -> ast.expr:
        body, result = [], "VALUE"
        if are_uneven_lists(table.values()):  # as tuples, each length would be another type
            table = {number: np.array(value, np.int64) for number, value in table.items()}
            result = "[_item_ for _item_ in VALUE]"
        for number, value in table.items():
            line = f"if _key_ == {int(number)}: return {result}"
            body += parse_template(line, at, VALUE=self.name_generator.outside(value, at))
        if default is None:
            return self.helper(at, body + parse_template("raise KeyError", at), _key_=key)
        return self.helper(
            at, body + parse_template("return _else_", at), _key_=key, _else_=default
        )

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        table = self.scope.resolve(node.value)
        if type(table) is dict and as_int_dict(table) and isinstance(node.ctx, ast.Load):
            return self.look_up(table, node, node.slice)
        self.generic_visit(node)
        return node if isinstance(table, Mapping) else self.refuse_none(node)

    def refuse_none(self, node: ast.Subscript) -> ast.Subscript:
        def guarded(index: ast.expr, may_be_none: bool) -> ast.expr:
            known = self.scope.resolve(index)
            is_fixed = known is not UNRESOLVED and not (isinstance(known, int) and known == NONE)
            is_guarded = self.scope.resolve(getattr(index, "func", index)) is not_none
            if not may_be_none or is_fixed or is_guarded:
                return index
            self.changed = True
            return with_location(
                ast.Call(self.name_generator.outside(not_none, index), [index], []), index
            )

        answers = self.indices.may_be_none.get(span_of(node), ())
        if isinstance(node.slice, ast.Tuple) and len(answers) == len(node.slice.elts):
            node.slice.elts = list(map(guarded, node.slice.elts, answers))
        elif len(answers) == 1:
            node.slice = guarded(node.slice, answers[0])
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            container = node.comparators[-1]
            found = self.scope.resolve(container)
            words = [self.scope.resolve(w) for w in getattr(container, "elts", ())] or found
            are_words = isinstance(words, tuple | list | set | frozenset) and {
                *map(type, words)
            } == {str}
            if are_words and len(node.ops) == 1:  # a choice is only ever compared with one word
                tests = " or ".join(f"_word_ == {word!r}" for word in sorted(words))
                negation = "not" if isinstance(node.ops[0], ast.NotIn) else ""
                test = f"{negation} ({tests})".strip()
                if any(isinstance(part, ast.Call) for part in ast.walk(node.left)):  # call it once
                    return self.helper(
                        node, parse_template(f"return {test}", node), _word_=node.left
                    )
                self.changed = True
                return self.visit(parse_expression(test, node, _word_=node.left))
            if isinstance(container, ast.Set):
                self.changed = True
                node.comparators[-1] = with_location(
                    ast.Tuple(container.elts, ast.Load()), container
                )
            elif isinstance(found, dict | set | frozenset) and as_int_dict(dict.fromkeys(found)):
                numbers = tuple(sorted(map(int, found)))
                if len(node.ops) == 1 and 0 < len(numbers) <= MAX_UNROLLED:
                    return self.one_of(node, numbers)
                node.comparators[-1] = self.constant(numbers, container)
        return self.generic_visit(node)

    def one_of(self, node: ast.Compare, numbers: tuple[int, ...]) -> ast.expr:
        """LLVM turns these tests into a test of one bit. Numba would loop over a tuple."""
        tests = " | ".join(f"(_number_ == {number})" for number in numbers)
        negation = "not" if isinstance(node.ops[0], ast.NotIn) else ""
        body = parse_template(f"return {negation} ({tests})", node)
        return self.helper(node, body, _number_=node.left)

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        """Numba loses a value that is both stored and used, unless it comes out of a branch."""
        self.changed, always = True, self.name_generator.outside(True, node)
        value = self.visit(node.value)
        node.value = parse_expression("VALUE if ALWAYS else 0", node, VALUE=value, ALWAYS=always)
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self.changed = True
        return self.generic_visit(with_location(ast.ListComp(node.elt, node.generators), node))


class Renamer(ast.NodeTransformer):
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return with_location(ast.Name(self.names.get(node.id, node.id), node.ctx), node)
