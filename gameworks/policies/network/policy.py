"""The policy that plays a trained network."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine.game import Game, layout_of, rules_of, without_position
from gameworks.engine.queries import QueryBatch
from gameworks.engine.seating import SeatedPolicy, seat_batch_policy
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError, unknown
from gameworks.files.terminal import print_stderr
from gameworks.kit.primitives import copy_record
from gameworks.policies.base import Policy, at_free_choices, policy_spec
from gameworks.policies.network.acting import Actor, answer_function
from gameworks.policies.network.forward import compute_play_logits, portable_exp, run_trunk
from gameworks.policies.network.learnt_game import differences
from gameworks.policies.network.lookups import add_decision
from gameworks.policies.network.records import ForwardPass, Network
from gameworks.policies.network.rollout import Rollout
from gameworks.policies.network.weights import Checkpoint

PROBABILITY_TRIES = 4


@cache
def _answer_entry_point(blocks: int, compiled: bool) -> EntryPoint:
    return EntryPoint(answer_function(blocks), QueryBatch, compiled, "the network of learned bots")


@lru_cache(maxsize=1)
def _say_once(message: str) -> None:
    print_stderr(message)


def seat_network(
    game: Game,
    name: str,
    network: Network,
    fallback: Policy | None,
    compiled: bool,
    rollout: Rollout | None = None,
) -> list[SeatedPolicy]:
    """The network takes the game's free choices, and `fallback` takes the remaining decisions."""
    actor = Actor()
    actor.network = network
    if rollout is not None:
        actor.rollout = rollout
    player = seat_batch_policy(game, name, _answer_entry_point(network.blocks, compiled), actor)
    if fallback is None:
        return [player] * len(game.decisions)
    return at_free_choices(game, player, fallback._seat(game, compiled))


def plain_default(game: Game) -> str:
    """The game's default policy, or `random` if the default is not one of its own bots."""
    default = rules_of(game).default_policy
    return default if default.partition(":")[0] in rules_of(game).bots else "random"


def fallback_policy(
    game: Game,
    stem: str,
    values: Mapping[str, Any],
    find: Callable[[Any], Policy],
    own: Sequence[str] = (),
) -> Policy | None:
    """The game's default policy with these parameters, if the game leaves it any decisions."""
    fallback = find(plain_default(game)) if rules_of(game).free_choices else None
    known = fallback._parameter_names() if fallback else []
    for key in values.keys() - set(known):
        raise InputError(f"Policy {stem}: {unknown('parameter', key, [*own, *known])}")
    return fallback and fallback._with(values)


class NetworkPolicy(Policy):
    _in_variants = "not trained again for the variants"

    def __init__(
        self,
        stem: str,
        weights: Checkpoint,
        fallback: Policy | None,
        values: Mapping[str, Any] = {},
    ) -> None:
        self._stem, self._weights, self._fallback, self._values = (
            stem,
            weights,
            fallback,
            dict(values),
        )
        self.name = policy_spec(stem, values)

    @property
    def _recipe(self) -> str:
        return policy_spec(next(iter(self._files())), self._values)

    @property
    def _decisions(self) -> int:
        """How many it was trained on."""
        return self._weights.description.decisions

    def _files(self) -> dict[str, bytes]:
        return {f"_{self._weights.digest[:16]}.bot": self._weights.content}

    def _check_fit(self, game: Game) -> None:
        learnt = self._weights.description
        changes = differences(without_position(game), learnt.rules, learnt.settings)
        if changes and not self._weights.mismatch(game):
            _say_once(
                f"The bot {self._stem} learnt another version of this game, and may play this one "
                f"badly: {'; '.join(changes)}. Train it on this one, with the bot as `start`."
            )

    def _network(self, game: Game, compiled: bool) -> Network:
        if mismatch := self._weights.mismatch(game):
            message = f"The bot {self._stem} {mismatch}. Train a new one."
            if self._weights.description.game == game.name:
                message += " Give this one as `start`, to reuse the weights that still apply."
            raise InputError(message)
        return self._weights.network_for(game, compiled)

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        return seat_network(
            game, self.name, self._network(game, compiled), self._fallback, compiled
        )

    def _fingerprint(self, game: Game) -> Fingerprint:
        return users_fingerprint(
            self._weights.digest, self._fallback and self._fallback._fingerprint(game)
        )

    @property
    def _parts(self) -> list[Policy]:
        return [self._fallback] if self._fallback else []

    def _parameter_names(self) -> list[str]:
        return self._fallback._parameter_names() if self._fallback else []

    def _with(self, values: Mapping[str, Any]) -> Policy:
        fallback = self._fallback and self._fallback._with(values)
        return NetworkPolicy(self._stem, self._weights, fallback, self._values | dict(values))


def action_probabilities(
    weights: Checkpoint, game: Game
) -> Callable[[Any, Sequence[int]], dict[int, float]]:
    """Returns a function from a state and its legal actions to the policy's probabilities.

    A bot that tries its actions makes up dice and deals. The mean is taken over several of them.
    """
    layout, network = layout_of(game), weights.network_for(game, False)
    tries = PROBABILITY_TRIES if weights.description.effects else 1

    def probabilities(state: Any, legal: Sequence[int]) -> dict[int, float]:
        observation, batch = layout.observation(), ForwardPass()
        slot: Any = layout.slot()
        layout.fill_observation(state, state.seat, observation)
        copy_record(slot.state, state)
        slot.max_steps = game.settings.max_steps
        for action in legal:
            slot.legal.add(action)
        logits, means = [0.0] * len(slot.legal), np.zeros(len(slot.legal))
        for slot.state.ledger.policy_position in range(tries):
            batch.count = 0
            add_decision(network, batch, observation, slot)
            run_trunk(network, batch)
            compute_play_logits(network, batch, 0, logits)
            odds = np.array([portable_exp(logit * network.sharpness) for logit in logits])
            means += odds / odds.sum() / tries
        return dict(zip(slot.legal, means.tolist(), strict=True))

    return probabilities
