"""`gw.tune`: which settings meet a designer's targets."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.measuring import read_measures
from gameworks.analysis.shared.plans import REPLAY, SHORTLIST, effort, games_or_usual, tally_of
from gameworks.analysis.shared.search_space import is_ordered, search_axes
from gameworks.analysis.shared.variants import Variants, spelled_out
from gameworks.analysis.tuning.optimiser import Point, Score, lowest_first, require_optuna
from gameworks.analysis.tuning.result import Coverage, Tuning
from gameworks.analysis.tuning.targets import is_spoilt, read_objective, read_targets
from gameworks.checks.first import checks_rules_first
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.runs.arguments import checked_int, derive_seed, interval_options
from gameworks.runs.pool import Pool
from gameworks.stats.tally import Tally

USUAL_GAMES = 20_000
USUAL_TRIALS = 60
MAX_TRIALS = 2_000
FINALISTS = 4
# How many times a trial's games the finalists play, and then the winner.
FINALIST_GAMES, WINNER_GAMES = 4, 10


@checks_rules_first
def tune(
    game: Any,
    vary: Mapping[str, Any],
    targets: Any = None,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    measures: Any = None,
    maximise: str | None = None,
    minimise: str | None = None,
    rotate: bool = False,
    trials: int = USUAL_TRIALS,
    thorough: bool = False,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> Tuning:
    """Search settings for targets, then play the best again on fresh seeds and report only that.

    `vary` maps settings, `players` or `policy.KEY` to a list of values or a span `(low, high)`.
    `targets` is such as `{"seat_spread": "<0.02", "median_turns": (30, 40)}`.
    They may name `measures`, as for `compare`, or the report's, such as `lead_changes`.
    `maximise` or `minimise` names a measure to push as far as the targets, if any, allow.
    With `rotate`, the players move round the seats, and results are by player.
    Each of at most `trials` candidates plays `games` games, and the winner ten times as many.
    With the policy `learned`, a second bot checks the finding; with `thorough`, five are pooled.
    """
    options = interval_options(draws, confidence)

    def plan(policy: Any, seed: int, first: Tuning | None) -> TunePlan:
        variants = Variants(game, policy, seed, options, rotate=rotate)
        axes, count = vary, games
        if first:  # another bot only checks the winner
            axes, count = {k: [v] for k, v in first.best.items()}, first.games // WINNER_GAMES
        return TunePlan(variants, axes, targets, count, (maximise, minimise), measures, trials)

    return run_with_several_bots(plan, "Tuning", game, policy, seed, thorough, workers, client)


class TunePlan:
    def __init__(
        self,
        variants: Variants,
        vary: Mapping[str, Any],
        targets: Any,
        games: int | None,
        extremes: tuple[Any, Any],
        own: Any,
        trials: int,
    ) -> None:
        require_optuna()
        self.variants = variants
        self.axes = search_axes(self.variants, vary)
        usual = self.variants.match({})
        most_seats = max(map(int, self.axes.get("players", [usual.game.players])))
        asked = read_measures(own)
        plain = measures.names(replace(usual.columns, players=most_seats))
        known = list(dict.fromkeys([*plain, *asked, *measures.COURSE]))
        self.objective = read_objective(*extremes, known)
        self.targets = [] if self.objective and not targets else read_targets(targets, known)
        aims = [each.measure for each in filter(None, [*self.targets, self.objective])]
        self.variants.measures = dict.fromkeys(name for name in aims if name not in plain) | asked
        self.variants.match({})  # refuses a measure whose name is taken
        self.size = size = math.prod(map(len, self.axes.values()))
        self.trials = min(checked_int("trials", trials, 1, MAX_TRIALS), size)
        runs = self.trials + min(FINALISTS, self.trials) * FINALIST_GAMES + WINNER_GAMES
        self.games = games_or_usual(games, USUAL_GAMES, runs * effort([usual]))
        self.work = self.games * runs * effort([usual])

    def run(self, pool: Pool) -> Tuning:
        seed, refusals = self.variants.seed, []

        def trial(point: Point) -> Score | None:
            try:
                match = self._match(point, seed)
            except InputError as error:
                refusals.append(f"With {spelled_out(self._changes(point))}: {error}")
                return None
            return self._score(tally_of(pool, match, self.games))

        def final(point: Point) -> Score:
            match = self._match(point, derive_seed(seed, SHORTLIST))
            return self._score(tally_of(pool, match, FINALIST_GAMES * self.games))

        shape = [(len(values), is_ordered(values)) for values in self.axes.values()]
        ranked = lowest_first(trial, shape, self.trials, seed)
        if not ranked:
            raise InputError(f"None of the candidates can be played. {refusals[0]}")
        winner = min(ranked[:FINALISTS], key=final)
        match = self._match(winner, derive_seed(seed, REPLAY))
        return Tuning(
            self.variants.provenance(match, self.axes),
            WINNER_GAMES * self.games,
            self.variants.as_understood(match, self._changes(winner)),
            self.targets,
            tally_of(pool, match, WINNER_GAMES * self.games),
            Coverage(len(ranked), self.size, refusals),
            self.objective,
        )

    def _changes(self, point: Point) -> dict[str, Any]:
        return {key: values[n] for (key, values), n in zip(self.axes.items(), point, strict=True)}

    def _match(self, point: Point, seed: int) -> Match:
        match = self.variants.match(self._changes(point), seed)
        for target in filter(None, [*self.targets, self.objective]):
            if target.measure not in measures.names(match.columns):
                raise InputError(f"{match.game.players} players have no {target.measure}.")
        return match

    def _score(self, tally: Tally) -> Score:
        """The sum of the misses. With none, the room that the tightest target has, negated."""
        aims = filter(None, [*self.targets, self.objective])
        if any(math.isnan(measures.measure(tally, each.measure).value) for each in aims):
            return math.inf  # no game counted for it
        misses = [target.miss(tally) for target in self.targets]
        missed = sum(miss for miss in misses if miss > 0)
        if not self.objective:
            return missed or max(misses)
        # Those that surely meet the targets come first, then those that may. Each lies within π.
        if missed or is_spoilt(tally, self.objective.measure):
            return 3 * math.pi + missed
        is_sure = all(each.verdict(tally, len(misses)) == "met" for each in self.targets)
        value = measures.measure(tally, self.objective.measure).value
        return math.pi * (not is_sure) + math.atan(-value if self.objective.is_highest else value)
