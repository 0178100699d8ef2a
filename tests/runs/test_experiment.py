import numpy as np
import pytest

import gameworks as gw
from gameworks.engine.interval_options import DEFAULT_OPTIONS
from gameworks.policies.lookup import resolve
from gameworks.runs.experiment import Experiment, alone
from gameworks.runs.pool import Pool

pytestmark = pytest.mark.quick


def test_each_seat_gets_its_own_payoffs_in_the_order_of_the_games():
    game = gw.game("pig", 2, {"goal": 30})
    hold, random = resolve(game, "hold"), resolve(game, "random")
    groups = {"hold": alone(2, hold, random), "random": alone(2, random, hold)}
    experiment = Experiment(game, groups, 5, DEFAULT_OPTIONS)
    with Pool(2) as pool:
        found = experiment.by_game(pool, [range(1, 41, 2), range(0, 41, 2)], block=7)

    first, second = (
        gw.simulate(game, each, 41, 5).table for each in ([hold, random], [random, hold])
    )
    is_odd = np.arange(41) % 2 == 1
    assert (found[0] == np.where(is_odd, first.win_0, second.win_1)).all()
    assert (found[1] == np.where(is_odd, second.win_0, first.win_1)).all()
    assert len(experiment.matches) == 4  # the two mixed tables, and one of each policy
