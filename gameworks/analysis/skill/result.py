"""The result of `gw.skill`."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from gameworks.analysis.shared.result import Analysis, gap_cells, listed, tidy, verdict_table
from gameworks.analysis.shared.rotation import Performance
from gameworks.analysis.tournaments import (
    STRENGTHS,
    TOGETHER,
    beside,
    duel_grid,
    no_decisions,
    pairing,
    score_notes,
)
from gameworks.output.display import Block, Panel, TextTable
from gameworks.runs.provenance import Provenance
from gameworks.stats.intervals import Estimate
from gameworks.stats.payoff_metric import PayoffMetric
from gameworks.stats.verdicts import Verdict

if TYPE_CHECKING:
    import pandas as pd

Key = tuple[str, str, str]
KEYS = ("part", "name", "against")
LADDER, DECISION, TACTIC = "ladder", "decision", "tactic"
WORDS = {
    LADDER: STRENGTHS,
    DECISION: ("matters", "better at random", "negligible"),
    TACTIC: ("beats the table", "loses", "even"),
}


class Skill(Analysis):
    _question, _games_are = "Skill", " in every seat"

    def __init__(
        self,
        provenance: Provenance,
        games: int,
        showings: dict[Key, Performance],
        metric: PayoffMetric,
        has_decisions: bool,
    ) -> None:
        super().__init__(provenance, games)
        self._showings, self._metric, self._has_decisions = showings, metric, has_decisions

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A cell for each rung of the ladder, kind of decision and tactic."""
        cells = []
        for key, showing in self._showings.items():
            cost = {self._cost_name: _lost(showing)} if key[0] == DECISION else {}
            cells.append((key, showing.measures() | cost))
        return tidy(KEYS, cells)

    @cached_property
    def verdicts(self) -> "pd.DataFrame":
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

    @property
    def _finding(self) -> str:
        if not self._has_decisions:
            return no_decisions(self._provenance.title)
        return " ".join(self._findings().values()) or "There are no policies to set side by side."

    def _findings(self) -> dict[str, str]:
        """A sentence for each part that was played."""
        says = {LADDER: self._on_ladder, DECISION: self._on_decisions, TACTIC: self._on_tactics}
        return {part: say() for part, say in says.items() if self._part(part)}

    @property
    def _by_the_margin(self) -> str:
        return f" by more than {self._metric.margin_text}"

    def _nearest(self, part: str) -> str:
        """Of a part in which nothing surely passes the margin: what differs, all the same."""
        sign, duels = self._metric.sign, self._part(part)
        key = max(duels, key=lambda key: sign * duels[key].edge().value)
        verdict = self._verdict(key)
        if not verdict.difference or sign * duels[key].edge().value < 0:
            return ""
        return f" {key[1]} comes nearest. {beside(self._metric, key[2], duels[key], verdict)}"

    def _on_ladder(self) -> str:
        if not (steps := self._sure(LADDER)):
            none = f"No policy on the ladder surely beats a weaker one{self._by_the_margin}."
            return none + self._nearest(LADDER)
        key = max(steps, key=lambda key: self._metric.sign * self._showings[key].edge().value)
        return f"Skill counts: {self._wins(key)}."

    def _on_decisions(self) -> str:
        if not (kinds := self._sure(DECISION)):
            return f"No kind of decision is surely worth more than {self._metric.margin_text}."
        _, kind, policy = kinds[0]
        lost = self._metric.amount(_lost(self._showings[kinds[0]]).value)
        cost = f"at random, it costs {policy} {lost}{' a game' if self._metric.scoring else ''}"
        return f"The decision that matters most is {kind}: {cost}."

    def _on_tactics(self) -> str:
        if not (flaws := self._sure(TACTIC)):
            none = f"No cheap tactic that was tried surely beats the table{self._by_the_margin}."
            return none + self._nearest(TACTIC)
        return f"A cheap tactic pays: {listed([self._wins(key) for key in flaws])}."

    def _wins(self, key: Key) -> str:
        showing = self._showings[key]
        if showing.scoring:
            gain = showing.gain().value
            amount = f"{self._metric.amount(abs(gain))} a game {'more' if gain > 0 else 'less'}"
            return f"{key[1]} scores {amount} than {key[2]} does in its place"
        if showing.together:
            more = 100 * showing.players * showing.gain().value
            return f"the table wins {more:.1f} points more with {key[1]} in a seat of {key[2]}"
        return f"{key[1]} wins {showing.win_share().value:.1%} at a table of {key[2]}"

    def _panels(self) -> list[Panel]:
        scaled, unit = self._metric.scaled, self._metric.unit

        def edges(part: str) -> dict[str, Estimate]:
            return {pairing(a, b, s): scaled(s.edge()) for (_, a, b), s in self._part(part).items()}

        lost = {kind: scaled(_lost(s)) for (_, kind, _), s in self._part(DECISION).items()}
        edge, cost = "edge over the table", "Win share lost when a decision is taken at random"
        if self._metric.scoring:
            edge, cost = "change in the seat's score", "Cost of taking a decision at random"
        panels = []
        for part, axis, rows in (
            (LADDER, f"Ladder: {edge}", edges(LADDER)),
            (DECISION, cost, lost),
            (TACTIC, f"Cheap tactics: {edge}", edges(TACTIC)),
        ):
            words = (self._verdict(key).word for key in self._part(part))
            panels.append(
                Panel(f"{axis} ({unit})", rows, verdicts=dict(zip(rows, words, strict=True)))
            )
        return panels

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
