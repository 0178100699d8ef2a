"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.love_letter import bots, rules, settings, story

GAME = kit.Rules(
    name="love_letter",
    title="Love Letter",
    players=range(2, 5),
    cards=rules.Card,
    settings=settings.Settings,
    prepare=settings.prepare,
    state=rules.State,
    decisions=rules.Decision,
    play=rules.play,
    events=story.Event,
    public_events=story.Event.all_but(),
    bots={"sensible": bots.sensible},
    score_name="tokens",
)
