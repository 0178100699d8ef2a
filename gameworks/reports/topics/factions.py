"""Does it matter what a seat is, or was dealt?"""

from gameworks.analysis.factions.grouping import factions_of, label_of, play_grouped, tables_for
from gameworks.analysis.factions.matchups import CONFOUNDED
from gameworks.analysis.shared.result import listed
from gameworks.engine.match import Match
from gameworks.engine.narration import capitalise
from gameworks.output.charts import report as charts
from gameworks.output.display import TextTable
from gameworks.reports.content import (
    FACT,
    OPEN,
    PROBLEM,
    SOUND,
    UNEVEN,
    Finding,
    Section,
    even_share,
    gets,
    mean_axis,
    mean_cell,
    mean_title,
    measure_name,
)
from gameworks.reports.evidence import Evidence
from gameworks.reports.language import bot_name, in_words
from gameworks.reports.remedies.flaws import FACTIONS, Flaw
from gameworks.reports.robustness import ChangedGame, Claim
from gameworks.stats.intervals import NO_DATA, Estimate
from gameworks.stats.tally import Tally
from gameworks.stats.traits import TraitTally
from gameworks.stats.verdicts import NO_VERDICT


def section(evidence: Evidence) -> Section:
    found = Section("factions", "What a seat is, or is dealt")
    found.intro = (
        f"Every seat is played alike here, by {bot_name(evidence.provenance.policies[0])}. So this "
        "shows only what the rules give, and nothing of how people differ."
    )
    for trait, (tally, grouped) in evidence.traits.items():
        if (
            not evidence.provenance.no_verdict_reason
            and len(grouped.values) > 1
            and (tally.ever_won or grouped.of_scores)
        ):
            _Trait(evidence, trait, tally, grouped).tell(found)
    return found


class _Trait:
    def __init__(self, evidence: Evidence, trait: str, tally: Tally, grouped: TraitTally) -> None:
        self.evidence, self.trait, self.tally, self.grouped = evidence, trait, tally, grouped
        self.metric, self.subject = evidence.metric, in_words(trait)
        self.standings = self.metric.trait_standings(tally, grouped)
        # One with names is the designer's to balance. A bare number is luck, such as a hand.
        self.is_faction = trait in factions_of(evidence.game)

    def name(self, value: int) -> str:
        label = in_words(label_of(self.evidence.game, self.trait, value))
        return label if self.is_faction else f"{self.subject} {label}"

    def tell(self, found: Section) -> None:
        metric, standings, game = self.metric, self.standings, self.evidence.game
        for value, each in standings.items():
            name = f"{self.trait} {label_of(game, self.trait, value)}"
            found.record(game.players, name, {measure_name(metric): each.mean})
        judged = {value: each for value, each in standings.items() if each.verdict != NO_VERDICT}
        title = f"{capitalise(metric.noun)} by {self.subject}"
        if judged:
            finding = self._finding(
                sorted(judged, key=lambda n: -metric.better(judged[n].edge).value)
            )
            if self.is_faction or any(each.judged.difference for each in judged.values()):
                title = finding.headline
            if self.is_faction or finding.tone == FACT:
                found.find(finding)
        common = min(standings.values(), key=lambda each: each.mean.high - each.mean.low)
        line = (
            None if metric.scoring or not judged else 100 * (common.mean.value - common.edge.value)
        )
        chart = charts.dots(
            {self.name(value): metric.scaled(each.mean) for value, each in standings.items()},
            mean_axis(metric) if self.tally.is_contest or metric.scoring else "Games won (%)",
            line,
            metric.scale * metric.absolute_margin,
            [each.verdict for each in standings.values()],
        )
        rows = [
            [self.name(n), mean_cell(metric, each.mean), each.verdict]
            for n, each in standings.items()
        ]
        note = "Each figure counts the games in which a seat had it."
        if not self.tally.is_contest:
            note = "Each figure is the table's, over the games in which some seat had it."
        found.show(
            title,
            chart,
            TextTable([capitalise(self.subject), mean_title(metric), "Verdict"], rows),
            note,
        )

    def _finding(self, ranked: list[int]) -> Finding:
        metric, standings, subject = self.metric, self.standings, self.subject
        whose = "its games" if self.tally.is_contest else "their games"
        told = [
            f"{'' if self.tally.is_contest else 'tables with '}{self.name(value)} "
            f"{gets(metric, standings[value].mean, plural=not self.tally.is_contest)}"
            + f" of {whose}"
            * (not metric.scoring)
            for value in dict.fromkeys([ranked[0], ranked[-1]])
        ]
        detail = f"{capitalise(listed(told))}."
        if self.tally.is_contest and self.grouped.goes_with_the_seat:
            detail += f" {CONFOUNDED.format(subject)}"
        uneven = [value for value in ranked if standings[value].verdict in UNEVEN]
        furthest = max(uneven or ranked, key=lambda value: abs(standings[value].edge.value))
        standing = standings[furthest]
        if uneven and not self.is_faction:
            return Finding(FACT, 25, f"A seat's {metric.noun} varies with its {subject}.", detail)
        if uneven:
            size = standing.edge.value
            claim = Claim.by(
                metric,
                f"{capitalise(self.name(furthest))} is {standing.verdict}",
                f"its {metric.noun} over the mean",
                lambda trial, family_size: self._edge_in(trial, furthest, family_size),
                metric.beyond(standing.verdict == "favoured"),
                size,
            )
            return Finding(
                PROBLEM,
                abs(size) / even_share(metric, self.tally),
                f"The {subject} matters: {self.name(furthest)} is {standing.verdict} by "
                f"{metric.amount(abs(size))}.",
                detail,
                [claim],
                [Flaw(FACTIONS, self.evidence.game.players, self.trait)],
            )
        if all(standings[value].verdict == "fair" for value in ranked):
            headline = f"Every {subject} is within {metric.margin_text} of even."
            return Finding(SOUND, 85, headline, detail)
        answer = metric.answer(standing.judged, standing.edge.value)
        return Finding(
            OPEN,
            85,
            f"Beside the mean, the {metric.noun} of {self.name(furthest)} {answer}.",
            detail,
        )

    def _edge_in(self, trial: ChangedGame, value: int, family_size: int) -> Estimate:
        match = trial.match
        matches = [
            Match(table, match.policies, match.seed, options=trial.options)
            for table in tables_for(match.game, self.trait)
        ]
        tally, grouped = play_grouped(trial.pool, matches, [self.trait], trial.games)
        found = grouped[self.trait]
        if (
            tally.is_cut_off
            or tally.is_contest != self.tally.is_contest
            or value not in found.values
        ):
            return NO_DATA
        return (
            found.edge(value, family_size)
            if tally.is_contest
            else found.table_edge("table", value, family_size=family_size)
        )
