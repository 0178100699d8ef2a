from gameworks import kit


def setup(state):
    for seat in range(state.players):
        state.score[seat] = state.chance.below(7) / 2
    kit.best_score_wins(state)


GAME = kit.Rules(name="halves", players=range(2, 5), state=kit.State, setup=setup)
