"""A fault as one figure, which can be measured again in an edited game."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

from gameworks.analysis.balancing.edits import Edit, edits_of_a_row, edits_of_settings
from gameworks.analysis.choices.findings import option_facts, option_fault
from gameworks.analysis.choices.judging import Judge
from gameworks.analysis.choices.verdicts import TOO_STRONG, Judged
from gameworks.analysis.factions.grouping import play_grouped, tables_for, titles_of
from gameworks.analysis.findings.figures import YES, Count, Payoff, Share
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.findings.groups import UNEVEN_FROM, Groups
from gameworks.analysis.shared import measures
from gameworks.analysis.shared.cycles import rotating
from gameworks.analysis.shared.plans import tally_of
from gameworks.analysis.tuning.targets import Target
from gameworks.engine.game import Game, layout_of
from gameworks.engine.match import Match
from gameworks.kit.settings import Settings
from gameworks.policies.network.policy import NetworkPolicy
from gameworks.runs.pool import Pool
from gameworks.stats.tally import Tally
from gameworks.stats.verdicts import MARGIN

FEW_CUT_OFF, FEW_TIES = Target("truncated", -math.inf, 0.01), Target("tie", -math.inf, 0.1)
UNEVEN_IN_LOGS = 0.05  # as when the shares at a mixed table lie about 30% from even


@dataclass(frozen=True)
class Reading:
    size: float
    """The fault stands out above 1."""
    error: float
    """About one standard error of that."""
    tally: Tally
    then: Finding
    """What these games show of it."""
    groups: Groups | None = None


class Fault(ABC):
    finding: Finding
    size: float
    """As it was found."""
    good_enough = 0.5
    """The size at which a search stops: so far under 1 that another bot will not find it again."""
    most_stretch = 1.35
    """An edit that makes games so many times longer or shorter makes another game."""
    most_edits = 3
    is_strong_option = is_weak_option = False
    weakens_others = False
    """Whether other options may be weak only beside it."""

    @abstractmethod
    def read(self, match: Match, games: int, pool: Pool) -> Reading: ...

    @abstractmethod
    def edits(self, game: Game) -> list[Edit]:
        """The likeliest first."""

    def tables(self, game: Game) -> list[Game]:
        """Those on which it shows."""
        return [game]


class OptionFault(Fault):
    most_edits = 2

    def __init__(self, judged: Judged, judge: Judge) -> None:
        self.judged, self._judge, self.finding = judged, judge, option_fault(judged)
        self.size, self.is_strong_option = judged.excess.size, judged.verdict == TOO_STRONG
        self.is_weak_option = not self.is_strong_option
        if self.is_weak_option:
            self.size = max(self.size, judged.rarity.size)
        else:
            # Its error is added to its size. Games are short because of it.
            self.good_enough, self.most_stretch = 0.8, 2
            self.weakens_others = not judged.measured.in_market  # where it is soon gone

    def read(self, match: Match, games: int, pool: Pool) -> Reading:
        ways, tally = self._judge.again(self.judged, match, games)
        own = next(each for each in ways if each.option == self.judged.option)
        signs = [each.excess for each in ways]
        if self.is_weak_option and isinstance(match.policies[0], NetworkPolicy):
            signs.append(own.rarity)  # A bot that has trained on the edit must then take it.
        size, error, _ = max(signs)
        kind = "then_strong" if self.is_strong_option else "then_weak"
        return Reading(size, error, tally, Finding(kind, option_facts(own)))

    def edits(self, game: Game) -> list[Edit]:
        return edits_of_a_row(game, *self.judged.option.subject, self.is_strong_option)


class SeatFault(Fault):
    good_enough = 1 / UNEVEN_FROM

    def __init__(self, groups: Groups, found: Finding) -> None:
        self.groups, self.finding = groups, found
        self.size = self._reading(groups).size

    def read(self, match: Match, games: int, pool: Pool) -> Reading:
        return self._reading(self.groups_in(match, games, pool))

    def _reading(self, groups: Groups) -> Reading:
        metric, edges = groups.metric, list(groups.edges.values())
        limit = UNEVEN_FROM * metric.absolute_margin
        if not (groups.tally.is_contest or metric.scoring):
            won = metric.even(groups.tally)
            limit *= max(4 * won * (1 - won), MARGIN)  # a game that all teams win is no remedy
        # The mean square counts too, so that the size falls when any group comes nearer.
        largest = max((abs(each.value) for each in edges), default=math.inf)
        typical = math.sqrt(sum(each.value**2 for each in edges) / max(len(edges), 1))
        error = max(((each.high - each.low) / 5 for each in edges), default=0)
        size = (2 * largest + typical) / 3 / limit
        return Reading(size, error / limit, groups.tally, self._then(groups), groups)

    def groups_in(self, match: Match, games: int, pool: Pool) -> Groups:
        return Groups.of_seats(self.groups.metric, tally_of(pool, match, games))

    def _then(self, groups: Groups) -> Finding:
        best, *_, worst = [*self.groups.edges] * 2
        facts = self.groups.facts | {"is_mixed": isinstance(self, MixedTableFault) and YES}
        for place, name in (("best_mean", best), ("worst_mean", worst)):
            own = groups.standings.get(name)
            facts[place] = own and Payoff(own.mean.value, groups.metric)
        return Finding("then_groups", facts)

    def edits(self, game: Game) -> list[Edit]:
        names, (best, *_, worst) = list(self.groups.standings), [*self.groups.edges] * 2
        return edits_of_settings(game, [names.index(worst), names.index(best)])


class FactionFault(SeatFault):
    def __init__(self, groups: Groups, found: Finding, trait: str) -> None:
        super().__init__(groups, found)
        self._trait = trait

    def tables(self, game: Game) -> list[Game]:
        return tables_for(game, self._trait)

    def groups_in(self, match: Match, games: int, pool: Pool) -> Groups:
        matches = [match.variant(table) for table in self.tables(match.game)]
        tally, grouped = play_grouped(pool, matches, [self._trait], games)
        names = titles_of(match.game, self._trait, grouped[self._trait].values)
        return Groups.of_trait(self.groups.metric, tally, grouped[self._trait], names)

    def edits(self, game: Game) -> list[Edit]:
        """The rows of the best and the worst faction, if factions have rows."""
        field = layout_of(game).traits[self._trait]
        titles = titles_of(game, self._trait, range(len(field.labels)))
        labels = {title: field.labels[value] for value, title in titles.items()}
        best, *_, worst = [*self.groups.edges] * 2
        ends = sorted([best, worst], key=lambda name: name != self.groups.furthest)
        own = [
            edit
            for name in ends
            for edit in edits_of_a_row(game, field.meaning, labels[name], name == best)
        ]
        return own or edits_of_settings(game)


class MixedTableFault(SeatFault):
    """Players who differ in skill, and move round the seats. Only handicaps can even them out."""

    most_stretch = math.inf

    def _reading(self, groups: Groups) -> Reading:
        """In ratios, so that whoever has no chance counts most."""
        even = 1 / groups.tally.columns.players + MARGIN
        logs = [math.log(1 + each.value / even) for each in groups.edges.values()]
        size = -sum(logs) / len(logs) / UNEVEN_IN_LOGS if logs else math.inf
        error = 1 / math.sqrt(groups.tally.games) / UNEVEN_IN_LOGS
        return Reading(size, error, groups.tally, self._then(groups), groups)

    def groups_in(self, match: Match, games: int, pool: Pool) -> Groups:
        tally = tally_of(pool, rotating(match), games)
        return Groups.of_players(self.groups.metric, tally, list(self.groups.standings))

    def edits(self, game: Game) -> list[Edit]:
        edits = edits_of_settings(game, range(game.players))
        return [each for each in edits if each.seat is not None]


class TargetFault(Fault):
    """A measure outside its range, such as too many ties."""

    good_enough = 0.9

    def __init__(self, target: Target, found: Finding, tally: Tally) -> None:
        self.target, self.finding, self.size = target, found, 1 + target.miss(tally)
        if target.measure != "tie":  # any game ties less if it is far longer
            self.most_stretch = math.inf

    def read(self, match: Match, games: int, pool: Pool) -> Reading:
        tally, name = tally_of(pool, match, games), self.target.measure
        _, low, high = measures.measure(tally, name)
        error = (high - low) / 4 / self.target.scale if math.isfinite(high) else 1
        kind = f"then_{name}" if name in measures.ENDINGS else "then_measure"
        then = finding(kind, **measure_facts(tally, name))
        return Reading(max(1 + self.target.miss(tally), 0), error, tally, then)

    def edits(self, game: Game) -> list[Edit]:
        values, limits = game.settings.flat(), ("max_turns", "max_steps")
        longer = [
            Edit(
                {key: values[key]},
                other=max(times * values[key], Settings.model_fields[key].default),
            )
            for key in (limits if self.target.measure == "truncated" else ())
            for times in (10, 100)
        ]
        return [*longer, *edits_of_settings(game)]


def measure_facts(tally: Tally, name: str) -> dict[str, Any]:
    value = measures.measure(tally, name).value
    decimals = 0 if name in measures.QUANTILES else 1
    return {
        "measure": measures.title(name, tally.columns).lower(),
        "value": Share(value, 1) if measures.is_share(name) else Count(value, decimals=decimals),
        "players": Count(tally.columns.players, "player"),
    }
