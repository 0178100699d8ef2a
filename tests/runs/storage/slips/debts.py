from gameworks import kit


def setup(state):
    for seat in range(state.players):
        state.score[seat] = 1 - state.chance.below(7)
    best = max(state.score)
    for seat in range(state.players):
        state.score[seat] -= best
    kit.best_score_wins(state)


GAME = kit.Rules(name="debts", players=range(2, 5), state=kit.State, setup=setup)
