"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.dominion import bots, rules, state

GAME = kit.Rules(
    name="dominion",
    title="Dominion",
    players=range(2, 5),
    cards=state.Card,
    settings=state.Settings,
    prepare=state.prepare,
    state=state.State,
    decisions=state.Decision,
    play=rules.play,
    bots={
        "big_money": bots.big_money,
        "big_money_ultimate": bots.big_money_ultimate,
        "smithy": bots.smithy,
        "witch": bots.witch,
    },
)
