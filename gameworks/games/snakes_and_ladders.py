"""Snakes and ladders: a game with no decisions, whose components come from its settings."""

import re
from typing import Annotated

from gameworks import kit
from gameworks.kit import Array, InputError, Int8, Int32, Link, Names, array, named, setting, tell

GOAL = 100


class Settings(kit.Settings):
    ladders: tuple[str, ...] = setting(
        "1-38, 4-14, 9-31, 21-42, 28-84, 36-44, 51-67, 71-91, 80-100", "Each as from-to."
    )
    snakes: tuple[str, ...] = setting(
        "16-6, 47-26, 49-11, 56-53, 62-19, 64-60, 87-24, 93-73, 95-75, 98-78", "Each as from-to."
    )


class Square(Names):
    SQUARE = named(GOAL + 1)  # 0 is the start, off the board


class Event(Names):
    LAND = named(text="{seat} rolls a {pips} and lands on {square}.")
    OVERSHOOT = named(text="{seat} rolls a {pips}, which is too much.")
    CLIMB = named(text="{seat} climbs the ladder to {square}.")
    SLIDE = named(text="{seat} slides down the snake to {square}.")


class Tables(kit.Record):
    leads_to: Array[Annotated[Int8, Square]] = array(Square)
    component: Array[Int8] = array(Square)


class State(kit.State):
    tables: Link[Tables]
    square: kit.PerSeat[Annotated[Int32, Square]] = kit.alias("score")


def setup(state: State) -> None:
    """Nobody decides anything, so the first stop is the end of the game."""
    seat = 0
    while kit.begin_turn(state, seat):
        move(state, seat, 1 + state.chance.below(6))
        seat = kit.next_seat(state, seat)


def move(state: State, seat: int, pips: int) -> None:
    square = state.square[seat] + pips
    if square > GOAL:
        tell(state, Event.OVERSHOOT, seat, pips)
        return
    tell(state, Event.LAND, seat, pips, square)
    state.square[seat], end = square, state.tables.leads_to[square]
    if end != square and kit.fires(state, state.tables.component[square], seat):
        tell(state, Event.CLIMB if end > square else Event.SLIDE, seat, end)
        state.square[seat] = end
    if state.square[seat] == GOAL:
        kit.win(state, seat)


def jumps(settings: Settings) -> dict[int, int]:
    """Where each ladder and snake leads, by the square on which it starts."""
    found: dict[int, int] = {}
    for kind, listed in (("ladders", settings.ladders), ("snakes", settings.snakes)):
        for text in listed:
            ends = re.fullmatch(r"\s*(\d{1,9})\s*[-–]\s*(\d{1,9})\s*", text)
            start, end = map(int, ends.groups()) if ends else (0, 0)
            if not (0 < start < GOAL and 0 <= end <= GOAL):
                raise InputError(
                    f"Setting {kind}: write {text!r} as from-to, "
                    f"from a square of 1 to {GOAL - 1} to one of 0 to {GOAL}."
                )
            if start == end or (end > start) != (kind == "ladders"):
                raise InputError(f"Setting {kind}: {text} is wrong. Ladders go up, snakes down.")
            if start in found:
                raise InputError(f"Two ladders or snakes start on square {start}. Keep one.")
            found[start] = end
    return found


def prepare(settings: Settings, players: int) -> Tables:
    tables = Tables()
    for square in range(GOAL + 1):
        tables.leads_to[square] = square
    for component, (start, end) in enumerate(jumps(settings).items()):
        tables.leads_to[start], tables.component[start] = end, component
    return tables


def components(settings: Settings) -> list[kit.Component]:
    return [
        kit.Component(f"{'ladder' if end > start else 'snake'}_{start}_{end}")
        for start, end in jumps(settings).items()
    ]


def layout(settings: Settings) -> kit.Layout:
    ends, spots = jumps(settings), [kit.Spot(-1, 9, "Start")]
    for square in range(1, GOAL + 1):
        row, column = divmod(square - 1, 10)
        end = ends.get(square, square)
        label = "" if end == square else f"{'up' if end > square else 'down'} to {end}"
        colour = "" if end == square else "#bfe0f2" if end > square else "#f3d9a4"
        spots.append(kit.Spot(9 - column if row % 2 else column, 9 - row, label, colour))
    return kit.Layout(spots)


def scene(state: State) -> kit.Scene:
    return kit.Scene([state.square[seat] for seat in range(state.players)])


GAME = kit.Rules(
    name="snakes_and_ladders",
    title="Snakes and ladders",
    players=range(1, 5),
    settings=Settings,
    prepare=prepare,
    state=State,
    setup=setup,
    events=Event,
    components=components,
    drawing=kit.Drawing(layout, scene, landing="land"),
    why_won=lambda _: "The first to reach the last square wins.",
    score_name="squares",
)
