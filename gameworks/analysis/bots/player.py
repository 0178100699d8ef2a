"""The one player that gives an analysis its figures: the strongest that is found."""

from typing import Any

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.engine.game import Game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.learning.earlier_bot import learned_bot
from gameworks.learning.learned_policy import DEFAULT_DECISIONS
from gameworks.runs.pool import Pool


def strongest_player(
    game: Game,
    policy: Any,
    pool: Pool,
    options: IntervalOptions,
    decisions: int = DEFAULT_DECISIONS,
    seconds: float = 0,
) -> Retrainer:
    """The policy that was named; or else `learned`, unless one of the game's bots is far better."""
    bot = learned_bot(game, decisions, seconds, pool) if policy is None else policy
    return Retrainer.of(game, bot).checked(pool, options, may_replace=policy is None)
