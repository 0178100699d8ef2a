"""Tic-tac-toe: the smallest game with decisions, and one with no chance in it."""

from typing import Annotated

from gameworks import kit
from gameworks.kit import Int16, Legal, Names, PerSeat, array, begin_turn, named, tell, win

# A bit for each square, row by row. In octal, each digit is a row.
LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
FULL = 0o777


class Square(Names):
    SQUARE = named(9)


class Action(Names):
    SQUARE = named(9, of=Square)


class Event(Names):
    MARK = named(text="{seat} marks square {square}.")


class State(kit.State):
    marks: PerSeat[Annotated[Int16, kit.each_bit(Square)]] = array(2)


def setup(state: State) -> None:
    begin_turn(state, 0)


def legal(state: State, legal: Legal) -> None:
    legal.add_bits(FULL & ~(state.marks[0] | state.marks[1]))


def apply(state: State, square: int) -> None:
    seat = state.seat
    tell(state, Event.MARK, seat, square)
    state.marks[seat] |= 1 << square
    if has_line(state.marks[seat]):
        win(state, seat)
    elif state.marks[0] | state.marks[1] == FULL:
        win(state, 0)
        win(state, 1)
    begin_turn(state, 1 - seat)


def has_line(marks: int) -> bool:
    found = False
    for line in LINES:
        found |= marks & line == line
    return found


def layout(_: kit.Settings) -> kit.Layout:
    return kit.Layout([kit.Spot(square % 3, square // 3) for square in range(9)])


def scene(state: State) -> kit.Scene:
    marked = ((square, seat) for square in range(9) for seat in range(2))
    labels = {square: "XO"[seat] for square, seat in marked if state.marks[seat] >> square & 1}
    return kit.Scene(labels=labels, notes=["plays X", "plays O"])


def why_won(state: State) -> str:
    lines = [f"Seat {seat} has three in a row." for seat in range(2) if has_line(state.marks[seat])]
    return "".join(lines) or "The board is full, and nobody has three in a row."


GAME = kit.Rules(
    name="tic_tac_toe",
    title="Tic-tac-toe",
    players=range(2, 3),
    state=State,
    actions=Action,
    events=Event,
    setup=setup,
    legal=legal,
    apply=apply,
    why_won=why_won,
    drawing=kit.Drawing(layout, scene, landing="mark"),
)
