"""What is known of the secrets in a function's locals, at one point of its code."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from gameworks.compiler.coroutines.origins import Origin, Origins

QUESTION = "question."
"""Starts the name under which a question's subject is kept among the locals."""
CONDITION = "if "
"""Starts the name under which the test of an `if` is kept among the locals, as it came out."""
PICK = "a pick"
"""The source of a secret that a seat has chosen."""


@dataclass(frozen=True)
class Taint:
    known_to: str | None
    """The expression for the one seat that knows it."""
    fresh: bool
    """A pick or a roll, which the rules make known by acting on it."""
    source: str
    origin: Origin | None = None
    spoken: bool = False
    """A pick that the rules never hide, so that every seat knows it once it is made."""
    from_cards: bool = False
    """A pick among hidden cards."""
    revealed_to: str | None = None


TaintedLocals = dict[str, Taint]


class Unreached(TaintedLocals):
    """The locals of unreachable code: after a `return`, a `break` or a `continue`."""


def join_taints(secrets: Iterable[Taint | None]) -> Taint | None:
    def join(one: Taint, other: Taint) -> Taint:
        stricter = other if one.fresh and not other.fresh else one
        return replace(
            stricter,
            spoken=one.spoken and other.spoken,
            from_cards=one.from_cards or other.from_cards,
            known_to=one.known_to if one.known_to == other.known_to else None,
            origin=one.origin if one.origin == other.origin else None,
            revealed_to=one.revealed_to if one.revealed_to == other.revealed_to else None,
        )

    found = list(filter(None, secrets))
    return reduce(join, found) if found else None


def either(secrets: list[Taint | None]) -> Taint | None:
    """The taint of a value that may be any of these. It has an origin only if all share it."""
    secret = join_taints(secrets)
    return secret if secret is None or all(secrets) else replace(secret, origin=None)


def merge_locals(one: TaintedLocals, other: TaintedLocals) -> TaintedLocals:
    if isinstance(one, Unreached) or isinstance(other, Unreached):
        return other if isinstance(one, Unreached) else one
    pairs = ((name, either([one.get(name), other.get(name)])) for name in one | other)
    return {name: secret for name, secret in pairs if secret}


def origins_in(known: TaintedLocals) -> Origins:
    return {name: secret.origin for name, secret in known.items() if not secret.spoken}


def lose_origins(known: TaintedLocals, is_lost: Callable[[Origin], Any]) -> None:
    for name, secret in list(known.items()):
        if secret.origin and is_lost(secret.origin):
            known[name] = replace(secret, origin=None)
