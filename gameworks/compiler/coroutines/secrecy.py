"""Finds the locals that would carry a secret past another seat's decision.

Search redraws the secrets in the state, but cannot reach a frame. So a local that outlasts a
decision must be known to the seat that takes it. `check` tests what this reading cannot see.
"""

import ast
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from types import FunctionType
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED, Scope
from gameworks.compiler.coroutines.routine import Ask, Enter, Pause, Routine, pauses_in
from gameworks.compiler.generating import names_read, names_set
from gameworks.compiler.references import is_rule
from gameworks.compiler.syntax_trees import definition_of
from gameworks.kit.decisions import public
from gameworks.kit.piles import moves
from gameworks.kit.state import begin_turn, fires

GIVE_NOTHING_AWAY = (public, fires, begin_turn, moves.draw_up_to)
DESTINATION = {moves.draw: 1, moves.move_at: 2, moves.move: 2}
"""The argument, named `to`, whose watchers see the card."""
ANYBODY = "?"


@dataclass(frozen=True)
class Secret:
    known_to: str | None
    """How the code spells the one seat that knows it."""
    fresh: bool
    """A pick or a roll, which the rules make known by acting on it."""
    source: str


Locals = dict[str, Secret]


def joined(secrets: Iterable[Secret | None]) -> Secret | None:
    def join(one: Secret, other: Secret) -> Secret:
        graver = other if one.fresh and not other.fresh else one
        return graver if one.known_to == other.known_to else replace(graver, known_to=None)

    found = list(filter(None, secrets))
    return reduce(join, found) if found else None


def merged(one: Locals, other: Locals) -> Locals:
    pairs = ((name, joined([one.get(name), other.get(name)])) for name in one | other)
    return {name: secret for name, secret in pairs if secret}


class Secrecy:
    def __init__(self, secrets: Mapping[str, bool]) -> None:
        self.secrets = secrets
        """The fields that some seat cannot see, and whether each seat sees its own entry."""
        self.problems: dict[tuple[FunctionType, int], str] = {}
        self._results: dict[Any, Secret | None] = {}

    def result(self, code: Any, given: Locals) -> Secret | None:
        """What a routine or a plain function gives away by returning."""
        key = code, frozenset(given.items())
        if key not in self._results:
            self._results[key] = None  # for a call of itself
            if isinstance(code, Routine):
                reader, body = Reader(self, code.function, code.resolve), code.body
            elif isinstance(node := definition_of(code), ast.FunctionDef):
                reader, body = Reader(self, code, Scope(code, node).resolve), node.body
            else:
                return joined(given.values())
            reader.block(body, dict(given), None)
            self._results[key] = joined(reader.returned)
        return self._results[key]


def asked_in(routine: Routine, calling: frozenset[Routine] = frozenset()) -> set[str]:
    """The parameters that hold the seats which it asks."""
    steady = set(routine.parameters).difference(*map(names_set, routine.body))
    steady -= {pause.target for pause in routine.pauses}
    seats = set()
    for pause in routine.pauses:
        if isinstance(pause, Ask):
            seats.add(ast.unparse(pause.seat))
        elif isinstance(pause, Enter):
            seats |= asked_by(pause, calling | {routine})
    return {seat if seat in steady or seat.isdigit() else ANYBODY for seat in seats}


def asked_by(call: Enter, calling: frozenset[Routine] = frozenset()) -> set[str]:
    seats = set()
    for routine in set(call.routines.values()) - calling:
        given = dict(zip(routine.parameters, map(ast.unparse, call.arguments), strict=True))
        seats |= {given.get(seat, seat) for seat in asked_in(routine, calling)}
    return seats


class Reader:
    """Follows one function's locals from top to bottom."""

    def __init__(self, secrecy: Secrecy, function: FunctionType, resolve: Any) -> None:
        self.secrecy, self.function, self.resolve = secrecy, function, resolve
        self.returned: list[Secret | None] = []
        self.leaving: list[Locals] = []  # at each `break` and `continue` of the loop in hand
        self.same: dict[str, str] = {}  # an index that was noted, and what it was noted from

    def spelt(self, node: ast.expr) -> str:
        text = ast.unparse(node)
        return self.same.get(text, text)

    def secret(self, node: Any, known: Locals) -> Secret | None:
        fields = self.secrecy.secrets
        match node:
            case None:
                return None
            case ast.Name(id=name):
                return known.get(name)
            case ast.Subscript(value=ast.Attribute(attr=name), slice=seat) if fields.get(name):
                return Secret(self.spelt(seat), False, f"state.{name}")
            case ast.Attribute(attr=name) if name in fields and self.resolve(node) is UNRESOLVED:
                return Secret(None, name == "chance", f"state.{name}")
            case ast.Call(func=function, args=given):
                callee = self.resolve(function)
                is_size = callee is len and not any(isinstance(a, ast.ListComp) for a in given)
                if is_size or any(callee is each for each in GIVE_NOTHING_AWAY):
                    return None
                if is_rule(callee) and callee in DESTINATION:
                    return self.secret(self.argument(node, DESTINATION[callee], "to"), known)
                if is_rule(callee):
                    names = callee.__code__.co_varnames[: callee.__code__.co_argcount]
                    named = {keyword.arg or "": keyword.value for keyword in node.keywords}
                    return self.call(callee, dict(zip(names, given, strict=False)) | named, known)
        return joined(self.secret(part, known) for part in ast.iter_child_nodes(node))

    def argument(self, call: ast.Call, place: int, name: str) -> ast.expr | None:
        named = (keyword.value for keyword in call.keywords if keyword.arg == name)
        return call.args[place] if place < len(call.args) else next(named, None)

    def call(self, code: Any, given: Mapping[str, ast.expr], known: Locals) -> Secret | None:
        outward = {name: self.spelt(value) for name, value in given.items()}
        inward = {text: name for name, text in reversed(outward.items())}

        def respelt(secret: Secret, spellings: Mapping[str, str]) -> Secret:
            seat = secret.known_to or ""
            return replace(secret, known_to=spellings.get(seat, seat if seat.isdigit() else None))

        secrets = {name: self.secret(value, known) for name, value in given.items()}
        passed = {name: respelt(each, inward) for name, each in secrets.items() if each}
        result = self.secrecy.result(code, passed)
        return result and respelt(result, outward)

    def block(self, statements: list[ast.stmt], known: Locals, under: Secret | None) -> Locals:
        for statement in statements:
            known = self.statement(statement, known, under)
        return known

    def statement(self, node: ast.stmt, known: Locals, under: Secret | None) -> Locals:
        """`under` is the secret that decides whether the statement is run."""
        match node:
            case Pause():
                self.pause(node, known)
            case ast.If():
                under = self.deciding(node, node.test, known, under)
                one, other = (self.block(b, dict(known), under) for b in (node.body, node.orelse))
                return merged(one, other)
            case ast.While() | ast.For():
                return self.loop(node, known, under)
            case ast.Return():
                self.returned.append(joined([self.secret(node.value, known), under]))
                return {}
            case ast.Break() | ast.Continue():
                self.leaving.append(known)
                return {}
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign():
                self.assignment(node, known, under)
            case ast.Expr(value=ast.Call() as call):
                self.acts_on(call, known)
        return known

    def deciding(
        self, node: ast.stmt, test: ast.expr, known: Locals, under: Secret | None
    ) -> Secret | None:
        for part in ast.walk(test):
            if isinstance(part, ast.NamedExpr):
                self.assign([part.target.id], self.secret(part.value, known), known)
        # All see whether a decision comes up, so the way that leads to one is no secret.
        return under if any(pauses_in([node])) else joined([under, self.secret(test, known)])

    def loop(self, node: ast.While | ast.For, known: Locals, under: Secret | None) -> Locals:
        outer, self.leaving = self.leaving, []
        while True:
            inside = dict(known)
            if isinstance(node, ast.For):
                deciding = self.deciding(node, node.iter, inside, under)
                self.assign(names_set(node.target), deciding, inside)
            else:
                deciding = self.deciding(node, node.test, inside, under)
            after = reduce(merged, [self.block(node.body, inside, deciding), *self.leaving], known)
            if after == known:
                self.leaving = outer
                return merged(known, self.block(node.orelse, dict(known), under))
            known = after

    def assignment(self, node: Any, known: Locals, under: Secret | None) -> None:
        for target in getattr(node, "targets", None) or [node.target]:
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = list(zip(target.elts, node.value.elts, strict=False))
            for (name, value), secret in [(pair, self.secret(pair[1], known)) for pair in pairs]:
                if isinstance(name, ast.Name | ast.Tuple):
                    before = self.secret(name, known) if isinstance(node, ast.AugAssign) else None
                    self.assign(names_set(name), joined([secret, before, under]), known)
                    if isinstance(name, ast.Name) and "_index_" in name.id:
                        self.same[name.id] = self.spelt(value)
                elif not self.secret(name, {}):
                    self.show(value, known, surely=isinstance(value, ast.Name))
                    self.show(name, known)

    def assign(self, names: Iterable[str], secret: Secret | None, known: Locals) -> None:
        for name in names:
            known.pop(name, None)
            for other, each in list(known.items()):
                if each.known_to == name:
                    known[other] = replace(each, known_to=None)
            if secret:
                known[name] = secret

    def show(self, node: ast.AST | None, known: Locals, surely: bool = False) -> None:
        for name in names_read(node):
            if name in known and (surely or known[name].fresh):
                del known[name]

    def acts_on(self, call: ast.Call, known: Locals) -> None:
        callee = self.resolve(call.func)
        card = self.argument(call, 2 if callee is moves.reveal else 0, "card")
        if callee is moves.move and self.secret(self.argument(call, 2, "to"), {}):
            source = self.secret(self.argument(call, 1, "source"), {})
            if source and isinstance(card, ast.Name) and card.id in known:
                known[card.id] = replace(known[card.id], fresh=False)
                return
        shows_all = callee is moves.reveal and not self.argument(call, 1, "to")
        if shows_all or any(callee is each for each in (moves.move, moves.add, moves.remove)):
            self.show(card, known, surely=isinstance(card, ast.Name))
        self.show(call, known)

    def pause(self, node: Pause, known: Locals) -> None:
        result, shown = None, set[str]()
        if isinstance(node, Ask):
            seats = {self.spelt(node.seat)}
            self.show(node.seat, known)
            subjects = (node.about, node.card, node.number)
            shown = {each.id for each in subjects if isinstance(each, ast.Name)}
            result = Secret(self.spelt(node.seat), True, "a pick")
        elif isinstance(node, Enter):
            seats = {self.same.get(seat, seat) for seat in asked_by(node)}
            result = joined(
                self.call(each, dict(zip(each.parameters, node.arguments, strict=True)), known)
                for each in node.routines.values()
            )
            self.show(node, known)
        for name in sorted((node.live | node.offered) - shown):
            if name in known and not seats <= {known[name].known_to}:
                self.secrecy.problems[self.function, node.lineno] = _advice(name, known[name])
        self.assign(filter(None, [node.target]), result, known)


def _advice(name: str, secret: Secret) -> str:
    local = "a value" if name.endswith("_") else f"the local `{name}`"
    return (
        f"{local} comes from {secret.source} and is kept past this `await`, where search could "
        "read it for a seat that does not know it. Work it out after the `await`, or keep it in a "
        "pile or a field of the State. To show it to the seat that is asked, pass it to choose as "
        "about=, card= or number=. If every seat knows it, wrap it in kit.public(...)."
    )
