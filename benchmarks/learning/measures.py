"""The measures of a bot. Each gives an estimate, with its 95% interval if it plays games."""

import math
from functools import cache

import numpy as np

import gameworks as gw
from benchmarks import exact
from gameworks.analysis.bots.endings import Endings, count_endings
from gameworks.policies.lookup import resolve
from gameworks.stats import intervals
from gameworks.stats.intervals import NO_DATA, Estimate

FRESH_SEED, CONFIDENCE = 99, 0.95


def without_interval(value: float) -> Estimate:
    return Estimate(value, math.nan, math.nan)


def mean(values) -> Estimate:
    values = np.asarray(values, float)
    return intervals.mean(values.sum(), values @ values, len(values), confidence=CONFIDENCE)


def per_cent(hits: float, tries: int) -> Estimate:
    if not tries:
        return NO_DATA
    return Estimate(*(100 * x for x in intervals.proportion(hits, tries, confidence=CONFIDENCE)))


def share(game, bot, opponent, games: int) -> Estimate:
    """The bot's win share, alone among copies of the opponent, averaged over seats."""
    seats, each, won = range(game.players), games // game.players, 0.0
    for seat in seats:
        table = [bot if n == seat else opponent for n in seats]
        won += gw.simulate(game, table, each, FRESH_SEED + seat).table[f"win_{seat}"].sum()
    return per_cent(float(won), each * game.players)


def score(game, bot, games: int) -> Estimate:
    return mean(gw.simulate(game, bot, games, FRESH_SEED).table["score_0"])


def table_wins(game, bot, games: int) -> Estimate:
    outcomes = gw.simulate(game, bot, games, FRESH_SEED).table["outcome"]
    return per_cent((outcomes == "win").sum(), games)


def losses_to_perfect_play(game, bot, games: int) -> Estimate:
    table = gw.simulate(game, [exact.perfect_tic_tac_toe(), bot], games, FRESH_SEED).table
    return per_cent((table["win_0"] == 1).sum(), games)


def exploitability(game, bot) -> Estimate:
    return without_interval(exact.exploitability(game, resolve(game, bot)._weights))


def relative_to_sharp(game, bot, games: int) -> Estimate:
    own, sharp = (share(game, each, "human", games) for each in (bot, "human:tactics=sharp"))
    if not sharp.value:
        return NO_DATA
    error = math.hypot(own.high - own.value, sharp.high - sharp.value) / sharp.value
    ratio = own.value / sharp.value
    return Estimate(ratio, ratio - error, ratio + error)


def best_reply_share(game, policy, seconds: float, games: int, seed: int) -> Estimate:
    found = gw.exploit(game, policy, seconds, seed, games=games // game.players)
    return Estimate(*(100 * found.table.set_index("measure").loc["share"]))


@cache
def endings(game, bot: str, opponent: str, games: int) -> Endings:
    policies = resolve(game, bot), [resolve(game, opponent)]
    return count_endings(game, *policies, games // game.players, FRESH_SEED, defeats=True)
