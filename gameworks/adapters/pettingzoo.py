"""Any game as a PettingZoo environment, for reinforcement learning."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from gameworks.engine.game import Game, aim_of, as_game, layout_of, low_score_leads, rules_of
from gameworks.files.errors import InputError, unknown
from gameworks.kit.bits import Bits
from gameworks.kit.names import NamesType
from gameworks.kit.primitives import as_flags
from gameworks.kit.records import Field, Record, Records
from gameworks.policies.lookup import resolve
from gameworks.policies.mixed import Mix
from gameworks.runs.arguments import checked_int, seed_or_random
from gameworks.runs.batch import Batch, ExternalPolicy

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ImportError as missing:
    raise ImportError("This adapter needs PettingZoo: pip install pettingzoo") from missing

__all__ = ["env"]

MAX_DEALS = 1000
DTYPES = ("float32", "float64")


def env(
    game: Any,
    *,
    seats: Mapping[int, Any] | None = None,
    decisions: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
    compiled: bool = True,
    dtype: Any = "float32",
) -> Any:
    """A turn-based (AEC) environment whose agents are `player_0`, `player_1` and so on.

    `seats={1: "greedy"}` leaves whole seats to policies; they are not agents.
    `decisions={"peek": "random"}` leaves kinds of decision to policies at the agents' seats.
    An agent's reward, at the end, is its share of the win. In a game that is played for the score
    it is its score, negated if a low one leads.
    `dtype` is that of observations: float32, or float64 for whole numbers over 16 million.
    A copy, or a pickled one, continues from the same state, apart from the original.
    """
    if (name := getattr(dtype, "__name__", str(dtype))) not in DTYPES:
        raise unknown("dtype", name, DTYPES)
    given = seats or {}, decisions or {}, render_mode, compiled, np.dtype(name)
    return OrderEnforcingEnv(Environment(as_game(game), *given))


class OrderEnforcingEnv(OrderEnforcingWrapper):  # type: ignore[misc]
    """A shallow copy of PettingZoo's own wrapper would step the original's game."""

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def __str__(self) -> str:
        return str(self.env)


class Environment(AECEnv):  # type: ignore[misc]
    metadata: ClassVar[dict[str, Any]] = {
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        game: Game,
        seats: Mapping[int, Any],
        decisions: Mapping[str, Any],
        render_mode: str | None,
        compiled: bool,
        dtype: np.dtype[Any],
    ) -> None:
        super().__init__()
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions, so an agent would have nothing to do.")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render mode", render_mode, self.metadata["render_modes"])
        by_policy = {
            checked_int("A seat", seat, 0, game.players - 1): seats[seat] for seat in seats
        }
        self._seats = {
            f"player_{seat}": seat for seat in range(game.players) if seat not in by_policy
        }
        if not self._seats:
            raise InputError("Every seat is left to a policy. Keep one for an agent.")
        agent = Mix(ExternalPolicy(), decisions)
        policies = [resolve(game, by_policy.get(seat, agent)) for seat in range(game.players)]
        self._batch = Batch._with_policies(game, policies, compiled)
        self._seeded, self._dtype = False, dtype

        self.render_mode = render_mode
        self.metadata = self.metadata | {"name": f"{game.name}_v{rules_of(game).version}"}  # type: ignore[misc]
        self.possible_agents = list(self._seats)
        blank = layout_of(game).observation()
        blank.players = game.players  # this sets the length of per-seat fields
        numbers = len(_flatten(blank, dtype))
        largest = float(np.finfo(dtype).max)
        view = spaces.Dict(
            observation=spaces.Box(-largest, largest, (numbers,), dtype.type),
            action_mask=spaces.Box(0, 1, (len(game.actions),), np.int8),
        )
        self.observation_spaces = {name: copy.deepcopy(view) for name in self._seats}
        self.action_spaces = {name: spaces.Discrete(len(game.actions)) for name in self._seats}

    @property
    def game(self) -> Game:
        return self._batch.game

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """With a seed, deal its game 0; without, the next game."""
        if seed is not None or not self._seeded:
            self._batch._reseed(seed_or_random(seed))
            self._seeded = True
        for _ in range(MAX_DEALS):
            self._batch.reset()
            if not self._batch.done[0]:
                break
        else:
            raise InputError(f"In {MAX_DEALS:,} games, no decision came to an agent.")
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {name: {} for name in self.agents}
        self.agent_selection = f"player_{self._batch.seat[0]}"

    def observe(self, agent: str) -> dict[str, Any]:
        batch, seat, layout = self._batch, self._seats[agent], layout_of(self.game)
        acts = seat == batch.seat[0] and not batch.done[0]
        if acts:
            observation = layout.observation(batch._slots.observations[0].data)
        else:
            observation = layout.observation()
            layout.fill_observation(batch._slots.slot(0).state, seat, observation)
        mask = (batch.legal[0] & acts).astype(np.int8)
        return {"observation": _flatten(observation, self._dtype), "action_mask": mask}

    def step(self, action: Any) -> None:
        agent, batch = self.agent_selection, self._batch
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        batch.step(np.reshape(action, 1))
        if batch.done[0]:
            ended = self.truncations if batch.outcome[0] == "truncated" else self.terminations
            scores = -batch.scores if low_score_leads(self.game) else batch.scores
            rewards = scores if aim_of(self.game) == "score" else batch.wins
            for name, seat in self._seats.items():
                ended[name], self.rewards[name] = True, float(rewards[0, seat])
            self._accumulate_rewards()
        else:
            self.agent_selection = f"player_{batch.seat[0]}"
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        state = self._batch._slots.slot(0).state
        now = f"seat {state.seat} decides: {self.game.decisions[state.decision]}"
        if state.over:
            now = f"over: {self._batch.outcome[0]}"
        text = f"Turn {state.turn}, scores {self._batch.scores[0].tolist()}, {now}"
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        pass


def _flatten(observation: Any, dtype: np.dtype[Any]) -> NDArray[Any]:
    """The observation's fields in order. A set of bits gives a number for each bit."""
    parts = list(_record_arrays(observation, observation.players))
    with np.errstate(over="ignore"):
        flat = np.concatenate([numbers for _, numbers in parts], dtype=dtype)
    if (np.abs(flat) >= 2**24).any():  # float32 holds every whole number below this
        for name, numbers in parts:
            _check_representable(name, numbers, dtype)
    return flat


def _check_representable(name: str, numbers: NDArray[Any], dtype: np.dtype[Any]) -> None:
    """Raises if the dtype would round a whole number or overflow. Fractions may be rounded."""
    for number in numbers.tolist():
        is_rounded = isinstance(number, int) and int(dtype.type(number)) != number
        if is_rounded or float(np.finfo(dtype).max) < abs(number) < np.inf:
            fixes = ["if it holds a bit for each name, declare it with `kit.each_bit`"]
            if dtype != np.float64 and float(number) == number:
                fixes.insert(0, 'make the environment with env(game, dtype="float64")')
            raise InputError(
                f"The field {name} holds {number:,}, which {dtype} cannot. To keep it, "
                f"{'; or '.join(fixes)}."
            )


def _record_arrays(record: Record, players: int) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, field in record._fields.items():
        if field.role not in ("link", "alias"):
            yield from _field_arrays(field, getattr(record, name), players)


def _field_arrays(field: Field, value: Any, players: int) -> Iterator[tuple[str, NDArray[Any]]]:
    if isinstance(value, Bits):
        yield field.name, np.ravel(as_flags(value, 64 * len(value.words)))
    elif isinstance(value, Records):
        for item in value:
            yield from _field_arrays(field, item, players)
    elif isinstance(value, Record):
        yield from _record_arrays(value, players)
    elif field.as_bits:
        named = len(field.meaning) if isinstance(field.meaning, NamesType) else players
        bits = np.arange(min(named, 8 * field.item_size))
        yield field.name, np.ravel(np.asarray(value, np.int64)[..., None] >> bits & 1)
    else:
        yield field.name, np.ravel(np.asarray(value))
