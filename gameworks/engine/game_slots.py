"""A set of games in play, seen from Python."""

import threading
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from gameworks.compiler.entry_points import CompiledCodeError, EntryPoint
from gameworks.engine import driver, python_policies
from gameworks.engine.game import Game, first_state_of, layout_of, link_names, start_of
from gameworks.engine.seating import Lineup, Seatings
from gameworks.engine.state_layout import job_entry_point
from gameworks.engine.user_code.loading import describe_error
from gameworks.files.errors import IllegalActionError, PlayError
from gameworks.kit import pitfalls
from gameworks.kit.array_views import LegalFlags
from gameworks.kit.memory import new_memory
from gameworks.kit.primitives import read_only, signed
from gameworks.kit.records import address_of, dtype_of, size_of
from gameworks.kit.state import Log
from gameworks.kit.streams import derive_key

MAX_ACTIONS_SHOWN = 40
DETERMINIZATION_HINT = (
    "\nThis was in a game that search sampled. If no real game can reach this state, fix the "
    "`resample` of the Rules, or give them `consistent` to rule such deals out."
)


class StopSignal:
    """Asks running games to end early. Both compiled loops and Python read it."""

    def __init__(self) -> None:
        self.flag = driver.BoolRef()
        self._event = threading.Event()
        self.is_set = self._event.is_set
        self.playing: tuple[driver.Job, Any] | None = None
        """The job that it would stop, and that job's slots."""

    def current_game(self) -> int | None:
        """The index of the game that is being played; None before play starts."""
        if self.playing is None:
            return None
        job, slots = self.playing
        return int(slots["game"][job.current_slot])

    def set(self) -> None:
        self.flag.value = True
        self._event.set()


class StoppedError(Exception):
    """The games were stopped before their end."""


class NoLegalActionError(PlayError):
    """A seat was asked to decide, and had nothing to choose."""


class GameSlots:
    def __init__(
        self,
        game: Game,
        lineup: Lineup | Seatings,
        seed: int,
        count: int,
        advance: EntryPoint,
        stop: StopSignal | None = None,
        log: Log | None = None,
    ) -> None:
        seatings = lineup if isinstance(lineup, Seatings) else Seatings(lineup)
        self.game, self.lineup, self.compiled = game, seatings.lineup, advance.compiled
        self.layout = layout = layout_of(game)
        self.stop = stop or StopSignal()
        self.seating, self.in_python = seatings.usual, seatings.in_python
        self.blank_state = first_state_of(game)
        if log is not None:
            self.blank_state.ledger.log = log
        self.memory = new_memory(count * size_of(layout.slot))
        self.array: Any = self.memory.view(dtype_of(layout.slot), np.ndarray)
        self.observations = np.zeros((count, size_of(layout.observation)), np.uint8)
        self.flags = np.zeros((count, len(game.actions)), bool)
        players = [player for seat in self.lineup for player in seat]
        size = max((player.workspace_bytes for player in players), default=0)
        self.workspace = np.empty(size // 8, np.int64)
        size = max((player.memory_bytes for player in players), default=0)
        self.policy_memory = np.zeros((count, size), np.uint8)

        self.array["max_steps"] = game.settings.max_steps
        self._set_pointers()

        self.job = job = driver.Job()
        job.advance = advance
        job.stop, self.stop.playing = self.stop.flag, (job, self.array)
        job.slots, job.slot_count = self.memory, count
        job.slot_size = size_of(layout.slot)
        if seatings.count:
            job.seatings = seatings.by_draw()
        if start := start_of(game):
            job.resume = layout.resume(self.compiled)
            job.seen_by.value, job.first_action = (
                -1 if each is None else each for each in (start.seen_by, start.action)
            )
        self.use_seed(seed)

    def _set_pointers(self) -> None:
        """Through NumPy, as there may be millions of slots. The first one owns the targets."""
        if not len(self.array):
            return
        shared = {
            "blank_state": self.blank_state,
            "seating": self.seating,
            "stop": self.stop.flag,
            "workspace": self.workspace,
        }
        by_slot = {
            "observation": self.observations,
            "flags": self.flags,
            "memory": self.policy_memory,
        }
        first, slots = self.slot(0), self.array
        for name, target in (shared | by_slot).items():
            setattr(first, name, target)
            if len(slots) > 1:
                step = by_slot[name].shape[1] if name in by_slot else 0
                slots[name] = slots[name][0] + step * np.arange(len(slots))

    @property
    def contents(self) -> list[NDArray[Any]]:
        """Every array that play changes."""
        return [np.asarray(self.memory), self.observations, self.flags, self.policy_memory]

    def restore(self, contents: list[NDArray[Any]]) -> None:
        """Continue from another set of slots of the same game. Its pointers are replaced."""
        for own, theirs in zip(self.contents, contents, strict=True):
            own[:] = theirs
        self._set_pointers()
        state = self.layout.slot._fields["state"]
        states = np.asarray(self.memory).reshape(len(self.array), -1)[:, state.offset :]
        for record, rows in ((state.nested, states), (self.layout.observation, self.observations)):
            for name, linked in self._links(record).items():
                at = record._fields[name].offset
                rows[:, at : at + 8] = np.array([address_of(linked)], np.int64).view(np.uint8)

    def _links(self, record: Any) -> dict[str, Any]:
        """The settings, tables and sheets that the state or the observation points to."""
        state = self.blank_state
        return {
            name: getattr(state, name)
            for name in link_names(self.game)
            if _has_link(record, name) and _has_link(state, name)
        }

    def use_seed(self, seed: int) -> None:
        self.seed = seed
        self.job.seed_key = derive_key(0, signed(seed) - 1)

    def slot(self, number: int) -> Any:
        return self.layout.slot(self.memory.data, number * size_of(self.layout.slot))

    def run(self) -> None:
        """Play until each slot is done, or waits for an answer from outside."""
        while self._advance() and self._ask_python_policies():
            pass

    def observed(self, numbers: Any) -> Any:
        return python_policies.as_observations(
            self.observations.take(numbers, axis=0), *self._observation_format
        )

    @cached_property
    def _observation_format(self) -> tuple[Any, dict[str, Any]]:
        """An observation's dtype, and the records that it links to."""
        record = self.layout.observation
        links = {name: read_only(linked) for name, linked in self._links(record).items()}
        return dtype_of(record, self.game.players), links

    def set_actions(self, numbers: NDArray[np.intp], actions: Any) -> None:
        self.array["action"][numbers] = actions
        self.array["status"][numbers] = driver.ANSWERED

    def ask_policy(self, number: int) -> int:
        """What the seated policy would do at the decision where this slot stands."""
        slot = self.slot(number)
        seat, decision = slot.state.seat, slot.state.decision
        slot.parameters = self.seating.deciders[seat][decision].parameters
        slot.status = driver.PLAYING
        self.job.current_slot = number
        slot.action = self._call(self.lineup[seat][decision].entry, slot)
        self._ask_python_policies()
        return int(slot.action)

    def _advance(self) -> int:
        waiting = self._call(job_entry_point(self.compiled), self.job)
        if self.stop.is_set():
            raise StoppedError
        if waiting < 0:
            self._raise_for_status(self.job.current_slot)
        return waiting

    def _call(self, entry: EntryPoint, record: Any) -> int:
        try:
            return entry(record)
        except CompiledCodeError:
            if pitfall := vars(pitfalls.in_compiled_code).pop("pitfall", None):
                self._fail(self.job.current_slot, f"failed. {pitfall}", pitfall)
            problem = "failed in compiled code. Play it as plain Python to see the line."
            self._fail(self.job.current_slot, problem)
        except Exception as error:
            problem = f"failed. {describe_error(error)}"
            if self.slot(self.job.current_slot).status == driver.SEARCHING:
                problem += DETERMINIZATION_HINT
            self._fail(self.job.current_slot, problem, error)

    def _ask_python_policies(self) -> bool:
        waiting = self.array["status"] == driver.WAITING
        answered = False
        for number, player in enumerate(self.in_python):
            if player.outside:
                continue
            numbers = np.flatnonzero(waiting & (self.array["python_policy"] == number))
            if not len(numbers):
                continue
            legal = self.flags.take(numbers, axis=0).view(LegalFlags)
            positions = self.array["position"][numbers]
            legal.flags.writeable = False
            actions: Any
            try:
                if player.batched:
                    observed = python_policies.for_policy(self.observed(numbers))
                    actions = python_policies.call_batched(player, observed, legal, positions)
                else:
                    record, raw = self.layout.observation, self.observations[numbers]
                    actions = python_policies.call_one_by_one(
                        player, record, raw, legal, positions, self.stop.is_set
                    )
            except python_policies.AnswerError as error:
                slot, cause = int(numbers[error.place]), error.__cause__
                if cause is None:
                    self.refuse(slot, error.answer)
                self._fail(
                    slot, f"failed in the policy {player.name}. {describe_error(cause)}", cause
                )
            self.set_actions(numbers, actions)
            answered = True
        return answered

    def _raise_for_status(self, number: int) -> NoReturn:
        slot = self.slot(number)
        state = slot.state
        if slot.status == driver.ILLEGAL:
            self.refuse(number, slot.action)
        if slot.status == driver.NO_SUCH_SEAT:
            problem = (
                f"asks seat {state.seat} for decision {state.decision}: no such seat or kind. "
                f"The `decisions` of its Rules are: {', '.join(self.game.decisions)}."
            )
        elif len(self.game.actions):
            decision = self.game.decisions[state.decision]
            problem = f"gives seat {state.seat} no legal action at the decision {decision!r}."
            self._fail(number, problem, kind=NoLegalActionError)
        else:
            problem = "has no actions, but its setup stopped before the game was over."
        self._fail(number, problem)

    def refuse(self, number: int, action: int | str) -> NoReturn:
        slot, actions = self.slot(number), self.game.actions
        seat, decision = slot.state.seat, slot.state.decision
        legal = [f"{actions[each]} ({each})" for each in slot.legal if each < len(actions)]
        if len(legal) > MAX_ACTIONS_SHOWN:
            legal[MAX_ACTIONS_SHOWN // 2 : -MAX_ACTIONS_SHOWN // 2] = ["..."]
        if not isinstance(action, str) and 0 <= action < len(actions):
            action = f"{actions[action]} ({action})"
        raise IllegalActionError(
            f"Illegal action: the policy {self.lineup[seat][decision].name} chose {action} for "
            f"seat {seat} at the decision {self.game.decisions[decision]!r}, in "
            f"{self.where(number)}. The legal actions were: {', '.join(legal)}."
        )

    def where(self, number: int) -> str:
        slot = self.slot(number)
        return f"game {slot.game} of {self.game.name} (seed {self.seed}, turn {slot.state.turn})"

    def _fail(
        self,
        number: int,
        problem: str,
        cause: BaseException | None = None,
        kind: type[PlayError] = PlayError,
    ) -> NoReturn:
        where = self.where(number)
        raise kind(f"G{where[1:]} {problem}", self.slot(number).game) from cause


def _has_link(record: Any, name: str) -> bool:
    return name in record._fields and record._fields[name].role == "link"
