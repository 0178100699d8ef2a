"""`gw.card_impact`: what each card does, to the player and to the game."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from gameworks.analysis.bots.opinions import run_with_several_bots
from gameworks.analysis.cards.forks import (
    COUNTING_GAMES,
    Forks,
    for_the_table,
    fork,
    fork_effort,
    usual_chances,
)
from gameworks.analysis.cards.result import Card, CardImpact, Kind
from gameworks.analysis.shared.pairs import Pairs
from gameworks.analysis.shared.plans import add_up, effort, games_or_usual, pilot_of
from gameworks.checks.first import checks_rules_first
from gameworks.engine.expansion.rules import declared_rules
from gameworks.engine.game import Game, components_of, rules_of, start_of
from gameworks.engine.game_slots import StopSignal
from gameworks.engine.match import Match
from gameworks.files.errors import InputError
from gameworks.kit.contract import Component, Nothing
from gameworks.kit.names import NamesType
from gameworks.runs.arguments import (
    MAX_GAMES,
    checked_fraction,
    interval_options,
    match_of,
    precision_for,
)
from gameworks.runs.pool import Pool
from gameworks.runs.provenance import Provenance
from gameworks.stats import intervals
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN

USUAL_GAMES = 50_000
PILOT_GAMES = 5_000


@checks_rules_first
def card_impact(
    game: Any,
    policy: Any = None,
    games: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    margin: float = MARGIN,
    thorough: bool = False,
    draws: int | None = None,
    confidence: float | None = None,
    workers: int | None = None,
    client: Any = None,
) -> CardImpact:
    """Measure each card or square by skipping single firings, and by blanking it.

    In place of `games`, `precision=0.005` plays enough to give each `lander_effect` to half a
    point. An effect that is surely within `margin` of nothing is called negligible.
    In a game that is played for the score, effects and `precision` are in the score's own unit.
    With the policy `learned`, a second bot checks the finding; with `thorough`, five are pooled.
    """
    options = interval_options(draws, confidence)

    def plan(policy: Any, seed: int, _: CardImpact | None) -> ImpactPlan:
        return ImpactPlan(match_of(game, policy, seed, options=options), games, precision, margin)

    return run_with_several_bots(plan, "Card impact", game, policy, seed, thorough, workers, client)


class ImpactPlan:
    def __init__(
        self, match: Match, games: int | None, precision: Any = None, margin: float = MARGIN
    ) -> None:
        if games is not None and precision is not None:
            raise InputError("Give games or precision, not both.")
        self.match, self.margin = match, checked_fraction("margin", margin)
        self.precision = None if precision is None else precision_for(match, precision)
        self.components = components_of(match.game)
        self.blanked = {
            (component.name, copies): match.variant(match.game.with_settings(settings))
            for component in self.components
            for copies, settings in self._blankings(component).items()
        }
        pair_effort = effort([match]) * (1 + len(self.blanked))
        whole_effort = fork_effort(match, len(self.components)) + pair_effort
        self.games = games_or_usual(games, USUAL_GAMES, whole_effort)
        if self.precision and match.columns.scoring:  # the forks are sized later, from a pilot
            self.games = min(self.games, PILOT_GAMES)
        elif self.precision:  # enough for any share
            root = intervals.z_score(confidence=match.options.confidence) / 2 / self.precision
            self.games = _affordable(min(root, MAX_GAMES) ** 2)
        self.work = self.games * whole_effort if self.components and not precision else 0

    def _blankings(self, component: Component) -> dict[int, Mapping[str, Any]]:
        """The settings that blank a component, by how many copies they blank."""
        if not component.copies:
            return {}
        muted = {"muted": (*self.match.game.settings.muted, component.name)}
        if start_of(self.match.game):  # the cards are dealt, so no setting can blank them
            return {component.copies: muted}
        one = {} if component.one_blanked is None else {1: component.one_blanked}
        return one | {component.copies: muted if component.blanked is None else component.blanked}

    def run(self, pool: Pool, metric: PayoffMetric | None = None) -> CardImpact:
        provenance, game = Provenance.of(self.match), self.match.game
        drawing = rules_of(game).drawing
        counted = not isinstance(rules_of(game).components, NamesType)
        kind = Kind(
            are_from_sheet(game) or bool(start_of(game)), counted, bool(drawing and drawing.landing)
        )
        if not self.components:
            empty = Tally(self.match.columns, confidence=provenance.confidence)
            metric = PayoffMetric(confidence=empty.confidence)
            return CardImpact(provenance, 0, empty, [], metric, kind)
        games, forks = self._fork(pool)
        tally, pairs = self._pair(pool)
        cards = [
            Card(
                c.name,
                title_of(c),
                c.copies,
                for_the_table(each, tally),
                pairs.get((c.name, c.copies)),
                pairs.get((c.name, 1)) if counted else None,
            )
            for c, each in zip(self.components, forks, strict=True)
        ]
        metric = metric or PayoffMetric.of(tally, self.margin)
        return CardImpact(provenance, games, tally, cards, metric, kind)

    def _fork(self, pool: Pool) -> tuple[int, list[Forks]]:
        chances = usual_chances(pool, self.match, self.games)
        if not self.precision:
            return self.games, fork(pool, self.match, self.games, chances, len(chances))

        trial_games = min(PILOT_GAMES, max(self.games, COUNTING_GAMES))
        trial = fork(pool, pilot_of(self.match), trial_games, chances, len(chances))
        needed = trial_games * np.array([_times_more(each, self.precision) for each in trial])
        games = _affordable(max(needed.max(), self.games))
        # A component that needs fewer games than the rarest has fewer of its firings forked.
        thinning = np.where(needed > 0, needed / games, 1)
        forks_per_game = float(thinning @ np.array([each.count for each in trial])) / trial_games
        return games, fork(pool, self.match, games, chances * thinning, forks_per_game)

    def _pair(self, pool: Pool) -> tuple[Tally, dict[tuple[str, int], Pairs]]:
        whole, blanked = self.match, list(self.blanked.values())

        def task(chunk: range, stop: StopSignal) -> list[Tally | Pairs]:
            rows = whole.play(chunk, stop=stop)
            return [
                Tally.of(rows),
                *(Pairs.of(each.play(chunk, stop=stop), rows) for each in blanked),
            ]

        tally = Tally(whole.columns, confidence=whole.options.confidence)
        pairs = [Pairs.empty(each, whole) for each in blanked]
        add_up(pool, task, [tally, *pairs], self.games, [whole, *blanked])
        return tally, dict(zip(self.blanked, pairs, strict=True))


def title_of(component: Component) -> str:
    return component.title or component.name.replace("_", " ")


def are_from_sheet(game: Game) -> bool:
    """Whether its components are a sheet's cards, which are muted where others have blanks."""
    rules = declared_rules(rules_of(game))
    return bool(rules.cards) and rules.components is Nothing


def _times_more(pilot: Forks, precision: float) -> float:
    """How many times the pilot's forks it takes to reach the precision."""
    if not pilot.count:
        return 0.0
    value, low, high = pilot.effect()
    # The pilot's own error is noisy, the more so the fewer of its forks changed who won.
    decisive = sum(games for (_, gain), games in pilot.games.items() if gain)
    safety = 1.1 + 3 / math.sqrt(decisive + 1)
    return max(safety * (max(high - value, value - low) / precision) ** 2, 1.0)


def _affordable(games: float) -> int:
    if games > MAX_GAMES:
        raise InputError(
            f"That precision takes too many games: the limit is {MAX_GAMES:,}. "
            "Ask for a coarser one, or give a number of games."
        )
    return math.ceil(games)
