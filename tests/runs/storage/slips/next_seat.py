from gameworks import kit


def setup(state):
    for seat in range(state.players):
        state.score[seat] = state.chance.below(7)
    for seat in range(state.players):
        state.score[seat] += state.score[seat + 1]
    kit.best_score_wins(state)


GAME = kit.Rules(name="next_seat", players=range(2, 5), state=kit.State, setup=setup)
