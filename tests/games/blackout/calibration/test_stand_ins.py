import numpy as np
import pytest

from gameworks.games.blackout.bots.formulas import comes_last, comes_last_with


def test_a_stand_in_loses_as_often_as_if_the_whole_race_were_worked_out_again():
    chances = np.random.default_rng(1).dirichlet(np.full(12, 0.2), (2, 4, 3)).cumsum(axis=-1)
    grabbed, stand_ins = chances[:, :, 0], chances[:, :, 1:]
    found = comes_last_with(grabbed, stand_ins)
    for seat, other in np.ndindex(4, 2):
        table = grabbed.copy()
        table[:, seat] = stand_ins[:, seat, other]
        assert found[:, seat, other] == pytest.approx(comes_last(table))
