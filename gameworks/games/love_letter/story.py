"""What a replay tells, beside the decisions and the piles."""

from gameworks.kit import Names, named


class Event(Names):
    OUT = named(text="{seat} is out, holding the {card}.")
    ROUND_WON = named(text="{seat} wins round {round} with the {card}.")
