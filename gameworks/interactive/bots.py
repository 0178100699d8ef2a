"""The policies at a table with people, seated once for all its games."""

from collections.abc import Sequence
from functools import cached_property

from gameworks.compiler.entry_points import compiling_is_on
from gameworks.engine.game import Game, layout_of
from gameworks.engine.seating import Lineup
from gameworks.files.errors import InputError
from gameworks.policies.base import Policy
from gameworks.policies.network.policy import NetworkPolicy


class Bots:
    """Only those that search or run a network are compiled. The others are quick enough."""

    def __init__(self, game: Game, policies: Sequence[Policy], compiled: bool) -> None:
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions. Watch it with `gameworks replay`.")
        layout_of(game).refresh()
        self.game, self.policies = game, policies
        self.lineup = self._seated(compiled and compiling_is_on())

    @cached_property
    def plain_lineup(self) -> Lineup:
        return self._seated(False)

    def _seated(self, compiled: bool) -> Lineup:
        distinct = {id(policy): policy for policy in self.policies}
        seated = {
            key: policy._seat(self.game, compiled and _is_costly(policy))
            for key, policy in distinct.items()
        }
        return [seated[id(policy)] for policy in self.policies]


def _is_costly(policy: Policy) -> bool:
    is_network = isinstance(policy, NetworkPolicy)
    return is_network or bool(policy._playouts) or any(map(_is_costly, policy._parts))
