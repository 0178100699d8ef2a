"""The policy `learned`: a bot that is trained on first use, and then cached."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from gameworks.engine.game import Game, components_of
from gameworks.engine.seating import Player
from gameworks.engine.user_code.fingerprint import Fingerprint
from gameworks.kit.settings import Options, setting
from gameworks.learning.course import Course
from gameworks.learning.shelf import cache_key, load_or_train
from gameworks.policies.base import Policy, own_parameters, spelled
from gameworks.policies.network.policy import NetworkPolicy, for_other_decisions
from gameworks.policies.network.weights import Weights
from gameworks.policies.steering.takes import takes_of

MAX_SEED = 2 * 10**9
USUAL_DECISIONS, FEWEST_DECISIONS = 20_000_000, 10_000
FINE_TUNING_DIVISOR = 4  # fine-tuning for a variant takes a quarter of the decisions


class Parameters(Options):
    decisions: int = setting(
        USUAL_DECISIONS,
        "The decisions of self-play that it learns from.",
        low=FEWEST_DECISIONS,
        high=2 * 10**9,
    )
    seed: int = setting(1, "The seed of its training.", low=0, high=MAX_SEED)


def further_training(decisions: int) -> int:
    return max(decisions // FINE_TUNING_DIVISOR, FEWEST_DECISIONS)


class Learned(NetworkPolicy):
    """Trains itself by self-play on first use, and is then kept for these rules and settings."""

    parameters = Parameters
    _in_variants = "trained for each game"

    def __init__(
        self, game: Game, values: Mapping[str, Any], find: Callable[[Any], Policy]
    ) -> None:
        chosen, self._values = own_parameters("learned", Parameters, values)
        self._stem, self._find = "learned", find
        self._own = {key: value for key, value in values.items() if key not in self._values}
        self._others = for_other_decisions(
            game, "learned", self._values, find, list(Parameters.model_fields)
        )
        self._course = Course(game, chosen.seed, chosen.decisions, others=self._others)
        self.name = spelled("learned", values)

    @cached_property
    def _weights(self) -> Weights:  # type: ignore[override]
        return load_or_train(self._course)

    @property
    def _decisions(self) -> int:
        return self._course.decisions

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        if not len(game.actions):
            return []
        return super()._seat(game, compiled)

    def _for_variants(self) -> Policy:
        return Retrained(self, self._course.game, further_training(self._decisions), self._others)

    def _from_another_seed(self, step: int) -> Policy:
        values = self._own | self._values | {"seed": (self._course.seed + step) % MAX_SEED}
        return Learned(self._course.game, values, self._find)


class Retrained(Policy):
    """For each variant of a game, the base bot, fine-tuned on that variant for equally long."""

    _in_variants = "trained on for each variant"

    def __init__(
        self, base: NetworkPolicy, base_game: Game, decisions: int, others: Policy | None
    ) -> None:
        self._base, self._base_game, self._budget, self._others = (
            base,
            base_game,
            decisions,
            others,
        )
        self.name = base.name
        self._bots: dict[str, NetworkPolicy] = {}

    def course_for(self, game: Game) -> Course:
        start, changed = self._base._weights, _changed_cards(self._base_game, game)
        seed = start.description.seed
        return Course(game, seed, self._budget, others=self._others, start=start, curious=changed)

    def _bot(self, game: Game) -> NetworkPolicy:
        config = self.course_for(game)
        if (key := cache_key(config).hash) not in self._bots:
            self._bots[key] = NetworkPolicy(self.name, load_or_train(config), self._others)
        return self._bots[key]

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        return self._bot(game)._seat(game, compiled)

    def _identity(self, game: Game) -> Fingerprint:
        return self._bot(game)._identity(game)

    def _parameter_names(self) -> list[str]:
        return self._base._parameter_names()

    @property
    def _parts(self) -> list[Policy]:
        return [self._others] if self._others else []

    def _with(self, values: Mapping[str, Any]) -> Policy:
        others = self._others and self._others._with(values)
        return Retrained(self._base, self._base_game, self._budget, others)


def _changed_cards(before: Game, after: Game) -> tuple[str, ...]:
    """The cards that a changed setting names, and those that were added to the game."""
    old, new = before.settings.flat(), after.settings.flat()
    keys = [f"_{key.replace('.', '_')}_" for key in new if old.get(key) != new[key]]
    absent = [
        {each.name for each in components_of(game) if not each.copies} for game in (before, after)
    ]
    return tuple(
        card
        for card in takes_of(after).titles
        if card in absent[0] - absent[1] or any(f"_{card}_" in key for key in keys)
    )
