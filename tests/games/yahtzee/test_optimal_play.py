"""The game against an exact solver, and the solver against the published figure."""

from functools import lru_cache
from itertools import combinations

import numpy as np
import pytest

import gameworks as gw
from gameworks.games.yahtzee import rules
from gameworks.games.yahtzee.bots import Action
from tests.games.yahtzee import solver

SOLO = gw.game("yahtzee", 1)
PUBLISHED = 254.5877  # with the forced joker (Verhoeff; Glenn, 2006)


def agrees_on_the_card(filled, rolls):
    state = gw.scenario(SOLO).state
    allowed, points, is_joker = solver.choices(filled)
    flags = [filled >> box & 1 for box in range(solver.BOXES)]
    for roll in rolls:
        state.dice.counts[:] = np.bincount(solver.ROLLS[roll], minlength=7)
        state.filled[0][:] = flags
        if is_joker[roll]:
            boxes = rules.joker_boxes(state.dice, state.filled[0])
            assert boxes == np.flatnonzero(allowed[roll]).tolist()
        assert rules.is_joker(state.dice, state.filled[0]) == is_joker[roll]
        for box in np.flatnonzero(allowed[roll]):
            assert rules.points(state.dice, box, is_joker[roll]) == points[roll, box]


@pytest.mark.parametrize("filled", [0, 1 << solver.YAHTZEE | 0b010101])
def test_every_roll_scores_as_in_the_solver(filled):
    agrees_on_the_card(filled, range(len(solver.ROLLS)))


@pytest.mark.slow
def test_a_joker_has_the_solvers_choices_on_every_card():
    for filled in range((1 << solver.BOXES) - 1):
        if filled >> solver.YAHTZEE & 1:
            agrees_on_the_card(filled, solver.YAHTZEES)


def optimal_policy(values):
    @lru_cache(maxsize=4096)
    def plan(filled, upper, scored_yahtzee):
        found = solver.box_values(values, filled, np.array([upper]))
        by_box = {box: each[:, 0, int(scored_yahtzee)] for box, each in found}
        last = np.max(list(by_box.values()), axis=0)
        return by_box, {1: solver.keeping(last), 2: solver.keeping(solver.with_a_reroll(last))}

    def optimal(seen, legal, rng):
        filled = sum(int(flag) << box for box, flag in enumerate(seen.filled[0]))
        upper = min(int(seen.upper_total[0]), solver.TARGET)
        (by_box, means), roll = plan(filled, upper, seen.scored_yahtzee[0]), tuple(seen.dice)
        if seen.decision == rules.Decision.BOX:
            return max(by_box, key=lambda box: by_box[box][solver.PLACE[roll]])

        def value(kept):  # keeping all five ends the rolling
            return means[1 if len(kept) == 5 else seen.rolls_left][len(kept)][solver.PLACE[kept]]

        return Action.keep(max((k for n in range(6) for k in combinations(roll, n)), key=value))

    return gw.policy(optimal, mode="python")


@pytest.mark.slow
def test_optimal_play_scores_the_published_figure():
    values = solver.solve()
    assert values[0, 0, 0] == pytest.approx(PUBLISHED, abs=5e-5)
    run = gw.simulate(SOLO, optimal_policy(values), games=4000, seed=1, workers=1)
    mean, low, high = run.mean_scores(confidence=0.99).loc[0, ["mean", "low", "high"]]
    print(f"The solver gives {values[0, 0, 0]:.4f}. Played: {mean:.1f} ({low:.1f} to {high:.1f}).")
    assert low < PUBLISHED < high
