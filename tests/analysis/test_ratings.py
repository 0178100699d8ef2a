import json
import math
from itertools import permutations

import numpy as np
import pytest

import gameworks as gw
from gameworks.stats.nash import nash_mixture
from tests.analysis import ranks
from tests.wording import mentions

DOUBLING = 400 * math.log10(2)


def field(*levels):
    return [gw.policy("rank", at=level) for level in levels]


@pytest.mark.parametrize("players", [2, 4])
def test_ratings_recover_planted_strengths(players):
    found = gw.tournament(gw.game(ranks.GAME, players), field(1, 5, 2, 4), 20_000, 1)
    table = found.ratings()
    assert list(table.index) == field(5, 4, 2, 1)
    assert table.rating.tolist() == pytest.approx([-DOUBLING * n for n in (0, 1, 3, 4)], abs=12)
    assert table.mix.tolist() == [1, 0, 0, 0] and found.cycles() == []
    narrow = found.ratings(confidence=0.5)
    assert ((table.low < narrow.low) & (narrow.high < table.high))[1:].all()


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3])
def test_the_intervals_of_ratings_cover_the_planted_strengths(players):
    game, covered = gw.game(ranks.GAME, players), []
    for seed in range(150):
        table = gw.tournament(game, field(4, 3, 1), 1000, seed).ratings()
        for name, behind in zip(field(3, 1), (1, 3), strict=True):
            covered.append(table.low[name] <= -DOUBLING * behind <= table.high[name])
    assert sum(covered) / len(covered) >= 0.92


def test_a_weak_entrant_moves_no_gap_though_no_one_scale_fits():
    strong = ["hold", "hold:at=35", "hold:at=10"]
    before = gw.tournament("pig", strong, 2000, 1).ratings()
    after = gw.tournament("pig", ["random", *strong, "hold:at=100"], 2000, 1).ratings()
    assert after.loc[strong].equals(before)


def test_a_cycle_is_named_and_its_members_are_rated_alike():
    found = gw.tournament(gw.game(ranks.GAME, 2, {"circle": True}), field(1, 2, 3, 0), 10_000, 1)
    assert found.cycles() == [field(1, 3, 2)]
    assert mentions(found.finding, "at=1 beats rank:at=3 ... beats rank:at=2 ... beats rank:at=1")
    table = found.ratings()
    assert table.rating[field(1, 2, 3)].tolist() == pytest.approx([0, 0, 0], abs=1e-6)
    assert table.mix[field(1, 2, 3)].tolist() == pytest.approx([1 / 3] * 3, abs=0.02)
    assert table.high["rank:at=0"] < -200


def test_one_that_never_wins_has_only_an_upper_bound():
    found = gw.tournament("pig", ["hold", "hold:at=0"], 200, 1)
    assert found.ratings().low["hold:at=0"] == -math.inf
    assert "or less" in str(found)
    assert json.dumps(found.to_dict(), allow_nan=False)


def test_in_a_game_for_the_score_a_rating_is_in_its_unit():
    found = gw.tournament("kuhn_poker", ["random", "search:budget=8"], 2000, 1)
    gain = found.table.query("measure == 'edge'").value
    assert found.ratings().rating.min() == pytest.approx(-abs(gain.diff().iloc[1]) / 2)


@pytest.mark.parametrize(
    ("leads", "mix"),
    [
        ({(0, 2): 5, (1, 2): 1}, [1 / 2, 1 / 2, 0]),
        # Rock, rock, paper and scissors
        ({(2, 0): 1, (2, 1): 1, (3, 2): 1, (0, 3): 1, (1, 3): 1}, [1 / 6, 1 / 6, 1 / 3, 1 / 3]),
        # The third would beat an even mix of the two that draw.
        ({(0, 2): 1, (2, 1): 3}, [3 / 4, 1 / 4, 0]),
        ({}, [1 / 3, 1 / 3, 1 / 3]),
    ],
)
@pytest.mark.quick
def test_the_mix_has_the_highest_entropy_in_any_order(leads, mix):
    table = np.zeros((len(mix), len(mix)))
    for pair, lead in leads.items():
        table[pair] = lead
    for order in map(list, permutations(range(len(mix)))):
        found = nash_mixture((table - table.T)[order][:, order])
        assert found == pytest.approx(np.array(mix)[order], abs=1e-6)
