"""Finds the pitfalls that show in the source of a user's rules or policy."""

import ast
import inspect
from collections.abc import Iterable, Iterator, Sequence
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED, Scope, reachable
from gameworks.compiler.references import is_built_in, references
from gameworks.compiler.syntax_trees import Definition, definition_of
from gameworks.engine.user_code.external_inputs import refuse_unseeded_draws
from gameworks.kit import pitfalls
from gameworks.kit.contract import Component, Rules
from gameworks.kit.decisions import choose
from gameworks.kit.names import NamesType, fields_of
from gameworks.kit.pitfalls import PitfallError
from gameworks.kit.primitives import local, members
from gameworks.kit.records import Field, Record, has_arrays_by_seat
from gameworks.kit.state import fires, tell

RETURN_NUMBERS = choose, members, range, len, int, abs
METHODS_THAT_RETURN_NUMBERS = "below", "choice"


def refuse_pitfalls(code: Sequence[Any], rules: Rules) -> None:
    """Raises the first pitfall in these functions, or in any that they reach."""
    refuse_unseeded_draws(code)
    fields = list(_fields_in([rules.state, rules.observation]))
    finders = {
        function: PitfallFinder(function, node, rules, fields)
        for function in reachable(code)
        if not is_built_in(function) and (node := definition_of(function))
    }
    for finder in finders.values():  # callers come before the functions that they call
        finder.mark_number_arguments(finders)
        finder.raise_first_pitfall()


def too_few_numbers(text: str, missing: Sequence[str]) -> PitfallError:
    if len(fields_of(text)) > 3:
        fix = f"`tell` fills three, beside {{seat}}. Split {text!r} into two events."
        return PitfallError("an event's text with too many fields", fix)
    wanted = ", ".join(f"{{{name}}}" for name in missing)
    fix = f"Nothing fills {wanted} in {text!r}. Give `tell` a number for it, after the seat."
    return PitfallError("a `tell` with too few numbers", fix)


def _fields_in(records: Iterable[type[Record] | None]) -> Iterator[Field]:
    for record in filter(None, records):
        for field in record._fields.values():
            yield field
            yield from _fields_in([field.record])


class PitfallFinder:
    """Inspects one function. It infers types only from the names of the game's fields."""

    def __init__(
        self, function: FunctionType, node: Definition, rules: Rules, fields: Sequence[Field]
    ) -> None:
        self.file, self.node, self.rules = function.__code__.co_filename, node, rules
        self.scope = Scope(function, node)
        words = {field.name for field in fields if field.role == "choice"}
        numbers = {field.name for field in fields if field.code or field.role == "pile"}
        self.number_fields = numbers - words
        self.parameters = [argument.arg for argument in node.args.args]
        self.number_parameters = set(self.parameters[1:2] if function is rules.apply else ())
        self.assigned: dict[str, list[ast.expr]] = {}
        for part in ast.walk(node):
            match part:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.NamedExpr(target=ast.Name(id=name), value=value)
                    | ast.For(target=ast.Name(id=name), iter=value)
                    | ast.comprehension(target=ast.Name(id=name), iter=value)
                ):
                    self.assigned.setdefault(name, []).append(value)
                case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                    for target, value in zip(names, values, strict=False):
                        self.assigned.setdefault(ast.unparse(target), []).append(value)

    def mark_number_arguments(self, finders: dict[FunctionType, "PitfallFinder"]) -> None:
        for call in ast.walk(self.node):
            callee = self.scope.resolve(call.func) if isinstance(call, ast.Call) else None
            if isinstance(call, ast.Call) and inspect.isfunction(callee) and callee in finders:
                other = finders[callee]
                given = zip(other.parameters, call.args, strict=False)
                other.number_parameters |= {name for name, arg in given if self.is_number(arg)}

    def raise_first_pitfall(self) -> None:
        for node in ast.walk(self.node):
            for test in (
                self.text_for_a_number,
                self.tell_with_too_few_numbers,
                self.per_seat_in_a_local,
            ):
                if pitfall := test(node):
                    raise PitfallError(pitfall.kind, pitfall.fix, self.file, node.lineno)  # type: ignore[attr-defined]

    def values(self, node: ast.expr, depth: int = 3) -> list[ast.expr]:
        """What an expression may stand for, seen through variables and `a if c else b`."""
        if isinstance(node, ast.IfExp):
            return self.values(node.body, depth) + self.values(node.orelse, depth)
        if isinstance(node, ast.Name) and node.id in self.assigned and depth:
            return [v for each in self.assigned[node.id] for v in self.values(each, depth - 1)]
        return [node]

    def field_name(self, node: ast.expr) -> str:
        """The field that `state.a.b` or `observation["b"]` names."""
        root = node
        while isinstance(root, ast.Attribute | ast.Subscript):
            root = root.value
        if not (isinstance(root, ast.Name) and root.id in self.parameters):
            return ""
        match node:
            case ast.Attribute(attr=name) | ast.Subscript(slice=ast.Constant(value=str(name))):
                return name
        return ""

    def is_number(self, node: ast.expr) -> bool:
        """Whether it is sure to be a number, or to hold only numbers."""
        return all(map(self._is_number, self.values(node)))

    def _is_number(self, value: ast.expr) -> bool:
        while isinstance(value, ast.Subscript | ast.Await) and not self.field_name(value):
            value = value.value
        match value:
            case ast.Call(func=function):
                callee = self.scope.resolve(function)
                if callee is UNRESOLVED:
                    return getattr(function, "attr", "") in METHODS_THAT_RETURN_NUMBERS
                returns = getattr(callee, "__annotations__", {}).get("return")
                return returns is int or any(callee is each for each in RETURN_NUMBERS)
            case ast.Name(id=name) if name in self.number_parameters:
                return True
        is_constant = type(self.scope.resolve(value)) is int
        return is_constant or self.field_name(value) in self.number_fields

    def is_text(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Tuple | ast.List | ast.Set):
            return any(map(self.is_text, node.elts))
        value = self.scope.resolve(node)
        items = value if isinstance(value, tuple | list | set | frozenset) else [value]
        return any(isinstance(item, str) for item in items)

    def text_for_a_number(self, node: ast.AST) -> PitfallError | None:
        sides: list[ast.expr] = []
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
        elif isinstance(node, ast.Match):
            patterns = (part for case in node.cases for part in ast.walk(case.pattern))
            sides = [node.subject, *(p.value for p in patterns if isinstance(p, ast.MatchValue))]
        if any(map(self.is_text, sides)) and any(map(self.is_number, sides)):
            return PitfallError(pitfalls.TEXT)
        return None

    def tell_with_too_few_numbers(self, node: ast.AST) -> PitfallError | None:
        if not (isinstance(node, ast.Call) and self.scope.resolve(node.func) is tell):
            return None
        if len(node.args) < 2 or any(isinstance(given, ast.Starred) for given in node.args):
            return None
        given = max(len(node.args) - 3, 0) + sum(k.arg in ("a", "b", "c") for k in node.keywords)
        texts = self.rules.events._texts
        events = [self.scope.resolve(value) for value in self.values(node.args[1])]
        for text in (texts[e] for e in events if type(e) is int and 0 <= e < len(texts)):
            if missing := fields_of(text)[given:]:
                return too_few_numbers(text, missing)
        return None

    def per_seat_in_a_local(self, node: ast.AST) -> PitfallError | None:
        match node:
            case ast.Call(func=function, args=[given]) if self.scope.resolve(function) is local:
                record = self.scope.resolve(given)
                is_record = isinstance(record, type) and issubclass(record, Record)
                if is_record and has_arrays_by_seat(record) and "players" not in record._fields:
                    fix = (
                        "A local record does not know how many are playing, so the array would "
                        "have empty seats. Move it to the State, or declare it as an Array."
                    )
                    return PitfallError("a PerSeat in a local record", fix)
        return None


def refuse_misordered(rules: Rules, components: Sequence[Component]) -> None:
    """Check that each component's index in the list is the number that `fires` gets for it."""
    declared: Any = rules.components
    if not isinstance(declared, FunctionType) or is_built_in(declared):
        return
    names = [component.name.lower() for component in components]
    for known in _names_given_to_fires(rules):
        if set(names) <= set(known) and names != list(known)[: len(names)]:
            place = next(n for n, name in enumerate(names) if name != known[n])
            fix = (
                f"The effect of {known[place]} would be credited to {names[place]}. List one "
                f"Component for each of {known.__name__}, in its order: {', '.join(known)}."
            )
            code = declared.__code__
            raise PitfallError(
                "components out of order", fix, code.co_filename, code.co_firstlineno
            )


def _names_given_to_fires(rules: Rules) -> list[NamesType]:
    """The `Names` classes that are passed to `fires`, or else all that a variable might pass."""
    certain: list[Any] = []
    possible: list[Any] = []
    for function in reachable([rules.setup, rules.apply]):
        node = definition_of(function) if fires in references(function).values() else None
        if node is None:
            continue
        reading = PitfallFinder(function, node, rules, [])
        for call in ast.walk(node):
            match call:
                case ast.Call(args=[_, given, *_]) if reading.scope.resolve(call.func) is fires:
                    for value in reading.values(given):
                        owner = reading.scope.resolve(getattr(value, "value", value))
                        if isinstance(owner, NamesType):
                            certain.append(owner)
                        elif owner is UNRESOLVED and not isinstance(value, ast.BinOp):
                            possible += reading.scope.outside.values()
    others = (rules.events, rules.decisions)
    return certain or [n for n in possible if isinstance(n, NamesType) and n not in others]
