"""All that depends on the settings alone, worked out once before play."""

from typing import Annotated

from gameworks.games.blackout.names import (
    MAX_FACES,
    MAX_PLAYERS,
    MAX_SQUARES,
    NICKNAME_CARDS,
    OBJECTS,
    THEMES,
    Colour,
    Object,
    Square,
)
from gameworks.games.blackout.settings import MAX_PIPS, Settings
from gameworks.kit import Array, Component, InputError, Int8, Int16, Record, array

WILD = 0
PROPERTY_CARDS = [
    (kind, count)
    for kind, name in enumerate(OBJECTS)
    for count in (1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9, 10)
    if count < 10 or name in ("cats", "rockets")
]
DECK_SIZE = len(PROPERTY_CARDS)


class Tables(Record):
    faces: int
    placer_edge: int  # 0 at a full table, where every monkey has its set place
    die: Array[Int8] = array(MAX_FACES)  # pips, or WILD
    age: Array[Int16] = array(MAX_PLAYERS)
    card_object: Array[Annotated[Int8, Object]] = array(DECK_SIZE)
    card_count: Array[Int8] = array(DECK_SIZE)
    colour: Array[Annotated[Int8, Colour]] = array(Square)
    topic: Array[Int8] = array(Square)  # a yellow square's object, a green one's theme
    blue_neighbours: Array[Int8] = array(Square)
    square_at: Array[Int16] = array(MAX_SQUARES + MAX_PIPS)  # [square + pips], round the loop


def prepare(settings: Settings, players: int) -> Tables:
    _check_seats(settings, players)
    tables = Tables()
    tables.faces = len(settings.die)
    tables.placer_edge = settings.placer_edge if players < MAX_PLAYERS else 0
    for face, pips in enumerate(settings.die):
        tables.die[face] = WILD if pips == "wild" else int(pips)
    for seat, age in enumerate(settings.people.ages):
        tables.age[seat] = age
    for card, (kind, count) in enumerate(PROPERTY_CARDS):
        tables.card_object[card], tables.card_count[card] = kind, count

    track = settings.track
    for square, name in enumerate(track):
        colour, _, topic = name.partition(":")
        tables.colour[square] = Colour[colour]
        if topic:
            tables.topic[square] = (OBJECTS if colour == "yellow" else THEMES).index(topic)
        elif colour == "green":
            tables.topic[square] = track[:square].count("green") % len(THEMES)
        neighbours = track[square - 1], track[(square + 1) % len(track)]
        tables.blue_neighbours[square] = neighbours.count("blue")
    for distance in range(len(tables.square_at)):
        tables.square_at[distance] = distance % len(track)
    return tables


def components(settings: Settings) -> list[Component]:
    def blanked(squares: list[int]) -> dict[str, list[str]]:
        return {"track": ["start" if n in squares else name for n, name in enumerate(track)]}

    track, found = settings.track, []
    for colour in list(Colour)[:NICKNAME_CARDS]:
        squares = [square for square, name in enumerate(track) if name.startswith(colour)]
        title = f"{colour.capitalize()} squares"
        every, one = blanked(squares), blanked(squares[:1])
        found.append(Component(colour, len(squares), every, one, title=title))
    cards = settings.nicknames
    one_fewer = {"nicknames": max(cards - 1, 0)}
    return [*found, Component("nicknames", cards, {"nicknames": 0}, one_fewer, "Nickname cards")]


def _check_seats(settings: Settings, players: int) -> None:
    if len(settings.people.ages) == 1:
        raise InputError(f"Setting people.ages: give {players} ages, one for each seat, not 1.")
    most = settings.token_limit - 1
    if max(settings.start_tokens) > most:
        raise InputError(
            f"Setting start_tokens: {max(settings.start_tokens)} is not below token_limit. "
            f"Give 0 to {most}; the nearest is {most}."
        )
