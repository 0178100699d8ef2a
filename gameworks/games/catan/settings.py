"""What can be changed in Catan, beside its sheets and its supplies of pieces."""

from typing import Literal

from gameworks import kit


class Settings(kit.Settings):
    goal: int = kit.setting(10, "The victory points that win.", low=3, high=100)
    hand_limit: int = kit.setting(
        7, "The most resources that a seat may hold on a 7 and discard none.", low=0, high=1000
    )
    bank: int = kit.setting(19, "The cards of each resource.", low=0, high=25)
    discards: Literal["chosen", "random"] = kit.setting(
        "chosen", "Whether a seat chooses what it discards on a 7, as in the rulebook."
    )
    new_cards_wait: bool = kit.setting(
        True, "Whether a card cannot be played in the turn when it is bought, as in the rulebook."
    )
    early_progress: bool = kit.setting(
        True, "Whether any card, and not only a knight, may precede the roll, as in the rulebook."
    )
    short_bank_pays_one: bool = kit.setting(
        True, "Whether a short bank still pays a seat that alone is owed, as in the rulebook."
    )
