"""The words of a replay. They must not affect the result, so they use no random numbers."""

from gameworks.games.blackout.names import OBJECTS, Colour
from gameworks.games.blackout.settings import Settings
from gameworks.games.blackout.state import State

INSTRUMENTS = ("piano", "violon", "flûte", "trombone", "tambour", "guitare", "harpe")
AT_THE_FAIR = (
    "the dodgems", "a toffee apple", "the ghost train", "a red balloon", "the hall of mirrors",
    "a bag of chips", "the coconut shy", "a plush giraffe", "the helter-skelter", "a waffle",
    "the fortune teller", "a paper crown", "the carousel", "a lemonade", "the duck pond",
    "a raffle ticket", "the swing boats",
)  # fmt: skip
ON_HOLIDAY = (
    "a toothbrush", "a snorkel", "the cat", "a road map", "a deckchair", "odd socks", "a kite",
    "a jar of pickles", "a torch", "a hammock", "an accordion", "sun cream", "a crossword",
    "a rubber dinghy", "a teapot", "walking boots", "a postcard",
)  # fmt: skip
ITEMS = (*AT_THE_FAIR, *ON_HOLIDAY, "how the list begins")
NICKNAMES = (
    "Bowler Hat", "the Ogre", "Captain Speech Bubble", "Dumpling", "Stinging Nettle", "the Walrus",
    "Sweetheart", "the Plumber",
)  # fmt: skip

INSTRUMENT_COUNT, NICKNAME_COUNT = len(INSTRUMENTS), len(NICKNAMES)
ITEMS_PER_THEME, OPENING_WORDS = len(AT_THE_FAIR), len(ITEMS) - 1


def instrument(state: State) -> int:
    return (state.turn + state.commands) % INSTRUMENT_COUNT


def item(state: State, place: int) -> int:
    """The item at this place in the list."""
    return state.topic * ITEMS_PER_THEME + (5 * state.turn + place) % ITEMS_PER_THEME


def forgotten_item(state: State) -> int:
    return item(state, (state.turn + state.seat) % state.items) if state.items else OPENING_WORDS


def nickname(state: State) -> int:
    return state.nicknames_taken % NICKNAME_COUNT


def why_won(state: State) -> str:
    def seats_with(tokens: int) -> str:
        seats = [f"seat {seat}" for seat in range(state.players) if state.score[seat] == tokens]
        return f"{' and '.join(seats)} {'have' if seats[1:] else 'has'}"

    scores = [state.score[seat] for seat in range(state.players)]
    most, fewest = max(scores), min(scores)
    ended = f"The game ends since {seats_with(most)} reached the limit of {most}."
    return f"{ended} The fewest tokens win, and {seats_with(fewest)} {fewest}."


def _cards(_: Settings, count: int) -> str:
    return {0: "no card", 1: "one card"}.get(count, f"{count} cards")


WORDS = {
    "cards": _cards,
    "colour": tuple(Colour),
    "instrument": INSTRUMENTS,
    "item": ITEMS,
    "nickname": NICKNAMES,
    "objects": OBJECTS,
    "outing": ("a day at the fair", "the holidays"),
}
