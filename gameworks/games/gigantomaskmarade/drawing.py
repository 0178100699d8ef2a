"""The board as a picture: its squares in order round a frame, with the houses outside."""

from gameworks.games.gigantomaskmarade.names import CARD_TITLES, NO_CARD, Card
from gameworks.games.gigantomaskmarade.settings import Settings
from gameworks.games.gigantomaskmarade.state import Observation, State
from gameworks.kit import Layout, Scene, Spot


def layout(settings: Settings) -> Layout:
    board = settings.board
    marks = dict.fromkeys(board.tunnels, ("Tunnel", "#c9c9c9")) | {
        board.desert: ("Désert", "#f3d9a4"),
        board.pause_pipi: ("Pause-pipi", "#bfe0f2"),
        board.rendez_vous: ("Rendez-vous", "#e6c3dc"),
    }
    frame = Layout.loop(board.squares)
    spots = [Spot(x, y, *marks.get(square, ())) for square, (x, y) in enumerate(frame)]
    side = max(x for x, _ in frame)
    for house, door in enumerate(board.doors):
        x, y = frame[door]
        out = 1.2 * (1 + board.doors[:house].count(door))
        if y in (0, side):
            y += out if y else -out
        else:
            x += out if x else -out
        spots.append(Spot(x, y, "House", "#cfe8cf"))
    doorways = [(board.squares + house, door) for house, door in enumerate(board.doors)]
    return Layout(spots, [*board.edges, *doorways])


def scene(state: State) -> Scene:
    seats = range(state.players)
    labels = {square: _label(state, square) for square in state.tables.card_squares}
    return Scene([state.square[seat] for seat in seats], labels, [_note(state, s) for s in seats])


def _label(state: State, square: int) -> str:
    """A seat is shown the face-down cards that it remembers."""
    if square not in state.face_down:
        return _title(state.card[square])
    is_remembered = isinstance(state, Observation) and square in state.known
    return f"({_title(state.card[square])})" if is_remembered else "?"


def _title(card: int) -> str:
    short = {NO_CARD: "", Card.ECHANGE: "Échange", Card.BLANK: "Blank"}
    return short.get(card, CARD_TITLES[card])


def _note(state: State, seat: int) -> str:
    notes = {
        "wears the mask": state.mask == seat,
        f"holds {state.hand[seat]} Pouss'1": state.hand[seat] > 0,
        "misses a turn": state.must_miss[seat],
    }
    return ", ".join(note for note, applies in notes.items() if applies)
