"""The fingerprint of a training run, by which its bot and its progress are kept."""

from dataclasses import astuple
from typing import Any

from gameworks.engine.game import Game, aim_of, low_score_leads, rules_of
from gameworks.engine.game_fingerprints import rules_fingerprint, tables_fingerprint
from gameworks.engine.user_code.fingerprint import Fingerprint, users_fingerprint
from gameworks.learning.config import TrainingConfig
from gameworks.policies.constraints.card_taking import card_taking_of
from gameworks.policies.network.learnt_game import is_built_in_game, settings_of
from gameworks.version import ENGINE_VERSION, LEARNER_VERSION


def config_key(config: TrainingConfig) -> Fingerprint:
    """Covers all that decides the weights. Shipped bots are named by it, so it must not change."""
    game, rules, start = config.game, rules_of(config.game), config.initial_checkpoint
    code = None if is_built_in_game(game) else (rules_fingerprint(rules), tables_fingerprint(game))
    constraints = config.constraints and (astuple(config.constraints), card_taking_of(game).ways)
    return users_fingerprint(
        (code, rules.version, ENGINE_VERSION, LEARNER_VERSION),
        (aim_of(game), low_score_leads(game), list(rules.free_choices)),
        list(map(_game_key, (game, *config.variants))),
        [policy and policy._fingerprint(game) for policy in (config.fallback, config.opponent)],
        (start and start.digest, constraints, config.explored_cards),
        (config.seed, config.decisions, config.seconds, config.width),
    )


def _game_key(game: Game) -> Any:
    return game.name, game.players, settings_of(game)
