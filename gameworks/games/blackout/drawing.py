"""The track as a picture: its squares in order round a frame."""

from gameworks.games.blackout.names import MAX_PLAYERS
from gameworks.games.blackout.settings import Settings
from gameworks.games.blackout.state import State
from gameworks.kit import Layout, Scene, Spot

PAINT = {
    "start": "#e4e4e4",
    "blue": "#a9cdf0",
    "yellow": "#f7ec9c",
    "red": "#eea3a3",
    "green": "#aedcb6",
    "orange": "#f8c98e",
}


def layout(settings: Settings) -> Layout:
    count = len(settings.track)
    colours = [name.partition(":")[0] for name in settings.track]
    spots = [
        Spot(x, y, colour.capitalize(), PAINT[colour])
        for (x, y), colour in zip(Layout.loop(count), colours, strict=True)
    ]
    return Layout(spots, [(square, (square + 1) % count) for square in range(count)])


def scene(state: State) -> Scene:
    return Scene([state.square], notes=[_note(state, seat) for seat in range(state.players)])


def _note(state: State, seat: int) -> str:
    nicknames = state.nicknames[seat]
    pardons = state.pardons[seat] if isinstance(state, State) else 0  # no observation has them
    notes = {
        "sets out the monkeys": state.placer == seat and state.players < MAX_PLAYERS,
        f"{nicknames} nickname{'s' if nicknames > 1 else ''}": nicknames > 0,
        f"{pardons} pardon{'s' if pardons > 1 else ''} left": pardons > 0,
    }
    return ", ".join(note for note, applies in notes.items() if applies)
