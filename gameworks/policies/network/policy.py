"""The policy that plays a trained network."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gameworks.compiler.entry_points import Entry
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.seating import Player
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError, unknown
from gameworks.policies.base import Policy, at_free_choices, spelled
from gameworks.policies.network.encoding import Encoding
from gameworks.policies.network.forward import Layers, decide_function, encode, evaluate, odds
from gameworks.policies.network.records import Network, Sample
from gameworks.policies.network.weights import Weights


def seat_network(
    game: Game, name: str, network: Network, keeps: Any, others: Policy | None, compiled: bool
) -> list[Player]:
    """The network takes the game's free choices, and `others` takes the remaining decisions."""
    layout = layout_of(game)
    decide = decide_function(layout.look, layout.observation)
    player = Player(
        name, Entry(decide, layout.slot, compiled, "a learned bot"), network, keeps=keeps
    )
    if others is None:
        return [player] * len(game.decisions)
    return at_free_choices(game, player, others._seat(game, compiled))


def plain_default(game: Game) -> str:
    """The game's default policy, or `random` if the default is not one of its own bots."""
    default = rules_of(game).default_policy
    return default if default.partition(":")[0] in rules_of(game).bots else "random"


def for_other_decisions(
    game: Game,
    stem: str,
    values: Mapping[str, Any],
    find: Callable[[Any], Policy],
    own: Sequence[str] = (),
) -> Policy | None:
    """The game's default policy with these parameters, if the game leaves it any decisions."""
    others = find(plain_default(game)) if rules_of(game).free_choices else None
    known = others._parameter_names() if others else []
    for key in values.keys() - set(known):
        raise InputError(f"Policy {stem}: {unknown('parameter', key, [*own, *known])}")
    return others and others._with(values)


class NetworkPolicy(Policy):
    _in_variants = "not trained again for the variants"

    def __init__(
        self, stem: str, weights: Weights, others: Policy | None, values: Mapping[str, Any] = {}
    ) -> None:
        self._stem, self._weights, self._others, self._values = stem, weights, others, dict(values)
        self.name = spelled(stem, values)

    @property
    def _recipe(self) -> str:
        return spelled(next(iter(self._files())), self._values)

    @property
    def _decisions(self) -> int:
        """How many it was trained on."""
        return self._weights.description.decisions

    def _files(self) -> dict[str, bytes]:
        return {f"_{self._weights.digest[:16]}.bot": self._weights.content}

    def _network(self, game: Game) -> tuple[Network, Any]:
        """The network, and the arrays that must outlive it."""
        if mismatch := self._weights.mismatch(game):
            message = f"The bot {self._stem} {mismatch}. Train a new one."
            if self._weights.description.game == game.name:
                message += " Give this one as `start`, to reuse the weights that still apply."
            raise InputError(message)
        description = self._weights.description
        encoding = Encoding(game, description.usual, description.masks)
        vectors = self._weights.for_encoding(encoding)
        return encoding.network(vectors), (encoding, vectors)

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        return seat_network(game, self.name, *self._network(game), self._others, compiled)

    def _identity(self, game: Game) -> Fingerprint:
        return users_fingerprint(
            self._weights.digest, self._others and self._others._identity(game)
        )

    @property
    def _parts(self) -> list[Policy]:
        return [self._others] if self._others else []

    def _parameter_names(self) -> list[str]:
        return self._others._parameter_names() if self._others else []

    def _with(self, values: Mapping[str, Any]) -> Policy:
        others = self._others and self._others._with(values)
        return NetworkPolicy(self._stem, self._weights, others, self._values | dict(values))


def chances_at(weights: Weights, game: Game) -> Callable[[Any, Sequence[int]], dict[int, float]]:
    """Returns a function from a state and its legal actions to the policy's probabilities."""
    layout, description = layout_of(game), weights.description
    encoding = Encoding(game, description.usual, description.masks)
    vectors = weights.for_encoding(encoding)

    def probabilities(state: Any, legal: Sequence[int]) -> dict[int, float]:
        observation, sample, logits = layout.observation(), Sample(), [0.0] * len(legal)
        layout.look(state, state.seat, observation)
        encode(encoding.network(vectors), observation, legal, sample)
        evaluate(vectors.ctypes.data, sample, Layers(), logits)
        total = sum(map(odds, logits))
        return {action: odds(logit) / total for action, logit in zip(legal, logits, strict=True)}

    return probabilities
