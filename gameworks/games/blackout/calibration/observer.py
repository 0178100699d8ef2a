"""A simulated run, written down as an observer would."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from gameworks.engine.game import tables_of
from gameworks.files.tables import MAX_ROWS
from gameworks.games.blackout.calibration.tasks import LOST, OK, WON, WRONG, Attempt
from gameworks.games.blackout.calibration.template import new_sheet, write_rows
from gameworks.games.blackout.names import TICK_MS, Action, Colour
from gameworks.games.blackout.people import normalise_name
from gameworks.kit import InputError

if TYPE_CHECKING:
    from gameworks.runs.run import Run

MAX_GAMES = 10_000


def write_sheet(run: "Run", path: str | os.PathLike[str], video: bool = False) -> None:
    """Write every attempt of a run to a new CSV or xlsx file.

    A race gets its loser or, with `video`, each player's time.
    """
    file = new_sheet(path)
    write_rows(file, rows_of(run, video), f"Simulated games of Blackout (seed {run.seed})")


def rows_of(run: "Run", video: bool) -> list[tuple[Any, ...]]:
    if run.game.name != "blackout":
        raise InputError(f"Only a run of blackout can be written as a sheet, not {run.game.name}.")
    if run.games > MAX_GAMES or run.table["decisions"].sum() > MAX_ROWS:
        raise InputError(
            f"A sheet holds at most {MAX_GAMES:,} games and {MAX_ROWS:,} decisions. "
            "Play fewer games: 2,000 usually fit."
        )
    names, rows, game = _names(run.policies), [], -1
    for event in run.events(run.games).itertuples(index=False):
        if event.game != game:
            game, observer = event.game, Observer(names, tables_of(run.game), video)
        rows += [(*attempt, None, int(game) + 1) for attempt in observer.see(event)]
    return rows


def _names(policies: list[str]) -> list[str]:
    """People from a file keep their names, as long as these tell the seats apart."""
    seats = [f"seat_{seat}" for seat in range(len(policies))]
    people = [re.search(r"[:,]person=(.+?)(,[\w. ]+=|$)", policy) for policy in policies]
    names = [found[1] if found else seat for found, seat in zip(people, seats, strict=True)]
    return names if len({*map(normalise_name, names)}) == len(names) else seats


class Observer:
    """Follows the events of one game."""

    def __init__(self, names: list[str], tables: Any, video: bool) -> None:
        self.names, self.tables, self.video = names, tables, video
        self.nicknames, self.ticks = [0] * len(names), [0] * len(names)
        self.roller = self.asked = self.cards = self.speakers = 0
        self.placer: int | None = None
        self.wild, self.command, self.load = False, "", 0.0
        self.race: tuple[str, int | None] = "", None

    def see(self, event: Any) -> Iterator[Attempt]:
        match event.event:
            case "decided":
                yield from self._decided(event.seat, event.decision, event.action)
            case "land":
                yield from self._landed(event.square)
            case "slow" | "slow_concert" if not self.video:
                for seat in range(len(self.names)):
                    yield self._raced(seat, LOST if seat == event.seat else WON)
            case "roll" | "wild":
                self.roller, self.wild = event.seat, event.event == "wild"
                self.speakers, self.load = 0, 0.0
            case "place":
                self.placer = event.seat
            case "add_up":
                self.cards, self.speakers = event.cards, self.speakers + 1
            case "ask":
                self.asked = event.other
            case "nickname":
                self.nicknames[event.seat] += 1

    def _decided(self, seat: int, decision: str, action: str) -> Iterator[Attempt]:
        name, result = self.names[seat], OK if action == "correct" else action
        match decision:
            case "watch" | "grab":
                self.ticks[seat] = Action[action]
                if decision == "grab" and seat == len(self.names) - 1:
                    yield from self._start_race("monkey", None)
            case "answer":
                yield Attempt(name, "answer", self.cards, result)
            case "question":
                if self.speakers > 1:
                    yield Attempt(
                        name, "ask", self.speakers - 1, result if result == "repeat" else OK
                    )
                if result != "repeat":
                    yield Attempt(name, "question", self.nicknames[self.asked], result)
            case "command":
                self.command = action
            case "follow":
                yield Attempt(name, self.command, None, result)
            case "recite":
                yield Attempt(
                    name, "recite", self.load if self.load % 1 else int(self.load), result
                )
            case "add":
                self.load += 1.5 if action == "embellished" else 1

    def _landed(self, square: int) -> Iterator[Attempt]:
        neighbours = self.tables.blue_neighbours[square]
        if self.tables.colour[square] == Colour.BLUE:
            yield from self._start_race(
                *(("wild_blue", None) if self.wild else ("blue", neighbours))
            )
        elif neighbours and not self.wild:
            for name, tick in zip(self.names, self.ticks, strict=True):
                yield Attempt(name, "near_blue", neighbours, OK if tick == Action.HOLD else WRONG)

    def _start_race(self, task: str, load: int | None) -> Iterator[Attempt]:
        self.race = task, load
        for seat, tick in enumerate(self.ticks):
            if self.video and tick != Action.HOLD:
                # A camera sees the hand arrive, so the placer's easy reach is part of the time.
                tick -= self.tables.placer_edge if seat == self.placer else 0
                yield self._raced(seat, max(tick, 0) * TICK_MS + TICK_MS // 2)

    def _raced(self, seat: int, result: str | int) -> Attempt:
        placer = "" if self.placer is None else self.names[self.placer]
        return Attempt(self.names[seat], *self.race, result, self.names[self.roller], placer)
