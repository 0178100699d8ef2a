"""One policy for some kinds of decision, and another for the rest."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from gameworks.engine.game import Game
from gameworks.engine.seating import SeatedPolicy
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.policies.base import Policy


@dataclass(frozen=True)
class Mix:
    """What `gw.mix` returns. Its names are looked up when it meets a game."""

    base: Any
    by_decision: Mapping[str, Any]


def mix(base: Any, /, **by_decision: Any) -> Mix:
    """Play as `base`, but leave the named kinds of decision to other policies.

    `gw.mix("greedy", move="random")`
    """
    return Mix(base, by_decision)


class MixedPolicy(Policy):
    def __init__(self, base: Policy, by_decision: Mapping[str, Policy]) -> None:
        self._base, self._by_decision = base, dict(by_decision)
        parts = "; ".join(f"{kind}: {policy.name}" for kind, policy in by_decision.items())
        self.name = f"{base.name} ({parts})"
        self._playouts = max(part._playouts for part in self._parts)
        self._in_variants = max(part._in_variants for part in self._parts)
        if all(part._recipe for part in self._parts):
            recipes = {kind: policy._recipe for kind, policy in by_decision.items()}
            self._recipe = {"base": base._recipe, "by_decision": recipes}

    @property
    def _parts(self) -> list[Policy]:
        return [self._base, *self._by_decision.values()]

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        players = list(self._base._seat(game, compiled))
        for kind, policy in self._by_decision.items():
            decision = game.decisions[kind]
            players[decision] = policy._seat(game, compiled)[decision]
        return players

    def _fingerprint(self, game: Game) -> Fingerprint:
        parts = [part._fingerprint(game) for part in self._parts]
        return users_fingerprint(list(self._by_decision), parts)

    def _files(self) -> dict[str, bytes]:
        return {name: content for part in self._parts for name, content in part._files().items()}

    def _for_variants(self) -> Policy:
        return self._map_parts(lambda part: part._for_variants())

    def _from_another_seed(self, step: int) -> Policy:
        return self._map_parts(lambda part: part._from_another_seed(step))

    def _map_parts(self, change: Callable[[Policy], Policy]) -> Policy:
        base, *others = parts = list(map(change, self._parts))
        if all(map(operator.is_, parts, self._parts)):
            return self
        return MixedPolicy(base, dict(zip(self._by_decision, others, strict=True)))

    def _parameter_names(self) -> list[str]:
        return list(dict.fromkeys(key for part in self._parts for key in part._parameter_names()))

    def _with(self, values: Mapping[str, Any]) -> Policy:
        def changed(part: Policy) -> Policy:
            names = part._parameter_names()
            return part._with({key: value for key, value in values.items() if key in names})

        others = {kind: changed(policy) for kind, policy in self._by_decision.items()}
        return MixedPolicy(changed(self._base), others)
