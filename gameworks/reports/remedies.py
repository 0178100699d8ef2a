"""The single change that best mends a flaw: uneven seats, ties, or games that do not end."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from gameworks.analysis.cards.impact import are_from_sheet
from gameworks.analysis.comparison import ComparisonPlan
from gameworks.analysis.shared.measures import measure
from gameworks.analysis.shared.plans import REPLAY, effort, tally_of
from gameworks.analysis.shared.variants import spelled_out
from gameworks.engine.game import Game, components_of, rules_of, setting_fields
from gameworks.engine.match import Match
from gameworks.files.errors import InputError, PlayError
from gameworks.kit.settings import Settings, about, item_type
from gameworks.reports.robustness import other_choices
from gameworks.runs.arguments import other_seed
from gameworks.runs.pool import Pool
from gameworks.stats.fairness import MARGIN
from gameworks.stats.tally import Tally
from gameworks.stats.yardstick import Yardstick

MOST_CANDIDATES = 60
SHORTLIST = 3
FEWER_SCREENED = 8


@dataclass(frozen=True)
class Candidate:
    label: str
    game: Game


@dataclass(frozen=True)
class Remedy:
    """A change, and the fresh games that confirmed it."""

    label: str
    before: Tally
    after: Tally


@dataclass(frozen=True)
class Treatment:
    flaw: str
    tried: int
    remedy: Remedy | None


def treat(
    match: Match,
    options: Sequence[Candidate],
    flaws: Sequence[str],
    yardstick: Yardstick,
    games: int,
    pool: Pool,
) -> list[Treatment]:
    """Screen every candidate. The best was picked partly by luck, so it must work again."""
    few, sizes = max(games // FEWER_SCREENED, 1), _harms(yardstick)
    pool.progress.total += few * (len(options) + 1) * effort([match])

    def harms(game: Game) -> dict[str, float]:
        tally = tally_of(pool, Match(game, match.policies, match.seed), few)
        return {name: measure(tally, name).value / size for name, size in sizes.items()}

    before, screened = harms(match.game), {}
    for option in options:
        with suppress(PlayError):  # with a card fewer, say, the deck may run out
            screened[option] = harms(option.game)
    treatments = []
    for flaw in flaws:
        gains = {option: _net_gain(flaw, before, after) for option, after in screened.items()}
        best = sorted(gains, key=lambda option: -gains[option])[:SHORTLIST]
        trials = (_confirm(match, o, flaw, sizes, games, pool) for o in best if gains[o] > MARGIN)
        treatments.append(Treatment(flaw, len(screened), next(filter(None, trials), None)))
    return treatments


def candidates(
    game: Game, tally: Tally, yardstick: Yardstick, busiest: Sequence[str]
) -> list[Candidate]:
    """What a designer could change: rulings, settings by a step, components, and a sheet's cells.

    A sheet has more cards than can be tried, so those that fire most, the `busiest`, go first.
    """
    settings = {
        key: field for key, field in setting_fields(game).items() if not _is_cell(game, key)
    }
    changes = chain(
        map(_labelled, _steps(game, settings, tally, yardstick)),
        _removals(game, busiest),
        map(_labelled, _cell_steps(game, busiest)),
    )
    found: dict[str, Candidate] = {}
    for label, change in changes:
        with suppress(InputError):  # the step leaves the setting's range, or breaks the game
            found[label] = Candidate(label, game.with_settings(change))
        if len(found) == MOST_CANDIDATES:
            break
    return list(found.values())


def _labelled(change: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
    return f"Setting {spelled_out(change)}", change


def _is_cell(game: Game, key: str) -> bool:
    return bool(rules_of(game).cards) and key.startswith("cards.")


def _removals(game: Game, busiest: Sequence[str]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    def muting(name: str) -> Mapping[str, Any]:
        return {"muted": (*game.settings.muted, name)}

    if are_from_sheet(game):
        for name in busiest[: MOST_CANDIDATES // 3]:
            yield f"Muting the effect of {name}", muting(name)
        return
    for component in components_of(game):
        if component.copies:
            yield f"Taking out {component.name}", component.blanked or muting(component.name)


def _cell_steps(game: Game, busiest: Sequence[str]) -> Iterator[Mapping[str, Any]]:
    values, places = game.settings.flat(), {name: place for place, name in enumerate(busiest)}
    cells = [key for key in values if _is_cell(game, key) and type(values[key]) in (int, float)]
    for key in sorted(cells, key=lambda key: places.get(key.split(".")[1], len(places))):
        yield from (
            {key: other} for other in _neighbours(values[key]) if other >= 0 or values[key] < 0
        )


def _steps(
    game: Game, settings: Mapping[str, Any], tally: Tally, yardstick: Yardstick
) -> Iterator[Mapping[str, Any]]:
    means = [standing.mean.value for standing in yardstick.seat_standings(tally)]
    by_share, values = np.argsort(means, kind="stable").tolist(), game.settings.flat()
    for key, field in settings.items():
        value = values[key]
        if key in Settings.model_fields or about(field).basis == "assumption":
            continue
        if others := other_choices(field, value):
            yield from ({key: other} for other in others)
        elif field.annotation in (int, float):
            yield from ({key: other} for other in _neighbours(value))
        elif about(field).per_seat and item_type(field) in (int, float):
            each = value * (game.players // len(value))
            for seat in {by_share[0], by_share[-1]}:
                for other in _neighbours(each[seat]):
                    yield {key: (*each[:seat], other, *each[seat + 1 :])}


def _neighbours(value: float) -> list[float]:
    """One more or fewer, and a fifth more or less."""
    steps = sorted({1, round(abs(value) / 5)}) if isinstance(value, int) else [abs(value) / 5]
    return [round(value + sign * step, 6) for step in steps if step for sign in (-1, 1)]


def _harms(yardstick: Yardstick) -> dict[str, float]:
    """The measures to keep low, each with what stands for a whole win in it.

    Seats are also even when nobody wins, so a remedy must not trade one of these for another.
    """
    if yardstick.scoring:
        return {"score_spread": yardstick.swing, "truncated": 1}
    return dict.fromkeys(["seat_spread", "tie", "loss", "truncated"], 1)


def _net_gain(flaw: str, before: Mapping[str, float], after: Mapping[str, float]) -> float:
    worse = sum(max(after[name] - before[name], 0) for name in before if name != flaw)
    return before[flaw] - after[flaw] - worse


def _confirm(
    match: Match, option: Candidate, flaw: str, sizes: Mapping[str, float], games: int, pool: Pool
) -> Remedy | None:
    seed = other_seed(match.seed, REPLAY)
    plan = ComparisonPlan(match.game, option.game, list(match.policies), games, seed)
    pool.progress.total += plan.work
    try:
        compared = plan.run(pool)
    except PlayError:
        return None
    changes = {name: compared._pairs.change(name, SHORTLIST) for name in sizes}
    helps = changes.pop(flaw).high < -MARGIN * sizes[flaw]
    if helps and all(change.low <= MARGIN * sizes[name] for name, change in changes.items()):
        return Remedy(option.label, *compared._tallies)
    return None
