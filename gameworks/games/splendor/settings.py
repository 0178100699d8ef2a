"""The numbers of the rules that are not in a sheet."""

from gameworks import kit


class Settings(kit.Settings):
    target: int = kit.setting(15, "The points that start the last round.", low=1, high=100)
    most_gems: int = kit.setting(10, "The gems that a seat may keep.", low=1, high=40)
    most_reserved: int = kit.setting(3, "The cards that a seat may reserve.", low=0, high=8)
