"""The cards, decisions, actions and events."""

from typing import Annotated

from gameworks.kit import Int8, Names, Seat, named

MAX_PLAYERS = 5
MAX_SQUARES = 128
DIE_FACES = 6


class Square(Names):
    SQUARE = named(MAX_SQUARES)  # the houses come last


class Card(Names):
    MASQUE = named()
    TRAMPOLINE = named()
    DESERT = named()
    DE = named()
    POUSS1 = named()
    ECHANGE = named()
    DOR2BOU = named()
    AIE_AIE = named()
    PAUSE_PIPI = named()
    RENDEZ_VOUS = named()
    BOKADO = named()
    POUSSISKOP = named()
    MEZON = named()
    BLANK = named()


SquareNumber = Annotated[Int8, Square]
CardNumber = Annotated[Int8, Card]

KINDS_OF_CARD = len(Card)
NO_CARD = -1
UNKNOWN = -2

CARD_TITLES = (
    "Masque", "Trampoline", "Désert", "Dé", "Pouss'1", "Échange de duvets", "Dor 2 bou",
    "Aïe Aïe", "Pause-pipi", "Rendez-vous", "Bokado", "Poussiskop", "Mézon", "a blank card",
)  # fmt: skip


class Decision(Names):
    TURN = named(text="What the seat with the mask does with its turn: roll, peek or pass.")
    MOVE = named(text="Where to go with a roll.")
    ACCEPT = named(text="Whether to take a card's effect, where it may be turned down.")
    TARGET = named(text="Whom to jump onto from a Trampoline.")
    NUDGE = named(text="Whether to spend a Pouss'1 at once, on one more step.")
    PEEK = named(text="Which face-down card to look at.")


class Action(Names):
    SQUARE = named(MAX_SQUARES, of=Square)  # first, so that a square's action is its own number
    SEAT = named(MAX_PLAYERS, of=Seat)
    ROLL = named()
    PASS = named(text="{seat} passes.")
    PEEK = named()
    STAY = named(text="{seat} stays put.")
    YES = named()
    NO = named()


class Event(Names):
    START = named(text="{seat} starts in the house on square {square}.")
    TAKE_MASK = named(text="{seat} puts on the mask.")
    TALK = named(text="{seat} talks during the silence.")
    MISS_TURN = named(text="{seat} misses this turn.")
    ROLL = named(text="{seat} rolls a {pips}.")
    SPEND = named(text="{seat} gives up {count} Pouss'1.")
    LAND = named(text="{seat} lands on square {square}.")
    KICK = named(text="{seat} kicks {other} home.")
    CAPTURE = named(text="{seat} catches {other}, who wears the mask.")
    TURN_OVER = named(text="{seat} turns over {card}.")
    FIND = named(text="{seat} finds {card} there, face up.")
    SPENT = named(text="The {card} there is spent.")
    SPECIAL = named(text="It is the {card} square.")
    IMMUNE = named(text="The mask keeps {seat} from harm.")
    REFUSE = named(text="{seat} turns down {card}.")
    DRAW = named(text="{seat} draws a piece.")
    STEAL = named(text="{seat} steals a piece from {other}.")
    NOTHING_TO_STEAL = named(text="{other} has no piece for {seat} to steal.")
    NO_HEAD = named(text="{seat} cannot gain the head this way.")
    LOSE = named(text="{seat} loses {pieces}.")
    JUMP = named(text="{seat} jumps onto {other}, on square {square}.")
    SENT = named(text="{seat} is sent to square {square}.")
    KEEP = named(text="{seat} keeps the Pouss'1 card.")
    NEW_HOUSE = named(text="{seat} moves into the house on square {square}.")
    SILENCE = named(text="{seat} calls for a round of silence.")
    PEEK = named(text="{seat} peeks at square {square} and sees {card}.")
    HIDE_MASQUE = named(text="The Masque card goes face down on square {square}.")
    TUNNEL = named(text="{seat} goes through a tunnel on the way.")
    SWAP = named(text="{card} moves from there to square {square}, and stays face up.")
    SWAP_UNSEEN = named(text="The card that lay there moves to square {square}, still face down.")
