"""A flaw as a figure, which can be measured again in a changed game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gameworks.analysis.factions.grouping import label_of, play_grouped, tables_for
from gameworks.analysis.shared.cycles import rotating, rotations_of
from gameworks.analysis.shared.measures import ENDINGS, measure, spread
from gameworks.analysis.shared.plans import effort, tally_of
from gameworks.engine.game import Game
from gameworks.engine.interval_options import IntervalOptions
from gameworks.engine.match import Match
from gameworks.policies.base import Policy
from gameworks.runs.pool import Pool
from gameworks.stats import intervals
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN

SEATS, FACTIONS, LINEUP, CARD = "seats", "factions", "lineup", "card"
"""The other kinds are the ways of ending: `tie`, `loss` and `truncated`."""


@dataclass(frozen=True)
class Flaw:
    kind: str
    players: int
    name: str = ""
    """Of the trait, the mixed table or the card."""

    def tables(self, game: Game) -> list[Game]:
        """Those on which it shows, and on which a player must be trained."""
        if self.kind == LINEUP:
            return list(dict.fromkeys(rotations_of(game)))
        return tables_for(game, self.name) if self.kind == FACTIONS else [game]

    def look(
        self,
        game: Game,
        policies: Sequence[Policy],
        games: int,
        seed: int,
        pool: Pool,
        metric: PayoffMetric,
        options: IntervalOptions,
    ) -> "Sight":
        if self.kind == FACTIONS:
            matches = [Match(table, policies, seed, options=options) for table in self.tables(game)]
            tally, grouped = play_grouped(pool, matches, [self.name], games)
            found = metric.trait_standings(tally, grouped[self.name])
            groups = {label_of(game, self.name, value): each for value, each in found.items()}
            return Sight(self, tally, groups, metric)
        match = Match(game, policies, seed, options=options)
        pool.progress.total += games * effort([match])
        tally = tally_of(pool, rotating(match) if self.kind == LINEUP else match, games)
        seats = enumerate(metric.seat_standings(tally))
        return Sight(self, tally, {str(seat): each for seat, each in seats}, metric)


@dataclass(frozen=True)
class Sight:
    """Some games, seen for one flaw."""

    flaw: Flaw
    tally: Tally
    groups: dict[str, Standing]
    """The seats, the factions or the players."""
    metric: PayoffMetric

    @cached_property
    def ranked(self) -> list[str]:
        """The best first."""
        return sorted(self._edges, key=lambda name: -self._edges[name].value)

    @property
    def _edges(self) -> dict[str, Estimate]:
        edges = {name: self.metric.better(each.edge) for name, each in self.groups.items()}
        return {name: edge for name, edge in edges.items() if not math.isnan(edge.value)}

    @property
    def figure(self) -> Estimate:
        """The share of the games that end so; or the gap between the best group and the worst."""
        if self.flaw.kind in ENDINGS:
            return self.tally.outcome(self.flaw.kind)
        if not self.ranked:
            return Estimate(0.0, 0.0, 0.0)
        best, worst = self._edges[self.ranked[0]], self._edges[self.ranked[-1]]
        most = math.inf if self.metric.scoring else 1
        # The two move against each other, so their errors add.
        return Estimate(
            best.value - worst.value, best.low - worst.high, best.high - worst.low
        ).within(0, most)

    @property
    def size(self) -> float:
        """As a share of a win. It counts every group, so that it falls when any gets nearer."""
        if self.flaw.kind in ENDINGS:
            return self.figure.value
        if self.flaw.kind == LINEUP:  # in ratios, so that whoever has no chance counts most
            even = self.metric.even(self.tally) + MARGIN
            ratios = [max(even + edge.value, MARGIN) / even for edge in self._edges.values()]
            return -sum(map(math.log, ratios)) / len(ratios)
        squares = [edge.value**2 for edge in self._edges.values()]
        swing = self.metric.score_scale
        if not (self.tally.is_contest or self.metric.scoring):
            won = self.metric.even(self.tally)
            swing = max(4 * won * (1 - won), MARGIN)  # a game that all teams win is no remedy
        return 2 * math.sqrt(sum(squares) / max(len(squares), 1)) / swing

    @property
    def harms(self) -> dict[str, Estimate]:
        """What a remedy must not make worse. Seats are also even when nobody wins."""
        columns = self.tally.columns
        names = ["truncated"] if columns.scoring else [*ENDINGS]
        if not self.tally.is_contest and self.flaw.kind != "truncated":
            names = ["truncated"]  # how often such a table loses is a matter of taste
        found = {name: measure(self.tally, name) for name in names if name != self.flaw.kind}
        if self.flaw.kind not in (SEATS, LINEUP, "truncated"):
            gap = measure(self.tally, spread(columns))
            found["seats"] = Estimate(*(end / self.metric.score_scale for end in gap))
        return found

    @property
    def turns(self) -> float:
        return max(measure(self.tally, "median_turns").value, 1)

    def change_from(self, before: "Sight") -> Estimate:
        return intervals.minus(self.figure, before.figure)
