"""The single change that best mends a flaw: uneven seats, ties, or games that do not end."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from gameworks.analysis.comparison import ComparisonPlan
from gameworks.analysis.shared.measures import measure
from gameworks.analysis.shared.plans import REPLAY, effort, tally_of
from gameworks.analysis.shared.variants import spelled_out
from gameworks.engine.game import Game, components_of, setting_fields
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.kit.settings import Settings, about, item_type
from gameworks.reports.robustness import other_choices
from gameworks.runs.arguments import other_seed
from gameworks.runs.pool import Pool
from gameworks.stats.fairness import MARGIN
from gameworks.stats.tally import Tally

HARMS = ("seat_spread", "tie", "loss", "truncated")
"""Seats are also even when nobody wins, so a remedy must not trade one of these for another."""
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
    match: Match, tally: Tally, flaws: Sequence[str], games: int, pool: Pool
) -> list[Treatment]:
    """Screen every candidate. The best was picked partly by luck, so it must work again."""
    options = candidates(match.game, tally)
    few = max(games // FEWER_SCREENED, 1)
    pool.progress.total += few * (len(options) + 1) * effort([match])
    before, *screened = (
        _harms(tally_of(pool, Match(game, match.policies, match.seed), few))
        for game in (match.game, *(option.game for option in options))
    )
    treatments = []
    for flaw in flaws:
        gains = [_net_gain(flaw, before, after) for after in screened]
        best = sorted(range(len(options)), key=lambda place: -gains[place])[:SHORTLIST]
        trials = (_confirm(match, options[n], flaw, games, pool) for n in best if gains[n] > MARGIN)
        treatments.append(Treatment(flaw, len(options), next(filter(None, trials), None)))
    return treatments


def candidates(game: Game, tally: Tally) -> list[Candidate]:
    """What a designer could change: rulings, settings by a step, and components."""
    wanted = {f"Setting {spelled_out(change)}": change for change in _steps(game, tally)}
    for component in components_of(game):
        if component.copies:
            muted = {"muted": (*game.settings.muted, component.name)}
            wanted[f"Taking out {component.name}"] = component.blanked or muted
    found = []
    for label, change in wanted.items():
        with suppress(InputError):  # the step leaves the setting's range, or breaks the game
            found.append(Candidate(label, game.with_settings(change)))
    return found[:MOST_CANDIDATES]


def _steps(game: Game, tally: Tally) -> Iterator[Mapping[str, Any]]:
    shares, counts = tally.shares()
    by_share = np.argsort(counts @ shares, kind="stable").tolist()
    for key, value in game.settings.flat().items():
        field = setting_fields(game)[key]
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


def _harms(tally: Tally) -> dict[str, float]:
    return {name: measure(tally, name).value for name in HARMS}


def _net_gain(flaw: str, before: Mapping[str, float], after: Mapping[str, float]) -> float:
    worse = sum(max(after[name] - before[name], 0) for name in HARMS if name != flaw)
    return before[flaw] - after[flaw] - worse


def _confirm(match: Match, option: Candidate, flaw: str, games: int, pool: Pool) -> Remedy | None:
    seed = other_seed(match.seed, REPLAY)
    plan = ComparisonPlan(match.game, option.game, list(match.policies), games, seed)
    pool.progress.total += plan.work
    compared = plan.run(pool)
    changes = {name: compared._pairs.change(name, SHORTLIST) for name in HARMS}
    if changes.pop(flaw).high < -MARGIN and all(each.low <= MARGIN for each in changes.values()):
        return Remedy(option.label, *compared._tallies)
    return None
