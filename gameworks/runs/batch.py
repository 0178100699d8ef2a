"""`gw.Batch`: many games stepped together, with the caller choosing the actions."""

import copy
import pickle
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gameworks.compiler.entry_points import compiling_is_on
from gameworks.engine import driver
from gameworks.engine.game import Game, as_game, layout_of
from gameworks.engine.game_slots import GameSlots
from gameworks.engine.python_policies import for_policy
from gameworks.engine.rows import win_shares
from gameworks.engine.seating import SeatedPolicy
from gameworks.files.errors import InputError
from gameworks.kit.records import size_of
from gameworks.kit.state import OUTCOMES
from gameworks.policies.base import Policy
from gameworks.policies.lookup import policies_by_seat
from gameworks.runs.arguments import checked_int, seed_or_random

MAX_BATCH_BYTES = 1 << 32
UNPICKLED_ATTRIBUTES = ("_advance", "_slots")
"""These hold memory addresses, so each process rebuilds them."""


class ExternalPolicy(Policy):
    """A placeholder for the decisions that the caller passes to `Batch.step`."""

    name = "given to Batch.step"

    def _seat(self, game: Game, compiled: bool) -> Sequence[SeatedPolicy]:
        player = SeatedPolicy(self.name, layout_of(game).python_handoff(compiled), outside=True)
        return [player] * len(game.decisions)


class Batch:
    """Games 0 to `size` - 1 of a seed, each stopped at a decision that has a real choice.

    Each array has a row for each game, and is a copy that later steps leave alone.
    A copy of a batch, or a pickled one, continues from the same states, apart from the original.
    """

    def __init__(
        self, game: Any, size: int = 1, seed: int | None = None, *, compiled: bool = True
    ) -> None:
        game = as_game(game)
        self._start(game, ExternalPolicy(), size, seed, compiled)
        self.reset()

    @classmethod
    def _with_policies(cls, game: Game, policies: Sequence[Policy], compiled: bool) -> "Batch":
        """One game, not dealt yet. An `ExternalPolicy` takes some of its decisions."""
        batch = cls.__new__(cls)
        batch._start(game, list(policies), 1, 0, compiled)
        return batch

    def _reseed(self, seed: int) -> None:
        self.seed, self._games_started = seed, 0
        self._slots.use_seed(seed)

    def _start(self, game: Game, policy: Any, size: int, seed: int | None, compiled: bool) -> None:
        bytes_per_game = (
            size_of(layout_of(game).slot) + size_of(layout_of(game).observation) + len(game.actions)
        )
        self.game, self.seed = game, seed_or_random(seed)
        self.size = checked_int("size", size, 1, MAX_BATCH_BYTES // bytes_per_game)
        self._policies, self._compiled = policies_by_seat(game, policy), compiled
        self._games_started = 0
        self._seat()

    def _seat(self) -> None:
        game, compiled = self.game, self._compiled and compiling_is_on()
        layout_of(game).refresh()
        lineup = [seated._seat(game, compiled) for seated in self._policies]
        self._advance = layout_of(game).advance(compiled)
        self._slots = GameSlots(game, lineup, self.seed, self.size, self._advance)

    def __copy__(self) -> Self:
        duplicate = object.__new__(type(self))
        vars(duplicate).update(vars(self))
        duplicate._slots = GameSlots(
            self.game, self._slots.lineup, self.seed, self.size, self._advance
        )
        duplicate._slots.restore(self._slots.contents)
        return duplicate

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Only policies in Python can hold state of their own, so only they are copied."""
        duplicate = self.__copy__()
        if any(player.function for player in self._slots.in_python):
            duplicate._policies = copy.deepcopy(self._policies, memo)
            duplicate._seat()
            duplicate._slots.restore(self._slots.contents)
        return duplicate

    def __getstate__(self) -> tuple[Any, ...]:
        from gameworks.runs import pickling

        games = [self.game]
        portable = {
            key: value for key, value in vars(self).items() if key not in UNPICKLED_ATTRIBUTES
        }
        pickled = pickling.dumps(portable, games)
        return pickling.installation(games), pickled, self._slots.contents

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        from gameworks.runs import pickling

        installation, pickled, contents = state
        for difference in pickling.differences(installation):
            raise InputError(
                f"This process differs from the one that pickled the batch in {difference}, so "
                "its games cannot go on here. Install the same in both, or deal a new batch."
            )
        vars(self).update(pickle.loads(pickled))
        self._seat()
        self._slots.restore(contents)

    @property
    def _states(self) -> Any:
        return self._slots.array["state"]

    @property
    def index(self) -> NDArray[np.int64]:
        """Which game of the seed each row is playing."""
        return np.array(self._slots.array["game"])

    @property
    def seat(self) -> NDArray[np.int32]:
        """The seat to act."""
        return np.array(self._states["seat"])

    @property
    def observation(self) -> Any:
        """What the seat to act knows, as a read-only record array. Whole numbers come as int64."""
        observed = self._slots.observed(np.arange(self.size))
        return for_policy(observed)

    @property
    def legal(self) -> NDArray[np.bool_]:
        """A column for each action. A finished game has no legal action."""
        legal: NDArray[np.bool_] = self._slots.flags & ~self.done[:, None]
        return legal

    @property
    def done(self) -> NDArray[np.bool_]:
        """Whether the game is over."""
        return np.asarray(self._slots.array["status"] == driver.OVER)

    @property
    def wins(self) -> NDArray[np.float64]:
        """Each seat's share of the win; zeros until the game is done."""
        return win_shares(self._states["ledger"]["winners"], self.game.players)

    @property
    def scores(self) -> NDArray[np.int32]:
        """Each seat's score so far."""
        return np.array(self._states["score"][:, : self.game.players])

    @property
    def outcome(self) -> NDArray[np.str_]:
        """As in `run.table`; empty until the game is done."""
        return np.where(self.done, np.array(OUTCOMES)[self._states["ledger"]["outcome"]], "")

    def step(self, actions: Any) -> None:
        """Act in each game; finished ones ignore theirs. If one action is illegal, none moves."""
        actions = np.asarray(actions)
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"step needs {self.size} whole numbers, one for each game, "
                f"not {actions.dtype} of shape {actions.shape}."
            )
        live = np.flatnonzero(~self.done)
        chosen = actions[live]
        exists = (chosen >= 0) & (chosen < len(self.game.actions))
        allowed = exists & self._slots.flags[live, np.where(exists, chosen, 0)]
        for index in np.flatnonzero(~allowed)[:1]:
            self._slots.refuse(int(live[index]), int(chosen[index]))
        self._slots.set_actions(live, chosen)
        self._slots.run()

    def reset(self, which: Any = None) -> None:
        """Deal the seed's next games into the rows where `which` is true; by default, into all."""
        which = np.ones(self.size, bool) if which is None else np.asarray(which)
        if which.shape != (self.size,) or which.dtype != bool:
            raise InputError(f"reset needs {self.size} booleans, such as batch.done.")
        rows = np.flatnonzero(which)
        self._slots.array["game"][rows] = self._games_started + np.arange(len(rows))
        self._slots.array["status"][rows] = driver.NEW
        self._slots.observations[rows] = 0
        self._games_started += len(rows)
        self._slots.run()
