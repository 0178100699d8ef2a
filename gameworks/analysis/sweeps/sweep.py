"""`gw.sweep`: how balance moves with settings and the number of players."""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.shared.measuring import read_measures
from gameworks.analysis.shared.pairs import paired
from gameworks.analysis.shared.plans import effort, games_or_usual, tally_of
from gameworks.analysis.shared.search_space import grid_axes
from gameworks.analysis.shared.variants import Variants, spelled_out
from gameworks.analysis.sweeps.points import MAX_CELLS, read_points
from gameworks.analysis.sweeps.result import Cell, Sweep
from gameworks.checks.first import checks_rules_first
from gameworks.engine.interval_options import DEFAULT_OPTIONS, IntervalOptions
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

    def plan(policy: Any, seed: int, _: Sweep | None) -> SweepPlan:
        more: Any = {"points": points, "measures": measures, "margin": margin, "rotate": rotate}
        return SweepPlan(game, vary, policy, games, seed, options=options, **more)

    return run_with_several_bots(plan, "Sweeping", game, policy, seed, thorough, workers, client)


class SweepPlan:
    def __init__(
        self,
        game: Any,
        vary: Mapping[str, Any] | None,
        policy: Any = None,
        games: int | None = None,
        seed: int | None = None,
        *,
        points: Any = None,
        measures: Any = None,
        margin: float = MARGIN,
        rotate: bool = False,
        options: IntervalOptions = DEFAULT_OPTIONS,
    ) -> None:
        self.margin = checked_fraction("margin", margin)
        self.variants = Variants(game, policy, seed, options, rotate=rotate)
        self.variants.measures = read_measures(measures)
        design = [{}] if points is None else read_points(self.variants, points)
        axes = grid_axes(self.variants, vary) if vary or points is None else {}
        for key in axes.keys() & design[0].keys():
            raise InputError(f"{key} is both varied and among the points. Keep one.")
        if (size := len(design) * math.prod(map(len, axes.values()))) > MAX_CELLS:
            raise InputError(
                f"This sweep has {size:,} cells; the limit is {MAX_CELLS:,}. "
                "Try fewer values, or let tune search them."
            )
        grid = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
        self.cells = [self._cell(point | rest) for point in design for rest in grid]
        each = effort(match for _, match in self.cells)
        if self.variants.measures:
            each += (size - 1) * effort([self.cells[0][1]])
        self.games = games_or_usual(games, USUAL_GAMES, each)
        self.work = self.games * each

    def _cell(self, changes: dict[str, Any]) -> tuple[dict[str, Any], Match]:
        try:
            match = self.variants.match(changes)
        except InputError as error:
            raise InputError(f"With {spelled_out(changes)}: {error}") from None
        return self.variants.as_understood(match, changes), match

    def run(self, pool: Pool) -> Sweep:
        (keys, first), cells = self.cells[0], []
        for values, match in self.cells:
            if self.variants.measures and match is not first:
                (_, tally), pairs = paired(pool, first, match, self.games)
            else:
                tally, pairs = tally_of(pool, match, self.games), None
            own = Provenance.of(match)
            alike = (self.variants.rotate or own.alike) and not own.position
            cells.append(Cell(values, tally, alike, pairs))
        seated = [policy for _, match in self.cells for policy in match.policies]
        return Sweep(
            self.variants.provenance(first, keys).with_assumptions(seated, self.variants.options),
            cells,
            self.margin,
        )
