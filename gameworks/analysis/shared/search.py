"""The search along one number that `tune`, `balance` and the report share."""

import math
from collections.abc import Callable
from functools import cache


def best_steps(
    score: Callable[[int], float],
    most: int,
    stride: int = 1,
    good_enough: float = -math.inf,
    noise: float = 0,
) -> int:
    """The fewest steps whose score is good enough, or else those with the lowest score.

    The stride doubles until the score is good enough or gets worse by more than `noise`, and the
    best is then found by halving. A score may be flat at first, as for a handicap.
    """

    @cache
    def rank(steps: int) -> tuple[float, int]:
        return max(score(steps), good_enough), steps

    best, steps = 0, min(stride, most)
    while rank(best)[0] > good_enough:
        is_worse, best = rank(steps)[0] > rank(best)[0] + noise, min(best, steps, key=rank)
        if is_worse or steps == most:
            break
        steps = min(2 * steps, most)
    width = max(best, stride)
    while width := width // 2:
        is_good = rank(best)[0] <= good_enough
        near = [best - width] if is_good else [best - width, best + width]
        best = next((n for n in near if 0 < n <= most and rank(n) < rank(best)), best)
    return best
