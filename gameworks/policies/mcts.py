"""The `mcts` policy, alone or guided by a learned bot."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.game import Game, layout_of
from gameworks.engine.seating import SeatedPolicy
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError, unknown
from gameworks.kit.settings import Options, setting
from gameworks.policies.base import (
    Policy,
    at_free_choices,
    chosen_values,
    own_parameters,
    policy_spec,
)
from gameworks.policies.determinization import (
    horizon_of,
    pausing_policy,
    playout_seating,
    search_hooks_of,
    users_search_hooks,
)
from gameworks.policies.ismcts import EDGE_BYTES, NODE_BYTES, MctsConfig, mcts_function
from gameworks.policies.network.policy import NetworkPolicy, plain_default

MAX_TREE_BYTES = 1 << 28
"""For each thread. A full tree stops growing, and the search goes on."""


class MctsParameters(Options):
    budget: int = setting(1024, "Playouts for each decision.", low=2, high=1_000_000)
    guide: str = setting(
        "", "A .bot file, or learned. It suggests actions, and judges in place of playouts."
    )
    exploration: float = setting(
        4.0, "How far it looks beyond the actions that seem best.", low=0, high=1000
    )


class MctsPolicy(Policy):
    """Grows a tree of what each seat would see, in games that fit what it knows itself."""

    parameters = MctsParameters

    def __init__(
        self, game: Game, values: Mapping[str, Any], find: Callable[[Any], Policy]
    ) -> None:
        self._parameters, others = own_parameters("mcts", MctsParameters, values)
        self._values, self.name = dict(values), policy_spec("mcts", values)
        self._playouts = self._parameters.budget
        self._game, self._base = game, find(plain_default(game))
        for key in values.keys() - {*self._parameter_names()}:
            raise InputError(f"Policy mcts: {unknown('parameter', key, self._parameter_names())}")
        self._base = self._base._with(others)
        self._guide = find(self._parameters.guide) if self._parameters.guide else None
        if self._guide and not isinstance(self._guide, NetworkPolicy):
            raise InputError(
                f"The guide of mcts must be a .bot file or learned, not {self._guide.name}."
            )
        self._in_variants = "its guide not trained again for the variants" if self._guide else ""

    @property
    def _recipe(self) -> str:
        stored = {"guide": next(iter(self._files()))} if self._guide else {}
        return policy_spec("mcts", self._values | stored)

    def _files(self) -> dict[str, bytes]:
        return self._guide._files() if self._guide else {}

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        layout, default = layout_of(game), self._base._seat(game, compiled)
        if not len(game.actions):
            return default
        pausing = at_free_choices(game, pausing_policy(compiled), default)
        seatings = [playout_seating([each] * game.players, "mcts") for each in (pausing, default)]
        config, budget = MctsConfig(), self._parameters.budget
        config.budget, config.exploration = budget, self._parameters.exploration
        config.horizon, config.buckets = horizon_of(game, 1), 2 << budget.bit_length()
        nodes = (budget + 1) * (NODE_BYTES + len(game.actions) * EDGE_BYTES)
        config.workspace_bytes = min(8 * config.buckets + nodes, MAX_TREE_BYTES)
        config.advance = layout.advance(compiled)
        config.pausing, config.playing = seatings
        if isinstance(self._guide, NetworkPolicy):
            config.guide = self._guide._network(game, compiled)
            config.zero, config.unit = self._guide._weights.description.payoff
            config.score_weight = self._guide._weights.description.score_weight
        function = mcts_function(layout, search_hooks_of(game, "mcts"), bool(self._guide))
        entry = EntryPoint(function, layout.slot, compiled, "the policy mcts")
        searcher = SeatedPolicy(
            self.name, entry, config, composite=True, workspace_bytes=config.workspace_bytes
        )
        return at_free_choices(game, searcher, default)

    def _fingerprint(self, game: Game) -> Fingerprint:
        policies = self._base._fingerprint(game), self._guide and self._guide._fingerprint(game)
        return users_fingerprint(
            "mcts", chosen_values(self._parameters), policies, users_search_hooks(game)
        )

    @property
    def _parts(self) -> list[Policy]:
        return [self._base]

    def _parameter_names(self) -> list[str]:
        return [*MctsParameters.model_fields, *self._base._parameter_names()]

    def _with(self, values: Mapping[str, Any]) -> Policy:
        if "guide" in values:
            raise InputError("The guide of mcts cannot be varied. Name two policies instead.")
        known: Any = {plain_default(self._game): self._base, self._parameters.guide: self._guide}
        return MctsPolicy(self._game, self._values | dict(values), known.__getitem__)
