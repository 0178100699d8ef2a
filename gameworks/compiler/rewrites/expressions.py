"""Generators, `key=`, tests of membership and calls through a table, as loops and tests."""

import ast
import copy
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from gameworks.compiler import sequences
from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.codegen import (
    as_loops,
    names_assigned,
    parse_expression,
    parse_template,
    with_location,
)
from gameworks.compiler.references import is_own_function
from gameworks.compiler.rewrites.rewriter import Renamer, Rewriter
from gameworks.compiler.rewrites.tables import as_int_dict
from gameworks.kit.names import NONE, NamesType
from gameworks.kit.none_indices import Indices, indices_in, span_of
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


class Expressions(Rewriter):
    @cached_property
    def indices(self) -> Indices:
        return indices_in(self.function.__code__.co_filename)

    def visit_Call(self, node: ast.Call) -> Any:
        callee, arguments = self.scope.resolve(node.func), node.args
        known = [self.scope.resolve(argument) for argument in arguments]
        if self.binds_for_later(node) or any(isinstance(each, ast.Starred) for each in arguments):
            return self.generic_visit(node)
        if callee is len and known and isinstance(known[0], NamesType):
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
        """Numba's own `sorted` takes no key that reads a local, and is slow to compile."""
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        if not options:
            return None
        key: ast.expr
        key = item = self.name_generator.local(call, "each")
        match options.get("key"):
            case ast.Lambda(args=ast.arguments(args=[parameter]), body=body):
                key = Renamer({parameter.arg: item.id}).visit(copy.deepcopy(body))
            case ast.expr() as function if self.scope.resolve(function) is not None:
                key = parse_expression("KEY(ITEM)", call, KEY=function, ITEM=item)
        template = """
            _sign_, _all_ = -1 if REVERSE else 1, [ITEM for ITEM in SOURCE]
            _keyed_ = sorted([(KEY, _sign_ * _n_) for _n_, ITEM in enumerate(_all_)])
            return [_all_[_sign_ * _entry_[1]] for _entry_ in _keyed_[::_sign_]]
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

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        table = self.scope.resolve(node.value)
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
            if isinstance(found, dict | set | frozenset) and as_int_dict(dict.fromkeys(found)):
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
        """In an inner function, which `native.bytecode` does not read, the value needs a branch."""
        inner = (each for each in ast.walk(self.node) if each is not self.node)
        if not any(isinstance(each, ast.FunctionDef | ast.Lambda) for each in inner):
            return self.generic_visit(node)
        self.changed, always = True, self.name_generator.outside(True, node)
        value = self.visit(node.value)
        node.value = parse_expression("VALUE if ALWAYS else 0", node, VALUE=value, ALWAYS=always)
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> Any:
        self.changed = True
        return self.generic_visit(with_location(ast.ListComp(node.elt, node.generators), node))
