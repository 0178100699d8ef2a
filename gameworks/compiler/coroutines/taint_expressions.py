"""The secret that an expression gives away, through the calls in it too."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from gameworks.compiler.call_graph import UNRESOLVED
from gameworks.compiler.coroutines.asked_seats import steady_parameters
from gameworks.compiler.coroutines.origins import (
    OUR_NAMES,
    Origin,
    Tracer,
    arguments_of,
    by_name,
    tree,
)
from gameworks.compiler.coroutines.routine import (
    Routine,
)
from gameworks.compiler.coroutines.taints import (
    PICK,
    Taint,
    TaintedLocals,
    either,
    join_taints,
    origins_in,
)
from gameworks.compiler.references import is_own_function
from gameworks.kit.bags.moves import gain
from gameworks.kit.decisions import public
from gameworks.kit.names import NONE
from gameworks.kit.piles import moves
from gameworks.kit.state import begin_turn, fires

UNTAINTED_CALLS = (public, fires, begin_turn, moves.draw_up_to, gain)
DESTINATION = {moves.draw: 1, moves.move_at: 2, moves.move: 2}
"""The argument, named `to`, for the pile whose viewers see the card."""


class ExpressionTaints:
    """Reads the expressions of one function."""

    def __init__(
        self,
        tracer: Tracer,
        secrets: Mapping[str, bool],
        result_of: Callable[[Any, TaintedLocals], Taint | None],
    ) -> None:
        self.tracer, self.resolve = tracer, tracer.resolve
        self.secrets, self.result_of = secrets, result_of
        self.saved_indices: dict[str, str] = {}
        """Each saved index, and the expression that it came from."""

    def source_of(self, node: ast.expr) -> str:
        text = ast.unparse(node)
        return self.saved_indices.get(text, text)

    def secret(self, node: Any, known: TaintedLocals) -> Taint | None:
        fields = self.secrets
        match node:
            case None:
                return None
            case ast.Name(id=name):
                return known.get(name)
            case ast.Subscript(value=ast.Attribute(attr=name), slice=seat) if fields.get(name):
                return Taint(self.source_of(seat), False, f"state.{name}")
            case ast.Attribute(attr=name) if name in fields and self.resolve(node) is UNRESOLVED:
                return Taint(None, name == "chance", f"state.{name}")
            case ast.Call(func=function, args=given):
                callee = self.resolve(function)
                is_size = callee is len and not any(isinstance(a, ast.ListComp) for a in given)
                if is_size or any(callee is each for each in UNTAINTED_CALLS):
                    return None
                if is_own_function(callee) and callee in DESTINATION:
                    return self.secret(self.argument(node, DESTINATION[callee], "to"), known)
                if is_own_function(callee):
                    return self.call(callee, arguments_of(node, callee), known)
            case ast.Compare(left=ast.Name(id=name)) if self.tests_for_a_pass(node):
                secret = known.get(name)  # every seat sees whether another passes
                return None if secret and secret.source == PICK else secret
            case ast.UnaryOp(op=ast.Not(), operand=test):
                return self.truth(test, known)
            case ast.comprehension(iter=items, ifs=tests):
                return join_taints(
                    [self.secret(items, known), *(self.truth(t, known) for t in tests)]
                )
        return join_taints(self.secret(part, known) for part in ast.iter_child_nodes(node))

    def truth(self, test: ast.expr, known: TaintedLocals) -> Taint | None:
        """The taint of a condition. Whether a pile or a bag is empty is no secret."""
        if isinstance(test, ast.BoolOp):
            return join_taints(self.truth(part, known) for part in test.values)
        return None if self.tracer.role_of(test) in ("pile", "bag") else self.secret(test, known)

    def traced(self, node: Any, known: TaintedLocals, guard: Taint | None = None) -> Taint | None:
        """The secret of a value, with its origin."""
        secret = self.secret(node, known)
        if secret is None or (guard and not guard.spoken):
            return either([secret, guard, None])
        callee = self.resolve(node.func) if isinstance(node, ast.Call) else None
        is_own = is_own_function(callee) and callee not in DESTINATION
        # A function of the author's may have moved the card that it returns.
        origin = secret.origin if is_own and secret.origin and secret.origin.pile else None
        origin = origin or self.tracer.origin(node, origins_in(known))
        return replace(join_taints([secret, guard]) or secret, origin=origin)

    def argument(self, call: ast.Call, place: int, name: str) -> ast.expr | None:
        named = (keyword.value for keyword in call.keywords if keyword.arg == name)
        return call.args[place] if place < len(call.args) else next(named, None)

    def call(self, code: Any, given: Mapping[str, ast.expr], known: TaintedLocals) -> Taint | None:
        outward = {name: self.source_of(value) for name, value in given.items()}
        inward = {text: name for name, text in reversed(outward.items())}

        def translated(secret: Taint, spellings: Mapping[str, str]) -> Taint:
            seat = secret.known_to or ""
            return replace(secret, known_to=spellings.get(seat, seat if seat.isdigit() else None))

        passed = {}
        for name, value in given.items():
            if secret := self.traced(value, known):
                origin = secret.origin and self.origin_inside(code, given, secret.origin)
                revealed_to = inward.get(secret.revealed_to or "", secret.revealed_to)
                passed[name] = replace(
                    translated(secret, inward), origin=origin, revealed_to=revealed_to
                )
        result = self.result_of(code, passed)
        if result is None:
            return None
        origin = result.origin and self.origin_outside(code, given, result.origin, known)
        return replace(translated(result, outward), origin=origin, revealed_to=None)

    def origin_inside(
        self, code: Any, given: Mapping[str, ast.expr], origin: Origin
    ) -> Origin | None:
        """An origin, rewritten with the parameter names of the routine that is called."""
        if not isinstance(code, Routine):
            return None
        constant = steady_parameters(code)
        inward = {self.source_of(value): name for name, value in given.items() if name in constant}
        others = origin.rewritten(lambda part: "0" if self.source_of(part) in inward else None)
        if others is None or not self.mean_the_same(others.names, code.resolve):
            return None
        return origin.rewritten(
            lambda part: (
                None if isinstance(part, ast.Constant) else inward.get(self.source_of(part))
            )
        )

    def origin_outside(
        self, code: Any, given: Mapping[str, ast.expr], origin: Origin, known: TaintedLocals
    ) -> Origin | None:
        """A callee's origin, in this function's names. Only simple arguments can be put in."""
        outward = {
            name: ast.unparse(value)
            for name, value in given.items()
            if name in steady_parameters(code)
            and isinstance(value, ast.Name | ast.Constant)
            and ast.unparse(value) not in origins_in(known)
        }
        others = origin.names - outward.keys()
        resolve = code.resolve if isinstance(code, Routine) else lambda name: UNRESOLVED
        return origin.rewritten(by_name(outward)) if self.mean_the_same(others, resolve) else None

    def mean_the_same(self, names: set[str], resolve: Any) -> bool:
        nodes = map(tree, names - OUR_NAMES)
        return all(UNRESOLVED is not self.resolve(node) is resolve(node) for node in nodes)

    def tests_for_a_pass(self, test: ast.expr) -> bool:
        match test:
            case ast.Compare(left=ast.Name(), ops=[ast.Eq() | ast.NotEq()], comparators=[value]):
                return self.resolve(value) is NONE
        return False
