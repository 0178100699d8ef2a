"""`gw.sweep`: how balance moves with settings and the number of players."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.shared.measuring import read_measures
from gameworks.analysis.shared.pairs import paired
from gameworks.analysis.shared.plans import Plan, effort, games_or_usual, tally_of
from gameworks.analysis.shared.search_space import grid_axes
from gameworks.analysis.shared.variants import Variants, spelled_out
from gameworks.analysis.sweeps.points import MAX_CELLS, read_points
from gameworks.analysis.sweeps.result import Sweep, SweepCell
from gameworks.checks.first import checks_rules_first
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.runs.arguments import checked_fraction, interval_options
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats.verdicts import MARGIN

USUAL_GAMES = 100_000


@checks_rules_first
def sweep(
    game: Any,
    vary: Mapping[str, Any] | None = None,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    points: Any = None,
    measures: Any = None,
    margin: float = MARGIN,
    rotate: bool = False,
    thorough: bool = False,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Sweep:
    """Play `games` games of every combination of values, all on the same seeds.

    `vary` maps settings, `players`, `policy.KEY` or `policy_0` to the values to try. `points` is a
    design of your own: a DataFrame or a CSV or xlsx file, with a row for each cell. `measures` are
    as for `compare`, and each cell is then also paired with the first. With `rotate`, the players
    move round the seats with their policies and settings, and results are by player.
    With the policy `learned`, a second bot checks the finding; with `thorough`, five are pooled.
    """
    options = interval_options(draws, confidence)
    margin = checked_fraction("margin", margin)

    def plan(policy: Any, seed: int, _: Sweep | None) -> Plan[Sweep]:
        variants = Variants(game, policy, seed, options, rotate=rotate)
        variants.measures = read_measures(measures)
        cells = [_cell(variants, changes) for changes in _design(variants, vary, points)]
        each = effort(match for _, match in cells)
        if variants.measures:
            each += (len(cells) - 1) * effort([cells[0][1]])
        count = games_or_usual(games, USUAL_GAMES, each)
        return Plan(count * each, lambda pool: _play(pool, variants, cells, count, margin))

    return run_with_several_bots(plan, "Sweeping", game, policy, seed, thorough, workers, client)


def _design(variants: Variants, vary: Any, points: Any) -> list[dict[str, Any]]:
    """The changes of each cell: every point with every combination of the varied values."""
    design = [{}] if points is None else read_points(variants, points)
    axes = grid_axes(variants, vary) if vary or points is None else {}
    for key in axes.keys() & design[0].keys():
        raise InputError(f"{key} is both varied and among the points. Keep one.")
    if (size := len(design) * math.prod(map(len, axes.values()))) > MAX_CELLS:
        raise InputError(
            f"This sweep has {size:,} cells; the limit is {MAX_CELLS:,}. "
            "Try fewer values, or let tune search them."
        )
    grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    return [point | rest for point in design for rest in grid]


def _cell(variants: Variants, changes: dict[str, Any]) -> tuple[dict[str, Any], Match]:
    try:
        match = variants.match(changes)
    except InputError as error:
        raise InputError(f"With {spelled_out(changes)}: {error}") from None
    return variants.as_understood(match, changes), match


def _play(
    pool: Pool, variants: Variants, cells: list[tuple[Any, Match]], games: int, margin: float
) -> Sweep:
    (keys, first), played = cells[0], []
    for values, match in cells:
        own = Provenance.of(match)
        alike = (variants.rotate or own.alike) and not own.position
        if variants.measures and match is not first:
            (_, tally), (pairs,) = paired(pool, [first, match], games)
            played.append(SweepCell(values, tally, alike, pairs))
        else:
            played.append(SweepCell(values, tally_of(pool, match, games), alike))
    seated = [policy for _, match in cells for policy in match.policies]
    provenance = variants.provenance(first, keys).with_assumptions(seated, variants.options)
    return Sweep(provenance, played, margin)
