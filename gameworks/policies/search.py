"""The `search` policy, which plays any game."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.driver import Seating
from gameworks.engine.game import Game, layout_of
from gameworks.engine.seating import SeatedPolicy
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError, unknown
from gameworks.kit.primitives import copy_record
from gameworks.kit.records import new_records
from gameworks.kit.settings import MAX_TURNS, Options, setting
from gameworks.policies.base import (
    Policy,
    at_free_choices,
    chosen_values,
    own_parameters,
    policy_spec,
)
from gameworks.policies.determinization import (
    horizon_of,
    playout_seating,
    search_hooks_of,
    users_search_hooks,
)
from gameworks.policies.successive_halving import SearchConfig, search_function


class SearchParameters(Options):
    budget: int = setting(1024, "Playouts for each decision.", low=2, high=1_000_000)
    caution: float = setting(
        0.75, "By how many standard errors an action must beat the base's choice.", low=0, high=100
    )
    rounds: int = setting(
        1, "How far a playout goes, if the game can judge a position.", low=1, high=MAX_TURNS
    )
    base: str = setting(
        "",
        "The policy that it improves on; by default the game's. Its parameters can be given too.",
    )


class SearchPolicy(Policy):
    """Tries its actions in sampled games, played out by the game's default policy."""

    def __init__(
        self, values: Mapping[str, Any], find: Callable[[str], Policy], default: str
    ) -> None:
        self._parameters, others = own_parameters("search", SearchParameters, values)
        self._values, self._default = dict(values), default
        self.name = self._recipe = policy_spec("search", values)
        self._playouts, self._rival = self._parameters.budget, find(default)
        self._base = find(self._parameters.base or default)
        for key in values.keys() - {*self._parameter_names()}:
            raise InputError(f"Policy search: {unknown('parameter', key, self._parameter_names())}")
        self._base = self._base._with(others)

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        layout = layout_of(game)
        own, rival = self._base._seat(game, compiled), self._rival._seat(game, compiled)
        seatings = new_records(Seating, game.players)
        for seat in range(game.players):
            lineup = [own if other == seat else rival for other in range(game.players)]
            copy_record(seatings[seat], playout_seating(lineup, "search"))
        config = SearchConfig()
        config.budget = self._parameters.budget
        config.horizon = horizon_of(game, self._parameters.rounds)
        # A random choice deserves no margin.
        config.caution = 0.0 if self._base.name == "random" else self._parameters.caution
        config.advance, config.seatings = layout.advance(compiled), seatings
        function = search_function(
            layout.slot, max(len(game.actions), 2), search_hooks_of(game, "search")
        )
        entry = EntryPoint(function, layout.slot, compiled, "the policy search")
        workspace_bytes = max((player.workspace_bytes for player in (*own, *rival)), default=0)
        searcher = SeatedPolicy(
            self.name, entry, config, composite=True, workspace_bytes=workspace_bytes
        )
        return at_free_choices(game, searcher, own)

    def _fingerprint(self, game: Game) -> Fingerprint:
        policies = self._base._fingerprint(game), self._rival._fingerprint(game)
        return users_fingerprint(
            "search", chosen_values(self._parameters), policies, users_search_hooks(game)
        )

    @property
    def _parts(self) -> list[Policy]:
        return [self._base]

    def _parameter_names(self) -> list[str]:
        return [*SearchParameters.model_fields, *self._base._parameter_names()]

    def _assumed_policies(self) -> set[str]:
        return self._base._assumed_policies() | self._rival._assumed_policies()

    def _with(self, values: Mapping[str, Any]) -> Policy:
        known = {self._parameters.base: self._base, self._default: self._rival}
        if "base" in values:
            raise InputError("The base of search cannot be varied. Name two policies instead.")
        return SearchPolicy(self._values | dict(values), known.__getitem__, self._default)
