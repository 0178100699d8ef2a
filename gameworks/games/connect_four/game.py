"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.connect_four import bots, rules


def why_won(state: rules.State) -> str:
    for seat in range(2):
        if kit.longest_line(state.discs, seat) >= rules.LINE:
            return f"Seat {seat} has four in a line."
    return "The board is full, and nobody has four in a line."


GAME = kit.Rules(
    name="connect_four",
    title="Connect Four",
    players=range(2, 3),
    state=rules.State,
    decisions=rules.Decision,
    play=rules.play,
    bots={"simple": bots.simple},
    why_won=why_won,
)
