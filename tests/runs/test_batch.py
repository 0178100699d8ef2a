import numpy as np
import pytest

import gameworks as gw

GAME = gw.game("gigantomaskmarade", players=3)


def first_legal(observation, legal, rng):
    return legal.argmax()


@pytest.mark.parametrize(("compiled", "size"), [(True, 200), (False, 2)])
def test_a_batch_plays_the_games_of_a_run(compiled, size):
    batch = gw.Batch(GAME, size, seed=1, compiled=compiled)
    while not batch.done.all():
        live = ~batch.done
        assert (batch.legal.sum(axis=1)[live] > 1).all()
        assert (batch.observation.seat == batch.seat)[live].all()
        batch.step(np.where(batch.done, -99, batch.legal.argmax(axis=1)))
    table = gw.simulate(GAME, first_legal, size, seed=1).table
    assert (batch.wins == table.filter(like="win_")).all(axis=None)
    assert (batch.scores == table.filter(like="score_")).all(axis=None)
    assert list(batch.outcome) == list(table.outcome)


def test_reset_deals_the_next_games_and_leaves_the_others():
    batch = gw.Batch(GAME, 4, seed=1)
    batch.step(np.full(4, GAME.actions.PASS))
    batch.reset(np.array([False, True, False, True]))
    assert batch.index.tolist() == [0, 4, 2, 5]
    assert (batch.observation.turn > 1).tolist() == [True, False, True, False]
    assert batch.observation[3] == gw.Batch(GAME, 6, seed=1).observation[5]


def test_one_illegal_action_moves_no_game():
    batch = gw.Batch(GAME, 2, seed=1)
    with pytest.raises(gw.IllegalActionError, match=r"chose stay .*'turn', in game 1 .*roll"):
        batch.step([GAME.actions.PASS, GAME.actions.STAY])
    assert batch.observation.turn.tolist() == [1, 1]


@pytest.mark.parametrize("actions", [[1], [0.5, 0.5], "roll"])
def test_step_needs_a_whole_number_for_each_game(actions):
    with pytest.raises(gw.InputError, match="2 whole numbers"):
        gw.Batch(GAME, 2, seed=1).step(actions)


def test_a_game_without_decisions_is_done_at_once():
    batch = gw.Batch("snakes_and_ladders", 3, seed=1)
    assert batch.done.all()
    assert batch.wins.sum() == 3


def test_arithmetic_on_an_observation_does_not_wrap():
    seen = gw.Batch("dominion", 2, seed=1, compiled=False).observation
    for supply in (seen.supply[0], seen["supply"][0], seen[1:].supply[0], seen[0].supply):
        assert supply[0] * 10_000 == 460_000
    assert seen.unseen.dtype == np.int64
