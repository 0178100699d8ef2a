"""The policy `learned`: a bot that is trained when it is first seated, and then kept."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic_core import to_jsonable_python

from gameworks.compiler import code_cache
from gameworks.engine.catalog import portable
from gameworks.engine.game import Game, rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint, tables_fingerprint
from gameworks.engine.seating import Player
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.files.errors import InputError
from gameworks.files.terminal import complain
from gameworks.kit.settings import Options, setting
from gameworks.learning.training import Course, run_course
from gameworks.policies.base import Policy, own_parameters, spelled
from gameworks.policies.network.policy import NetworkPolicy, for_other_decisions
from gameworks.policies.network.weights import Weights
from gameworks.runs.pool import usable_cores
from gameworks.version import ENGINE_VERSION, LEARNER_VERSION

MAX_SEED = 2 * 10**9
FOR_A_VARIANT = 4  # it trains on for this part of its first training


class Parameters(Options):
    decisions: int = setting(
        20_000_000, "The decisions of self-play that it learns from.", low=10_000, high=2 * 10**9
    )
    seed: int = setting(1, "The seed of its training.", low=0, high=MAX_SEED)


def kept_weights(course: Course) -> Weights:
    """From the cache, unless something that they depend on cannot be fingerprinted."""
    key = _key(course)
    name = f"bot_{key.hash}"
    if not key.unread and (content := code_cache.read(name)):
        with suppress(InputError):
            return Weights.parsed(content, name)
    complain(f"Training a bot for {course.game.title} (once; later runs find it kept)...")
    trained = run_course(course, usable_cores())
    if trained.interrupted:
        raise KeyboardInterrupt
    code_cache.write(name, trained.selves[-1].content)
    return trained.selves[-1]


def _key(course: Course) -> Fingerprint:
    game, rules = course.game, rules_of(course.game)
    is_built_in = isinstance(portable(rules), str)
    code = None if is_built_in else (rules_fingerprint(rules), tables_fingerprint(game))
    table = rules.name, game.players, to_jsonable_python(game.settings.flat(), fallback=repr)
    aim = rules.aim, rules.low_score_leads, list(rules.free_choices)
    versions = rules.version, ENGINE_VERSION, LEARNER_VERSION
    company = course.others and course.others._identity(game), course.start and course.start.digest
    return users_fingerprint(code, table, aim, versions, company, course.seed, course.decisions)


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
        return kept_weights(self._course)

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        if not len(game.actions):
            return []
        return super()._seat(game, compiled)

    def _for_variants(self) -> Policy:
        return Retrained(self)

    def _from_another_seed(self, step: int) -> Policy:
        values = self._own | self._values | {"seed": (self._course.seed + step) % MAX_SEED}
        return Learned(self._course.game, values, self._find)


class Retrained(Policy):
    """For each variant of a game, the base bot after the same further training on that variant."""

    _in_variants = "trained on for each variant"

    def __init__(self, base: Learned, others: Policy | None = None) -> None:
        self._base, self._others, self.name = base, others or base._others, base.name
        self._bots: dict[str, NetworkPolicy] = {}

    def _bot(self, game: Game) -> NetworkPolicy:
        first = self._base._course
        further = max(first.decisions // FOR_A_VARIANT, 10_000)
        course = replace(
            first, game=game, decisions=further, others=self._others, start=self._base._weights
        )
        if (key := _key(course).hash) not in self._bots:
            self._bots[key] = NetworkPolicy(self.name, kept_weights(course), self._others)
        return self._bots[key]

    def _seat(self, game: Game, compiled: bool) -> Sequence[Player]:
        return self._bot(game)._seat(game, compiled)

    def _identity(self, game: Game) -> Fingerprint:
        return self._bot(game)._identity(game)

    def _parameter_names(self) -> list[str]:
        return self._base._parameter_names()

    def _assuming(self) -> set[str]:
        return self._base._assuming()

    def _with(self, values: Mapping[str, Any]) -> Policy:
        return Retrained(self._base, self._others and self._others._with(values))
