"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.catan import bots, rules, settings, state

GAME = kit.Rules(
    name="catan",
    title="Catan",
    players=range(3, 5),
    usual_players=4,
    cards=state.Card,
    settings=settings.Settings,
    state=state.State,
    decisions=state.Decision,
    play=rules.play,
    max_cards=128,
    max_depth=6,
    events=state.Event,
    public_events=state.Event.all_but(),
    bots={"builder": bots.builder},
    default_policy="builder",
    score_name="victory points",
)
