from gameworks import kit

Card = kit.cards("total_as_card.csv")


class State(kit.State):
    deck: kit.Pile = kit.pile(seen_by="nobody")
    hand: kit.PerSeat[kit.Pile] = kit.pile(seen_by="owner")


def setup(state):
    kit.fill(state.deck, state.cards)
    kit.deal(state.deck, state.hand, 2)
    for seat in range(state.players):
        for card in state.hand[seat]:
            state.score[seat] += state.cards[card].points
    kit.best_score_wins(state)


GAME = kit.Rules(name="total_as_card", players=range(2, 5), cards=Card, state=State, setup=setup)
