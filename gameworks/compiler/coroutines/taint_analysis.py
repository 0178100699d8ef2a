"""Finds the locals that would carry a secret past another seat's decision.

Search redraws the secrets in the state, and leaves the frames. So a local that outlasts a
decision must be known to the seat that takes it. `check` tests what this reading cannot see.

It also notes the secrets that wait at each pause, with their origins, for `redealing`.
"""

import ast
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial, reduce
from typing import Any

from gameworks.compiler.call_graph import Scope
from gameworks.compiler.codegen import names_assigned, names_read
from gameworks.compiler.coroutines.asked_seats import ANYBODY, asked_by
from gameworks.compiler.coroutines.effects import EVERYTHING, fields_changed, only_reads
from gameworks.compiler.coroutines.kept_values import list_changed_by
from gameworks.compiler.coroutines.origins import (
    Origin,
    Tracer,
    arguments_of,
    card_at,
)
from gameworks.compiler.coroutines.routine import (
    QUESTION_DEFAULTS,
    AwaitCall,
    AwaitChoose,
    Routine,
    SuspendPoint,
    suspend_points_in,
)
from gameworks.compiler.coroutines.taint_expressions import ExpressionTaints
from gameworks.compiler.coroutines.taints import (
    CONDITION,
    PICK,
    QUESTION,
    Taint,
    TaintedLocals,
    Unreached,
    either,
    join_taints,
    lose_origins,
    merge_locals,
    origins_in,
)
from gameworks.compiler.shapes import Shapes
from gameworks.compiler.syntax_trees import definition_of
from gameworks.kit.decisions import choose
from gameworks.kit.piles import moves
from gameworks.kit.records import Record

TAKING = (moves.move, moves.insert, moves.remove)


class TaintAnalysis:
    def __init__(self, state: type[Record], secrets: Mapping[str, bool]) -> None:
        self.state, self.secrets = state, secrets
        """The fields that some seat cannot see, and whether each seat sees its own entry."""
        self.unknown: dict[SuspendPoint, TaintedLocals] = {}
        """The locals that are kept at each pause, and that the seat which is asked cannot see."""
        self.waiting: dict[SuspendPoint, TaintedLocals] = {}
        """The secrets among each pause's locals and subjects, and the conditions that led there."""
        self.seats: dict[SuspendPoint, set[str]] = {}
        """For each pause, the expressions that stand for the seat which is asked."""
        self._results: dict[Any, Taint | None] = {}

    def result(self, code: Any, given: TaintedLocals) -> Taint | None:
        """What a routine or a plain function gives away by returning."""
        key = code, frozenset(given.items())
        if key not in self._results:
            self._results[key] = None  # for a call of itself
            if isinstance(code, Routine):
                visitor = TaintVisitor(
                    self, code.resolve, code.body, is_routine=True, shapes=lambda: code.shapes
                )
            elif isinstance(node := definition_of(code), ast.FunctionDef):
                visitor = TaintVisitor(
                    self,
                    Scope(code, node).resolve,
                    node.body,
                    is_routine=False,
                    shapes=cache(partial(Shapes, code)),
                )
            else:
                return join_taints(given.values())
            visitor.block(visitor.body, dict(given), None)
            self._results[key] = either(visitor.returned)
        return self._results[key]


class TaintVisitor(ExpressionTaints):
    """Follows one function's locals from top to bottom."""

    def __init__(
        self,
        analysis: TaintAnalysis,
        resolve: Any,
        body: list[ast.stmt],
        is_routine: bool,
        shapes: Callable[[], Shapes] | None = None,
    ) -> None:
        tracer = Tracer(analysis.state, resolve, is_routine)
        super().__init__(tracer, analysis.secrets, analysis.result)
        self.analysis, self.body, self.shapes = analysis, body, shapes
        self.returned: list[Taint | None] = []
        self.loop_exits: list[TaintedLocals] = []
        """The locals at each `break` and `continue` of the current loop."""

    def block(
        self, statements: list[ast.stmt], known: TaintedLocals, guard: Taint | None
    ) -> TaintedLocals:
        for statement in statements:
            known = self.statement(statement, known, guard)
        return known

    def statement(self, node: ast.stmt, known: TaintedLocals, guard: Taint | None) -> TaintedLocals:
        """`guard` is the secret that decides whether the statement is run."""
        match node:
            case SuspendPoint():
                self.pause(node, known)
            case ast.If():
                guard = self.deciding(node, node.test, known, guard)
                one, other = self.branches(node, known)
                return merge_locals(
                    self.block(node.body, one, guard), self.block(node.orelse, other, guard)
                )
            case ast.While() | ast.For():
                return self.loop(node, known, guard)
            case ast.Return():
                self.returned.append(self.traced(node.value, known, guard))
                return Unreached()
            case ast.Break() | ast.Continue():
                self.loop_exits.append(known)
                return Unreached()
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign():
                self.assignment(node, known, guard)
            case ast.Expr(value=ast.Call() as call):
                on_top = self.tracer.put_on_top(call, origins_in(known))
                self.run(call, known)
                if not self.fills_a_list(call, known, guard):
                    self.acts_on(call, known, on_top)
            case _:
                self.run(node, known)
        return known

    def run(self, node: ast.AST, known: TaintedLocals) -> None:
        """Drop the origins that no longer hold after this."""
        if not any(secret.origin for secret in known.values()):
            return
        changed = fields_changed(node, self.resolve)
        if changed and not self.tracer.is_routine:  # a local may name any part of the state
            changed |= {EVERYTHING}
        deeper = self.cards_covered(node, known) if isinstance(node, ast.Call) else {}
        lose_origins(known, lambda origin: changed & (origin.fields | {EVERYTHING}))
        known |= deeper

    def cards_covered(self, call: ast.Call, known: TaintedLocals) -> TaintedLocals:
        """The cards on which this call lays another, each with its new place."""
        new = self.tracer.put_on_top(call, origins_in(known))
        if new is None:
            return {}
        source = arguments_of(call, self.resolve(call.func))["source"]
        if any(getattr(part, "attr", "") in new.fields for part in ast.walk(source)):
            return {}
        return {
            name: replace(secret, origin=card_at(old.pile, str(int(old.place) - 1), old.fields))
            for name, secret in known.items()
            if (old := secret.origin) and old.pile == new.pile and re.fullmatch(r"-\d+", old.place)
        }

    def branches(self, node: ast.If, known: TaintedLocals) -> tuple[TaintedLocals, TaintedLocals]:
        """Note the condition in each branch: a new deal must still lead to the same pause."""
        one, other = dict(known), dict(known)
        jumps = (ast.Return, ast.Break, ast.Continue, SuspendPoint)
        secret = self.truth(node.test, known)
        if not secret or secret.spoken or not any(isinstance(n, jumps) for n in ast.walk(node)):
            return one, other
        if test := self.tracer.formula(node.test, origins_in(known)):
            for branch, word in (one, "bool"), (other, "not "):
                origin = replace(test, code=f"{word}({test.code})")
                branch[f"{CONDITION}{node.lineno}"] = replace(secret, origin=origin)
        elif not self.tests_for_a_pass(node.test):
            for branch in one, other:
                for name in set(names_read(node.test)) & branch.keys():
                    branch[name] = replace(branch[name], origin=None)
        return one, other

    def deciding(
        self, node: ast.stmt, test: ast.expr, known: TaintedLocals, guard: Taint | None
    ) -> Taint | None:
        self.run(test, known)
        for part in ast.walk(test):
            if isinstance(part, ast.NamedExpr):
                is_all = part is test or only_reads(part.value, self.resolve)
                secret = self.traced(part.value, known, guard)
                self.assign([part.target.id], secret if is_all else either([secret, None]), known)
        secret = self.secret(test, known) if isinstance(node, ast.For) else self.truth(test, known)
        # All see whether a decision comes up, so the path that leads to one is no secret.
        return guard if any(suspend_points_in([node])) else either([guard, secret, None])

    def loop(
        self, node: ast.While | ast.For, known: TaintedLocals, guard: Taint | None
    ) -> TaintedLocals:
        outer, self.loop_exits = self.loop_exits, []
        while True:
            inside = dict(known)
            if isinstance(node, ast.For):
                deciding = self.deciding(node, node.iter, inside, guard)
                self.assign(names_assigned(node.target), deciding, inside)
            else:
                deciding = self.deciding(node, node.test, inside, guard)
            after = reduce(
                merge_locals, [self.block(node.body, inside, deciding), *self.loop_exits], known
            )
            if after == known:
                self.loop_exits = outer
                return merge_locals(known, self.block(node.orelse, dict(known), guard))
            known = after

    def assignment(self, node: Any, known: TaintedLocals, guard: Taint | None) -> None:
        for target in getattr(node, "targets", None) or [node.target]:
            pairs = [(target, node.value)]
            if isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple):
                pairs = list(zip(target.elts, node.value.elts, strict=False))
            secrets = [self.traced(value, known, guard) for _, value in pairs]
            # With several targets, one part of the statement may outdate another's origin.
            are_steady = len(getattr(node, "targets", ())) < 2 and not (
                pairs[1:]
                and (
                    fields_changed(node, self.resolve)
                    or {*names_assigned(node)} & {*names_read(node)}
                )
            )
            self.run(node.value or target, known)
            self.run(target, known)
            for (name, value), secret in zip(pairs, secrets, strict=True):
                if isinstance(name, ast.Name | ast.Tuple):
                    if isinstance(node, ast.AugAssign):
                        secret = either([secret, self.secret(name, known), None])
                    elif isinstance(name, ast.Tuple) or not are_steady:
                        secret = either([secret, None])
                    self.assign(names_assigned(name), secret, known)
                    if isinstance(name, ast.Name) and "_index_" in name.id:
                        self.saved_indices[name.id] = self.source_of(value)
                elif not self.fills_a_list(node, known, guard) and not self.secret(name, {}):
                    self.show(value, known, surely=isinstance(value, ast.Name))
                    self.show(name, known)

    def fills_a_list(self, change: ast.AST, known: TaintedLocals, guard: Taint | None) -> bool:
        """If this changes a local list, the list takes on the secrets of all that it reads."""
        name = list_changed_by(change)
        if not (name and self.shapes and self.shapes().is_container(name)):
            return False
        secret = either([self.secret(change, known), guard, None])
        self.show(change, known)
        self.assign([name.id], secret, known)
        return True

    def assign(self, names: Iterable[str], secret: Taint | None, known: TaintedLocals) -> None:
        assigned = set(names)
        for name in sorted(assigned):
            known.pop(name, None)
            for other, each in list(known.items()):
                if each.known_to == name:
                    known[other] = replace(each, known_to=None)
            if secret:
                known[name] = secret
        lose_origins(known, lambda origin: origin.names & assigned)

    def show(self, node: ast.AST | None, known: TaintedLocals, surely: bool = False) -> None:
        for name in names_read(node):
            if name in known and (surely or known[name].fresh):
                del known[name]

    def acts_on(self, call: ast.Call, known: TaintedLocals, on_top: Origin | None) -> None:
        callee = self.resolve(call.func)
        card = self.argument(call, 2 if callee is moves.reveal else 0, "card")
        if callee is moves.move and self.secret(self.argument(call, 2, "to"), {}):
            source = self.secret(self.argument(call, 1, "source"), {})
            if source and isinstance(card, ast.Name) and card.id in known:
                known[card.id] = replace(known[card.id], fresh=False, origin=on_top, spoken=False)
                return
        seat = self.argument(call, 1, "to") if callee is moves.reveal else None
        pile = self.secret(self.argument(call, 0, "pile"), {}) if seat else None
        for name, secret in list(known.items()):
            if seat and pile and (secret.source == pile.source or name in names_read(card)):
                known[name] = replace(secret, revealed_to=self.source_of(seat))
        shows_all = callee is moves.reveal and not seat
        if shows_all or any(callee is each for each in (moves.move, moves.add, moves.remove)):
            self.show(card, known, surely=isinstance(card, ast.Name))
        self.show(call, known)

    def pause(self, node: SuspendPoint, known: TaintedLocals) -> None:
        result, shown, waiting = None, set[str](), TaintedLocals()
        if isinstance(node, AwaitChoose):
            seats = {self.source_of(node.seat)}
            self.show(node.seat, known)
            subjects = {
                name: getattr(node, name) for name in QUESTION_DEFAULTS if getattr(node, name)
            }
            shown = {each.id for each in subjects.values() if isinstance(each, ast.Name)}
            for name, value in subjects.items():
                if secret := self.traced(value, known):
                    waiting[QUESTION + name] = secret
                self.run(value, known)
            result = self.pick(node, known)
        elif isinstance(node, AwaitCall):
            seats = {self.saved_indices.get(seat, seat) for seat in asked_by(node)}
            result = self.enter(node, known)
        kept = node.live | node.offered
        for name in sorted(kept - shown):
            if name in known and not seats <= {known[name].known_to}:
                self.analysis.unknown.setdefault(node, {}).setdefault(name, known[name])
        waiting |= {n: each for n, each in known.items() if n in kept or n.startswith(CONDITION)}
        self.analysis.waiting[node] = merge_locals(
            self.analysis.waiting.get(node, Unreached()), waiting
        )
        aliases = {name for name, same in self.saved_indices.items() if same in seats}
        self.analysis.seats[node] = {ANYBODY} if len(seats) > 1 else seats | aliases
        self.assign(filter(None, [node.target]), result, known)
        lose_origins(known, lambda origin: origin.locals(self.resolve) - node.live)

    def enter(self, node: AwaitCall, known: TaintedLocals) -> Taint | None:
        handed = dict(known)
        for name in node.live.intersection(known, names_read(node)):
            if known[name].fresh:  # this function keeps it as it is, so the callee must too
                handed[name] = replace(known[name], origin=None)
        results = [
            self.call(each, dict(zip(each.parameters, node.arguments, strict=True)), handed)
            for each in node.routines.values()
        ]
        self.show(node, known)
        self.run(node, known)
        if any(secret.origin for secret in known.values()):
            changed = set[str]()
            for routine in node.routines_reached:
                for statement in routine.body:
                    changed |= fields_changed(statement, routine.resolve)
            lose_origins(known, lambda origin: changed & (origin.fields | {EVERYTHING}))
        return either(results)

    def pick(self, node: AwaitChoose, known: TaintedLocals) -> Taint:
        secret = Taint(self.source_of(node.seat), True, PICK)
        origins, is_hidden = origins_in(known), self.is_hidden_later(node.target or "")
        offered = self.secret(node.options, known)
        if node.options is None or offered is None or offered.spoken:
            return replace(secret, spoken=not is_hidden)
        if node.function is not choose:  # no new deal can tell what would have been picked
            return replace(secret, from_cards=True)
        if not (is_hidden or self.tracer.pile_offered(node.options, origins)):
            return replace(secret, spoken=True)
        origin = self.tracer.pick(node.seat, node.options, origins)
        return replace(secret, origin=origin, from_cards=True)

    def is_hidden_later(self, name: str) -> bool:
        """Whether this function moves it as a card of a hidden pile, or keeps it in secret."""
        for node in (part for statement in self.body for part in ast.walk(statement)):
            match node:
                case ast.Assign(targets=[target], value=value) if self.secret(target, {}):
                    if name in names_read(value):
                        return True
                case ast.Call(func=function) if any(self.resolve(function) is m for m in TAKING):
                    given = arguments_of(node, self.resolve(function))
                    values = (given[part] for part in ("card", "depth") if part in given)
                    if name in map(ast.unparse, values) and self.secret(given.get("source"), {}):
                        return True
        return False
