"""Decides, before training, what a network reads and how wide it is."""

from dataclasses import dataclass

from gameworks.learning.config import TrainingConfig
from gameworks.learning.effect_survey import survey_effects
from gameworks.learning.observation_stats import ObservationStats, observation_stats
from gameworks.policies.network.effect_plan import EffectPlan
from gameworks.policies.network.encoding import Encoding, encoding_for
from gameworks.policies.network.records import DEFAULT_WIDTH
from gameworks.policies.network.weights import Checkpoint

MANY_DECISIONS, MANY_CORE_SECONDS, FEW_ENTRIES = 60_000_000, 300, 48
"""A network of twice the width learns half as fast, and in the end more. It pays from this much
training on. Time buys fewer decisions in a game that shows more entries than this."""
SURVEY_FROM = 50_000
"""Decisions. For fewer, the survey of effects would take longer than the training."""


@dataclass(frozen=True)
class Inputs:
    modes: dict[str, int]
    bitmask_fields: list[str]
    encoding: Encoding
    effects: EffectPlan


def choose_inputs(config: TrainingConfig, workers: int, compiled: bool) -> Inputs:
    """Inputs that a starting bot knows keep its encoding."""
    game, start = config.game, config.initial_checkpoint
    stats = observation_stats(game, config.seed)
    modes, masks, width = stats.modes, stats.bitmask_fields, _new_width(config, stats, workers)
    if start:
        before = start.description
        known = {group.partition(" of seat ")[0] for group in before.labels}
        modes = {name: mode for name, mode in modes.items() if name not in known} | before.usual
        masks, width = before.masks, before.width
    encoding = encoding_for(game, modes, masks, width)
    if start and _was_surveyed(start) and not start.mismatch(game):
        return Inputs(modes, masks, encoding, start.description.effects)
    is_brief = 0 < config.decisions < SURVEY_FROM
    effects = {} if is_brief else survey_effects(config, encoding, compiled)
    return Inputs(modes, masks, encoding, effects)


def _was_surveyed(bot: Checkpoint) -> bool:
    described = bot.description
    is_long = described.format_version > 1 and described.decisions >= 2 * SURVEY_FROM
    return is_long or bool(described.effects)


def _new_width(config: TrainingConfig, stats: ObservationStats, workers: int) -> int:
    has_time = config.seconds * workers >= MANY_CORE_SECONDS and stats.entries <= FEW_ENTRIES
    is_long = config.decisions >= MANY_DECISIONS or has_time
    return config.width or (2 * DEFAULT_WIDTH if is_long else DEFAULT_WIDTH)
