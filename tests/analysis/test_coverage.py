"""Over many seeds, intervals cover known values and fair games are seldom called unfair."""

from collections import Counter

import pytest
from scipy import stats

import gameworks as gw
from tests.analysis.helpers import CARELESS, JACKPOT_EFFECT, lottery, row

SEEDS = range(400)
# Where 999 in 1,000 counts fall, if each seed is covered with a chance of 95%.
FEWEST, MOST = stats.binom.interval(0.999, len(SEEDS), 0.95)

pytestmark = pytest.mark.slow


def of_a_run(seed):
    seats = gw.simulate(gw.game("pig", 2), "hold", 1000, seed).win_rates()
    yield "win share, Wilson", *seats.loc[0, ["low", "high"]], 0.53470
    seats = gw.simulate("tic_tac_toe", "random", 1000, seed).win_rates()
    yield "win share with ties", *seats.loc[0, ["low", "high"]], 737 / 1260 + 4 / 63
    lengths = gw.simulate(gw.game("snakes_and_ladders", 1), None, 1000, seed).lengths()
    yield "mean length", *lengths.loc["mean", ["low", "high"]], 39.22512


def of_card_impact(seed):
    jackpot = gw.card_impact(lottery(cards=True), games=2000, seed=seed).table.loc["jackpot"]
    yield "lander effect", jackpot.lander_low, jackpot.lander_high, JACKPOT_EFFECT


def of_a_comparison(seed):
    table = gw.compare(gw.game("snakes_and_ladders", 2), {"players": 3}, None, 1000, seed).table
    yield "paired difference", *row(table, measure="win_0")[["low", "high"]], 0.34299 - 0.50791


def of_skill(seed):
    table = gw.skill(lottery(), games=1000, seed=seed, ladder=[CARELESS, "careful"]).table
    share = row(table, part="ladder", measure="win_share")
    yield "rotated win share", share.low, share.high, 3 / 4
    lost = row(table, name="guess", measure="share_lost")
    yield "share lost at random", lost.low, lost.high, 1 / 8


def of_seat_spread(seed):
    result = gw.compare(lottery(4), {"dial": 47}, games=1000, seed=seed)
    for side, truth in (("before", 0), ("after", 0.1)):
        spread = row(result.sides, side=side, measure="seat_spread")
        yield f"seat spread of {truth}", spread.low, spread.high, truth
    yield "change in seat spread", *row(result.table, measure="seat_spread")[["low", "high"]], 0.1


def covered(intervals):
    counts = Counter()
    for seed in SEEDS:
        for name, low, high, truth in intervals(seed):
            counts[name] += bool(low <= truth <= high)
    for name, count in counts.items():
        print(f"{name}: covered in {count} of {len(SEEDS)}")
    return counts.values()


@pytest.mark.parametrize("intervals", [of_a_run, of_card_impact, of_a_comparison, of_skill])
def test_intervals_cover_about_95_times_in_100(intervals):
    assert all(FEWEST <= count <= MOST for count in covered(intervals))


def test_bounds_on_seat_spread_cover_at_least_that_often():
    assert all(count >= FEWEST for count in covered(of_seat_spread))


@pytest.mark.parametrize("margin", [0.01, 0.001])
def test_a_fair_game_is_called_unfair_at_most_5_times_in_100(margin):
    def unfair(verdicts):
        return verdicts.verdict.isin(["favoured", "handicapped"]).any()

    runs = sum(
        unfair(gw.simulate(lottery(4), games=1000, seed=seed).win_rates(margin=margin))
        for seed in SEEDS
    )
    sweeps = sum(
        unfair(
            gw.sweep(lottery(), {"players": [2, 3, 4]}, None, 1000, seed, margin=margin).verdicts
        )
        for seed in SEEDS
    )
    print(f"margin {margin}: called unfair by {runs} runs and {sweeps} sweeps of {len(SEEDS)}")
    assert max(runs, sweeps) <= 0.05 * len(SEEDS)
