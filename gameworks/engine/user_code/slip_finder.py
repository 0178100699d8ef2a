"""The slips that show in the source of a user's rules or policy."""

import ast
from collections.abc import Iterable, Iterator, Sequence
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED, Scope, reachable
from gameworks.compiler.references import is_built_in, references
from gameworks.compiler.syntax_trees import Definition, definition_of
from gameworks.kit import slips
from gameworks.kit.contract import Component, Rules
from gameworks.kit.names import NamesType, fields_of
from gameworks.kit.records import Field, Record
from gameworks.kit.slips import Slip
from gameworks.kit.state import fires, tell

SPOILT_BY_ZEROS = {"min", "amin", "argmin", "sorted", "sort", "argsort", "mean", "median", "all"}


def slips_in(roots: Iterable[Any], rules: Rules) -> Iterator[Slip]:
    fields = list(_fields_in([rules.state, rules.observation]))
    for function in reachable(roots):
        if not is_built_in(function) and (node := definition_of(function)):
            yield from SlipFinder(function, node, rules, fields).slips()


def _fields_in(records: Iterable[type[Record] | None]) -> Iterator[Field]:
    for record in filter(None, records):
        for field in record._fields.values():
            yield field
            yield from _fields_in([field.record])


class SlipFinder:
    """One function, read with no more than the names of the game's fields to go by."""

    def __init__(
        self, function: FunctionType, node: Definition, rules: Rules, fields: Sequence[Field]
    ) -> None:
        self.file, self.node, self.rules = function.__code__.co_filename, node, rules
        self.scope = Scope(function, node)
        words = {field.name for field in fields if field.role == "choice"}
        self.numbers = {field.name for field in fields if field.code} - words
        self.padded = {field.name: field for field in fields if field.players_at is not None}
        self.parameters = [argument.arg for argument in node.args.args]
        self.action = self.parameters[1:2] if function is rules.apply else []
        self.assigned: dict[str, list[ast.expr]] = {}
        for part in ast.walk(node):
            match part:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    self.assigned.setdefault(name, []).append(value)
                case ast.Assign(targets=[ast.Tuple(elts=names)], value=ast.Tuple(elts=values)):
                    for target, value in zip(names, values, strict=False):
                        self.assigned.setdefault(ast.unparse(target), []).append(value)

    def slips(self) -> Iterator[Slip]:
        for node in ast.walk(self.node):
            for test in (self.text_for_a_number, self.too_few_numbers, self.empty_seats):
                if found := test(node):
                    yield Slip(*found, self.file, node.lineno)  # type: ignore[attr-defined]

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
        def plainly(value: ast.expr) -> bool:
            while isinstance(value, ast.Subscript) and not self.field_name(value):
                value = value.value
            is_action = isinstance(value, ast.Name) and value.id in self.action
            return is_action or self.field_name(value) in self.numbers

        return all(map(plainly, self.values(node)))

    def is_text(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Tuple | ast.List | ast.Set):
            return any(map(self.is_text, node.elts))
        value = self.scope.resolve(node)
        items = value if isinstance(value, tuple | list | set | frozenset) else [value]
        return any(isinstance(item, str) for item in items)

    def text_for_a_number(self, node: ast.AST) -> tuple[str, str] | None:
        sides: list[ast.expr] = []
        if isinstance(node, ast.Compare):
            sides = [node.left, *node.comparators]
        elif isinstance(node, ast.Match):
            patterns = (part for case in node.cases for part in ast.walk(case.pattern))
            sides = [node.subject, *(p.value for p in patterns if isinstance(p, ast.MatchValue))]
        if any(map(self.is_text, sides)) and any(map(self.is_number, sides)):
            return slips.TEXT, slips.FIXES[slips.TEXT]
        return None

    def too_few_numbers(self, node: ast.AST) -> tuple[str, str] | None:
        if not (isinstance(node, ast.Call) and self.scope.resolve(node.func) is tell):
            return None
        if len(node.args) < 2 or any(isinstance(given, ast.Starred) for given in node.args):
            return None
        given = max(len(node.args) - 3, 0) + sum(k.arg in ("a", "b", "c") for k in node.keywords)
        texts = self.rules.events._texts
        events = [self.scope.resolve(value) for value in self.values(node.args[1])]
        for text in (texts[e] for e in events if type(e) is int and 0 <= e < len(texts)):
            if missing := fields_of(text)[given:3]:
                wanted = ", ".join(f"{{{name}}}" for name in missing)
                fix = f"Replays would show 0 for {wanted} in {text!r}. Add it after the seat."
                return "a `tell` with too few numbers", fix
        return None

    def empty_seats(self, node: ast.AST) -> tuple[str, str] | None:
        match node:
            case ast.BinOp(
                op=ast.Mod() | ast.Div() | ast.FloorDiv(),
                right=ast.Call(func=ast.Name(id="len"), args=[whole]),
            ):
                pass
            case ast.Call(func=ast.Attribute(attr=name, value=whole)) if (
                name in SPOILT_BY_ZEROS and self.scope.resolve(whole) is UNRESOLVED
            ):
                pass
            case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[whole]) if (
                name in SPOILT_BY_ZEROS
            ):
                pass
            case _:
                return None
        for value in self.values(whole):
            field = self.padded.get(self.field_name(value))
            if field and self.rules.players[0] < field.shape[0]:
                return slips.EMPTY_SEATS, slips.seats_fix(field.name, field.shape[0])
        return None


def misordered(rules: Rules, components: Sequence[Component]) -> Iterator[Slip]:
    """A component's place in its list is the number that `fires` gets for it."""
    listing: Any = rules.components
    if not isinstance(listing, FunctionType) or is_built_in(listing):
        return
    names = [component.name.lower() for component in components]
    for known in _names_given_to_fires(rules):
        if set(names) <= set(known) and names != list(known)[: len(names)]:
            place = next(n for n, name in enumerate(names) if name != known[n])
            fix = (
                f"The effect of {known[place]} would be credited to {names[place]}. List one "
                f"Component for each of {known.__name__}, in its order: {', '.join(known)}."
            )
            code = listing.__code__
            yield Slip("components out of order", fix, code.co_filename, code.co_firstlineno)
            return


def _names_given_to_fires(rules: Rules) -> list[NamesType]:
    """Those that `fires` is seen to get; failing that, all that it may get through a variable."""
    certain: list[Any] = []
    possible: list[Any] = []
    for function in reachable([rules.setup, rules.apply]):
        node = definition_of(function) if fires in references(function).values() else None
        if node is None:
            continue
        reading = SlipFinder(function, node, rules, [])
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
