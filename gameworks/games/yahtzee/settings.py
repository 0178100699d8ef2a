"""The numbers that a designer might change."""

from gameworks import kit
from gameworks.kit import setting


class Settings(kit.Settings):
    rolls: int = setting(3, "Rolls in a turn, at most.", low=1, high=10)
    upper_target: int = setting(
        63, "Points that the upper boxes need for a bonus.", low=1, high=105
    )
    upper_bonus: int = setting(35, "Points for reaching that target.", low=0, high=1000)
    yahtzee_bonus: int = setting(100, "Points for each further Yahtzee.", low=0, high=1000)
