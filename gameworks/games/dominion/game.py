"""The game as the engine gets it."""

from gameworks import kit
from gameworks.games.dominion import bots, rules, state, supply


def why_won(ended: state.State) -> str:
    cause = "Three piles are" if ended.supply[supply.Card.PROVINCE] else "The Provinces' pile is"
    is_tie = list(ended.score).count(max(ended.score)) > 1
    tie = " Among equals, the one with fewer turns wins." if is_tie else ""
    return f"{cause} empty, and the most points win: {max(ended.score)}.{tie}"


GAME = kit.Rules(
    name="dominion",
    title="Dominion",
    players=range(2, 5),
    cards=supply.Card,
    settings=supply.Settings,
    prepare=supply.prepare,
    state=state.State,
    max_cards=supply.MOST_CARDS_IN_ALL,
    max_depth=45,  # enough for ten Throne Rooms and ten Vassals, each played by the one before
    decisions=state.Decision,
    play=rules.play,
    events=state.Event,
    public_events=state.Event.all_but(),
    why_won=why_won,
    components=supply.components,
    staples=[supply.Card[card] for card in supply.BASIC],
    bots={
        "big_money": bots.big_money,
        "big_money_ultimate": bots.big_money_ultimate,
        "smithy": bots.smithy,
        "witch": bots.witch,
    },
)
