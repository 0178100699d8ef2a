"""The settings: the deck, the board, our rulings, and assumptions about people."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from gameworks import kit
from gameworks.games.gigantomaskmarade.board import Board, load_board
from gameworks.games.gigantomaskmarade.names import MAX_PLAYERS, MAX_SQUARES
from gameworks.kit import Options, setting


def copies(in_the_box: int, effect: str) -> Any:
    return setting(in_the_box, f"Copies. {effect}", low=0, high=MAX_SQUARES)


class Deck(Options):
    masque: int = copies(5, "Take the mask and draw a piece.")
    trampoline: int = copies(4, "Jump onto a chick and steal a piece.")
    desert: int = copies(4, "Go to the Désert square and lose a piece.")
    de: int = copies(3, "Roll and move again.")
    pouss1: int = copies(2, "Keep it, to change a roll by one.")
    echange: int = copies(4, "Houses, and the mask with them, are dealt again.")
    dor2bou: int = copies(2, "A round of silence.")
    aie_aie: int = copies(2, "Lose pieces.")
    pause_pipi: int = copies(2, "Go to the Pause-pipi square and miss a turn.")
    rendez_vous: int = copies(1, "All but the mask go to the Rendez-vous square.")
    bokado: int = copies(2, "Everybody draws a piece.")
    poussiskop: int = copies(2, "Peek at two cards.")
    mezon: int = copies(2, "All but the mask go home.")
    blank: int = copies(0, "No effect. Blanks also fill up a deck that is too small.")


def ruling(meaning: str, **means: str) -> Any:
    """The first choice is the default."""
    return setting(next(iter(means)), meaning, basis="ruling", means=means)


class Rulings(Options):
    face_up_cards: Literal["fire", "spent"] = ruling(
        "Whether a face-up card works again.",
        fire="face-up cards that work again",
        spent="face-up cards that are spent",
    )
    head_from: Literal["any_draw", "any_gain", "card_only", "own_landing"] = ruling(
        "What gives the last piece: any draw, also a theft, only a card's draw, "
        "or only that of a card which the seat landed on.",
        any_draw="the last piece from any draw",
        any_gain="the last piece from a theft too",
        card_only="the last piece only from a card",
        own_landing="the last piece only from a card that the seat landed on",
    )
    masque_swap: Literal["any_card", "face_down"] = ruling(
        "Which cards a used Masque can change places with.",
        any_card="a used Masque that swaps with any card",
        face_down="a used Masque that swaps only with a face-down card",
    )
    mask_refusal: Literal["cancels", "exempts_self"] = ruling(
        "Whether the mask can cancel a card that concerns the whole table.",
        cancels="a mask that can cancel a card for the whole table",
        exempts_self="a mask that cannot cancel a card for the whole table",
    )
    tunnels: Literal["mid_move", "from_stop", "one_hop"] = ruling(
        "Which steps of a move can cross a tunnel: all, only the first, or any one.",
        mid_move="tunnels at any step of a move",
        from_stop="tunnels only at the first step of a move",
        one_hop="one tunnel at most in a move",
    )
    bokado_finish: Literal["lander_first", "shared"] = ruling(
        "Who wins when a Bokado would complete several puzzles.",
        lander_first="one winner when a Bokado would complete several puzzles",
        shared="a shared win when a Bokado completes several puzzles",
    )


def chance(default: float, meaning: str) -> Any:
    return setting(default, meaning, low=0, high=1, basis="assumption", per_seat=True)


class People(Options):
    talk_chance: tuple[float, ...] = chance(0.1, "The chance that a seat talks in a silence.")
    recall: tuple[float, ...] = chance(1.0, "The chance that a seat remembers a hidden card.")


class Settings(kit.Settings):
    board: Annotated[Board, BeforeValidator(load_board)] = setting(
        "ring", "ring, path, crossroads, or the path of a TOML file.", basis="assumption"
    )
    deck: Deck = Deck()
    surplus: Literal["error", "box"] = setting(
        "error", "With more cards than card squares: refuse, or leave the rest in the box."
    )
    blanked: tuple[str, ...] = setting(
        (), "Cards to replace by blanks that keep their place in the deal: a name for each copy."
    )
    rulings: Rulings = Rulings()
    people: People = People()
    mask_starts: int = setting(
        0, "The seat that wears the mask at first.", low=0, high=MAX_PLAYERS - 1
    )
    start_pieces: tuple[int, ...] = setting(
        0, "The pieces that a seat starts with.", low=0, high=19, per_seat=True
    )
    pieces_to_win: int = setting(5, "Pieces in a puzzle; the last is the head.", low=1, high=20)
    aie_aie_loss: int = setting(2, "The pieces lost to Aïe Aïe.", low=0, high=20)
