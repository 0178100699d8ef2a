"""One game with a person in one seat, who can take moves back and ask for a hint."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gameworks.compiler.entry_points import compiling_is_on
from gameworks.engine import driver
from gameworks.engine.game import Game, layout_of, rules_of
from gameworks.engine.game_slots import GameSlots
from gameworks.engine.narration import Turn, capitalise, ending_of, narrate_turns
from gameworks.files.errors import InputError
from gameworks.interactive.seat_view import SeatView, seat_view_of, view_changes, views_between
from gameworks.kit.records import dtype_of, size_of
from gameworks.kit.state import Log, LogEntry
from gameworks.policies.base import Policy, at_free_choices
from gameworks.policies.network.policy import NetworkPolicy, action_probabilities
from gameworks.runs.batch import ExternalPolicy

LOG_BYTES = 1 << 28


@dataclass(frozen=True)
class UndoPoint:
    contents: list[Any]
    entries: int
    snapshots: int


class InteractiveSession:
    """Game 0 of a seed. The person takes the seat's free choices, and its policy the rest."""

    def __init__(
        self, game: Game, policies: Sequence[Policy], seat: int, seed: int, compiled: bool
    ) -> None:
        if not len(game.actions):
            raise InputError(f"{game.name} has no decisions. Watch it with `gameworks replay`.")
        self.game, self.seat, self._own_policy = game, seat, policies[seat]
        compiled, layout = compiled and compiling_is_on(), layout_of(game)
        layout.refresh()
        seated = {id(policy): policy._seat(game, compiled) for policy in policies}
        bots = [seated[id(policy)] for policy in policies]
        own = at_free_choices(game, ExternalPolicy()._seat(game, compiled)[0], bots[seat])

        size = size_of(rules_of(game).state)
        self._entries = np.empty(LOG_BYTES // size_of(LogEntry), dtype_of(LogEntry))
        self._snapshots = np.empty((LOG_BYTES // size, size), np.uint8)
        self._log = log = Log()
        log.entries = self._entries
        log.snapshots, log.snapshot_room = self._snapshots, len(self._snapshots)
        log.snapshot_size = size
        lineup, advance = [*bots[:seat], own, *bots[seat + 1 :]], layout.advance(compiled)
        self._slots = GameSlots(game, lineup, seed, 1, advance, log=log)
        self._hint_slots = GameSlots(game, bots, seed, 1, advance)
        self._undo_points: list[UndoPoint] = []
        self._slots.array["status"] = driver.NEW
        self._run()

    @property
    def state(self) -> Any:
        return self._slots.slot(0).state

    @property
    def legal(self) -> list[int]:
        return [] if self.state.over else list(self._slots.slot(0).legal)

    @property
    def view(self) -> SeatView:
        return seat_view_of(self.game, self.state, self.seat)

    @property
    def ending(self) -> str:
        return ending_of(self.state)

    def choose(self, action: int) -> None:
        contents = [part.copy() for part in self._slots.contents]
        self._undo_points.append(
            UndoPoint(contents, self._log.entry_count, self._log.snapshot_count)
        )
        self._slots.set_actions(np.arange(1), action)
        self._run()

    def undo(self) -> bool:
        """Go back to the person's last choice. Returns False if there was none."""
        if not self._undo_points:
            return False
        undo_point = self._undo_points.pop()
        self._slots.restore(undo_point.contents)
        self._log.entry_count, self._log.snapshot_count = undo_point.entries, undo_point.snapshots
        return True

    def hint(self) -> dict[int, float | None]:
        """What the seat's policy would do. A learned bot says how often it takes each action."""
        if isinstance(self._own_policy, NetworkPolicy):
            probabilities = action_probabilities(self._own_policy._weights, self.game)(
                self.state, self.legal
            )
            return dict(sorted(probabilities.items(), key=lambda each: -each[1]))
        self._hint_slots.restore(self._slots.contents)
        if (action := self._hint_slots.ask_policy(0)) not in self.legal:
            self._hint_slots.refuse(0, action)
        return {action: None}

    def story(self, since_last_choice: bool) -> list[str]:
        """The game's lines as a replay would show them, secrets included."""
        entries = self._entries[: self._log.entry_count].tolist()
        start = self._undo_points[-1].entries if since_last_choice and self._undo_points else 0
        narrated = _lines(narrate_turns(self.game, entries))
        return narrated[len(_lines(narrate_turns(self.game, entries[:start]))) :]

    def news(self) -> list[str]:
        """What changed in the seat's view since its last choice. Events are left out: they may be
        secret.
        """
        if not self._undo_points:
            return []
        undo_point, state_type = self._undo_points[-1], rules_of(self.game).state
        slot: Any = layout_of(self.game).slot(undo_point.contents[0].data)
        rows = self._snapshots[undo_point.snapshots : self._log.snapshot_count]
        states = [slot.state, *(state_type(row.data) for row in rows), self.state]
        views = views_between(self.game, states, self.seat)
        lines: list[str] = []
        for index, state in enumerate(states[:-1]):
            if index and not state.over:
                lines.append(Turn(state.turn, state.seat).heading)
            lines += [f"  {capitalise(line)}" for line in view_changes(*views[index : index + 2])]
        return lines

    def _run(self) -> None:
        self._slots.run()
        log = self._log
        if log.entry_count > len(log.entries) or log.snapshot_count > log.snapshot_room:
            raise InputError("This game has grown too long to tell. Lower max_turns.")


def _lines(turns: Sequence[Turn]) -> list[str]:
    return [
        line
        for turn in turns
        if turn.number or turn.lines
        for line in (turn.heading, *(f"  {narrated}" for narrated in turn.lines))
    ]
