"""The strongest opponent that needs no training."""

from gameworks.engine.game import Game, without_position
from gameworks.engine.match import Match
from gameworks.files.errors import GameworksError
from gameworks.learning.bot_cache import load_cached
from gameworks.learning.learned_policy import LearnedPolicy
from gameworks.policies.base import Policy
from gameworks.policies.determinization import search_hooks_of
from gameworks.policies.lookup import resolve
from gameworks.policies.network.policy import plain_default

SEARCHED_DECISIONS = 200_000
"""How many decisions a search plays through for each of its own: a fraction of a second."""
MIN_BUDGET, MAX_BUDGET = 16, 1024
PILOT_GAMES = 8


def ready_policy(game: Game, compiled: bool = True) -> Policy:
    """`learned` if it is trained already, or else the game's own bot, or else a short search.

    It is `random` only where search cannot run, or would have to run as plain Python.
    """
    game = without_position(game)
    own = resolve(game, plain_default(game))
    if not len(game.actions):
        return own
    learned = resolve(game, "learned")
    if isinstance(learned, LearnedPolicy) and load_cached(learned._config):
        return learned
    if own.name != "random" or not compiled:
        return own
    try:
        search_hooks_of(game, "search")
        rows = Match(game, [own] * game.players, 1).play(range(PILOT_GAMES))
    except GameworksError:
        return own
    affordable = max(int(SEARCHED_DECISIONS / (rows["decisions"].mean() + 1)), MIN_BUDGET)
    budget = min(1 << (affordable.bit_length() - 1), MAX_BUDGET)
    return resolve(game, f"search:budget={budget},base=random")
