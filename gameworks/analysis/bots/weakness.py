"""The short check of a learned bot that an analysis makes before it relies on one."""

from typing import NamedTuple

from gameworks.analysis.bots.opponents import Tester
from gameworks.analysis.bots.strength import TOLERANCE, Strength
from gameworks.analysis.shared.result import listed
from gameworks.engine.game import Game, without_position
from gameworks.engine.interval_options import IntervalOptions
from gameworks.learning.learned_policy import DEFAULT_DECISIONS
from gameworks.policies.base import Policy
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.pool import Pool

PLAYED_SHARE, MIN_PLAYED, MAX_PLAYED = 0.025, 100_000, 1_000_000  # in decisions
SEED = 1  # so that all analyses say the same of one bot


class Weakness(NamedTuple):
    warning: str = ""
    stronger: Policy | None = None
    """One of the game's bots, if it is far better."""
    replacement: str = ""
    """What to say if that one plays instead."""


def weakness_of(game: Game, bot: Policy, pool: Pool, options: IntervalOptions) -> Weakness:
    """It is empty if no fault was found, or if the policy is not a trained bot."""
    if not (isinstance(bot, NetworkPolicy) and len(game.actions) > 1):
        return Weakness()
    game = without_position(game)
    tester = Tester(game, bot, SEED, pool, options)
    played = min(max(PLAYED_SHARE * bot._decisions, MIN_PLAYED), MAX_PLAYED)
    results = tester.against_own_bots(played)
    strength = Strength(options.confidence, tester.cut_off_share(played / 10), results)
    if strength.is_always_won and strength.games_end:
        return Weakness(f"{bot.name} had nothing to learn, because even random play wins.")
    longer = max(5 * bot._decisions, DEFAULT_DECISIONS)
    advice = f"For a bot with more training, use learned:decisions={longer:_}."
    if not strength.faults:
        if strength.beats_random:
            return Weakness()
        return Weakness(f"{bot.name} was not shown to play better than random. {advice}")

    hardest = strength.hardest
    evidence = strength.on_cut_off or f"{hardest.in_words[0].upper()}{hardest.in_words[1:]}."
    faults = f"{bot.name} is too weak to judge this game: {listed(strength.faults)}. {evidence}"
    warning = f"{faults} What was found with it may not hold for good players. {advice}"
    if hardest.opponent == "random" or hardest.lead.high >= -TOLERANCE:
        return Weakness(warning)
    replacement = f"{faults} So {hardest.opponent} played instead of {bot.name}. {advice}"
    return Weakness(warning, tester.opponents[hardest.opponent], replacement)
