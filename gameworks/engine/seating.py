"""A policy once it is seated at a game: the form in which the engine runs it."""

import copy
import dis
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from types import FunctionType
from typing import Any, Literal

import numpy as np

from gameworks.compiler.entry_points import EntryPoint
from gameworks.engine import driver
from gameworks.engine.draws import NO_DRAWS, Draws
from gameworks.engine.game import Game, layout_of
from gameworks.engine.queries import BatchPolicy
from gameworks.kit.memory import memory_over
from gameworks.kit.records import Record, Records, address_of, bytes_of, dtype_of, size_of

Mode = Literal["compiled", "python", "batch"]


@dataclass(frozen=True)
class SeatedPolicy:
    """Takes decisions for a seat."""

    name: str
    entry: EntryPoint
    parameters: Record | None = None
    function: Callable[..., Any] | None = None
    """For a policy in Python: the function that answers the slots which wait for it."""
    batched: bool = False
    outside: bool = False
    """Whether the user answers, through a `Batch`, an environment or `gameworks play`."""
    composite: bool = False
    """Whether it searches, runs a network or calls other policies."""
    workspace_bytes: int = 0
    """The scratch memory that it needs at `slot.workspace`, for the length of one decision."""
    memory_bytes: int = 0
    """The memory that it needs at `slot.memory`, which lasts for a whole game."""
    drawn: Callable[[Draws], Sequence[Record]] | None = None
    """Gives its parameters under each draw, or an empty list if the draws do not affect it."""

    @property
    def self_contained(self) -> bool:
        """Whether its entry decides by itself, with no help from Python or from other entries."""
        return not (self.function or self.outside or self.composite)


Lineup = Sequence[Sequence[SeatedPolicy]]
"""A seated policy for each seat and each kind of decision."""


def seat_function(
    game: Game,
    name: str,
    function: Callable[..., Any],
    mode: Mode,
    parameters: Record | None,
    compiled: bool,
) -> SeatedPolicy:
    layout = layout_of(game)
    if mode != "compiled":
        return SeatedPolicy(
            name, layout.python_handoff(compiled), parameters, function, mode == "batch"
        )
    fill_observation, observation = (
        layout.view_for(function) if compiled else (layout.fill_observation, layout.observation)
    )
    decide = driver.decide_function(
        fill_observation if _reads_observation(function) else _leave_observation_blank,
        observation,
        len(game.actions),
        function,
        None if parameters is None else type(parameters),
    )
    label = name.partition(":")[0] if ".py:" not in name else name
    return SeatedPolicy(
        name, EntryPoint(decide, layout.slot, compiled, f"the policy {label}"), parameters
    )


def seat_batch_policy(
    game: Game, name: str, answer: EntryPoint, parameters: Record
) -> SeatedPolicy:
    """`answer` takes a `QueryBatch`, which points to these parameters."""
    policy = BatchPolicy()
    policy.answer, policy.parameters = answer, parameters
    return SeatedPolicy(name, layout_of(game).query(answer.compiled), policy, composite=True)


def with_queues(lineup: Lineup) -> Lineup | None:
    """The lineup in which the policies that answer in batches wait; None if it has none."""
    queued: dict[int, SeatedPolicy] = {}
    for player in (player for seat in lineup for player in seat):
        if isinstance(player.parameters, BatchPolicy) and id(player) not in queued:
            policy = copy.copy(player.parameters)
            policy.queue = len(queued) + 1
            queued[id(player)] = replace(player, parameters=policy)
    return [[queued.get(id(each), each) for each in seat] for seat in lineup] if queued else None


def _leave_observation_blank(state: Any, seat: int, observation: Any) -> None:
    pass


def _reads_observation(function: Callable[..., Any]) -> bool:
    if not isinstance(function, FunctionType) or not function.__code__.co_argcount:
        return True
    code = function.__code__
    name = code.co_varnames[0]
    return name in code.co_cellvars or any(
        name == instruction.argval
        or (isinstance(instruction.argval, tuple) and name in instruction.argval)
        for instruction in dis.get_instructions(code)
    )


def seating_of(lineup: Lineup) -> tuple[driver.Seating, list[SeatedPolicy]]:
    """The driver's table of deciders, and the policies in Python, which deciders name by index."""
    seating = driver.Seating()
    in_python: list[SeatedPolicy] = []
    for seat, players in enumerate(lineup):
        for decision, player in enumerate(players):
            decider = seating.deciders[seat][decision]
            decider.entry = player.entry
            if player.function or player.outside:
                if not any(player is other for other in in_python):
                    in_python.append(player)
                decider.parameters = _number([id(other) for other in in_python].index(id(player)))
            else:
                decider.parameters = player.parameters
    return seating, in_python


def _number(value: int) -> Record:
    number = driver.Int64Ref()
    number.value = value
    return number


class Seatings:
    """A lineup's table of deciders, and the same under each draw of its parameters."""

    def __init__(self, lineup: Lineup, draws: Draws = NO_DRAWS) -> None:
        self.lineup, self.count = lineup, 0
        self.usual, self.in_python = seating_of(lineup)
        self._drawn: dict[int, Sequence[Record]] = {}
        for player in {id(player): player for seat in lineup for player in seat}.values():
            if records := player.drawn and player.drawn(draws):
                self.count = len(records)
                self._drawn[id(player)] = [self._parameters(player, each) for each in records]
        self._addresses = {
            key: np.array(list(map(address_of, records))) for key, records in self._drawn.items()
        }

    def _parameters(self, player: SeatedPolicy, record: Record) -> Record:
        """What a decider points to, for a policy with these drawn parameters."""
        if not player.function:
            return record
        self.in_python.append(replace(player, parameters=record))
        return _number(len(self.in_python) - 1)

    def by_draw(self) -> Records:
        """A seating for each draw. These are large, so they exist only while games are played."""
        tables = np.frombuffer(bytes_of(self.usual), dtype_of(driver.Seating)).repeat(self.count)
        for seat, players in enumerate(self.lineup):
            for decision, player in enumerate(players):
                if id(player) in self._addresses:
                    addresses = self._addresses[id(player)]
                    tables["deciders"]["parameters"][:, seat, decision] = addresses
        memory = memory_over(tables)
        memory.own(self.usual, self._drawn)
        return Records(driver.Seating, (self.count,), memory.data, 0, size_of(driver.Seating))
