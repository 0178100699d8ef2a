"""The game against an exact solver, and the solver against the published figure."""

import numpy as np
import pytest

import gameworks as gw
from gameworks import kit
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
    """The solver's steps for one turn, as loops that compile. Sets of dice are in order of size."""
    sets = [each for some in solver.SETS for each in some]
    place, first_roll = {each: n for n, each in enumerate(sets)}, len(sets) - len(solver.ROLLS)
    partial_sets = sets[:first_roll]
    larger = np.array(
        [[place[tuple(sorted((*each, face)))] for face in solver.FACES] for each in partial_sets]
    )
    smaller = np.array([[place[each[:n] + each[n + 1 :]] for n in range(5)] for each in sets])
    set_of_action = np.zeros(len(SOLO.actions), int)
    set_of_action[[Action.keep(each) for each in sets]] = range(len(sets))
    yahtzee = 1 << solver.YAHTZEE
    _, joker_points, is_joker = solver.choices(yahtzee)
    points_by_box = np.array([solver.POINTS, joker_points])
    joker_may = np.array([solver.choices(f)[0][solver.YAHTZEES] for f in range(len(values))])
    face_of = np.array([roll[0] - 1 for roll in solver.ROLLS])

    def box_value(filled, upper, has_50, roll, box):
        joker = filled & yahtzee > 0 and is_joker[roll]
        if filled >> box & 1 or (joker and not joker_may[filled, face_of[roll], box]):
            return -1.0
        points = points_by_box[int(joker), roll, box]
        total = min(upper + points, 63) if box < 6 else upper
        later = values[filled | 1 << box, total, int(points > 0) if 1 << box == yahtzee else has_50]
        return later + points + 35 * int(upper < 63 <= total) + 100 * int(joker) * has_50

    def optimal(seen, legal, rng):
        filled = sum(int(seen.filled[0][box]) << box for box in range(13))
        upper, has_50 = min(int(seen.upper_total[0]), 63), int(seen.scored_yahtzee[0])
        actions = kit.members(legal)
        if seen.decision == rules.Decision.BOX:
            roll = set_of_action[Action.keep(seen.dice)] - first_roll
            return max(actions, key=lambda box: box_value(filled, upper, has_50, roll, box))
        worth = [0.0] * len(smaller)
        for roll in range(len(face_of)):
            best = max(box_value(filled, upper, has_50, roll, box) for box in range(13))
            worth[first_roll + roll] = best
        stopping = worth[set_of_action[actions[-1]]]  # keeping all five ends the rolling
        for later_rolls in range(seen.rolls_left - 1, -1, -1):
            for kept in range(first_roll - 1, -1, -1):
                worth[kept] = sum(worth[larger[kept, face]] for face in range(6)) / 6
            for kept in range(len(smaller) if later_rolls else 0):
                worth[kept] = max(worth[kept], max(worth[smaller[kept, n]] for n in range(5)))
        worth[set_of_action[actions[-1]]] = stopping
        return max(actions, key=lambda action: worth[set_of_action[action]])

    return gw.policy(optimal, mode="compiled")


@pytest.mark.slow
def test_optimal_play_scores_the_published_figure():
    values = solver.solve()
    assert values[0, 0, 0] == pytest.approx(PUBLISHED, abs=5e-5)
    run = gw.simulate(SOLO, optimal_policy(values), games=100_000, seed=1, workers=1)
    mean, low, high = run.mean_scores(confidence=0.99).loc[0, ["mean", "low", "high"]]
    print(f"The solver gives {values[0, 0, 0]:.4f}. Played: {mean:.2f} ({low:.2f} to {high:.2f}).")
    assert low < PUBLISHED < high
