"""Optimal solo Yahtzee, by backward induction. It uses nothing of the game's own rules.

Between turns, a position is the boxes that are filled, a bit for each; the upper total, up to the
63 that earn the bonus; and whether the Yahtzee box holds 50.
"""

from collections import Counter
from functools import reduce
from itertools import combinations_with_replacement

import numpy as np

FACES = range(1, 7)
BOXES, YAHTZEE, TARGET = 13, 11, 63
UPPER, LOWER = range(6), range(6, BOXES)
JOKER_POINTS = {8: 25, 9: 30, 10: 40}

SETS = [list(combinations_with_replacement(FACES, size)) for size in range(6)]
ROLLS = SETS[5]
PLACE = {faces: place for sets in SETS for place, faces in enumerate(sets)}
WITH_ONE_MORE = [
    np.array([[PLACE[tuple(sorted((*each, face)))] for face in FACES] for each in sets])
    for sets in SETS[:5]
]
WITH_ONE_LESS = [
    np.array([[PLACE[each[:n] + each[n + 1 :]] for n in range(len(each))] for each in sets])
    for sets in SETS[1:]
]


def card_for(roll):
    """What each box gives, without a joker."""
    shape, total = sorted(Counter(roll).values()), sum(roll)
    text = "".join(map(str, sorted(set(roll))))
    return [
        *(face * roll.count(face) for face in FACES),
        total if shape[-1] >= 3 else 0,
        total if shape[-1] >= 4 else 0,
        25 if shape == [2, 3] else 0,
        30 if any(run in text for run in ("1234", "2345", "3456")) else 0,
        40 if text in ("12345", "23456") else 0,
        50 if shape == [5] else 0,
        total,
    ]


POINTS = np.array(list(map(card_for, ROLLS)))
YAHTZEES = [PLACE[(face,) * 5] for face in FACES]


def choices(filled):
    """For each roll: which boxes may be filled, their points, and whether the roll is a joker."""
    empty = np.array([not filled >> box & 1 for box in range(BOXES)])
    allowed, points = np.tile(empty, (len(ROLLS), 1)), POINTS.copy()
    is_joker = np.zeros(len(ROLLS), bool)
    for own_box, roll in enumerate(YAHTZEES if filled >> YAHTZEE & 1 else ()):
        is_joker[roll] = True
        points[roll, list(JOKER_POINTS)] = list(JOKER_POINTS.values())
        boxes = next((some for some in ([own_box], LOWER) if empty[some].any()), UPPER)
        allowed[roll] &= np.isin(range(BOXES), boxes)
    return allowed, points, is_joker


def box_values(values, filled):
    """For each empty box: the points still to come, by roll, upper total and Yahtzee box."""
    allowed, points, is_joker = choices(filled)
    uppers = np.arange(TARGET + 1)
    extra = np.outer(is_joker, [0, 100])[:, None, :]
    for box in (box for box in range(BOXES) if not filled >> box & 1):
        after, scored = values[filled | 1 << box], points[:, box, None]
        if box in UPPER:
            totals = np.minimum(uppers + scored, TARGET)
            scored = scored + 35 * ((uppers < TARGET) & (totals == TARGET))
            later = after[totals]
        elif box == YAHTZEE:
            later = after[uppers, (scored > 0).astype(int)][..., None]
        else:
            later = after[uppers]
        yield np.where(allowed[:, box, None], scored, -np.inf)[..., None] + extra + later


def keeping(of_rolls):
    """The mean value of keeping each set of dice, for each size, and rolling the others."""
    means = [of_rolls]
    for larger in reversed(WITH_ONE_MORE):
        means.insert(0, means[0][larger].mean(axis=1))
    return means


def with_a_reroll(of_rolls):
    """The value of each roll, if the best part of it is kept."""
    best, *means = keeping(of_rolls)
    for mean, smaller in zip(means, WITH_ONE_LESS, strict=True):
        best = np.maximum(mean, best[smaller].max(axis=1))
    return best


def solve():
    """The mean points still to come in each position."""
    values = np.zeros((1 << BOXES, TARGET + 1, 2))
    for filled in reversed(range((1 << BOXES) - 1)):
        last = reduce(np.maximum, box_values(values, filled))
        values[filled] = keeping(with_a_reroll(with_a_reroll(last)))[0][0]
    return values
