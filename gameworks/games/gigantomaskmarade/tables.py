"""All that depends on the settings alone, worked out once before play."""

from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

import numpy as np

from gameworks.games.gigantomaskmarade.board import Board
from gameworks.games.gigantomaskmarade.names import (
    CARD_TITLES,
    DIE_FACES,
    MAX_SQUARES,
    NO_CARD,
    Card,
    CardNumber,
    Square,
)
from gameworks.games.gigantomaskmarade.settings import Deck, Settings
from gameworks.kit import Array, BitSet, Component, InputError, Int8, Int16, Record, array

MAX_DECK = 512
LONGEST_MOVE = DIE_FACES + MAX_SQUARES


class Tables(Record):
    squares: int  # without the houses, which come next
    desert: int
    pause_pipi: int
    rendez_vous: int
    deck_size: int
    card_squares: Annotated[BitSet, Square]
    copies: Array[Int16] = array(Card)
    special: Array[CardNumber] = array(Square)  # the card that a square acts like, or NO_CARD
    deck: Array[CardNumber] = array(MAX_DECK)
    reach: Array[Array[BitSet]] = array(LONGEST_MOVE + 1, Square)  # [steps][square]
    on_foot: Array[Array[BitSet]] = array(LONGEST_MOVE + 1, Square)  # the same, with no tunnel
    faces_to: Array[Array[Int8]] = array(Square, Square)  # die faces from here to there


def prepare(settings: Settings, players: int) -> Tables:
    _check_start(settings, players)
    board, deck = settings.board, deck_in_order(settings)
    tables = Tables()
    tables.squares, tables.deck_size = board.squares, len(deck)
    tables.desert, tables.pause_pipi = board.desert, board.pause_pipi
    tables.rendez_vous = board.rendez_vous
    for square in range(MAX_SQUARES):
        tables.special[square] = NO_CARD
    tables.special[board.desert] = Card.DESERT
    tables.special[board.pause_pipi] = Card.PAUSE_PIPI
    tables.special[board.rendez_vous] = Card.RENDEZ_VOUS
    for square in board.card_squares:
        tables.card_squares.add(square)
    for place, card in enumerate(deck):
        tables.deck[place] = card
        tables.copies[card] += 1

    longest = DIE_FACES + min(deck.count(Card.POUSS1), len(board.card_squares))
    reach = _reach(board, longest, settings.rulings.tunnels)
    np.asarray(tables.reach).view(np.uint8)[: longest + 1] = reach
    on_foot = _reach(replace(board, tunnels=()), longest, settings.rulings.tunnels)
    np.asarray(tables.on_foot).view(np.uint8)[: longest + 1] = on_foot
    faces = np.unpackbits(reach[1 : DIE_FACES + 1], axis=1, bitorder="little").sum(axis=0)
    np.asarray(tables.faces_to)[:] = faces.reshape(MAX_SQUARES, MAX_SQUARES)
    return tables


@lru_cache(maxsize=16)
def _reach(board: Board, longest: int, tunnels: str) -> Any:
    """The bytes of each length's bit sets."""
    size = MAX_SQUARES // 8
    lines = [
        b"".join(bits.to_bytes(size, "little") for bits in line).ljust(size * MAX_SQUARES, b"\0")
        for line in board.reach(longest, tunnels)
    ]
    return np.frombuffer(b"".join(lines), np.uint8).reshape(longest + 1, -1)


def deck_in_order(settings: Settings) -> list[int]:
    """The deck before its shuffle.

    Cards keep the place that they have in the boxed deck, and additions fill the gaps. So two
    decks that differ in a few cards deal the others alike, and paired games stay close.
    """
    room = len(settings.board.card_squares)
    wanted = [count for _, count in settings.deck]
    size = sum(wanted)
    if size > room and settings.surplus == "error":
        raise InputError(
            f"The deck has {size} cards, but the board has only {room} card squares. "
            "Take cards out, add squares, or set surplus=box."
        )
    if size > MAX_DECK:
        raise InputError(f"The deck has {size} cards; the limit is {MAX_DECK}.")
    wanted[Card.BLANK] += max(room - size, 0)
    places, additions = [], []
    for card, (_, boxed) in enumerate(Deck()):
        places += [card if copy < wanted[card] else NO_CARD for copy in range(boxed)]
        additions += [card] * (wanted[card] - boxed)
    filled = [additions.pop(0) if card == NO_CARD and additions else card for card in places]
    deck = [card for card in filled if card != NO_CARD] + additions
    for name in settings.blanked:
        if Card[name] not in deck:
            raise InputError(f"Setting blanked names {name} more often than the deck holds it.")
        deck[deck.index(Card[name])] = Card.BLANK
    return deck


def components(settings: Settings) -> list[Component]:
    deck, before = deck_in_order(settings), settings.blanked
    return [
        Component(
            name,
            copies=deck.count(card),
            blanked={"blanked": before + (name,) * deck.count(card)},
            one_blanked={"blanked": (*before, name)},
            title=CARD_TITLES[card],
        )
        for card, name in enumerate(Card)
    ]


def _check_start(settings: Settings, players: int) -> None:
    if settings.mask_starts >= players:
        raise InputError(
            f"Setting mask_starts: {settings.mask_starts} is out of range. With {players} players, "
            f"give a seat from 0 to {players - 1}; the nearest is {players - 1}."
        )
    most = settings.pieces_to_win - 1
    if max(settings.start_pieces) > most:
        raise InputError(
            f"Setting start_pieces: {max(settings.start_pieces)} is not below pieces_to_win. "
            f"Give 0 to {most}; the nearest is {most}."
        )
