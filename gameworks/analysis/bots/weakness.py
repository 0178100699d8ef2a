"""The short check of a learned bot that an analysis makes before it relies on one."""

from typing import NamedTuple

from gameworks.analysis.bots.opponents import Tester
from gameworks.analysis.bots.strength import TOLERANCE, Strength
from gameworks.analysis.findings.figures import Names
from gameworks.analysis.findings.finding import say
from gameworks.engine.game import Game, without_position
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.narration import capitalise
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
        return Weakness(say("bot.always_won", bot=bot.name))
    advice = say("bot.train_longer", decisions=max(5 * bot._decisions, DEFAULT_DECISIONS))
    if not strength.faults:
        like_random = f"{say('bot.like_random', bot=bot.name)} {advice}"
        return Weakness("" if strength.beats_random else like_random)

    hardest = strength.hardest
    evidence = (
        f"{capitalise(hardest.in_words)}." if strength.games_end else next(strength.findings()).text
    )
    faults = say("bot.too_weak", bot=bot.name, faults=Names(strength.faults), evidence=evidence)
    warning = f"{faults} {say('bot.doubtful')} {advice}"
    if hardest.opponent == "random" or hardest.lead.high >= -TOLERANCE:
        return Weakness(warning)
    replaced = say("bot.replaced", opponent=hardest.opponent, bot=bot.name)
    return Weakness(warning, tester.opponents[hardest.opponent], f"{faults} {replaced} {advice}")
