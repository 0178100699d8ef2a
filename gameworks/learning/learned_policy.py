"""The policy `learned`: a bot that is trained on first use, and then cached."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from gameworks.engine.game import Game, components_of
from gameworks.engine.seating import SeatedPolicy
from gameworks.engine.user_code.fingerprint import Fingerprint
from gameworks.kit.settings import Options, setting
from gameworks.learning.bot_cache import load_or_train
from gameworks.learning.config import TrainingConfig
from gameworks.learning.config_key import config_key
from gameworks.policies.base import Policy, own_parameters, policy_spec
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.network.policy import NetworkPolicy, fallback_policy
from gameworks.policies.network.weights import Checkpoint

MAX_SEED = 2 * 10**9
DEFAULT_DECISIONS, MIN_DECISIONS = 20_000_000, 10_000
DECISIONS_FOR_A_GAME = 1000
FINE_TUNING_DIVISOR = 4  # fine-tuning for a variant takes a quarter of the decisions


class LearnedParameters(Options):
    decisions: int = setting(
        DEFAULT_DECISIONS,
        "The decisions of self-play that it learns from.",
        low=MIN_DECISIONS,
        high=2 * 10**9,
    )
    seed: int = setting(1, "The seed of its training.", low=0, high=MAX_SEED)


def training_for(games: int | None) -> int:
    """An analysis of few games trains in proportion."""
    wanted = DEFAULT_DECISIONS if games is None else DECISIONS_FOR_A_GAME * games
    return min(max(wanted, MIN_DECISIONS), DEFAULT_DECISIONS)


def fine_tuning_decisions(decisions: int) -> int:
    return max(decisions // FINE_TUNING_DIVISOR, MIN_DECISIONS)


class LearnedPolicy(NetworkPolicy):
    """Trains itself by self-play on first use, and is then kept for these rules and settings."""

    parameters = LearnedParameters
    _in_variants = "trained for each game"

    def __init__(
        self, game: Game, values: Mapping[str, Any], find: Callable[[Any], Policy]
    ) -> None:
        chosen, self._values = own_parameters("learned", LearnedParameters, values)
        self._stem, self._find = "learned", find
        self._own = {key: value for key, value in values.items() if key not in self._values}
        self._fallback = fallback_policy(
            game, "learned", self._values, find, list(LearnedParameters.model_fields)
        )
        self._config = TrainingConfig(game, chosen.seed, chosen.decisions, fallback=self._fallback)
        self.name = policy_spec("learned", values)

    @cached_property
    def _weights(self) -> Checkpoint:  # type: ignore[override]
        return load_or_train(self._config)

    @property
    def _decisions(self) -> int:
        return self._config.decisions

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        if not len(game.actions):
            return []
        return super()._seat(game, compiled)

    def _check_fit(self, game: Game) -> None:
        """It is trained for the game that it is made for, and not before it must play."""

    def _for_variants(self) -> Policy:
        return FineTunedPolicy(
            self, self._config.game, fine_tuning_decisions(self._decisions), self._fallback
        )

    def _from_another_seed(self, step: int) -> Policy:
        values = self._own | self._values | {"seed": (self._config.seed + step) % MAX_SEED}
        return LearnedPolicy(self._config.game, values, self._find)


class FineTunedPolicy(Policy):
    """For each variant of a game, the base bot, fine-tuned on that variant for equally long."""

    _in_variants = "trained on for each variant"

    def __init__(
        self, base: NetworkPolicy, base_game: Game, decisions: int, fallback: Policy | None
    ) -> None:
        self._base, self._base_game, self._budget, self._fallback = (
            base,
            base_game,
            decisions,
            fallback,
        )
        self.name = base.name
        self._bots: dict[str, NetworkPolicy] = {}

    def config_for(self, game: Game) -> TrainingConfig:
        start, changed = self._base._weights, changed_cards(self._base_game, game)
        seed = start.description.seed
        return TrainingConfig(
            game,
            seed,
            self._budget,
            fallback=self._fallback,
            initial_checkpoint=start,
            explored_cards=changed,
        )

    def _bot(self, game: Game) -> NetworkPolicy:
        config = self.config_for(game)
        if (key := config_key(config).hash) not in self._bots:
            self._bots[key] = NetworkPolicy(self.name, load_or_train(config), self._fallback)
        return self._bots[key]

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        return self._bot(game)._seat(game, compiled)

    def _fingerprint(self, game: Game) -> Fingerprint:
        return self._bot(game)._fingerprint(game)

    def _parameter_names(self) -> list[str]:
        return self._base._parameter_names()

    @property
    def _parts(self) -> list[Policy]:
        return [self._fallback] if self._fallback else []

    def _with(self, values: Mapping[str, Any]) -> Policy:
        fallback = self._fallback and self._fallback._with(values)
        return FineTunedPolicy(self._base, self._base_game, self._budget, fallback)


def changed_cards(before: Game, after: Game) -> tuple[str, ...]:
    """The cards that a changed setting names, and those that were added to the game."""
    old, new = before.settings.flat(), after.settings.flat()
    keys = [f"_{key.replace('.', '_')}_" for key in new if old.get(key) != new[key]]
    absent = [
        {each.name for each in components_of(game) if not each.copies} for game in (before, after)
    ]
    return tuple(
        card
        for card in card_taking_of(after).titles
        if card in absent[0] - absent[1] or any(f"_{card}_" in key for key in keys)
    )
