"""The small games against their exact answers."""

import numpy as np
import pytest

import gameworks as gw

GAMES = 400_000


def agrees(values, exact):
    return abs(values.mean() - exact) < 4.5 * values.std() / len(values) ** 0.5


def table_of(name, players, policy=None, **settings):
    return gw.simulate(gw.game(name, players, settings), policy, GAMES, seed=1).table


def test_snakes_and_ladders_alone():
    turns = table_of("snakes_and_ladders", 1).turns
    assert agrees(turns, 39.22512)
    assert turns.min() == 7


@pytest.mark.parametrize(("players", "share"), [(2, 0.50791), (3, 0.34299), (4, 0.26008)])
def test_snakes_and_ladders_favours_the_first_seat(players, share):
    assert agrees(table_of("snakes_and_ladders", players).win_0, share)


def test_a_move_takes_one_ladder_at_most():
    ladders = [f"{square}-{square + 1}" for square in range(1, 9)]
    table = table_of("snakes_and_ladders", 1, ladders=ladders, snakes=[], max_turns=1)
    assert set(table.score_0) == {2, 3, 4, 5, 6, 7}


def test_muting_a_ladder_is_taking_it_away():
    muted = table_of("snakes_and_ladders", 2, ladders="4-14,28-84", muted="ladder_28_84")
    assert muted.equals(table_of("snakes_and_ladders", 2, ladders="4-14"))


@pytest.mark.parametrize(
    ("ladders", "message"),
    [("9-3", "Ladders go up"), ("3-101", "from-to"), ("three", "from-to"), ("16-20", "square 16")],
)
def test_a_faulty_ladder_is_named(ladders, message):
    with pytest.raises(gw.InputError, match=message):
        gw.game("snakes_and_ladders", settings={"ladders": ladders})


def test_pig_holding_at_20():
    assert agrees(table_of("pig", 1, "hold:at=20", max_turns=1).score_0 == 0, 0.624541)
    assert agrees(table_of("pig", 1, "hold:at=20").turns, 12.63677)
    assert agrees(table_of("pig", 2, "hold:at=20").win_0, 0.53470)


def test_pig_allows_holding_nothing_and_forces_holding_a_win():
    game = gw.game("pig", settings={"goal": 2})
    assert gw.Batch(game, 1, seed=1).legal.all()
    assert (gw.simulate(game, "hold:at=100", 100, 1).table.filter(like="score").max() <= 6).all()


@pytest.mark.slow
def test_pig_played_optimally():
    # chance[mine, theirs, total] of winning, by value iteration from the end of the game
    chance, rolls = np.ones((106, 100, 212)), np.zeros((100, 100, 100), bool)
    mine, theirs = np.ogrid[:100, :100]
    chance[:100, :, 0], change = 0.5, 1.0
    while change > 1e-8:
        start = np.vstack([chance[:100, :, 0].T, np.zeros((106, 100))])  # the rival's, next
        for total in reversed(range(100)):
            roll = (1 - start[:100] + chance[:100, :, total + 2 : total + 7].sum(axis=2)) / 6
            hold = 1 - start[mine + total, theirs]
            rolls[:, :, total] = (roll > hold) | (total == 0)
            best = np.where(rolls[:, :, total], roll, hold)
            chance[:100, :, total] = np.where(mine + total >= 100, 1, best)
        change = np.abs(chance[:100, :, 0].T - start[:100]).max()
    assert chance[0, 0, 0] == pytest.approx(0.530593, abs=1e-6)

    def optimal(seen, legal, rng):
        return 0 if rolls[seen.score[seen.seat], seen.score[1 - seen.seat], seen.total] else 1

    assert agrees(table_of("pig", 2, gw.policy(optimal, "compiled")).win_0, 0.530593)


def test_tic_tac_toe_at_random():
    table = table_of("tic_tac_toe", 2)
    assert agrees(table.win_0 == 1, 737 / 1260)
    assert agrees(table.win_1 == 1, 121 / 420)
    assert agrees(table.outcome == "tie", 8 / 63)
