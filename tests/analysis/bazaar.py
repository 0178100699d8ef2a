"""Each seat has a few rounds, and in each may buy one card with what it rolls.

A sword and a shield are worth more together. All other cards only add their points.
"""

from gameworks import kit

Card = kit.cards("bazaar.csv")
ROUNDS, LUCK, ARMED = 4, 12, 3


class Decision(kit.Names):
    BUY = kit.picks(Card, "{seat} buys {pick}.", optional=True)


class State(kit.State):
    owned: kit.PerSeat[kit.Array[kit.Int8]] = kit.array(Card)
    coins: int


async def play(state: State) -> None:
    for turn in range(ROUNDS * state.players):
        seat = turn % state.players
        kit.begin_turn(state, seat)
        state.coins = 1 + state.chance.below(6)
        card = await kit.choose(state, seat, Decision.BUY, affordable(state))
        if card != kit.NONE and kit.fires(state, card, seat):
            state.owned[seat][card] += 1
            state.score[seat] += state.cards[card].points
    for seat in range(state.players):
        sets = min(state.owned[seat][Card.SHORT_SWORD], state.owned[seat][Card.SHIELD])
        state.score[seat] += ARMED * sets + state.chance.below(LUCK) + state.chance.below(LUCK)
    kit.best_score_wins(state)


def affordable(state: State) -> list[int]:
    return [card for card in range(len(Card)) if state.cards[card].cost <= state.coins]


GAME = kit.Rules(
    name="bazaar", players=range(2, 4), cards=Card, state=State, decisions=Decision, play=play
)
