"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.dominion import bots, rules, state, supply

GAME = kit.Rules(
    name="dominion",
    title="Dominion",
    players=range(2, 5),
    cards=supply.Card,
    settings=supply.Settings,
    prepare=supply.prepare,
    state=state.State,
    decisions=state.Decision,
    play=rules.play,
    events=state.Event,
    components=supply.components,
    bots={
        "big_money": bots.big_money,
        "big_money_ultimate": bots.big_money_ultimate,
        "smithy": bots.smithy,
        "witch": bots.witch,
    },
)
