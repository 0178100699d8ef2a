"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.splendor import bots, rules, settings

GAME = kit.Rules(
    name="splendor",
    title="Splendor",
    players=range(2, 5),
    cards=rules.Card,
    settings=settings.Settings,
    state=rules.State,
    decisions=rules.Decision,
    play=rules.play,
    bots={"greedy": bots.greedy},
    default_policy="greedy",
    max_cards=256,
)
