"""The number on a card at which it is no longer a must, or dead."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from gameworks.analysis.bots.retrainer import Retrainer
from gameworks.analysis.prices.costs import setting_for
from gameworks.analysis.prices.worth import FAIR, MUST, MUST_FROM, Offer, Worth, worths
from gameworks.analysis.shared.bot_table import BotTable
from gameworks.analysis.shared.plans import REPLAY
from gameworks.engine.game import Game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.files.errors import InputError, PlayError
from gameworks.kit.sheets.settings import is_cell
from gameworks.policies.constraints.policy import CardConstraints, PriorityRule
from gameworks.reports.remedies.options import Dial, Option
from gameworks.runs.arguments import derive_seed
from gameworks.runs.pool import Pool

RISES, CUTS = (1, 2, 3, 4, 5, 6, 8), (-1, -2)
CLEAR = 0.6
"""A new price must bring a must this far under the bar, or another bot might find it one still."""
MOST_NUMBERS = 6


@dataclass(frozen=True)
class Repricing:
    tried: int
    option: Option | None = None
    after: Worth | None = None


def reprice(
    before: Worth, retrainer: Retrainer, games: int, seed: int, pool: Pool, options: IntervalOptions
) -> Repricing:
    """Each value that is tried gets a retrained table, and a seat that learns to do without."""
    card, game = before.offer
    seed, tried, nearest = derive_seed(seed, REPLAY), 0, None
    for option in _options(before, retrainer, games, seed, pool, options):
        with suppress(InputError, PlayError):
            offer = Offer(card, game.with_settings(option.values))
            (after,) = worths(
                [offer], retrainer, games, seed, pool, options, family_size=len(RISES)
            )
            tried += 1
            if after.verdict == FAIR and after.stake < MUST_FROM:
                nearest = option, after
            went_too_far = after.is_flagged and after.verdict != before.verdict
            if went_too_far or (nearest and _is_clear(before, after)):
                break
    return Repricing(tried, *nearest) if nearest else Repricing(tried)


def _is_clear(before: Worth, after: Worth) -> bool:
    """A table that has dropped a former must, though one still helps, has misjudged its price."""
    is_overlooked = before.verdict == MUST and after.forced is not None and after.forced.low > 0
    return after.stake < CLEAR * MUST_FROM and not is_overlooked


def _options(
    before: Worth, retrainer: Retrainer, games: int, seed: int, pool: Pool, options: IntervalOptions
) -> Iterator[Option]:
    card, game = before.offer
    values, is_must = game.settings.flat(), before.verdict == MUST
    if key := setting_for(game, card, "cost"):
        yield from filter(None, map(Dial(key, values[key]).turned, RISES if is_must else CUTS))
        return
    cells = (key for key in values if is_cell(game.settings, key) and key.split(".")[1] == card)
    own = [key for key in cells if not key.endswith(".copies")]
    numbers = [
        Dial(key, values[key]) for key in own if type(values[key]) in (int, float) and values[key]
    ]
    appeal = {}
    for dial in numbers[:MOST_NUMBERS]:
        for way in (-1, 1):
            with suppress(InputError, PlayError):
                if option := dial.turned(2 * way) or dial.turned(way):
                    changed = game.with_settings(option.values)
                    appeal[dial, way] = _appeal(
                        card, changed, retrainer, games, seed, pool, options
                    )
    if appeal:
        dial, way = (min if is_must else max)(appeal, key=appeal.__getitem__)
        strides = (*RISES, 12) if is_must else RISES[:2]
        yield from filter(None, (dial.turned(way * steps) for steps in strides))


def _appeal(
    card: str,
    game: Game,
    retrainer: Retrainer,
    games: int,
    seed: int,
    pool: Pool,
    options: IntervalOptions,
) -> float:
    """What taking it always gives over never taking it, with no retraining: only a guide."""
    arena = BotTable(game, retrainer.bot, seed, pool, options)
    both = CardConstraints(priority_rules=(PriorityRule(card),)), CardConstraints(banned=(card,))
    always, never = arena.results(
        [(arena.constrainer.constrained(o), arena.free_player) for o in both], range(games)
    )
    return float((always - never).mean())
