"""Checks of `observe` and `resample`. A mistake in them would hide leaks from the other checks."""

import copy
from collections.abc import Iterator
from types import FunctionType
from typing import Any

import numpy as np

from gameworks.checks.result import MistakeError
from gameworks.compiler.references import is_own_function, references
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.files.errors import InputError
from gameworks.kit.primitives import shared_fields
from gameworks.kit.records import bytes_of
from gameworks.kit.streams import Rng
from gameworks.runs.batch import Batch

GAMES, STEPS, STATES_PER_STEP = 32, 100, 2


def check_observation(game: Game) -> None:
    rules, observation = rules_of(game), layout_of(game).observation
    filled = {mine.name for mine, _ in shared_fields(observation, rules.state)}
    filled |= _names_in(rules.observe, set())
    for name in observation._fields:
        if name not in filled:
            raise MistakeError(
                "an observation with a field that nothing fills",
                f"observation.{name} would always be 0. Give it the name, type and length of an "
                "open field of the state, or fill it in the `observe` of your Rules.",
            )


def _names_in(function: Any, visited: set[FunctionType]) -> set[str]:
    """The attributes that a function, or any that it calls, mentions."""
    if not is_own_function(function) or function in visited:
        return set()
    visited.add(function)
    called = (_names_in(value, visited) for value in references(function).values())
    return set(function.__code__.co_names).union(*called)


def check_resample(game: Game, seed: int) -> None:
    """Check that `resample` redraws every secret. Search could read one that it leaves alone."""
    rules, secrets = rules_of(game), layout_of(game).secrets
    if not secrets or rules.legal is None:
        return
    if rules.resample is None:
        detail = "Without one in its Rules, leaks cannot be ruled out and search cannot play."
        raise MistakeError("Hidden fields but no resample", detail)
    unchanged: dict[str, set[bytes]] = {name: set() for name in secrets}
    rng = Rng()
    for state in _states(game, seed):
        redrawn = copy.copy(state)
        rules.resample(redrawn, rng.below(game.players), rng)
        unchanged = {
            name: values | {_value(state, secrets[name])}
            for name, values in unchanged.items()
            if _value(state, secrets[name]) == _value(redrawn, secrets[name])
        }
        if not unchanged:
            return
    if never_redrawn := [name for name, values in unchanged.items() if len(values) > 1]:
        redraws_others = len(unchanged) < len(secrets)
        raise MistakeError(
            "a resample that leaves a secret as it is"
            if redraws_others
            else "a resample that changes nothing",
            f"It never changed {', '.join(never_redrawn)}, so search could read what is there. "
            "Redraw all that the seat cannot see. What every seat can work out need not be Hidden.",
        )


def _value(state: Any, slices: list[slice]) -> bytes:
    return b"".join(bytes_of(state)[part] for part in slices)


def _states(game: Game, seed: int) -> Iterator[Any]:
    """States from random games, also under the `alternatives`, which may hide other things."""
    batches, rng = [Batch(game, GAMES, seed)], np.random.default_rng(seed)
    for settings in rules_of(game).alternatives:
        try:
            batches.append(Batch(game.with_settings(settings), GAMES, seed))
        except InputError:  # one that concerns the policies, or another number of players
            continue
    for _ in range(STEPS):
        for batch in batches:
            for slot in rng.permutation(np.flatnonzero(~batch.done))[:STATES_PER_STEP].tolist():
                yield batch._slots.slot(slot).state
            batch.step((batch.legal + rng.random(batch.legal.shape)).argmax(axis=1))
            batch.reset(batch.done)
