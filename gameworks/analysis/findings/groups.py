"""Whether some seats, teams, factions or players do as well as one another."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gameworks.analysis.findings.figures import YES, Count, Payoff, listed, seat_name
from gameworks.analysis.findings.finding import Finding
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric, Standing
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import NO_VERDICT, SEAT_WORDS, UNDECIDED

FAVOURED, HANDICAPPED, FAIR = SEAT_WORDS
SLIGHT = "slight"
UNEVEN_FROM, SLIGHT_UP_TO = 1.5, 3
"""In margins. Both verdicts fit what lies between them, so enough games always give one."""


@dataclass(frozen=True, eq=False)
class Groups:
    noun: str
    """Such as "seat", or the name of a trait."""
    standings: Mapping[str, Standing]
    metric: PayoffMetric
    tally: Tally
    goes_with_the_seat: bool = False

    @classmethod
    def of_seats(
        cls, metric: PayoffMetric, tally: Tally, family_size: int | None = None
    ) -> "Groups":
        """Or of teams, if the game has some and is played for the win."""
        players, teams = tally.columns.players, tally.columns.teams
        if teams and not metric.scoring:
            names = [
                f"the team of player{'s' if t[1:] else ''} {listed([str(n + 1) for n in t], 16)}"
                for t in teams
            ]
            return cls(
                "team", dict(zip(names, metric.team_standings(tally), strict=True)), metric, tally
            )
        seats = enumerate(metric.seat_standings(tally, family_size))
        return cls("seat", {seat_name(n, players): each for n, each in seats}, metric, tally)

    @classmethod
    def of_players(cls, metric: PayoffMetric, tally: Tally, names: Sequence[str]) -> "Groups":
        """Of games in which the players moved round the seats."""
        return cls(
            "player", dict(zip(names, metric.seat_standings(tally), strict=True)), metric, tally
        )

    @classmethod
    def of_trait(
        cls, metric: PayoffMetric, tally: Tally, grouped: TraitTally, names: Mapping[int, str]
    ) -> "Groups":
        standings = {names[n]: each for n, each in metric.trait_standings(tally, grouped).items()}
        is_mixed = tally.is_contest and grouped.goes_with_the_seat
        return cls(grouped.trait.replace("_", " "), standings, metric, tally, is_mixed)

    @cached_property
    def edges(self) -> dict[str, Estimate]:
        """Over the even share, where more is better. The best comes first."""
        edges = {name: self.metric.better(each.edge) for name, each in self.standings.items()}
        known = [(name, edge) for name, edge in edges.items() if not math.isnan(edge.value)]
        return dict(sorted(known, key=lambda each: -each[1].value))

    @cached_property
    def verdicts(self) -> dict[str, str]:
        return {name: self._graded(each) for name, each in self.standings.items()}

    def _graded(self, standing: Standing) -> str:
        (value, low, high), margin = standing.edge, self.metric.absolute_margin
        if standing.verdict in (FAIR, NO_VERDICT) or standing.judged.is_disputed:
            return standing.verdict
        is_slight = max(-low, high) <= SLIGHT_UP_TO * margin
        if is_slight and (standing.verdict == UNDECIDED or abs(value) < UNEVEN_FROM * margin):
            return SLIGHT
        return standing.verdict

    @property
    def furthest(self) -> str:
        def rank(name: str) -> tuple[bool, float]:
            edge = self.edges[name].value
            return self.verdicts[name] in (FAVOURED, HANDICAPPED), round(abs(edge), 9)

        return max(self.edges, key=rank)

    @property
    def is_uneven(self) -> bool:
        return self.verdict in (FAVOURED, HANDICAPPED)

    @property
    def verdict(self) -> str:
        words = {self.verdicts[name] for name in self.edges}
        if words & {FAVOURED, HANDICAPPED}:
            return self.verdicts[self.furthest]
        return next((word for word in (UNDECIDED, SLIGHT, FAIR) if word in words), NO_VERDICT)

    @property
    def even(self) -> float:
        """What each would get in a fair game. The commonest group tells it best."""
        own = (self.standings[name] for name in self.edges)
        common = min(own, key=lambda each: each.mean.high - each.mean.low)
        return common.mean.value - common.edge.value

    @property
    def stake(self) -> float:
        even = max(self.metric.even(self.tally), self.metric.absolute_margin)
        return abs(self.edges[self.furthest].value) / even

    @property
    def facts(self) -> dict[str, Any]:
        best, *_, worst = [*self.edges] * 2
        tables = "" if self.tally.is_contest else "a table with "
        return {
            "noun": self.noun,
            "players": Count(self.tally.columns.players, "player"),
            "name": self.furthest,
            "best": tables + best,
            "worst": tables + worst,
            "best_mean": Payoff(self.standings[best].mean.value, self.metric),
            "worst_mean": Payoff(self.standings[worst].mean.value, self.metric),
            "even": Payoff(self.even, self.metric),
            "goes_with_the_seat": self.goes_with_the_seat and YES,
        }

    def finding(self, topic: str, weight: float = 1.0) -> Finding:
        """`topic` is "seats" or "factions". There must be a verdict."""
        players = self.tally.columns.players
        subject = f"{self.noun}s at {players}" if topic == "seats" else self.noun
        return Finding(f"{topic}_{self.verdict}", self.facts, weight * self.stake, subject)
