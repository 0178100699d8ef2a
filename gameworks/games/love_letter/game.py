"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.love_letter import bots, rules

GAME = kit.Rules(
    name="love_letter",
    title="Love Letter",
    players=range(2, 5),
    cards=rules.Card,
    settings=rules.Settings,
    state=rules.State,
    decisions=rules.Decision,
    play=rules.play,
    bots={"sensible": bots.sensible},
    score_name="tokens",
)
