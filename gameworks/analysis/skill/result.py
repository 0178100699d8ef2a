"""The result of `gw.skill`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from gameworks.analysis.findings.figures import Gain, Names, Payoff
from gameworks.analysis.findings.finding import Finding, finding
from gameworks.analysis.shared.result import (
    Analysis,
    DataFrame,
    gap_cells,
    panel_of,
    tidy,
    verdict_table,
)
from gameworks.analysis.shared.rotation import Performance
from gameworks.analysis.tournaments import STRENGTHS, TOGETHER, duel_grid, pairing, score_notes
from gameworks.output.display import Block, Panel, TextTable
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import UNDECIDED, Verdict

Key = tuple[str, str, str]
LADDER, DECISION, TACTIC = "ladder", "decision", "tactic"
KEYS = ("part", "name", "against")
WORDS = {
    LADDER: STRENGTHS,
    DECISION: ("matters", "better at random", "negligible"),
    TACTIC: ("beats the table", "loses", "even"),
}

KINDS = {
    LADDER: ("skill_counts", "skill_undecided", "skill_does_not_count"),
    TACTIC: ("tactic_wins", "tactic_undecided", "no_tactic_wins"),
}
"""If some pairing surely wins, if that is open, and if none does."""


@dataclass(eq=False, repr=False)
class Skill(Analysis):
    _showings: dict[Key, Performance]
    _metric: PayoffMetric
    _has_decisions: bool
    _question, _games_are = "Skill", " in every seat"

    @cached_property
    def table(self) -> DataFrame:
        """A cell for each rung of the ladder, kind of decision and tactic."""
        cells = []
        for key, showing in self._showings.items():
            cost = {self._cost_name: _lost(showing)} if key[0] == DECISION else {}
            cells.append((key, showing.measures() | cost))
        return tidy(KEYS, cells)

    @cached_property
    def verdicts(self) -> DataFrame:
        table = verdict_table(KEYS, ((key, self._verdict(key)) for key in self._showings))
        return table.assign(games=[showing.games for showing in self._showings.values()])

    @property
    def _cost_name(self) -> str:
        return "cost" if self._metric.scoring else "share_lost"

    def _part(self, part: str) -> dict[Key, Performance]:
        found = [(key, showing) for key, showing in self._showings.items() if key[0] == part]
        if part == DECISION:
            found.sort(key=lambda item: -_lost(item[1]).value)
        return dict(found)

    def _verdict(self, key: Key) -> Verdict:
        showing, family_size = self._showings[key], len(self._showings)
        effect = (
            showing.gain(family_size).negated() if key[0] == DECISION else showing.edge(family_size)
        )
        return self._metric.verdict(effect, family_size, showing.games, WORDS[key[0]])

    def _sure(self, part: str) -> list[Key]:
        return [key for key in self._part(part) if self._verdict(key).word == WORDS[part][0]]

    def _findings(self) -> list[Finding]:
        if not self._has_decisions:
            return [finding("any.no_decisions", title=self._provenance.title)]
        found = [
            on_decisions(self, lambda kind: "") if part == DECISION else on_duels(self, part, str)
            for part in filter(self._part, (LADDER, DECISION, TACTIC))
        ]
        return found or [finding("skill.no_policies")]

    def _panels(self) -> list[Panel]:
        def rows(part: str) -> Iterator[tuple[str, Estimate, str]]:
            for key, each in self._part(part).items():
                label = key[1] if part == DECISION else pairing(*key[1:], each)
                yield (
                    label,
                    _lost(each) if part == DECISION else each.edge(),
                    self._verdict(key).word,
                )

        metric = self._metric
        edge, cost = "edge over the table", "Win share lost when a decision is taken at random"
        if metric.scoring:
            edge, cost = "change in the seat's score", "Cost of taking a decision at random"
        axes = {LADDER: f"Ladder: {edge}", DECISION: cost, TACTIC: f"Cheap tactics: {edge}"}
        return [panel_of(f"{axes[part]} ({metric.unit})", metric, rows(part)) for part in axes]

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | self._metric.to_dict()

    def _details(self) -> list[Block]:
        if not self._showings:
            return []
        blocks = [
            self._duels(LADDER, "Ladder", "The ladder has fewer than two policies."),
            self._decisions(),
            self._duels(TACTIC, "Tactic", "There is no tactic to try."),
        ]
        for games in {showing.games for showing in self._showings.values()} - {self.games}:
            blocks.append(f"Pairings that search played {games:,} games in every seat.")
        if all(showing.together for showing in self._showings.values()):
            blocks.append(TOGETHER)
        return [*blocks, *score_notes(self._metric)]

    def _duels(self, part: str, title: str, if_none: str) -> Block:
        duels = [(key[1:], each, self._verdict(key)) for key, each in self._part(part).items()]
        return duel_grid(title, duels, self._metric) if duels else if_none

    def _decisions(self) -> Block:
        rows = [
            [*key[1:], *gap_cells(self._metric, _lost(showing)), str(self._verdict(key))]
            for key, showing in self._part(DECISION).items()
        ]
        if not rows:
            return "A policy that plays at random has nothing to lose in any decision."
        title = f"cost in {self._metric.unit}" if self._metric.scoring else "points lost"
        return TextTable(["At random", "for", title, self._interval_title, "verdict"], rows)


def _lost(showing: Performance) -> Estimate:
    """By how much it does worse than the table's own policy."""
    gain = showing.gain()
    return gain if showing.scoring and showing.scoring.low_leads else gain.negated()


def leading_duel(skill: Skill, part: str) -> Key:
    duels, sign = skill._part(part), skill._metric.sign
    return max(skill._sure(part) or duels, key=lambda key: sign * duels[key].edge().value)


def on_duels(skill: Skill, part: str, name: Callable[[str], str]) -> Finding:
    """`name` gives the words for a policy."""
    duels, metric, sure = skill._part(part), skill._metric, skill._sure(part)
    key = leading_duel(skill, part)
    own, gain = (duels[key].whole(each).value for each in (duels[key].mean(), duels[key].gain()))
    is_open = any(skill._verdict(each).word == UNDECIDED for each in duels)
    facts = {
        "name": name(key[1]),
        "other": name(key[2]),
        **({"rival": name(key[2])} if duels[key].players > 1 else {"alone": name(key[1])}),
        "names": Names([name(each[1]) for each in sure]),
        "mean": Payoff(own, metric),
        "theirs": Payoff(own - gain, metric),
    }
    stake = abs(duels[key].edge().value) * duels[key].players / metric.score_scale
    return Finding(KINDS[part][0 if sure else 1 if is_open else 2], facts, stake, part)


def on_decisions(skill: Skill, meaning: Callable[[str], str]) -> Finding:
    duels, metric = skill._part(DECISION), skill._metric
    facts: dict[str, Any] = {"margin": Gain(metric.absolute_margin, metric)}
    if not (sure := skill._sure(DECISION)):
        return Finding("no_main_decision", facts)
    idle = [f"“{key[1]}”" for key in duels if skill._verdict(key).word == "negligible"]
    facts |= {
        "decision": sure[0][1].replace("_", " "),
        "meaning": meaning(sure[0][1]),
        "gain": Gain(duels[sure[0]].whole(duels[sure[0]].gain()).value, metric),
        "idle": Names([each.replace("_", " ") for each in idle]),
    }
    return Finding("main_decision", facts)
