"""Asking policies that run in Python to decide for the slots that wait."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.seating import SeatedPolicy
from gameworks.kit.array_views import widened
from gameworks.kit.primitives import read_only
from gameworks.kit.records import Record, size_of
from gameworks.kit.streams import (
    GOLDEN_GAMMA,
    MAX_BELOW,
    Rng,
    mix64_high_bits,
    to_int_below,
    to_unit_float,
)

Ints = NDArray[np.int64]

BITS_FROM_THE_TOP = np.array(
    [sorted(range(8), key=lambda bit: (byte >> bit & 1, bit), reverse=True) for byte in range(256)]
)
"""For each byte, the positions of its set bits, the highest first."""


class AnswerError(Exception):
    """At one decision, a policy raised `__cause__`, or returned something that is not an action."""

    def __init__(self, place: int, answer: Any = None) -> None:
        self.place, self.answer = place, answer


class BatchRng:
    """One stream for each game. Each call gives an array, with the numbers that `Rng` would."""

    def __init__(self, positions: Ints) -> None:
        self._positions = positions

    def _words(self) -> Ints:
        self._positions = self._positions + GOLDEN_GAMMA
        words: Ints = mix64_high_bits(self._positions)
        return words

    def below(self, n: Any) -> Ints:
        n = np.asarray(n, np.int64)
        if n.min() < 1 or n.max() > MAX_BELOW:
            raise ValueError("below(n) needs an n from 1 to 2**31")
        numbers: Ints = to_int_below(self._words(), n)
        return numbers

    def random(self) -> NDArray[np.float64]:
        numbers: NDArray[np.float64] = to_unit_float(self._words())
        return numbers

    def choice(self, legal: NDArray[np.bool_]) -> Ints:
        # Eight actions to a byte, and a row for each byte: far quicker than listing them all.
        padded = np.zeros((len(legal), -(-legal.shape[1] // 8), 8), bool)
        padded.reshape(len(legal), -1)[:, : legal.shape[1]] = legal
        packed = np.packbits(padded, bitorder="little").reshape(len(legal), -1).T.copy()
        running_count = np.bitwise_count(packed).astype(np.int16)
        for row in range(1, len(running_count)):
            running_count[row] += running_count[row - 1]
        rank = self.below(running_count[-1]).astype(np.int16)
        byte = (running_count <= rank).sum(axis=0, dtype=np.int16).astype(np.int64)
        place = byte * len(legal) + np.arange(len(legal))
        chosen: Ints = (
            8 * byte + BITS_FROM_THE_TOP[packed.take(place), running_count.take(place) - rank - 1]
        )
        return chosen


class PrefetchedRng(Rng):
    """A stream whose first draw was made beforehand, over an array. Most decisions take one."""

    def _draw(self) -> Any:
        first = self.__dict__.pop("first", None)
        return super()._draw() if first is None else first


class Observations(np.recarray[Any, Any]):
    """Many observations as one read-only record array. `settings` and `tables` are shared.

    Read a field that is named like an array's own attribute by indexing: `observations["size"]`.
    """


def as_observations(raw: NDArray[np.uint8], dtype: Any, links: dict[str, Record]) -> Any:
    observations = raw.view(dtype)[:, 0].view(Observations)
    vars(observations).update(links)
    observations.flags.writeable = False
    return observations


class PolicyObservations(Observations):
    """Observations whose integers are read as int64, as in the other modes, so sums cannot wrap."""

    def __getattribute__(self, name: str) -> Any:
        is_field = not hasattr(PolicyObservations, name) and name in (self.dtype.names or ())
        return self[name] if is_field else super().__getattribute__(name)

    def __getitem__(self, index: Any) -> Any:
        selected = super().__getitem__(index)
        if isinstance(selected, np.void):  # one game's
            return np.asarray(selected).astype(_widened_type(selected.dtype)).view(np.recarray)[()]
        if not isinstance(index, str) or selected.dtype.names:
            return selected
        selected = widened(selected)
        selected.flags.writeable = False
        return selected


def _widened_type(dtype: Any) -> Any:
    if dtype.names:
        return np.dtype([(name, _widened_type(dtype[name])) for name in dtype.names])
    if dtype.shape:
        return np.dtype((_widened_type(dtype.base), dtype.shape))
    return np.dtype(np.int64) if dtype.kind == "i" else dtype


def for_policy(observations: Any) -> Any:
    widening = observations.view(PolicyObservations)
    vars(widening).update(vars(observations))
    return widening


def call_batched(player: SeatedPolicy, observations: Any, legal: Any, positions: Ints) -> Ints:
    try:
        answer = _with_parameters(player)(observations, legal, BatchRng(positions))
    except Exception as error:
        raise AnswerError(0) from error
    actions = np.asarray(answer)
    if actions.shape != positions.shape or actions.dtype.kind not in "iub":
        raise AnswerError(
            0, f"{actions.dtype} of shape {actions.shape} for a batch of {len(positions)} games"
        )
    return actions.astype(np.int64)


def call_one_by_one(
    player: SeatedPolicy,
    record: type[Record],
    raw: NDArray[np.uint8],
    legal: Any,
    positions: Ints,
    stopped: Callable[[], bool],
) -> list[int]:
    choose, size = _with_parameters(player), size_of(record)
    batch_rng = BatchRng(positions)
    first_draws = batch_rng._words().tolist()
    memory, streams = raw.data.cast("B").toreadonly(), batch_rng._positions.data.cast("B")
    actions: list[int] = []
    for place, flags in enumerate(legal):
        if stopped():
            return actions + [0] * (len(legal) - place)
        rng = PrefetchedRng(streams, place * 8)
        rng.__dict__["first"] = first_draws[place]
        try:
            answer = choose(record(memory, place * size), flags, rng)
        except Exception as error:
            raise AnswerError(place) from error
        if type(answer) is not int:
            try:
                answer = operator.index(int(answer) if isinstance(answer, np.bool_) else answer)
            except TypeError:
                raise AnswerError(place, repr(answer)) from None
        if abs(answer) >> 62:
            raise AnswerError(place, str(answer))
        actions.append(answer)
    return actions


def _with_parameters(player: SeatedPolicy) -> Callable[[Any, Any, Any], Any]:
    function = player.function
    assert function is not None
    if player.parameters is None:
        return function
    parameters = read_only(player.parameters)
    return lambda observation, legal, rng: function(observation, legal, rng, parameters)
